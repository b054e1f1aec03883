//! Gives a turn that never heard its model's name the one that served turns of the same request get:
//! `gpt-4o-2024-08-06` for `gpt-4o`.

use quick_cache::sync::Cache;
use ttft_question::SiteId;
use ttft_sample::{Label, Sample};

/// The names that are asked for most are the ones that stay.
const REMEMBERED: usize = 10_000;
/// Once a name has led to two models, it takes this many turns in a row to show that it has moved
/// to one of them, and is not a router's.
const TURNS_TO_SETTLE: u32 = 50;

#[derive(Clone, PartialEq)]
struct Served {
    model: String,
    turns_until_settled: u32,
}

pub struct Aliases(Cache<(SiteId, String), Served>);

impl Aliases {
    pub fn new() -> Self {
        Self(Cache::new(REMEMBERED))
    }

    /// Learns from a served turn, and names the model of any other.
    pub fn resolve(&self, site: SiteId, sample: &mut Sample) {
        let Some(requested) = sample[Label::RequestedModel].clone() else { return };
        let is_ok = sample[Label::Outcome].as_deref() == Some("ok");
        let model = sample[Label::Model].get_or_insert_with(|| requested.clone());
        let key = (site, requested);
        let known = self.0.get(&key);
        if is_ok {
            let turns_until_settled = match &known {
                Some(known) if known.model != *model => TURNS_TO_SETTLE,
                Some(known) => known.turns_until_settled.saturating_sub(1),
                None => 0,
            };
            let served = Served { model: model.clone(), turns_until_settled };
            if known.as_ref() != Some(&served) {
                self.0.insert(key, served);
            }
        } else if let Some(known) =
            known.filter(|it| it.turns_until_settled == 0 && *model == key.1)
        {
            *model = known.model;
        }
    }
}
