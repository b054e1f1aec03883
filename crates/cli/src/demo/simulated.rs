//! A site full of made-up traffic, so that a newcomer has something to look at.

use jiff::{Timestamp, ToSpan};
use ttft_api::SiteSettings;
use ttft_question::Selection;
use ttft_simulate::Scenario;
use ttft_store::{Error, Order, Site, Store};

pub const SIMULATED_SITE: &str = "demo-simulated";
const SAMPLES: u64 = 100_000;
const DAYS: u32 = 14;
const BATCH_SAMPLES: usize = 1_000;

pub async fn fill_simulated_site(store: Store) {
    if let Err(error) = fill(&store).await {
        tracing::warn!("{SIMULATED_SITE} could not be filled: {error}");
    }
}

async fn fill(store: &Store) -> Result<(), Error> {
    let sites = store.sites().await?;
    if let Some(old) = sites.iter().find(|site| site.name == SIMULATED_SITE && site.simulated)
        && is_stale(store, old).await?
    {
        store.remove_site(old.id).await?;
    }
    let settings = SiteSettings { origins: Vec::new(), ..SiteSettings::default() };
    let Some(site) = store.add_site(SIMULATED_SITE, &settings, true).await? else { return Ok(()) };
    let mut samples = Scenario::new(SAMPLES, DAYS).samples().peekable();
    while samples.peek().is_some() {
        store.write_patiently(site.id, samples.by_ref().take(BATCH_SAMPLES).collect()).await?;
    }
    Ok(())
}

/// It was filled over an hour ago, or its filling was cut short.
async fn is_stale(store: &Store, site: &Site) -> Result<bool, Error> {
    let newest = store.samples(&Selection::all_of(site.id), Order::NewestFirst, None, 1).await?;
    Ok(newest.first().is_none_or(|sample| sample.time < Timestamp::now() - 1.hour()))
}
