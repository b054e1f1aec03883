//! The turns that a rule looks at.

use ttft_alert::{Measure, Period, Rule, Turns};
use ttft_api::{AlertKey, Observation, Reading};
use ttft_question::{Groups, Key, Question, Selection, Tally};
use ttft_sample::{Dimension, Filter};
use ttft_stats::Percentile;

use crate::parameters::spell_key;
use crate::site::Site;

pub struct Subject<'a> {
    pub site: Site<'a>,
    pub rule: &'a Rule,
}

impl Subject<'_> {
    pub fn key_of(&self, spelled: &AlertKey) -> Key {
        let value = |by: &Dimension| {
            let parts =
                by.parts().into_iter().map(|part| spelled.get(&part.to_string())?.as_deref());
            Dimension::join(&Vec::from_iter(parts))
        };
        self.rule.by.iter().map(value).collect()
    }

    pub fn spell(&self, key: &Key) -> AlertKey {
        spell_key(self.rule.by.as_slice(), key).into_iter().collect()
    }

    pub fn selection(&self, period: &Period) -> Selection {
        let (from, to) = (Some(period.start), Some(period.end));
        Selection { site: self.site.id, from, to, filters: self.rule.filters.clone() }
    }

    pub fn question(&self, period: &Period, groups: Groups) -> Question {
        Question {
            by: Vec::from_iter(self.rule.by.clone()),
            groups,
            objectives: self.site.objectives.into(),
            ..Question::new(self.selection(period), self.rule.metric())
        }
    }

    /// `all` are the turns of every group.
    pub fn reader(&self, all: &Tally) -> Reader {
        let (percentile, _) = self.rule.when.measure().and_then(Measure::percentile).unzip();
        Reader { percentile, is_judged: !all.lacks_what_is_judged() }
    }

    /// It links to the overview of just these turns. For silence, that starts early enough to show them stop.
    pub fn observation(&self, reading: Reading, window: &Period, key: &Key) -> Observation {
        let own =
            self.rule.by.iter().zip(key).flat_map(|(by, it)| Filter::of_group(by, it.as_deref()));
        let mut shown = self.selection(window).and(own);
        let measure = self.rule.when.measure();
        if measure.is_none() {
            shown.from = Some(window.start - jiff::SignedDuration::from_hours(24));
        }
        let metric = measure.and_then(Measure::metric).map(|metric| ("metric", metric.name()));
        let link = self.site.link(&shown, metric.as_slice());
        Observation { reading, link, explanation: None, untold: None }
    }
}

/// Takes from a tally what a rule judges.
#[derive(Clone, Copy)]
pub struct Reader {
    pub percentile: Option<Percentile>,
    is_judged: bool,
}

impl Reader {
    pub fn read(self, tally: &Tally) -> Turns {
        let estimate = self.percentile.and_then(|it| tally.values.estimates(&[it]).pop());
        Turns {
            samples: tally.samples,
            errors: tally.errors,
            abandoned: tally.abandoned,
            judged: if self.is_judged { tally.judged() } else { 0 },
            good: tally.good,
            measured: tally.values.count(),
            percentile: estimate.unwrap_or_default(),
            gave_up: tally.gave_up,
            unserved: tally.unserved,
        }
    }
}
