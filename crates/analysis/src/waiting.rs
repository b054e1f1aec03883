//! Who is waiting at this moment.

use jiff::Timestamp;
use ttft_api::{SelectionParams, Waiting, WaitingParams};
use ttft_sample::{Activity, Label, Sample};

use crate::error::Error;
use crate::selection::read_selection;
use crate::site::Site;

pub async fn waiting(site: Site<'_>, params: WaitingParams) -> Result<Waiting, Error> {
    let typed = SelectionParams { filters: params.filters, ..SelectionParams::default() };
    let turns = site.waiting_turns(&read_selection(&typed, site.id)?).await?;
    let during = [Activity::Wait, Activity::Reasoning, Activity::Tool].map(|activity| {
        let is_in = |turn: &&Sample| {
            turn[Label::LeftDuring].as_deref().unwrap_or(Activity::Wait.name()) == activity.name()
        };
        (activity.name().into(), turns.iter().filter(is_in).count() as u64)
    });
    let earliest = turns.iter().map(|turn| turn.time).min();
    Ok(Waiting {
        simulated: site.simulated,
        waiting: turns.len() as u64,
        during: during.into(),
        longest_ms: earliest.map(|sent| Timestamp::now().duration_since(sent).as_millis() as f64),
    })
}
