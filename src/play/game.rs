//! One game's state, and what may be done to it.

use std::ops::Range;

use serde::Serialize;
use utoipa::ToSchema;

use super::StartGame;
use crate::db::{PublicId, Time};
use crate::error::{Error, Result};
use crate::game::engine::Engine;
use crate::game::solver::{self, Turn};
use crate::game::{End, Ends, Move, Rules};

#[derive(Clone, Debug)]
pub struct Game {
    pub id: PublicId,
    pub user_id: i64,
    pub problem_id: i64,
    pub problem_slug: String,
    pub problem_title: String,
    pub version_id: i64,
    pub rules: Rules,
    pub row: Vec<i64>,
    pub dealt: bool,
    pub learner_first: bool,
    pub engine: Engine,
    /// Both players' moves. Unless the game is finished, the learner is next.
    pub moves: Vec<Move>,
    pub assisted: bool,
    pub hint_shown: bool,
    pub revision: i64,
    /// The result of a finished game that counts.
    pub submission: Option<PublicId>,
    /// The one that was open to the learner when the game began.
    pub assignment_id: Option<i64>,
    /// Whether it used one of that assignment's attempts when it began.
    pub takes_attempt: bool,
    pub created_at: Time,
    pub withheld: Withheld,
}

/// What the policy keeps from whoever is looking at a game, each with why and until when.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    pub moves: Option<String>,
    pub hint: Option<String>,
    pub review: Option<String>,
    pub explorer: Option<String>,
}

/// Why a game does not count towards solving its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Practice {
    OwnRow,
    ImperfectEngine,
    /// An undo, a hint or a retry was used.
    Assisted,
}

impl Game {
    /// One that can count uses its attempt now, or else a game that was going badly could be left, or helped, at no cost.
    pub(super) fn new(start: &StartGame<'_>, rules: &Rules, row: Vec<i64>, engine: Engine) -> Self {
        let &StartGame { user_id, problem, setup, assignment_id, .. } = start;
        let mut game = Self {
            id: PublicId::random(),
            user_id,
            problem_id: problem.id,
            problem_slug: problem.slug.clone(),
            problem_title: problem.description.title.clone(),
            version_id: problem.version_id,
            rules: rules.clone(),
            row,
            dealt: setup.row.is_none(),
            learner_first: setup.learner_first,
            engine,
            moves: Vec::new(),
            assisted: false,
            hint_shown: false,
            revision: 1,
            submission: None,
            assignment_id,
            takes_attempt: assignment_id.is_some() && setup.could_count(),
            created_at: Time::now(),
            withheld: start.withheld.clone(),
        };
        if !game.learner_first {
            game.reply();
        }
        game
    }

    /// The positions still on the table.
    pub fn span(&self) -> Range<usize> {
        self.moves.iter().fold(0..self.row.len(), |span, step| step.split(span).1)
    }

    pub fn is_finished(&self) -> bool {
        self.span().is_empty()
    }

    /// Not before the game is over, since a review gives the best moves away.
    pub fn has_review(&self) -> bool {
        self.is_finished() && self.withheld.review.is_none()
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        self.rules.moves(self.span().len()).collect()
    }

    /// The best moves now, if the learner has asked for them.
    pub fn hint(&self) -> Option<Vec<Move>> {
        (self.hint_shown && self.withheld.hint.is_none())
            .then(|| solver::solve(&self.rules, &self.row[self.span()]).best_moves)
    }

    /// Every move so far. Its cost and best moves are as good as a hint, so show them only once the game is finished.
    pub fn turns(&self) -> Vec<Turn> {
        solver::review(&self.rules, &self.row, &self.moves)
    }

    pub fn is_learners(&self, turn: &Turn) -> bool {
        turn.first_player == self.learner_first
    }

    /// The learner's and the engine's.
    pub fn totals(&self) -> (i128, i128) {
        let [first, second] = self.turns().last().map_or([0, 0], |turn| turn.totals);
        if self.learner_first { (first, second) } else { (second, first) }
    }

    /// The learner's total minus the engine's.
    pub fn margin(&self) -> i128 {
        let (learner, engine) = self.totals();
        learner - engine
    }

    /// The learner's margin when both play their best.
    pub fn best_margin(&self) -> i128 {
        solver::margin(&self.rules, &self.row) * if self.learner_first { 1 } else { -1 }
    }

    /// The index of the learner's first move that cost something.
    pub fn first_mistake(&self) -> Option<usize> {
        self.turns().iter().position(|turn| self.is_learners(turn) && turn.cost > 0)
    }

    /// None while the game counts.
    pub fn practice(&self) -> Option<Practice> {
        let reasons = [
            (!self.dealt, Practice::OwnRow),
            (self.engine != Engine::Perfect, Practice::ImperfectEngine),
            (self.assisted, Practice::Assisted),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    pub fn can_undo(&self) -> bool {
        !self.is_finished() && self.moves.len() >= 2
    }

    pub(super) fn play(&mut self, mut step: Move) -> Result<()> {
        self.require_open()?;
        // Taking all that is left is one move, whichever end it is asked from.
        if step.count == self.span().len() && self.rules.ends() == Ends::Both {
            step.end = End::Left;
        }
        if !self.legal_moves().contains(&step) {
            let Move { end, count } = step;
            return Err(Error::Invalid(format!("Taking {count} from the {end} is not a legal move here.")));
        }
        self.moves.push(step);
        self.hint_shown = false;
        self.reply();
        Ok(())
    }

    fn reply(&mut self) {
        self.moves.extend(self.engine.choose(&self.rules, &self.row[self.span()]));
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        self.require_open()?;
        if !self.can_undo() {
            return Err(Error::invalid("You have not moved yet, so there is nothing to undo."));
        }
        self.moves.truncate(self.moves.len() - 2);
        self.assisted = true;
        self.hint_shown = false;
        Ok(())
    }

    pub(super) fn show_hint(&mut self) -> Result<()> {
        self.require_open()?;
        self.assisted = true;
        self.hint_shown = true;
        Ok(())
    }

    /// The game as it stood before the learner's first mistake.
    pub(super) fn rewound(mut self) -> Result<Self> {
        // Even a refusal must not tell an open game's player whether they have gone wrong.
        if !self.is_finished() {
            return Err(Error::invalid("Finish the game before you retry it."));
        }
        let mistake = self.first_mistake().ok_or_else(|| Error::invalid("You made no mistake to retry from."))?;
        self.moves.truncate(mistake);
        Ok(Self {
            assisted: true,
            takes_attempt: false,
            revision: 1,
            submission: None,
            created_at: Time::now(),
            ..self
        })
    }

    fn require_open(&self) -> Result<()> {
        if self.is_finished() { Err(Error::Conflict("This game is over.".into())) } else { Ok(()) }
    }

    /// How many of the mistaken strategies would make no mistake in the learner's place.
    pub(super) fn strategies_that_succeed(&self) -> usize {
        let succeeds = |strategy: &Engine| {
            let mut game = self.clone();
            while strategy.choose(&game.rules, &game.row[game.span()]).is_some_and(|step| game.play(step).is_ok()) {}
            game.first_mistake().is_none()
        };
        Engine::all(&self.rules).into_iter().filter(|strategy| *strategy != Engine::Perfect).filter(succeeds).count()
    }
}
