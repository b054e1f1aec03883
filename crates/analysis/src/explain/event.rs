//! One cause, with the comparison that shows it.

use jiff::{SignedDuration, Timestamp};
use ttft_api::CauseKind;
use ttft_explain::{Cause, Effect};
use ttft_question::Selection;
use ttft_sample::{Dimension, Filter, Label, Number};

use crate::rounding::round;
use crate::site::Site;

const DAY_HOURS: i64 = 24;

#[derive(Clone)]
pub struct Event {
    pub cause: Cause,
    pub metric: Number,
    /// In whole seconds.
    pub from: Timestamp,
    pub to: Option<Timestamp>,
    /// What was asked about.
    pub period: Selection,
}

/// Two sets of turns that differ in an event.
pub struct Contrast {
    /// What both have in common, and the later one's bounds.
    pub shared: Selection,
    pub before: Selection,
    pub after: Selection,
    /// For a change of mix, the turns whose share of both is compared.
    pub share: Vec<Filter>,
}

impl Event {
    pub fn new(cause: Cause, period: &Selection, metric: Number) -> Self {
        let second = |ms: i64| Timestamp::from_second(ms.div_euclid(1_000)).unwrap_or_default();
        let (from, to) = (second(cause.from), cause.to.map(|to| second(to + 999)));
        Self { cause, metric, from, to, period: period.clone() }
    }

    pub fn answer(&self, site: Site<'_>, cost_of_all_ms: f64) -> ttft_api::Cause {
        let Cause { filters, effect, cost_ms, turns, .. } = &self.cause;
        ttft_api::Cause {
            filters: filters.iter().map(ToString::to_string).collect(),
            kind: match effect {
                Effect::Slower { .. } => CauseKind::Slower,
                Effect::Failing { .. } => CauseKind::Failing,
                Effect::Mix { .. } => CauseKind::Mix,
            },
            phase: effect.phase().map(|phase| phase.to_string()),
            share: if cost_of_all_ms > 0.0 { round(cost_ms / cost_of_all_ms, 3) } else { 1.0 },
            from: self.from,
            to: self.to,
            turns: turns.round() as u64,
            summary: self.summary(),
            evidence: self.evidence(),
            link: self.link(site),
        }
    }

    /// What it is a mix of, if it is one.
    pub fn mixed(&self) -> Option<&Dimension> {
        let is_mix = matches!(self.cause.effect, Effect::Mix { .. });
        self.cause.filters.last()?.dimension().filter(|_| is_mix)
    }

    pub fn is_fewer_cache_hits(&self) -> bool {
        let misses = Filter::among(Label::Cache.into(), vec![Some("miss".into())]);
        self.mixed().is_some() && self.cause.filters == [misses]
    }

    pub fn names_the_rollout(&self, filter: &Filter) -> bool {
        self.cause.rollout.as_ref().is_some_and(|new| filter.dimension() == Some(&new.dimension))
    }

    /// Against the same hours of the days before. A rollout is held against all of what it replaced.
    pub fn contrast(&self) -> Contrast {
        let Cause { filters, effect, rollout, knows_the_hour, .. } = &self.cause;
        let (from, to) = (self.from, self.to.or(self.period.to).unwrap_or(self.from));
        let days = SignedDuration::from_hours(
            (to.duration_since(from).as_hours() / DAY_HOURS + 1) * DAY_HOURS,
        );
        let is_mix = matches!(effect, Effect::Mix { .. });
        let (new, own): (Vec<_>, Vec<_>) =
            filters.iter().filter(|_| !is_mix).cloned().partition(|it| self.names_the_rollout(it));
        let old = rollout.as_ref().filter(|_| !new.is_empty());
        let old = old.map(|it| Filter::among(it.dimension.clone(), vec![it.old.clone()]));

        let shared = Selection { from: Some(from), to: Some(to), ..self.period.and(own) };
        let until = if rollout.is_none() && *knows_the_hour { to - days } else { from };
        let before = Selection { from: Some(from - days), to: Some(until), ..shared.and(old) };
        Contrast {
            before,
            after: shared.and(new),
            shared,
            share: if is_mix { filters.clone() } else { Vec::new() },
        }
    }

    pub fn link(&self, site: Site<'_>) -> String {
        let Contrast { shared, before, after, share } = self.contrast();
        let own =
            |name, it: &Selection| Some((name, it.filters.get(shared.filters.len())?.to_string()));
        let view = [
            Some(("view", "compare".into())),
            Some(("metric", self.metric.to_string())),
            own("a", &before),
            own("b", &after),
            before.from.map(|from| ("a_from", from.to_string())),
            before.to.map(|to| ("a_to", to.to_string())),
        ];
        let shares = share.iter().map(|filter| ("share", filter.to_string()));
        let view = Vec::from_iter(view.into_iter().flatten().chain(shares));
        let view = Vec::from_iter(view.iter().map(|(name, value)| (*name, value.as_str())));
        site.link(&shared, &view)
    }
}
