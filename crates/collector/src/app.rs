//! What the handlers share.

use std::sync::Arc;

use ttft_store::{Asker, Store};

use crate::access::Gate;
use crate::alerts::Alerter;
use crate::config::Config;
use crate::ingest::Intake;
use crate::location::{GeoipError, Locator};
use crate::metrics::Metrics;
use crate::traces::Traces;

pub struct App {
    pub store: Store,
    pub alerter: Alerter,
    pub gate: Gate,
    pub intake: Intake,
    pub locator: Arc<Locator>,
    pub metrics: Arc<Metrics>,
    pub public_url: Option<String>,
}

pub type State = axum::extract::State<Arc<App>>;
pub type Routes = utoipa_axum::router::OpenApiRouter<Arc<App>>;

impl App {
    pub fn new(store: Store, config: Config) -> Result<Self, GeoipError> {
        let (locator, metrics) =
            (Arc::new(Locator::new(config.location)?), Arc::new(Metrics::new()));
        let traces = config.traces.map(|receiver| Traces::new(receiver, metrics.traces.clone()));
        Ok(Self {
            alerter: Alerter {
                config: config.alerts,
                store: store.asked_by(Asker::Alerts),
                metrics: metrics.clone(),
            },
            gate: Gate::new(&config.admin_tokens, config.auth_proxy, config.oidc),
            intake: Intake::new(
                store.clone(),
                locator.clone(),
                metrics.clone(),
                config.rate_limit,
                traces,
            ),
            public_url: config.public_url,
            store,
            locator,
            metrics,
        })
    }
}
