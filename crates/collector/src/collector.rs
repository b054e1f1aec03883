//! The service as a whole: its routes and its background work.

use std::sync::Arc;

use axum::Router;
use jiff::Timestamp;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use ttft_store::Store;

use crate::alerts::{check_next, remind, send_next, send_summaries};
use crate::app::App;
use crate::config::Config;
use crate::listen::listen;
use crate::location::GeoipError;
use crate::{routes, upkeep};

pub struct Collector {
    app: Arc<App>,
    upkeep: TaskTracker,
    stopping: CancellationToken,
}

impl Collector {
    /// Starts the background work too, which [`Self::stop`] ends.
    pub fn start(store: Store, config: Config) -> Result<Self, GeoipError> {
        let app = Arc::new(App::new(store, config)?);
        let stopping = CancellationToken::new();
        Ok(Self { upkeep: upkeep::start(&app, &stopping), app, stopping })
    }

    /// Every route.
    pub fn router(&self) -> Router {
        routes::all(self.app.clone())
    }

    /// Only what users' browsers need: the probe's files and ingest.
    pub fn ingest_router(&self) -> Router {
        routes::for_browsers(self.app.clone())
    }

    /// Serves `router` until `stopping`, then finishes the requests that have begun.
    pub fn listen(
        &self,
        listener: TcpListener,
        router: Router,
        stopping: CancellationToken,
    ) -> impl Future<Output = ()> + use<> {
        let locator = self.app.locator.clone();
        listen(listener, router, move |peer| locator.trusts(peer), stopping)
    }

    /// Checks the rules and sends the notices and summaries that are due at `now`. See [`crate::AlertConfig::by_hand`].
    pub async fn tend_alerts(&self, now: Timestamp) {
        let alerter = &self.app.alerter;
        while check_next(alerter, || now).await {}
        for destination in &alerter.config.destinations {
            while send_next(alerter, destination, || now).await {}
            remind(alerter, destination, now).await;
        }
        send_summaries(alerter, || now).await;
    }

    /// Stores the open turns that have been silent for too long by `now`.
    pub async fn end_silent_turns(&self, now: Timestamp) -> Result<(), ttft_store::Error> {
        self.app.intake.end_silent_turns(now).await
    }

    /// Call it once the listeners have drained.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.upkeep.wait().await;
        self.app.intake.save_counts().await;
        self.app.store.close().await;
    }
}
