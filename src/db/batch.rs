//! Group commit: writes that arrive together share one transaction, and so one wait for the disk.
//! Each is still all or nothing, and none is answered before it is on disk.

use anyhow::Context;
use futures_util::future::BoxFuture;
use tokio::sync::{mpsc, oneshot};

use super::transaction::{Transaction, Writer};
use crate::error::{Error, Result};

/// Bounds how long other writers wait for a batch.
const MOST_IN_A_BATCH: usize = 64;

/// It may be applied more than once, and is stored at most once. It must read through `tx` alone, since
/// nothing else sees the writes before it in its batch.
pub trait Write: Send + Sync + 'static {
    type Output: Send + 'static;

    fn apply(&self, tx: &mut Transaction) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// A write of any type, with whoever waits for it.
trait Pending: Send {
    /// False if the write refused, and must be undone.
    fn attempt<'a>(&'a mut self, tx: &'a mut Transaction) -> BoxFuture<'a, bool>;

    /// Gives the latest attempt's result, unless its transaction failed.
    fn answer(self: Box<Self>, failure: Option<Error>);
}

struct Request<W: Write> {
    write: W,
    result: Option<Result<W::Output>>,
    reply: oneshot::Sender<Result<W::Output>>,
}

impl<W: Write> Pending for Request<W> {
    fn attempt<'a>(&'a mut self, tx: &'a mut Transaction) -> BoxFuture<'a, bool> {
        Box::pin(async move { self.result.insert(self.write.apply(tx).await).is_ok() })
    }

    fn answer(self: Box<Self>, failure: Option<Error>) {
        if let Some(result) = failure.map(Err).or(self.result) {
            self.reply.send(result).ok();
        }
    }
}

#[derive(Clone)]
pub(super) struct Batcher(mpsc::UnboundedSender<Box<dyn Pending>>);

impl Batcher {
    /// Its task ends with the last clone.
    pub fn start(writer: Writer) -> Self {
        let (sender, mut arrivals) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while arrivals.recv_many(&mut batch, MOST_IN_A_BATCH).await > 0 {
                if batch.len() > 1 && store_together(&writer, &mut batch).await.is_ok() {
                    batch.drain(..).for_each(|pending| pending.answer(None));
                }
                // Alone, each gets its own error, and what fits on a nearly full disk is still stored.
                for mut pending in batch.drain(..) {
                    let stored = store_alone(&writer, &mut *pending).await;
                    pending.answer(stored.err());
                }
            }
        });
        Self(sender)
    }

    pub async fn store<W: Write>(&self, write: W) -> Result<W::Output> {
        let (reply, answer) = oneshot::channel();
        self.0.send(Box::new(Request { write, result: None, reply })).ok();
        answer.await.context("the writer has stopped")?
    }
}

async fn store_together(writer: &Writer, batch: &mut [Box<dyn Pending>]) -> Result<()> {
    // Refusals are rare, and savepoints double the statements, so the first try goes without.
    let mut tx = writer.begin().await?;
    let mut all_applied = true;
    for pending in batch.iter_mut() {
        all_applied = all_applied && pending.attempt(&mut tx).await;
    }
    if all_applied {
        return Ok(tx.commit().await?);
    }
    drop(tx);
    let mut tx = writer.begin().await?;
    for pending in batch {
        sqlx::query("SAVEPOINT one_write").execute(&mut *tx).await?;
        // If SQLite has rolled back the whole transaction, as it may on a full disk, this fails, and the batch with it.
        let ending = if pending.attempt(&mut tx).await { "RELEASE one_write" } else { "ROLLBACK TO one_write" };
        sqlx::query(ending).execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}

async fn store_alone(writer: &Writer, pending: &mut dyn Pending) -> Result<()> {
    let mut tx = writer.begin().await?;
    if pending.attempt(&mut tx).await {
        tx.commit().await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;
    use crate::db::Db;

    /// Stores its number, and then refuses or wrecks the transaction if it is told to.
    struct Note {
        number: i64,
        refuses: bool,
        wrecks: bool,
    }

    impl Write for Note {
        type Output = i64;

        async fn apply(&self, tx: &mut Transaction) -> Result<i64> {
            sqlx::query("INSERT INTO notes VALUES (?)").bind(self.number).execute(&mut **tx).await?;
            if self.wrecks {
                sqlx::query("INSERT OR ROLLBACK INTO notes VALUES (?)").bind(self.number).execute(&mut **tx).await?;
            }
            if self.refuses { Err(Error::invalid("refused")) } else { Ok(self.number) }
        }
    }

    #[tokio::test]
    async fn exactly_the_acknowledged_writes_are_stored_whatever_their_neighbours_do() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open(folder.path()).await.unwrap();
        let mut tx = db.write().await.unwrap();
        sqlx::query("CREATE TABLE notes (number INTEGER PRIMARY KEY)").execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();

        let note = |number| Note { number, refuses: number % 7 == 3, wrecks: number == 100 };
        let answers = join_all((0..200).map(|number| db.write_batched(note(number)))).await;
        let acknowledged: Vec<i64> = answers.into_iter().filter_map(Result::ok).collect();
        let stored: Vec<i64> = sqlx::query_scalar("SELECT number FROM notes").fetch_all(db.read()).await.unwrap();
        assert_eq!(acknowledged, (0..200).filter(|number| number % 7 != 3 && *number != 100).collect::<Vec<_>>());
        assert_eq!(stored, acknowledged);
    }
}
