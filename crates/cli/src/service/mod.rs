//! A running collector: its database, its listeners, and the order in which they stop.

mod database;
mod destinations;
mod flags;
mod sign_in;
mod storage;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Result, anyhow};
use axum::Router;
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use ttft_collector::Collector;
use ttft_store::{Cluster, Store, new_secret};

pub use self::database::Database;
pub use self::flags::Serve;
use crate::local::LocalCollector;
use crate::open_files::raise_open_file_limit;

const BACKLOG: u32 = 4_096;

pub struct Service {
    pub store: Store,
    pub local: LocalCollector,
    cluster: Option<Cluster>,
    collector: Collector,
    listener: TcpListener,
    ingest_listener: Option<TcpListener>,
    has_admin_token: bool,
}

impl Service {
    pub async fn start(options: &Serve) -> Result<Self> {
        raise_open_file_limit();
        // Bound first, so that a port in use is reported before Postgres is started for nothing.
        let listener = bind(options.listen)?;
        let ingest_listener = options.ingest_listen.map(bind).transpose()?;
        // A second listener, or a path under an app's domain, serves only the probe and ingest.
        let has_no_path = |url: &String| url.matches('/').count() == 2;
        let public_url =
            options.public_url.clone().filter(|url| ingest_listener.is_none() && has_no_path(url));
        let alerts = options.destinations.config(public_url, url_of(&listener)?)?;
        let mut config = options.config(alerts)?;

        let data_dir = options.database.folder();
        let (cluster, store) = storage::open(options).await?;
        let data_dir = data_dir.and_then(|folder| folder.canonicalize().ok());
        let local = LocalCollector { url: url_of(&listener)?, token: new_secret(), data_dir };
        config.admin_tokens.push(local.token.clone());
        if let Some(listener) = &ingest_listener {
            config.public_url.get_or_insert(url_of(listener)?);
        }
        let collector = Collector::start(store.clone(), config)?;
        Ok(Self {
            store,
            local,
            cluster,
            collector,
            listener,
            ingest_listener,
            has_admin_token: options.admin_token.is_some(),
        })
    }

    /// Serves `extra` routes too, until SIGTERM or Ctrl-C. `greeting` is printed once it is up.
    pub async fn run(self, extra: Router, greeting: &str) -> Result<()> {
        let (mut terminate, mut interrupt) =
            (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
        let announcement = self.local.announce().inspect_err(|error| {
            tracing::warn!("commands on this machine will need --url and --token: {error}");
        });
        self.greet(greeting).await?;

        let stopping = CancellationToken::new();
        let wait_for_signal = async {
            tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
            tracing::info!("stopping");
            drop(announcement);
            stopping.cancel();
        };
        let serve_ingest = async {
            if let Some(listener) = self.ingest_listener {
                self.collector
                    .listen(listener, self.collector.ingest_router(), stopping.clone())
                    .await;
            }
        };
        tokio::join!(
            wait_for_signal,
            serve_ingest,
            self.collector.listen(
                self.listener,
                self.collector.router().merge(extra),
                stopping.clone()
            )
        );

        self.collector.stop().await;
        if let Some(cluster) = self.cluster {
            cluster.stop().await;
        }
        Ok(())
    }

    async fn greet(&self, greeting: &str) -> Result<()> {
        let url = &self.local.url;
        let sign_in = match self.has_admin_token {
            true => "with the admin token".to_owned(),
            false => match self.store.add_first_token().await? {
                Some(token) => {
                    format!("{url}/login#token={token}\n           (shown only this once)")
                }
                None => "`ttft token add --role admin` prints a new link".to_owned(),
            },
        };
        let ingest = self.ingest_listener.as_ref().map(url_of).transpose()?;
        let ingest = ingest.map(|url| format!("Ingest     {url}\n")).unwrap_or_default();
        print!("Listening  {url}\n{ingest}Sign in    {sign_in}\n{greeting}");
        Ok(())
    }
}

fn bind(address: SocketAddr) -> Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    socket.set_reuseaddr(true)?;
    socket
        .bind(address)
        .and_then(|()| socket.listen(BACKLOG))
        .map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!("cannot listen on {address}: it is in use. Stop the demo or collector that has it, or pass another --listen"),
            _ => anyhow!("cannot listen on {address}: {error}"),
        })
}

fn url_of(listener: &TcpListener) -> Result<String> {
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    Ok(format!("http://{address}"))
}
