//! Gives each turn its series. Anyone can send any model's name, so a site has only so many.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prometheus::Registry;
use ttft_question::SiteId;
use ttft_sample::{Label, Sample};
use ttft_store::{Site, Written};

use super::families::{Families, Series, Turn};

const MODELS: usize = 20;
/// Of a country and a model. Past this, each model still has its `OTHER` country.
const PAIRS: usize = 200;
const OTHER: &str = "(other)";
/// Then a retired model makes room for a new one.
const KEPT_UNUSED: Duration = Duration::from_hours(24);

pub struct Turns {
    families: Families,
    sites: Mutex<BTreeMap<SiteId, SiteSeries>>,
}

struct SiteSeries {
    site: Arc<Site>,
    by_model_and_country: BTreeMap<String, BTreeMap<String, Slot>>,
}

struct Slot {
    series: Arc<Series>,
    /// Set by a scrape and cleared by a turn, which so needs no clock.
    unused_since: Option<Instant>,
}

/// A beacon's turns, of which it is not yet known which are new.
pub struct Uncounted(Vec<(Arc<Series>, Turn)>);

impl Turns {
    pub fn new(registry: &Registry) -> Self {
        Self { families: Families::new(registry), sites: Mutex::default() }
    }

    pub fn prepare(&self, site: &Arc<Site>, samples: &[Sample]) -> Uncounted {
        let mut sites = self.sites.lock().expect("no holder panics");
        if !sites.contains_key(&site.id) {
            // A removed site of the same name would otherwise share its series with this one.
            let namesakes = sites.values_mut().filter(|old| old.site.name == site.name);
            namesakes.for_each(|old| old.retain(&self.families, |_| false));
        }
        let own = sites.entry(site.id).or_insert_with(|| SiteSeries {
            site: site.clone(),
            by_model_and_country: BTreeMap::new(),
        });
        let turns = samples.iter().map(|sample| {
            let label = |label: Label| sample[label].as_deref().unwrap_or_default();
            (
                own.series(&self.families, label(Label::Model), label(Label::Country)),
                Turn::of(sample),
            )
        });
        Uncounted(turns.collect())
    }

    pub fn forget_unused(&self, now: Instant, exists: impl Fn(&Site) -> bool) {
        let mut sites = self.sites.lock().expect("no holder panics");
        sites.retain(|_, own| {
            let exists = exists(&own.site);
            own.retain(&self.families, |slot| {
                exists && now - *slot.unused_since.get_or_insert(now) < KEPT_UNUSED
            });
            !own.by_model_and_country.is_empty()
        });
    }
}

impl SiteSeries {
    fn retain(&mut self, families: &Families, stays: impl Fn(&mut Slot) -> bool) {
        self.by_model_and_country.retain(|model, countries| {
            for (country, _) in countries.extract_if(.., |_, slot| !stays(slot)) {
                families.remove([&self.site.name, &country, model]);
            }
            !countries.is_empty()
        });
    }

    fn series(&mut self, families: &Families, model: &str, country: &str) -> Arc<Series> {
        let models = &mut self.by_model_and_country;
        if let Some(slot) = models.get_mut(model).and_then(|countries| countries.get_mut(country)) {
            slot.unused_since = None;
            return slot.series.clone();
        }
        if model != OTHER && models.len() >= MODELS && !models.contains_key(model) {
            return self.series(families, OTHER, country);
        }
        if country != OTHER && models.values().map(BTreeMap::len).sum::<usize>() >= PAIRS {
            return self.series(families, model, OTHER);
        }
        let series = Arc::new(families.add([&self.site.name, country, model]));
        let slot = Slot { series: series.clone(), unused_since: None };
        models.entry(model.into()).or_default().insert(country.into(), slot);
        series
    }
}

impl Uncounted {
    pub fn count_stored(self, written: &[Written]) {
        for ((series, turn), written) in self.0.iter().zip(written) {
            if *written == Written::Stored {
                series.count(turn);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ttft_api::SiteSettings;
    use ttft_sample::SampleId;
    use ttft_store::{Store, testing};

    use super::*;

    #[tokio::test]
    async fn series_are_bounded_lose_no_turn_and_make_room_after_a_day_unused() {
        let store = Store::open(testing::database().await).await.unwrap();
        let site = store.add_site("shop", &SiteSettings::default(), false).await.unwrap();
        let (site, registry) = (Arc::new(site.unwrap()), Registry::new());
        let turns = Turns::new(&registry);
        let send = |model: usize, country: usize| {
            let mut sample = Sample::new(SampleId(0), jiff::Timestamp::UNIX_EPOCH);
            sample[Label::Outcome] = Some("ok".into());
            sample[Label::Model] = Some(format!("m{model}"));
            sample[Label::Country] = Some(format!("c{country}"));
            turns.prepare(&site, &[sample]).count_stored(&[Written::Stored]);
        };
        let counters = || registry.gather().pop().unwrap().take_metric();

        (0..100).for_each(|country| (0..100).for_each(|model| send(model, country)));
        assert_eq!(counters().len(), 4 * (PAIRS + MODELS + 1));
        assert_eq!(counters().iter().map(|one| one.get_counter().get_value()).sum::<f64>(), 1e4);

        let began = Instant::now();
        turns.forget_unused(began, |_| true);
        send(0, 0);
        turns.forget_unused(began + KEPT_UNUSED, |_| true);
        send(99, 99);
        let model = |one: &prometheus::proto::Metric| one.get_label()[1].value().to_owned();
        assert_eq!(Vec::from_iter(counters().iter().map(model)), [["m0"; 4], ["m99"; 4]].concat());
    }
}
