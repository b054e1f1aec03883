//! From a browser's beacon to a committed row.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::http::HeaderMap;
use axum::http::header::ORIGIN;
use jiff::Timestamp;
use ttft_api::{Receipt, Rejection};
use ttft_sample::Sample;
use ttft_store::{DropCount, Site, Store, Written};

use super::agent::Agents;
use super::aliases::Aliases;
use super::beacon;
use super::daily_cap::DailyCounts;
use super::drops::{Reason, Refusal, UnsavedDrops};
use super::privacy::minimize;
use super::rate_limit::{Allowance, RateLimit};
use super::sites::{self, KnownSites};
use crate::location::Locator;
use crate::metrics::Metrics;
use crate::params::read_body;
use crate::problem::Problem;
use crate::traces::Traces;

pub struct Intake {
    pub sites: KnownSites,
    pub traces: Option<Traces>,
    drops: UnsavedDrops,
    daily_counts: DailyCounts,
    agents: Agents,
    aliases: Aliases,
    rate_limit: RateLimit,
    pub(super) store: Store,
    locator: Arc<Locator>,
    metrics: Arc<Metrics>,
}

/// What is known of a request so far, to count it against the right site if it is refused.
struct Sender {
    site: Option<Arc<Site>>,
    samples: usize,
}

impl Intake {
    pub fn new(
        store: Store,
        locator: Arc<Locator>,
        metrics: Arc<Metrics>,
        rate_limit: u32,
        traces: Option<Traces>,
    ) -> Self {
        Self {
            sites: KnownSites::default(),
            traces,
            drops: UnsavedDrops::default(),
            daily_counts: DailyCounts::default(),
            agents: Agents::new(),
            aliases: Aliases::new(),
            rate_limit: RateLimit::new(rate_limit),
            store,
            locator,
            metrics,
        }
    }

