//! Who may see and change a track. Being in one makes no problem readable.

use std::collections::HashSet;

use super::permit::Permit;
use super::{Policy, ReadableProblem};
use crate::account::User;
use crate::catalog::{Audience, Track};
use crate::course::class;
use crate::course::edit_track::{ChangeTrack, MakeTrack};
use crate::error::{Error, Result};

impl Policy {
    /// Each with the problems that the user can read. One that has none is left out.
    pub async fn tracks(&self, user: Option<&User>) -> Result<Vec<Track>> {
        self.tracks_where(user, |_| true).await
    }

    /// Those of [`Self::tracks`] that have this problem.
    pub async fn tracks_with(&self, user: Option<&User>, problem: &ReadableProblem) -> Result<Vec<Track>> {
        self.tracks_where(user, |track| track.place_of(problem.id).is_some()).await
    }

    /// An admin may also open those that their lists leave out, which are for other instructors' classes.
    pub async fn track(&self, user: Option<&User>, id: &str) -> Result<Track> {
        let mut found = if user.is_some_and(User::is_admin) {
            let named = self.catalog.tracks().await?.iter().filter(|track| track.id == id).cloned().collect();
            self.with_readable_problems(user, named).await?
        } else {
            self.tracks_where(user, |track| track.id == id).await?
        };
        found.pop().ok_or(Error::NotFound("track"))
    }

    pub fn may_change_track(user: &User, track: &Track) -> bool {
        !track.is_builtin && (user.is_admin() || user.is_staff() && track.owner_id == Some(user.id))
    }

    /// Without their problems.
    pub async fn tracks_to_change(&self, user: &User) -> Result<Vec<Track>> {
        let tracks = self.catalog.tracks().await?;
        let own = tracks.iter().filter(|track| Self::may_change_track(user, track));
        Ok(own.map(|track| Track { problems: Vec::new(), ..track.clone() }).collect())
    }

    pub async fn make_track(&self, user: &User) -> Result<Permit<MakeTrack>> {
        let user = Self::teach(user)?.into_inner().0;
        Ok(Permit::grant(MakeTrack { problems: self.problems(Some(&user)).await?, user }))
    }

    pub async fn change_track(&self, user: &User, id: &str) -> Result<Permit<ChangeTrack>> {
        let maker = self.make_track(user).await?.into_inner();
        let tracks = self.catalog.tracks().await?;
        if let Some(track) = tracks.iter().find(|track| track.id == id && Self::may_change_track(user, track)) {
            return Ok(Permit::grant(ChangeTrack { maker, track: track.clone() }));
        }
        self.track(Some(user), id).await?;
        Err(Error::forbidden("This track is not yours. Open it, and choose “Make my own from it”."))
    }

    async fn tracks_where(&self, user: Option<&User>, is_wanted: impl Fn(&Track) -> bool) -> Result<Vec<Track>> {
        let all = self.catalog.tracks().await?;
        let wanted: Vec<_> = all.iter().filter(|track| is_wanted(track)).collect();
        let instructors = match user {
            Some(user) if wanted.iter().any(|track| track.audience == Audience::Classes) => {
                class::instructors_of(&self.db, user.id).await?
            }
            _ => Vec::new(),
        };
        let sees = |track: &&Track| {
            let owns = user.is_some_and(|user| user.is_staff() && track.owner_id == Some(user.id));
            owns || match track.audience {
                Audience::Owner => false,
                Audience::Classes => track.owner_id.is_some_and(|owner| instructors.contains(&owner)),
                Audience::Everyone => true,
            }
        };
        self.with_readable_problems(user, wanted.into_iter().filter(sees).cloned().collect()).await
    }

    async fn with_readable_problems(&self, user: Option<&User>, mut tracks: Vec<Track>) -> Result<Vec<Track>> {
        let problems = tracks.iter().flat_map(|track| &track.problems).cloned().collect();
        let readable: HashSet<_> = self.readable(user, problems).await?.iter().map(|problem| problem.id).collect();
        tracks.iter_mut().for_each(|track| track.problems.retain(|problem| readable.contains(&problem.id)));
        tracks.retain(|track| !track.problems.is_empty());
        Ok(tracks)
    }
}
