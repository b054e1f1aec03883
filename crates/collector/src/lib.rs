//! The HTTP service: ingest, location, access and reports.

mod access;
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

use axum::Router;
pub use config::{AuthProxy, Config};
pub use listen::listen;
pub use location::{Cdn, GeoipError, LocationConfig, LocationHeader};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use ttft_store::Store;

/// What the handlers share.
struct App {
    store: Store,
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

    /// Call it once the listeners have drained.
    pub async fn stop(self) {
        self.stopping.cancel();
        self.upkeep.wait().await;
        upkeep::save_drops(&self.app).await;
        self.app.store.close().await;
    }
}