    pub async fn receive(
        &self,
        peer: SocketAddr,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<Receipt, Problem> {
        let mut sender = Sender { site: None, samples: 1 };
        let outcome = self.ingest(peer, headers, body, &mut sender).await;
        outcome.map_err(|Refusal(reason, problem)| {
            let site = sender.site.or_else(|| self.sites.only_one_listing(headers.get(ORIGIN)?));
            self.count_drop(site.as_deref(), reason, sender.samples, &problem.detail);
            problem
        })
    }

    pub async fn save_counts(&self) {
        self.drops.save(&self.store).await;
        self.daily_counts.save(&self.store, &self.sites.with_a_cap()).await;
    }

    async fn ingest(
        &self,
        peer: SocketAddr,
        headers: &HeaderMap,
        body: Body,
        sender: &mut Sender,
    ) -> Result<Receipt, Refusal> {
        let received = Timestamp::now();
        let address = self.locator.client_address(peer.ip(), headers);
        let allowance = self.rate_limit.allowance_of(address.unwrap_or(peer.ip()));
        let reading = allowance.as_deref().map(Allowance::begin_body).transpose()?;
        let body = read_body(body).await?;
        drop(reading);
        let beacon = beacon::parse(&body)?;
        *sender = Sender { site: self.sites.get(&beacon.site), samples: beacon.samples.len() };
        beacon::check(&beacon)?;

        allowance.as_deref().map_or(Ok(()), |allowance| allowance.spend(body.len()))?;
        let site = self.sites.find(&self.store, &beacon.site).await?;
        sender.site = Some(site.clone());
        sites::check_sender(&site, headers.get(ORIGIN))?;

        self.daily_counts.learn(&self.store, &site, received).await?;

        let mut receipt = Receipt::default();
        let mut reject = |index, reason, detail: String| {
            self.count_drop(Some(&site), reason, 1, &detail);
            receipt.rejected.push(Rejection { index, reason: detail });
        };
        let agent = self.agents.identify(headers);
        let place = self.locator.locate(peer.ip(), address, headers);
        let (mut indexes, mut samples) = (Vec::new(), Vec::with_capacity(beacon.samples.len()));
        let mut open = Vec::new();
        let room =
            self.daily_counts.reserve(&site, beacon.samples.len() + beacon.open.len(), received);
        for (index, json) in beacon.samples.iter().chain(&beacon.open).enumerate() {
            match Sample::from_beacon(json.get(), received) {
                Err(invalid) => reject(index, Reason::InvalidSample, invalid.0),
                Ok(_) if agent.is_crawler => {
                    reject(index, Reason::Crawler, "the user agent is a crawler's".into())
                }
                // Not a 429, after which the probe would send it again.
                Ok(_) if samples.len() + open.len() == room.samples => {
                    let cap = site.settings.daily_cap.unwrap_or_default();
                    reject(
                        index,
                        Reason::OverDailyCap,
                        format!("the site has had its {cap} samples for today"),
                    )
                }
                Ok(mut sample) => {
                    agent.describe(&mut sample);
                    let is_open = index >= beacon.samples.len();
                    if samples.is_empty() && !is_open {
                        self.locator.audit(address.unwrap_or(peer.ip()), &place, &sample);
                    }
                    place.describe(&mut sample);
                    self.aliases.resolve(site.id, &mut sample);
                    minimize(&mut sample, &site.settings);
                    indexes.extend((!is_open).then_some(index));
                    if is_open { &mut open } else { &mut samples }.push(sample);
                }
            }
        }

        if !open.is_empty() {
            self.store.note_open_turns(site.id, &open, received).await?;
        }
        let written = self.write(&site, samples).await?;
        let closed = Vec::from_iter(beacon.closed.iter().filter_map(|id| id.parse().ok()));
        if !closed.is_empty() {
            self.store.forget_open_turns(site.id, &closed).await?;
        }
        for (index, written) in indexes.into_iter().zip(written) {
            match written {
                Written::Stored => receipt.accepted += 1,
                Written::Duplicate => receipt.duplicates += 1,
                Written::Refused(detail) => reject(index, Reason::InvalidSample, detail),
            }
        }
        receipt.rejected.sort_by_key(|rejection| rejection.index);
        self.metrics.accepted.with_label_values(&[&site.name]).inc_by(receipt.accepted);
        self.metrics.duplicates.with_label_values(&[&site.name]).inc_by(receipt.duplicates);
        Ok(receipt)
    }

    /// Stores samples, and counts and traces the new ones.
    pub(super) async fn write(
        &self,
        site: &Arc<Site>,
        samples: Vec<Sample>,
    ) -> Result<Vec<Written>, ttft_store::Error> {
        if samples.is_empty() {
            return Ok(Vec::new());
        }
        let turns = self.metrics.turns.prepare(site, &samples);
        let traced = self.traces.as_ref().map(|traces| (traces, traces.copies(&samples)));
        let written = self.store.write(site.id, samples).await?;
        turns.count_stored(&written);
        if let Some((traces, copies)) = traced {
            let copies = copies.into_iter().map(Some).chain(std::iter::repeat(None));
            let new = copies.zip(&written).filter(|(_, it)| **it == Written::Stored);
            new.for_each(|(copy, _)| traces.add(site, copy));
        }
        let stored = written.iter().filter(|it| **it == Written::Stored).count();
        self.daily_counts.add(site.id, stored as u64);
        Ok(written)
    }

    pub(super) fn count_drop(
        &self,
        site: Option<&Site>,
        reason: Reason,
        samples: usize,
        detail: &str,
    ) {
        let count = samples.max(1);
        let site_name = site.map_or("", |site| &site.name);
        self.metrics.dropped.with_label_values(&[site_name, reason.name()]).inc_by(count as u64);
        let site = site.map(|site| site.id);
        self.drops.add(DropCount {
            site,
            reason: reason.name(),
            count: count as i64,
            last_detail: detail.to_owned(),
        });
    }
}
