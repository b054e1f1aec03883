//! The HTTP service: ingest, location, access, reports and alerts.

mod access;
mod alerts;
mod api;
mod config;
mod ingest;
mod listen;
mod location;
mod metrics;
mod pages;
mod params;
mod problem;
mod routes;
mod upkeep;

use std::sync::Arc;

pub use alerts::{AlertConfig, Destination, SigningKey, read_name};
use axum::Router;
pub use config::{AuthProxy, Config};
use jiff::Timestamp;
pub use listen::listen;
pub use location::{Cdn, GeoipError, LocationConfig, LocationHeader};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use ttft_store::Store;

/// What the handlers share.
struct App {
    store: Store,
    alerts: AlertConfig,
    gate: access::Gate,
    intake: ingest::Intake,
    locator: location::Locator,
    metrics: metrics::Metrics,
    public_url: Option<String>,
}

type State = axum::extract::State<Arc<App>>;

pub struct Collector {
    app: Arc<App>,
    upkeep: TaskTracker,
    stopping: CancellationToken,
}

impl Collector {
    /// Starts the background work too, which [`Self::stop`] ends.
    pub fn start(store: Store, config: Config) -> Result<Self, GeoipError> {
        let app = Arc::new(App {
            store,
            alerts: config.alerts,
            gate: access::Gate::new(&config.admin_tokens, config.auth_proxy),
            intake: ingest::Intake::new(config.rate_limit),
            locator: location::Locator::new(config.location)?,
            metrics: metrics::Metrics::new(),
            public_url: config.public_url,
        });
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

    /// Checks the rules and sends the notices that are due at `now`. See [`AlertConfig::by_hand`].
    pub async fn tend_alerts(&self, now: Timestamp) {
        while alerts::check_next(&self.app, || now).await {}
        for destination in &self.app.alerts.destinations {
            while alerts::send_next(&self.app, destination, || now).await {}
        }
    }

    /// Call it once the listeners have drained.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.upkeep.wait().await;
        upkeep::save_drops(&self.app).await;
        self.app.store.close().await;
    }
}
