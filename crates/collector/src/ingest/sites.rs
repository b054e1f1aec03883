//! The sites as ingest last saw them, so that a beacon costs no query.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use axum::http::HeaderValue;
use tokio::sync::Mutex;
use tokio::time::Instant;
use ttft_api::DropTotal;
use ttft_api::is_site_name;
use ttft_question::SiteId;
use ttft_store::{Error, Site, Store};

use super::drops::{Reason, Refusal};
use crate::problem::Problem;

/// Keeps a flood of unknown names from becoming a flood of queries.
const BETWEEN_RELOADS: Duration = Duration::from_millis(50);
const RELOAD_WITHIN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct KnownSites {
    by_name: RwLock<HashMap<String, Arc<Site>>>,
    last_reload_began: Mutex<Option<Instant>>,
}

impl KnownSites {
    pub fn get(&self, name: &str) -> Option<Arc<Site>> {
        self.by_name.read().expect("no holder panics").get(name).cloned()
    }

    pub fn with_a_cap(&self) -> Vec<SiteId> {
        let sites = self.by_name.read().expect("no holder panics");
        sites.values().filter(|it| it.settings.daily_cap.is_some()).map(|it| it.id).collect()
    }

    /// An unknown name is looked up afresh, since another collector may just have added it.
    pub async fn find(&self, store: &Store, name: &str) -> Result<Arc<Site>, Refusal> {
        let unknown = |detail| Refusal(Reason::UnknownSite, Problem::not_found(detail));
        if let Some(site) = self.get(name) {
            return Ok(site);
        }
        if !is_site_name(name) {
            return Err(unknown("site is not the name of a site".to_owned()));
        }
        self.reload(store).await?;
        self.get(name).ok_or_else(|| unknown(format!("there is no site {name:?}")))
    }

    /// Afterwards the sites are at least as new as this call. Callers who wait together share a query.
    pub async fn reload(&self, store: &Store) -> Result<(), Error> {
        let called = Instant::now();
        let reload = async {
            let mut last_began = self.last_reload_began.lock().await;
            match *last_began {
                Some(began) if began > called => return Ok(()),
                Some(began) => tokio::time::sleep_until(began + BETWEEN_RELOADS).await,
                None => {}
            }
            let began = Instant::now();
            let sites = store
                .sites()
                .await?
                .into_iter()
                .map(|site| (site.name.clone(), Arc::new(site)))
                .collect();
            *self.by_name.write().expect("no holder panics") = sites;
            *last_began = Some(began);
            Ok(())
        };
        tokio::time::timeout(RELOAD_WITHIN, reload).await.map_err(|_| Error::timed_out())?
    }

    /// Tells whose request it was when its body could not be read.
    pub fn only_one_listing(&self, origin: &HeaderValue) -> Option<Arc<Site>> {
        let sites = self.by_name.read().expect("no holder panics");
        let mut listing = sites
            .values()
            .filter(|site| site.settings.origins.iter().any(|listed| origin == listed));
        listing.next().filter(|_| listing.next().is_none()).cloned()
    }
}

/// Browsers always name the page's origin. A request without one comes from a program, which could claim any.
pub fn check_sender(site: &Site, origin: Option<&HeaderValue>) -> Result<(), Refusal> {
    if site.simulated {
        let detail = format!("{} is a simulated site, and takes no real samples", site.name);
        return Err(Refusal(Reason::SimulatedSite, Problem::forbidden(detail)));
    }
    let Some(origin) =
        origin.map(|origin| String::from_utf8_lossy(origin.as_bytes()).to_lowercase())
    else {
        return Ok(());
    };
    if site.settings.origins.iter().any(|listed| origin_matches(listed, &origin)) {
        return Ok(());
    }
    let detail = format!("the origin {origin:.200} is not among the origins of {}", site.name);
    Err(Refusal(Reason::WrongOrigin, Problem::forbidden(detail)))
}

/// Reads back what [`check_sender`] wrote, since a drop keeps only its detail.
pub fn refused_origin(drop: &DropTotal) -> Option<String> {
    let detail = Some(&drop.last_detail).filter(|_| drop.reason == Reason::WrongOrigin.name())?;
    Some(detail.strip_prefix("the origin ")?.rsplit_once(" is not among ")?.0.into())
}

/// A listed origin has at most one star: alone, or as in `https://*.example.com`.
fn origin_matches(listed: &str, origin: &str) -> bool {
    match listed.split_once('*') {
        Some((scheme, domain)) => {
            origin.strip_prefix(scheme).is_some_and(|host| host.ends_with(domain))
        }
        None => listed == origin,
    }
}
