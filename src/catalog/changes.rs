//! What the audit log says of problems. An edit is described by comparing, so no kind of edit can go unrecorded.

use super::{Catalog, StoredProblem, store};
use crate::account::audit::{Change, Topic};
use crate::db::Transaction;
use crate::error::Result;

impl Catalog {
    /// Ends an edit of the problem that stood as `before` when the transaction began.
    pub(super) async fn commit_edit(&self, mut transaction: Transaction, before: &StoredProblem) -> Result<()> {
        self.record_edit(&mut transaction, before).await?;
        Ok(transaction.commit().await?)
    }

    /// Gives the sentences that it recorded.
    pub(super) async fn record_edit(
        &self,
        transaction: &mut Transaction,
        before: &StoredProblem,
    ) -> Result<Vec<String>> {
        let sentences = describe(before, &store::load(&mut **transaction, before.id).await?);
        for text in &sentences {
            self.record(transaction, None, text.clone()).await?;
        }
        Ok(sentences)
    }

    pub(super) async fn record(&self, tx: &mut Transaction, subject_id: Option<i64>, text: String) -> Result<()> {
        Change { actor_id: self.author_id, topic: Topic::Problems, class_id: None, subject_id, text }.record(tx).await
    }
}

fn describe(before: &StoredProblem, after: &StoredProblem) -> Vec<String> {
    let slug = &after.slug;
    let old = &before.spec;
    let new = &after.spec;
    let parts = [
        ("title", before.description.title != after.description.title),
        ("statement", before.description.statement != after.description.statement),
        ("editorial", before.description.editorial != after.description.editorial),
        ("hints and tags", before.guide != after.guide),
        ("files", before.assets != after.assets),
        ("game", old.definition != new.definition),
        ("recurrence", old.recurrence != new.recurrence),
        ("limits", old.limits != new.limits),
        ("signature", old.signature != new.signature),
        ("checker", old.checker != new.checker || old.usual_args().1 != new.usual_args().1),
        ("validators", old.validators != new.validators),
        ("solutions", old.solutions != new.solutions),
        ("groups", old.scoring != new.scoring),
        ("tests", old.tests != new.tests),
    ];
    let changed: Vec<_> = parts.into_iter().filter_map(|(part, differs)| differs.then_some(part)).collect();
    let mut sentences = Vec::new();
    if after.version != before.version {
        sentences.push(format!("Changed the problem {slug} to version {}: {}.", after.version, changed.join(", ")));
    } else if !changed.is_empty() {
        sentences.push(format!("Changed the problem {slug}: {}.", changed.join(", ")));
    }
    if after.published != before.published {
        sentences.push(format!("{} the problem {slug}.", if after.published { "Published" } else { "Hid" }));
    }
    sentences
}
