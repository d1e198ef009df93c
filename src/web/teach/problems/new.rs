//! Starting a problem: a row game from its rules, or a general one from its statement.

use actix_web::web::Data;
use askama::Template;
use serde::Deserialize;

use crate::catalog::author::{GameDraft, GameKind};
use crate::error::Result;
use crate::policy::Policy;
use crate::problem::{Description, Spec};
use crate::web::App;
use crate::web::fields::Query;
use crate::web::form::Form;
use crate::web::input::whole_number;
use crate::web::page::{Reply, page, refused};
use crate::web::visitor::{Instructor, Visitor};

#[derive(Template)]
#[template(path = "teach/problem_new.html")]
struct NewPage {
    visitor: Visitor,
    typed: Fields,
    error: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    general: bool,
    title: String,
    slug: String,
    statement: String,
    #[serde(flatten)]
    kind: GameKind,
    #[serde(flatten)]
    game: GameNumbers,
}

#[derive(Deserialize)]
#[serde(default)]
struct GameNumbers {
    counts: String,
    max_len: String,
    min_value: String,
    max_value: String,
}

impl Default for GameNumbers {
    fn default() -> Self {
        Self { counts: "1, 2".into(), max_len: "1,000".into(), min_value: "1".into(), max_value: "10,000".into() }
    }
}

impl Fields {
    fn draft(&self) -> Result<(Description, Spec)> {
        if self.general {
            return Ok((Description::new(&self.title, &self.statement, ""), Spec::default()));
        }
        let [count, length, least, greatest] = self.kind.allowed();
        let counts = self.game.counts.split([',', ';', ' ', '，']).filter(|word| !["", "or", "and"].contains(word));
        let game = GameDraft {
            kind: self.kind,
            counts: counts.map(|word| whole_number(&count, word)).collect::<Result<_>>()?,
            max_len: whole_number(&length, &self.game.max_len)?,
            min_value: whole_number(&least, &self.game.min_value)?,
            max_value: whole_number(&greatest, &self.game.max_value)?,
        };
        game.build(&self.title)
    }
}

pub async fn show(instructor: Instructor, query: Query<Fields>) -> Reply {
    page(NewPage { visitor: instructor.visitor, typed: query.0, error: None })
}

pub async fn create(instructor: Instructor, app: Data<App>, form: Form<Fields>) -> Reply {
    let created = async {
        let (description, spec) = form.draft()?;
        app.catalog.create_draft(&Policy::teach(&instructor.user)?, &form.slug, description, spec).await
    };
    let (part, notice) = if form.general {
        ("/programs", "The draft is saved. Add a reference solution here, or go on to Tests and type the answers.")
    } else {
        ("", "The draft is saved, with its samples and tests. Try it as a learner, then publish it.")
    };
    match created.await {
        Ok(problem) => Ok(super::saved(&instructor.visitor, &problem, part, notice)),
        Err(error) => refused(error, |error| NewPage { visitor: instructor.visitor, typed: form.fields, error }),
    }
}
