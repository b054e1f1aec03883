//! The flags that name the Postgres to use.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ttft_store::{Cluster, PgConnectOptions, read_database_url};

use crate::usage::Usage;

#[derive(clap::Args)]
pub struct Database {
    /// Your own Postgres; without it, ttft runs a private one
    #[arg(long, value_name = "URL", help_heading = "Storage")]
    pub database_url: Option<String>,
    /// Where the private Postgres keeps its data [default: ~/.local/share/ttft]
    #[arg(long, value_name = "DIR", help_heading = "Storage")]
    pub data_dir: Option<PathBuf>,
    /// The folder with initdb and postgres, if they are not found
    #[arg(long, value_name = "DIR", help_heading = "Storage")]
    postgres_bin: Option<PathBuf>,
}

impl Database {
    pub fn folder(&self) -> Option<PathBuf> {
        self.data_dir.clone().or_else(|| Some(dirs::data_dir()?.join("ttft")))
    }

    pub fn needed_folder(&self) -> Result<PathBuf> {
        self.folder().context("there is no home folder; pass --data-dir")
    }

    /// Also gives the private Postgres, if it started one.
    pub async fn start(&self) -> Result<(Option<Cluster>, PgConnectOptions)> {
        if let Some(url) = &self.database_url {
            // The URL may hold a password, so no message quotes it.
            let usage = || {
                Usage("--database-url must be like postgres://USER:PASSWORD@HOST/DATABASE".into())
            };
            return Ok((None, read_database_url(url).ok_or_else(usage)?));
        }
        let folder = self.needed_folder()?;
        let cluster = Cluster::start(&folder, self.postgres_bin.as_deref()).await?;
        tracing::info!("started a private Postgres in {}", folder.display());
        let options = cluster.connect_options();
        Ok((Some(cluster), options))
    }
}
