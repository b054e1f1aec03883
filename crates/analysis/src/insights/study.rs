//! The samples that findings are drawn from, and the questions that all the checks ask.

use jiff::Timestamp;
use ttft_api::Comparison;
use ttft_question::{Question, Selection, Sum, Summary, Summed, Tally};
use ttft_sample::{Dimension, Number};
use ttft_stats::Percentile;

use crate::compare::{Request, compare_slices};
use crate::error::Error;
use crate::site::Site;

/// The fewest measured turns in a period that anything is said of.
const FEWEST_TURNS: u64 = 200;

/// The wait itself is summed after these.
const AVERAGED: [Number; 10] = [
    Number::ToolMs,
    Number::FirstByteMs,
    Number::DnsMs,
    Number::ConnectMs,
    Number::TlsMs,
    Number::TransitMs,
    Number::RetrievalMs,
    Number::RenderMs,
    Number::InputTokens,
    Number::ContextTokens,
];

pub struct Study<'a> {
    pub site: Site<'a>,
    /// The wait that is studied.
    pub metric: Number,
    /// The period asked about.
    pub period: Selection,
    pub total: Turns,
    /// The period before and this one or, if the one before has too few samples, this one's halves.
    pub before: Selection,
    pub after: Selection,
}

/// Turns that have the wait.
pub struct Turns(Tally);

impl Turns {
    pub fn count(&self) -> f64 {
        self.0.values.count() as f64
    }

    fn sum(&self, number: Number) -> Sum {
        self.0.sums
            [AVERAGED.iter().position(|averaged| *averaged == number).expect("it is in AVERAGED")]
    }

    /// How many of them have the number.
    pub fn with(&self, number: Number) -> f64 {
        self.sum(number).measured as f64
    }

    /// Over those that have it.
    pub fn mean(&self, number: Number) -> Option<f64> {
        self.sum(number).mean()
    }

    /// Over all of them, with 0 for those without.
    pub fn spread_mean(&self, number: Number) -> f64 {
        self.sum(number).total / self.count().max(1.0)
    }

    pub fn mean_wait(&self) -> f64 {
        self.0.sums[AVERAGED.len()].mean().unwrap_or_default()
    }
}

async fn summarize(
    site: Site<'_>,
    metric: Number,
    selection: &Selection,
    by: Vec<Dimension>,
) -> Result<Summary, Error> {
    let sums = AVERAGED.into_iter().chain([metric]).map(Summed::Measured).collect();
    site.ask(&Question { by, sums, ..Question::new(selection.clone(), metric) }).await
}

impl<'a> Study<'a> {
    /// `None` if the period has too few samples.
    pub async fn of(
        site: Site<'a>,
        metric: Number,
        (period, from, to): (Selection, Timestamp, Timestamp),
    ) -> Result<Option<Self>, Error> {
        let total = summarize(site, metric, &period, Vec::new()).await?.total.whole;
        if total.values.count() < FEWEST_TURNS {
            return Ok(None);
        }
        let between = |from, to| Selection { from: Some(from), to: Some(to), ..period.clone() };
        let length = to.duration_since(from);
        let (mut before, mut after) =
            (between((from - length).max(Timestamp::UNIX_EPOCH), from), period.clone());
        let earlier = site.ask(&Question::new(before.clone(), metric)).await?;
        if earlier.total.whole.values.count() < FEWEST_TURNS {
            (before, after) = (between(from, from + length / 2), between(from + length / 2, to));
        }
        Ok(Some(Self { site, metric, period, total: Turns(total), before, after }))
    }

    pub async fn by(
        &self,
        selection: &Selection,
        dimension: &str,
    ) -> Result<Vec<(Option<String>, Turns)>, Error> {
        let groups = summarize(self.site, self.metric, selection, vec![dimension.parse()?])
            .await?
            .groups
            .into_iter();
        Ok(groups
            .map(|mut group| (group.key.remove(0), Turns(group.whole)))
            .filter(|(_, turns)| turns.count() > 0.0)
            .collect())
    }

    /// At p50, p95 and p99.
    pub async fn compare(
        &self,
        metric: Number,
        [a, b]: [&Selection; 2],
        hold: &[&str],
    ) -> Result<Comparison, Error> {
        let hold = hold.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        let percentiles = [50, 95, 99].map(Percentile::whole).into();
        let request = Request { a: a.clone(), b: b.clone(), metric, percentiles, hold };
        compare_slices(self.site, request).await
    }

    /// A view that names no metric opens on the site's headline.
    pub fn link(&self, shown: &Selection, view: &[(&str, &str)]) -> String {
        let is_needed = self.metric != Number::TtftMs && view.iter().all(|it| it.0 != "metric");
        let metric = is_needed.then_some(("metric", self.metric.name()));
        self.site.link(shown, &[view, metric.as_slice()].concat())
    }

    /// A link to `after` compared with `before`.
    pub fn link_to_change(&self, metric: Number, hold: &[&str]) -> String {
        let [from, to] =
            [self.before.from, self.before.to].map(|at| at.unwrap_or_default().to_string());
        let view = [
            ("view", "compare"),
            ("metric", metric.name()),
            ("a_from", &from),
            ("a_to", &to),
            ("hold", &hold.join(",")),
        ];
        self.link(&self.after, &view)
    }
}
