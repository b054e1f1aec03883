use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ttft_store::{BackedUp, Cluster, ClusterError, PgConnectOptions, back_up};

use crate::local::LocalCollector;
use crate::output::byte_progress;
use crate::service::Database;
use crate::usage::Usage;

/// Write all that is in Postgres to one file, while collectors run or not
///
/// It reads the database itself. Without flags, that is the one of the collector that you are running here.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttft backup ttft.backup
  ttft backup --database-url postgres://ttft@db.internal/ttft > ttft.backup")]
pub struct Backup {
    /// The file, which is replaced only by a whole backup [default: standard output]
    file: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

impl Backup {
    pub async fn run(mut self) -> Result<()> {
        let file = self.file.take().filter(|path| path != "-");
        if file.is_none() && io::stdout().is_terminal() {
            bail!(Usage("name a file, or redirect the output to one".into()));
        }
        let (cluster, _handle, options) = self.reach().await?;
        let backed_up = match &file {
            Some(path) => to_file(options, path).await,
            None => pack(options, io::stdout()).await,
        };
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        let backed_up = backed_up?;
        let folder = self.database.folder().filter(|_| self.database.database_url.is_none());
        let source = folder.map(|it| format!(", from {}", it.display())).unwrap_or_default();
        eprintln!("Backed up {}{source}.", contents(&backed_up));
        Ok(())
    }

    /// With what must be held for as long as the database is used.
    async fn reach(&mut self) -> Result<(Option<Cluster>, Option<File>, PgConnectOptions)> {
        let (database, mut is_a_collectors) = (&mut self.database, false);
        if database.database_url.is_none() {
            if let (None, [only]) = (&database.data_dir, &LocalCollector::running()[..]) {
                database.data_dir.clone_from(&only.data_dir);
                is_a_collectors = true;
            }
            let folder = database.needed_folder()?;
            if !Cluster::exists(&folder) {
                bail!(Usage(format!(
                    "{} holds no database; pass --data-dir or --database-url",
                    folder.display()
                )));
            }
        }
        match database.start().await {
            // Otherwise an old private database would pass for the one in use.
            Ok((Some(unused), _)) if is_a_collectors => {
                unused.stop().await;
                bail!(Usage(
                    "the collector that runs here has a --database-url; pass the same".into()
                ))
            }
            Ok((cluster, options)) => Ok((cluster, None, options)),
            Err(error) => match error.downcast_ref() {
                Some(ClusterError::InUse(folder)) => {
                    let (options, handle) = Cluster::of_another(folder)?;
                    Ok((None, Some(handle), options))
                }
                _ => Err(error),
            },
        }
    }
}

async fn to_file(options: PgConnectOptions, path: &Path) -> Result<BackedUp> {
    let cannot_write = || format!("cannot write {}", path.display());
    if path.exists() && !path.is_file() {
        return pack(options, File::create(path).with_context(cannot_write)?).await;
    }
    let folder = std::path::absolute(path)?.with_file_name("");
    let draft = tempfile::Builder::new().prefix(".ttft-backup-").tempfile_in(folder);
    let draft = draft.with_context(cannot_write)?;
    let backed_up = pack(options, draft.as_file()).await?;
    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist(path).with_context(cannot_write)?;
    Ok(backed_up)
}

async fn pack(options: PgConnectOptions, file: impl Write) -> Result<BackedUp> {
    let progress = byte_progress(None);
    let mut packer = zstd::Encoder::new(progress.wrap_write(file), 1)?;
    packer.include_checksum(true)?;
    let backed_up = tokio::select! {
        done = back_up(options, BufWriter::with_capacity(1 << 20, &mut packer)) => done?,
        _ = tokio::signal::ctrl_c() => bail!("stopped, so there is no new backup"),
    };
    packer.finish()?.flush()?;
    progress.finish_and_clear();
    Ok(backed_up)
}

pub fn contents(BackedUp { sites, made_at, has_shards, .. }: &BackedUp) -> String {
    let sites = if sites.is_empty() { "no sites".into() } else { sites.join(", ") };
    let shards = if *has_shards { ", without the samples that are in ClickHouse" } else { "" };
    format!("{sites} as of {made_at:.0}{shards}")
}
