//! When turns got worse, for whom and in which part. Explanations, findings and notices all tell of these events.

mod alert;
mod event;
mod gather;
mod sentences;

use jiff::Timestamp;
use ttft_api::{ExplainParams, Explanation, SelectionParams};
use ttft_explain::Looking;
use ttft_question::{Selection, off_the_runtime};
use ttft_sample::{Invalid, MoreIs, Number};

pub use self::alert::explain_alerts;
pub use self::event::{Contrast, Event};
use self::gather::{Gathered, gather};
use crate::error::Error;
use crate::history::find_history_problems;
use crate::parameters::read_metric;
use crate::selection::{read_moment, read_period};
use crate::site::Site;

pub struct Events {
    pub metric: Number,
    /// The costliest first.
    pub events: Vec<Event>,
    pub too_few: bool,
}

pub async fn explain(
    site: Site<'_>,
    selection: &SelectionParams,
    params: &ExplainParams,
) -> Result<Explanation, Error> {
    let metric = read_metric(&params.metric)?;
    if metric.more_is() == MoreIs::Neither {
        let problem = format!(
            "must be one that can get worse, and more {metric} is neither better nor worse"
        );
        return Err(Invalid::new("metric", &problem).into());
    }
    let (mut period, ..) = read_period(selection, site.id)?;
    match (&params.at_from, &params.at_to) {
        (None, None) => {
            return told(site, &period, Events::within(site, &period, metric).await?).await;
        }
        (None, Some(_)) => return Err(Invalid::new("at_to", "needs at_from").into()),
        (Some(from), to) => {
            period.from = Some(read_moment("at_from", from)?);
            period.to = to.as_deref().map(|to| read_moment("at_to", to)).transpose()?.or(period.to);
        }
    }
    if period.from >= period.to {
        return Err(Invalid::new(
            "at_from",
            "must be before at_to, which is the period's end by default",
        )
        .into());
    }
    let mut found = Events::find(site, &period, metric, true).await?;
    for event in &mut found.events {
        event.from = period.from.unwrap_or(event.from);
        event.to = period.to.filter(|_| params.at_to.is_some());
    }
    told(site, &period, found).await
}

async fn told(site: Site<'_>, period: &Selection, events: Events) -> Result<Explanation, Error> {
    let (mut explanation, problems) =
        (events.explanation(site), find_history_problems(site, period, &[]).await?);
    explanation.summary.extend(problems.iter().map(|problem| format!(" {problem}")));
    Ok(explanation)
}

impl Events {
    pub async fn within(site: Site<'_>, period: &Selection, metric: Number) -> Result<Self, Error> {
        Self::find(site, period, metric, false).await
    }

    async fn find(
        site: Site<'_>,
        period: &Selection,
        metric: Number,
        is_given: bool,
    ) -> Result<Self, Error> {
        let turn = site.store.room_to_explain().await?;
        let Gathered { fields, drawn, stands_for } = gather(site, period, metric).await?;
        let [from, to] = [period.from, period.to].map(|it| it.unwrap_or_default().as_millisecond());
        let looking = Looking { period: from..to, is_given };
        let account = off_the_runtime(move || {
            let _turn = turn;
            ttft_explain::account(fields, drawn, stands_for, &looking)
        });
        let ttft_explain::Account { causes, too_few } = account.await;
        let events = causes.into_iter().map(|cause| Event::new(cause, period, metric)).collect();
        Ok(Self { metric, events, too_few })
    }

    pub fn explanation(&self, site: Site<'_>) -> Explanation {
        let total: f64 = self.events.iter().map(|event| event.cause.cost_ms).sum();
        let causes = Vec::from_iter(self.events.iter().map(|event| event.answer(site, total)));
        let end = |event: &Event| event.to.unwrap_or(Timestamp::MAX);
        let with_largest = self
            .events
            .iter()
            .filter(|event| event.from < end(&self.events[0]) && self.events[0].from < end(event));
        let summary = match &causes[..] {
            [] if self.too_few => "Too few turns to tell whether anything changed.".into(),
            [] => "Nothing got worse by more than chance and the usual rhythm can explain.".into(),
            causes => Vec::from_iter(causes.iter().map(|cause| cause.summary.as_str())).join(" "),
        };
        Explanation {
            metric: self.metric.to_string(),
            simulated: site.simulated,
            changed: !causes.is_empty(),
            too_few: self.too_few,
            from: with_largest.clone().map(|event| event.from).min(),
            to: with_largest.map(end).max().filter(|end| *end < Timestamp::MAX),
            summary,
            causes,
        }
    }
}
