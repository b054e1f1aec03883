//! The samples that findings are drawn from, and the questions that all the checks ask.

use ttft_api::Comparison;
use ttft_question::{Group, Question, Selection, Split, Sum, Tally};
use ttft_sample::{Dimension, Number};
use ttft_stats::Percentile;

use crate::compare::{Request, compare_slices};
use crate::error::Error;
use crate::site::Site;

/// The fewest measured turns in a period that anything is said of.
const FEWEST_TURNS: u64 = 200;

/// The wait itself is summed after these.
const AVERAGED: [Number; 8] = [
    Number::ToolMs,
    Number::FirstByteMs,
    Number::DnsMs,
    Number::ConnectMs,
    Number::TlsMs,
    Number::TransitMs,
    Number::RetrievalMs,
    Number::RenderMs,
];

pub struct Study<'a> {
    pub site: Site<'a>,
    /// The wait that is studied.
    pub metric: Number,
    pub period: Selection,
    pub total: Turns,
    /// The same, with all the turns of a page in one.
    pub folds: Vec<Turns>,
}

pub struct Turns(Tally);

impl Turns {
    pub fn samples(&self) -> u64 {
        self.0.samples
    }

    /// Of those that have the wait, as all below are.
    pub fn count(&self) -> f64 {
        self.0.values.count() as f64
    }

    pub fn sum(&self, number: Number) -> Sum {
        self.0.sums
            [AVERAGED.iter().position(|averaged| *averaged == number).expect("it is in AVERAGED")]
    }

    /// With 0 for those without the number.
    pub fn mean(&self, number: Number) -> f64 {
        self.sum(number).total / self.count().max(1.0)
    }

    pub fn mean_wait(&self) -> f64 {
        self.0.sums[AVERAGED.len()].mean().unwrap_or_default()
    }

    pub fn median_wait(&self) -> Option<f64> {
        self.0.values.estimates(&[Percentile::whole(50)])[0].value
    }
}

fn question(selection: &Selection, metric: Number) -> Question {
    let sums = AVERAGED.into_iter().chain([metric]).collect();
    Question { sums, ..Question::new(selection.clone(), metric) }
}

impl<'a> Study<'a> {
    /// `None` if the period has too few samples.
    pub async fn of(
        site: Site<'a>,
        metric: Number,
        period: Selection,
    ) -> Result<Option<Self>, Error> {
        let question = Question { split: Split::Pages, ..question(&period, metric) };
        let Group { whole, parts, .. } = site.ask(&question).await?.total;
        let folds = parts.into_iter().map(Turns).collect();
        Ok((whole.values.count() >= FEWEST_TURNS).then_some(Self {
            site,
            metric,
            period,
            total: Turns(whole),
            folds,
        }))
    }

    pub async fn by(
        &self,
        selection: &Selection,
        dimension: impl Into<Dimension>,
    ) -> Result<Vec<(Option<String>, Turns)>, Error> {
        let question = Question { by: vec![dimension.into()], ..question(selection, self.metric) };
        let groups = self.site.ask(&question).await?.groups.into_iter();
        Ok(groups.map(|mut group| (group.key.remove(0), Turns(group.whole))).collect())
    }

    /// As the dashboard does.
    pub async fn compare(
        &self,
        [a, b]: [&Selection; 2],
        hold: &[Dimension],
    ) -> Result<Comparison, Error> {
        let (metric, percentiles) = (self.metric, Percentile::DEFAULTS.into());
        compare_slices(
            self.site,
            Request { a: a.clone(), b: b.clone(), metric, percentiles, hold: hold.into() },
        )
        .await
    }

    /// It names the metric, since a view that does not opens on the site's headline.
    pub fn link(&self, shown: &Selection, view: &[(&str, &str)]) -> String {
        self.site.link(shown, &[view, &[("metric", self.metric.name())]].concat())
    }
}
