//! An event in words.

use jiff::tz::TimeZone;
use ttft_explain::{Cause, Effect, Rollout};
use ttft_sample::Dimension;

use super::Event;
use crate::words::{count, list, percent, phase_name};

impl Event {
    /// Who and what, with no figure.
    pub fn headline(&self) -> String {
        let Cause { filters, effect, rollout, .. } = &self.cause;
        let whose =
            list(filters.iter().filter(|it| !self.names_the_rollout(it)).map(ToString::to_string));
        if let Some(Rollout { dimension, new, old }) = rollout {
            let mut subject = dimension.to_string().replace('_', " ");
            subject[..1].make_ascii_uppercase();
            let verb = if matches!(effect, Effect::Slower { .. }) {
                "is slower"
            } else {
                "loses more turns"
            };
            let (old, whose) = (
                old.as_deref().unwrap_or("what came before"),
                whose.map(|it| format!(" for {it}")),
            );
            return format!("{subject} {new} {verb} than {old}{}.", whose.unwrap_or_default());
        }
        let whose = whose.map_or("Everyone's turns".into(), |whose| format!("Turns with {whose}"));
        let (is, fails) = if self.to.is_some() { ("were", "failed") } else { ("are", "fail") };
        match effect {
            Effect::Slower { .. } => format!("{whose} {is} slower than usual."),
            Effect::Failing { are_errors: true, .. } => {
                format!("{whose} {fails} more often than usual.")
            }
            Effect::Failing { .. } => format!("{whose} {is} given up more often than usual."),
            _ if self.is_fewer_cache_hits() => format!("Cache misses {is} more common than usual."),
            _ if self.mixed() == Some(&Dimension::PromptSize) => {
                format!("Long prompts {is} more common than usual.")
            }
            Effect::Mix { .. } => {
                format!("{whose}, which are always slow, {is} more common than usual.")
            }
        }
    }

    /// Such as `Since 1 Dec 14:05 UTC`.
    pub fn when(&self, zone: &TimeZone) -> String {
        let [from, to] =
            [self.from, self.to.unwrap_or(self.from)].map(|it| it.to_zoned(zone.clone()));
        let [start, end] = [&from, &to].map(|it| it.strftime("%-d %b %H:%M").to_string());
        let zone = to.strftime("%Z");
        match self.to {
            None => format!("Since {start} {zone}"),
            Some(_) if start == end => format!("At {start} {zone}"),
            Some(_) if from.date() == to.date() => {
                format!("From {start} to {} {zone}", to.strftime("%H:%M"))
            }
            Some(_) => format!("From {start} to {end} {zone}"),
        }
    }

    pub fn summary(&self) -> String {
        format!("{} {}, {}", self.headline(), self.when(&TimeZone::UTC), self.evidence())
    }

    /// How much, and how sure. It names no time, and starts in lower case.
    pub fn evidence(&self) -> String {
        let Cause { effect, turns, .. } = self.cause;
        let turns = count(turns.round() as u64);
        let figures = match effect {
            Effect::Slower { rise, phase } => format!(
                "{turns} turns took {:.0}% longer than like turns usually do{}",
                100.0 * rise,
                phase.map(|phase| format!(", mostly in {}", phase_name(phase))).unwrap_or_default()
            ),
            Effect::Failing { usual, share, .. } => {
                format!(
                    "{} of {turns} turns were lost, against a usual {}",
                    percent(share),
                    percent(usual)
                )
            }
            Effect::Mix { usual, share } => {
                format!(
                    "they made up {} of turns, against a usual {}",
                    percent(share),
                    percent(usual)
                )
            }
        };
        format!("{figures}.{}", self.caveats())
    }

    /// Each starts with a space.
    pub fn caveats(&self) -> String {
        let Cause { recurs, knows_the_hour, knows_the_day, .. } = self.cause;
        let again = if recurs { " It happened more than once in this period." } else { "" };
        let rhythm = match (knows_the_hour, knows_the_day) {
            _ if self.cause.rollout.is_some() => "",
            (false, _) => " No earlier day tells whether that is usual at this hour.",
            (_, false) => " No earlier week tells whether that is usual on this day.",
            _ => "",
        };
        format!("{again}{rhythm}")
    }
}
