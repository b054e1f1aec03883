//! The HTTP service: ingest, location, access, the API and the checking of alerts.
//!
//! Imports run one way: `collector`, then `routes` and `upkeep`, `api`, `app`, and the parts that it holds.

mod access;
mod alerts;
mod api;
mod app;
mod collector;
mod config;
mod ingest;
mod listen;
mod location;
mod metrics;
mod pages;
mod params;
mod problem;
mod routes;
mod settings;
mod subject;
mod traces;
mod upkeep;

pub use access::{Allowance, AuthProxy, Oidc, OidcConfig};
pub use alerts::{AlertConfig, Destination, SigningKey};
pub use collector::Collector;
pub use config::Config;
pub use location::{Cdn, GeoipError, LocationConfig, LocationHeader};
pub use routes::openapi;
pub use traces::Receiver as TraceReceiver;
