//! A comparison's parameters, as people type them.

use ttft_api::{CompareParams, SelectionParams};
use ttft_question::{Selection, SiteId};
use ttft_sample::{Dimension, Invalid, MoreIs, Number};
use ttft_stats::Percentile;

use crate::parameters::{read_dimensions, read_metric, read_percentiles};
use crate::selection::read_period;

#[derive(Clone, Debug)]
pub struct Request {
    pub a: Selection,
    pub b: Selection,
    pub metric: Number,
    pub percentiles: Vec<Percentile>,
    pub hold: Vec<Dimension>,
}

impl Request {
    pub fn read(
        typed: &CompareParams,
        both: &SelectionParams,
        site: SiteId,
    ) -> Result<Self, Invalid> {
        if (&typed.a, &typed.a_from, &typed.a_to) == (&typed.b, &typed.b_from, &typed.b_to) {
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
            read_period(&own, site).map(|(selection, ..)| selection)
        };
        let metric = read_metric(&typed.metric)?;
        let towards_the_bad_tail = |usual: Percentile| {
            if metric.more_is() == MoreIs::Better { usual.mirrored() } else { usual }
        };
        Ok(Self {
            a: slice(&typed.a, &typed.a_from, &typed.a_to)?,
            b: slice(&typed.b, &typed.b_from, &typed.b_to)?,
            metric,
            percentiles: read_percentiles(&typed.percentiles)?
                .unwrap_or_else(|| Percentile::DEFAULTS.map(towards_the_bad_tail).into()),
            hold: read_dimensions("hold", typed.hold.as_deref().unwrap_or_default())?,
        })
    }
}
