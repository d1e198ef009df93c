//! The images and other files that go with a statement.

use super::{SentFile, plain_name};
use crate::catalog::Editor;
use crate::error::{Error, Result};
use crate::problem::{Assets, Content};

pub const MAX_ASSET_MIB: u64 = 16;
const MAX_ASSETS: usize = 200;

impl Editor {
    /// Adds all of them or none. A name that is taken is refused unless `replace` is set.
    pub async fn add_assets(&self, sent: Vec<SentFile>, replace: bool) -> Result<()> {
        if sent.is_empty() {
            return Err(Error::invalid("Choose a file to upload."));
        }
        let files = self.db.files().clone();
        let store = move || -> Result<_> {
            let staging = files.staging()?;
            let mut assets = Assets::new();
            for file in sent {
                let name = plain_name(&file.name)?;
                assets.insert(name, Content::Stored(staging.put(&*file.read(MAX_ASSET_MIB << 10)?)?));
            }
            // While it is held, no file is removed as unused.
            let hold = files.staging()?;
            staging.commit(&files)?;
            Ok((assets, hold))
        };
        let (added, _hold) = tokio::task::spawn_blocking(store).await??;
        self.change(|problem| {
            for (name, content) in added {
                if problem.assets.insert(name.clone(), content.clone()).is_some_and(|old| old != content) && !replace {
                    return Err(Error::Conflict(format!(
                        "There is another file named {name}. Rename yours, or tick “Replace” and send it again."
                    )));
                }
            }
            if problem.assets.len() > MAX_ASSETS {
                return Err(Error::TooLarge(format!("A statement may have at most {MAX_ASSETS} files.")));
            }
            Ok(())
        })
        .await
    }

    pub async fn remove_asset(&self, name: &str) -> Result<()> {
        self.change(|problem| {
            problem.assets.remove(name);
            Ok(())
        })
        .await
    }
}
