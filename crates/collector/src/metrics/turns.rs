//! Gives each turn its series. Anyone can send any model's name, so only a site's commonest have their own.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prometheus::Registry;
use ttft_question::SiteId;
use ttft_sample::{Label, Sample};
use ttft_store::{Site, Written};

use super::families::{Families, Series, Turn};
use super::podium::Podium;

const MODELS: usize = 20;
/// Of a country and a model. Past this, each model still has its `OTHER` country.
const PAIRS: usize = 200;
const OTHER: &str = "(other)";
/// Then a retired model makes room for a new one.
const KEPT_UNUSED: Duration = Duration::from_hours(24);

/// A model and a country.
type Pair = (String, String);

pub struct Turns {
    families: Families,
    sites: Mutex<BTreeMap<SiteId, SiteSeries>>,
}

struct SiteSeries {
    site: Arc<Site>,
    models: Podium<String>,
    pairs: Podium<Pair>,
    slots: BTreeMap<Pair, Slot>,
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
            namesakes.for_each(|old| old.retain(&self.families, |_, _| false));
        }
        let own = sites.entry(site.id).or_insert_with(|| SiteSeries {
            site: site.clone(),
            models: Podium::new(MODELS),
            pairs: Podium::new(PAIRS),
            slots: BTreeMap::new(),
        });
        let mut turns = BTreeMap::<_, u64>::new();
        samples.iter().for_each(|sample| *turns.entry(labels_of(sample)).or_default() += 1);
        let series = BTreeMap::from_iter(
            turns
                .into_iter()
                .map(|(labels, turns)| (labels, own.series(&self.families, labels, turns))),
        );
        let uncounted = |it| (series[&labels_of(it)].clone(), Turn::of(it, &site.objectives));
        Uncounted(samples.iter().map(uncounted).collect())
    }

    pub fn forget_unused(&self, now: Instant, exists: impl Fn(&Site) -> bool) {
        let mut sites = self.sites.lock().expect("no holder panics");
        sites.retain(|_, own| {
            let exists = exists(&own.site);
            own.retain(&self.families, |_, slot| {
                exists && now - *slot.unused_since.get_or_insert(now) < KEPT_UNUSED
            });
            !own.slots.is_empty()
        });
    }
}

fn labels_of(sample: &Sample) -> [&str; 2] {
    [Label::Model, Label::Country].map(|label| sample[label].as_deref().unwrap_or_default())
}

impl SiteSeries {
    fn retain(&mut self, families: &Families, stays: impl Fn(&Pair, &mut Slot) -> bool) {
        for ((model, country), _) in self.slots.extract_if(.., |pair, slot| !stays(pair, slot)) {
            families.remove([&self.site.name, &country, &model]);
        }
        self.pairs.retain(|pair| self.slots.contains_key(pair));
        self.models.retain(|model| self.slots.keys().any(|pair| pair.0 == *model));
    }

    fn series(
        &mut self,
        families: &Families,
        [model, country]: [&str; 2],
        turns: u64,
    ) -> Arc<Series> {
        let model_lost = self.models.count(model.into(), turns);
        let model = if self.models.holds(model) { model } else { OTHER };
        let mut pair = (model.to_owned(), country.to_owned());
        let pair_lost = self.pairs.count(pair.clone(), turns);
        if !self.pairs.holds(&pair) {
            pair.1 = OTHER.into();
        }
        let slot = self.slots.entry(pair).or_insert_with_key(|(model, country)| Slot {
            series: Arc::new(families.add([&self.site.name, country, model])),
            unused_since: None,
        });
        slot.unused_since = None;
        let series = slot.series.clone();
        if model_lost.is_some() || pair_lost.is_some() {
            self.retain(families, |pair, _| {
                Some(pair) != pair_lost.as_ref() && Some(&pair.0) != model_lost.as_ref()
            });
        }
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
    async fn series_are_bounded_and_make_room_after_a_day_unused() {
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
        assert!(counters().len() <= 4 * (PAIRS + MODELS + 1));
        // A pair that has lost its place takes its one turn with it.
        let counted: f64 = counters().iter().map(|one| one.get_counter().get_value()).sum();
        assert!((1e4 - PAIRS as f64..=1e4).contains(&counted), "{counted}");

        let began = Instant::now();
        turns.forget_unused(began, |_| true);
        send(0, 0);
        turns.forget_unused(began + KEPT_UNUSED, |_| true);
        send(99, 99);
        let model = |one: &prometheus::proto::Metric| one.get_label()[1].value().to_owned();
        assert_eq!(Vec::from_iter(counters().iter().map(model)), [["m0"; 4], ["m99"; 4]].concat());
    }
}
