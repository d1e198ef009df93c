//! Each instructor's answers to which column is which, so that they are asked once.

use sqlx::types::Json;

use super::{Guesses, Layout, Sheet};
use crate::account::{User, secret};
use crate::db::Db;
use crate::error::Result;

/// How to read the sheet, or None if the user must be asked.
pub async fn settled(db: &Db, user: &User, sheet: &Sheet) -> Result<Option<Layout>> {
    let query = sqlx::query!(
        r#"SELECT headings, leading_headings, layout AS "layout: Json<Layout>"
           FROM roster_layouts WHERE user_id = ? ORDER BY id DESC"#,
        user.id,
    );
    let mut answers = query.fetch_all(db.read()).await?;
    let headings = digest(sheet, usize::MAX);
    if let Some(index) = answers.iter().position(|answer| answer.headings == headings) {
        return Ok(Some(answers.swap_remove(index).layout.0));
    }
    let guesses = Guesses::about(sheet);
    if guesses.questions.is_empty() {
        return Ok(Some(sheet.known_layout().clone()));
    }
    // An answer also holds for a file with more columns at its end, unless one of those looks worth reading.
    let earlier = answers.into_iter().find(|answer| {
        let width = answer.layout.width();
        guesses.width <= width && answer.leading_headings == digest(sheet, width)
    });
    Ok(earlier.map(|answer| answer.layout.0))
}

pub async fn remember(db: &Db, user: &User, sheet: &Sheet, layout: &Layout) -> Result<()> {
    let layout = Json(layout);
    let mut tx = db.write().await?;
    sqlx::query!(
        "INSERT OR REPLACE INTO roster_layouts (user_id, headings, leading_headings, layout) VALUES (?, ?, ?, ?)",
        user.id,
        digest(sheet, usize::MAX),
        digest(sheet, layout.width()),
        layout,
    )
    .execute(&mut *tx)
    .await?;
    Ok(tx.commit().await?)
}

fn digest(sheet: &Sheet, width: usize) -> String {
    secret::digest(&sheet.headings(width))
}
