//! Whether classmates may hack each other's practice code.

use crate::account::audit::Topic;
use crate::course::ChangeClass;
use crate::db::Db;
use crate::error::Result;
use crate::policy::permit::Permit;

pub async fn allow(db: &Db, permit: &Permit<ChangeClass>, allowed: bool) -> Result<()> {
    let mut tx = db.write().await?;
    let update = sqlx::query!("UPDATE classes SET hacks = ?1 WHERE id = ?2 AND hacks != ?1", allowed, permit.class.id);
    if update.execute(&mut *tx).await?.rows_affected() > 0 {
        let text = format!("Turned hacks {} for the class.", if allowed { "on" } else { "off" });
        permit.log(&mut tx, Topic::Roles, None, &text).await?;
    }
    Ok(tx.commit().await?)
}
