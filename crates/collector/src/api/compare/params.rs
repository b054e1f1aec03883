//! A comparison's parameters, as people type them.

use serde::Deserialize;
use ttft_sample::{Dimension, Invalid, Number};
use ttft_stats::Percentile;
use ttft_store::{Selection, SiteId};
use utoipa::IntoParams;

use crate::api::report::{read_dimensions, read_metric, read_percentiles};
use crate::api::selection::SelectionParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CompareParams {
    /// Repeatable: a filter for the slice to compare against.
    #[serde(default)]
    #[param(required = false)]
    a: Vec<String>,
    /// Repeatable: a filter for the slice to judge.
    #[serde(default)]
    #[param(required = false)]
    b: Vec<String>,
    /// In place of `from` or `since`, for slice a.
    a_from: Option<String>,
    /// In place of `to`, for slice a. `since=7d&a_to=7d` compares this week against the last.
    a_to: Option<String>,
    /// In place of `from` or `since`, for slice b.
    b_from: Option<String>,
    /// In place of `to`, for slice b.
    b_to: Option<String>,
    /// Up to three dimensions whose mix is made equal, such as `prompt_size,model,country`.
    hold: Option<String>,
    /// Any numeric field; `ttft_ms` by default.
    metric: Option<String>,
    /// `50,75,90,95,99` by default, or `50,25,10,5,1` for `tokens_per_s`.
    percentiles: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub a: Selection,
    pub b: Selection,
    pub metric: Number,
    pub percentiles: Vec<Percentile>,
    pub hold: Vec<Dimension>,
}

impl CompareParams {
    pub fn read(&self, both: &SelectionParams, site: SiteId) -> Result<Request, Invalid> {
        if (&self.a, &self.a_from, &self.a_to) == (&self.b, &self.b_from, &self.b_to) {
            return Err(Invalid(
                "the two slices are the same; give a and b different filters, such as release:1.4 \
                 and release:1.5, or different periods"
                    .into(),
            ));
        }
        let slice = |filters: &[String], from: &Option<String>, to: &Option<String>| {
            let own = SelectionParams {
                filters: [&both.filters, filters].concat(),
                since: both.since.clone().filter(|_| from.is_none()),
                from: from.clone().or(both.from.clone()),
                to: to.clone().or(both.to.clone()),
            };
            own.bounded(site).map(|(selection, ..)| selection)
        };
        let metric = read_metric(&self.metric)?;
        let towards_the_bad_tail =
            |usual: Percentile| if metric.higher_is_better() { usual.mirrored() } else { usual };
        Ok(Request {
            a: slice(&self.a, &self.a_from, &self.a_to)?,
            b: slice(&self.b, &self.b_from, &self.b_to)?,
            metric,
            percentiles: read_percentiles(&self.percentiles)?
                .unwrap_or_else(|| Percentile::DEFAULTS.map(towards_the_bad_tail).into()),
            hold: read_dimensions("hold", self.hold.as_deref().unwrap_or_default())?,
        })
    }
}
