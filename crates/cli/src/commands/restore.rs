use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use ttft_store::restore;

use super::backup::contents;
use crate::output::byte_progress;
use crate::service::Database;
use crate::usage::Usage;

/// Load a backup into a new database, of any version of Postgres; all of it or nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft restore ttft.backup --data-dir restored
  ttft restore --database-url postgres://ttft@db.internal/ttft < ttft.backup")]
pub struct Restore {
    /// What `ttft backup` wrote [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        let (file, length): (Box<dyn Read>, _) = match self.file.filter(|path| path != "-") {
            Some(path) => {
                let file =
                    File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
                let length = file.metadata()?.len();
                (Box::new(file), Some(length))
            }
            None if io::stdin().is_terminal() => bail!(Usage("name a file, or pipe one in".into())),
            None => (Box::new(io::stdin()), None),
        };
        let progress = byte_progress(length);
        let file = BufReader::new(zstd::Decoder::new(progress.wrap_read(file))?);
        let (cluster, options) = self.database.start().await?;
        let restored = restore(options, file).await;
        progress.finish_and_clear();
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        eprintln!(
            "Restored {}. Start `ttft serve` on it; its tokens work as before.",
            contents(&restored?)
        );
        Ok(())
    }
}
