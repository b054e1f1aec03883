//! The private cluster: the machine's own Postgres, run and watched over by this process.

mod home;
mod installation;
mod server;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use home::Home;
use installation::Installation;
use server::Server;
use sqlx::postgres::PgConnectOptions;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

const RESTART_PAUSE: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error(
        "Postgres {oldest} or later is not installed. Install it (apt install postgresql, brew install postgresql), \
         name its folder with --postgres-bin, or pass --database-url",
        oldest = installation::OLDEST_VERSION
    )]
    NotInstalled,
    #[error(
        "the data was written by Postgres {written_by}, but this machine has {installed}. Install {written_by} \
         again, or follow \"A new major version of Postgres\" in docs/operations.md. The data is untouched"
    )]
    OtherVersion { written_by: u32, installed: String },
    #[error("another ttft is using {0}; stop it, or pass another --data-dir")]
    InUse(PathBuf),
    #[error("Postgres does not run as root, and this machine has no user postgres or nobody")]
    NoUser,
    #[error("{program} failed:\n{output}")]
    Failed { program: &'static str, output: String },
    #[error("cannot use the data directory: {0}")]
    Io(#[from] std::io::Error),
}

pub struct Cluster {
    options: PgConnectOptions,
    stopping: CancellationToken,
    supervisor: JoinHandle<()>,
}

impl Cluster {
    /// Creates the cluster if it is new, and returns once it takes connections.
    pub async fn start(data_dir: &Path, postgres_bin: Option<&Path>) -> Result<Self, ClusterError> {
        let home = Home::claim(data_dir)?;
        let written_by = home.version();
        let installation = Installation::find(postgres_bin, written_by)?;
        if written_by.is_none() {
            server::initialize(&home, &installation).await?;
        }
        let server = Server::start(&home, &installation).await?;
        let (options, stopping) = (home.connect_options(), CancellationToken::new());
        let supervisor = tokio::spawn(supervise(server, home, installation, stopping.clone()));
        Ok(Self { options, stopping, supervisor })
    }

    /// The way to a cluster that another process runs. It works for as long as the file is open.
    pub fn of_another(data_dir: &Path) -> Result<(PgConnectOptions, File), ClusterError> {
        let folder = std::path::absolute(data_dir.join("postgres"))?;
        let handle = File::open(&folder)?;
        let path = if cfg!(target_os = "linux") { home::path_of(&handle) } else { folder };
        Ok((home::connect_options(&path), handle))
    }

    pub fn exists(data_dir: &Path) -> bool {
        data_dir.join("postgres/data").exists()
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        self.options.clone()
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        if let Err(error) = self.supervisor.await {
            tracing::error!("the private Postgres was not stopped cleanly: {error}");
        }
    }
}

async fn supervise(
    mut server: Server,
    home: Home,
    installation: Installation,
    stopping: CancellationToken,
) {
    while stopping.run_until_cancelled(server.exited()).await.is_some() {
        tracing::warn!("the private Postgres stopped; starting it again");
        server = loop {
            match stopping.run_until_cancelled(Server::start(&home, &installation)).await {
                Some(Ok(server)) => break server,
                Some(Err(error)) => tracing::error!("{error}"),
                None => return,
            }
            tokio::time::sleep(RESTART_PAUSE).await;
        };
    }
    server.stop().await;
}
