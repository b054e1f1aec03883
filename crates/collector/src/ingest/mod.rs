//! `POST /v1/samples`: from a browser's beacon to a committed row.

mod agent;
mod beacon;
mod drops;
mod privacy;
mod rate_limit;
mod sites;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::http::HeaderMap;
use axum::http::header::ORIGIN;
use axum::http::request::Parts;
use beacon::{Beacon, Receipt};
use drops::{Reason, Refusal};
use jiff::Timestamp;
pub use privacy::minimize;
use ttft_sample::Sample;
use ttft_store::{Site, Written};
use utoipa_axum::routes;

use crate::params::read_body;
use crate::problem::Problem;
use crate::routes::Routes;
use crate::{App, State};

pub struct Intake {
    pub sites: sites::KnownSites,
    pub drops: drops::Tally,
    agents: agent::Agents,
    rate_limit: rate_limit::RateLimit,
}

impl Intake {
    pub fn new(rate_limit: u32) -> Self {
        Self {
            sites: sites::KnownSites::default(),
            drops: drops::Tally::default(),
            agents: agent::Agents::new(),
            rate_limit: rate_limit::RateLimit::new(rate_limit),
        }
    }
}

pub fn routes() -> Routes {
    Routes::new().routes(routes!(add_samples))
}

/// Store samples. The answer comes only after the commit.
#[utoipa::path(
    post, path = "/v1/samples", security(()), request_body = Beacon,
    responses((status = 200, body = Receipt), (status = "default", body = Problem))
)]
async fn add_samples(
    app: State,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Json<Receipt>, Problem> {
    let (Parts { headers, .. }, body) = request.into_parts();
    let mut sender = Sender { site: None, samples: 1 };
    ingest(&app, peer, &headers, body, &mut sender).await.map(Json).map_err(
        |Refusal(reason, problem)| {
            let site =
                sender.site.or_else(|| app.intake.sites.only_one_listing(headers.get(ORIGIN)?));
            drops::count(&app, site.as_deref(), reason, sender.samples, &problem.detail);
            problem
        },
    )
}

/// What is known of a request so far, to count it against the right site if it is refused.
struct Sender {
    site: Option<Arc<Site>>,
    samples: usize,
}

async fn ingest(
    app: &App,
    peer: SocketAddr,
    headers: &HeaderMap,
    body: Body,
    sender: &mut Sender,
) -> Result<Receipt, Refusal> {
    let received = Timestamp::now();
    let body = read_body(body).await?;
    let beacon = Beacon::parse(&body)?;
    *sender = Sender { site: app.intake.sites.get(&beacon.site), samples: beacon.samples.len() };
    beacon.check()?;

    let address = app.locator.client_address(peer.ip(), headers);
    app.intake.rate_limit.check(address.unwrap_or(peer.ip()))?;
    let site = app.intake.sites.find(&app.store, &beacon.site).await?;
    sender.site = Some(site.clone());
    sites::check_sender(&site, headers.get(ORIGIN))?;

    let mut receipt = Receipt::default();
    let mut reject = |index, reason, detail: String| {
        drops::count(app, Some(&site), reason, 1, &detail);
        receipt.rejected.push(beacon::Rejection { index, reason: detail });
    };
    let agent = app.intake.agents.identify(headers);
    let place = app.locator.locate(peer.ip(), address, headers);
    let (mut indexes, mut samples) = (Vec::new(), Vec::with_capacity(beacon.samples.len()));
    for (index, json) in beacon.samples.iter().enumerate() {
        match Sample::from_beacon(json.get(), received) {
            Err(invalid) => reject(index, Reason::InvalidSample, invalid.0),
            Ok(_) if agent.is_crawler => {
                reject(index, Reason::Crawler, "the user agent is a crawler's".into())
            }
            Ok(mut sample) => {
                if samples.is_empty() {
                    app.locator.audit(address.unwrap_or(peer.ip()), &place, &sample);
                }
                agent.describe(&mut sample);
                place.describe(&mut sample);
                minimize(&mut sample, &site.settings);
                indexes.push(index);
                samples.push(sample);
            }
        }
    }

    let turns = app.metrics.turns.prepare(&site, &samples);
    let written =
        if samples.is_empty() { Vec::new() } else { app.store.write(site.id, samples).await? };
    turns.count_stored(&written);
    for (index, written) in indexes.into_iter().zip(written) {
        match written {
            Written::Stored => receipt.accepted += 1,
            Written::Duplicate => receipt.duplicates += 1,
            Written::Refused(detail) => reject(index, Reason::InvalidSample, detail),
        }
    }
    receipt.rejected.sort_by_key(|rejection| rejection.index);
    app.metrics.accepted.with_label_values(&[&site.name]).inc_by(receipt.accepted);
    app.metrics.duplicates.with_label_values(&[&site.name]).inc_by(receipt.duplicates);
    Ok(receipt)
}
