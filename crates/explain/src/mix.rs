//! Turns that are as they were, but costly, and now more of the whole.

use ttft_sample::{Dimension, Label, PROMPT_SIZES};

use crate::LOST_MS;
use crate::effect::Effect;
use crate::facet::Facet;
use crate::judging::{Change, Size};
use crate::peeling::{self, Track};
use crate::search::Search;
use crate::signal::Signal;
use crate::turns::{Turns, mean_of};
use crate::usual::{self, Factor};

/// Of the values whose turns cost the most beyond the others'.
const KINDS_TRIED: usize = 8;
const MOST_CHANGES: usize = 2;
/// A kind's share must grow by this much, and make the mean wait longer by that.
const NOTABLE_GROWTH: f64 = 0.2;
const NOTABLE_COST: f64 = 0.04;
const RAREST_SHARE: f32 = 0.002;

/// The turns with any of some values of one facet.
#[derive(Clone)]
pub struct Kind {
    pub facet: usize,
    pub codes: Vec<u16>,
    /// How much more its turns usually cost than the others, and the mean cost of all.
    extra_ms: f64,
    mean_ms: f64,
    share: f64,
}

pub fn changes(turns: &Turns, is_given: bool) -> Vec<(Kind, Change)> {
    let (mut counts, mut found) = (vec![true; turns.len()], Vec::<(Kind, Change)>::new());
    let (mut kinds, clock) = (costly_kinds(turns), usual::clock(turns));
    while found.len() < MOST_CHANGES {
        let each =
            Vec::from_iter(kinds.iter().filter_map(|it| {
                Some((it.clone(), change_in(turns, it, &clock, &counts, is_given)?))
            }));
        // Only those that changed at all can have changed among the turns that are left.
        kinds = each.iter().map(|(kind, _)| kind.clone()).collect();
        let worth = |(_, change): &(Kind, Change)| change.candidate.score;
        let Some((kind, change)) = each.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b)))
        else {
            break;
        };
        counts.iter_mut().enumerate().for_each(|(row, counts)| *counts &= !kind.has(turns, row));
        kinds.retain(|other| other.facet != kind.facet);
        found.push((kind, change));
    }
    found
}

impl Kind {
    fn has(&self, turns: &Turns, row: usize) -> bool {
        self.codes.contains(&turns.facets[self.facet].codes[row])
    }

    fn price(&self, turns: &Turns) -> f64 {
        let facet = &turns.facets[self.facet];
        let price = facet.values[usize::from(self.codes[0])].price;
        // Most changes of mix are the operator's doing, and few are the users'.
        if facet.is_of_the_user() { price - 0.5 } else { price.min(4.0) - 2.5 }
    }
}

fn change_in(
    turns: &Turns,
    kind: &Kind,
    clock: &[Factor],
    counts: &[bool],
    is_given: bool,
) -> Option<Change> {
    let facet = &turns.facets[kind.facet];
    let event = |row: usize| {
        if counts[row] && facet.codes[row] > 0 { kind.has(turns, row).into() } else { f32::NAN }
    };
    let events = Vec::from_iter((0..turns.len()).map(event));
    let (signal, chances) = Signal::of_events(turns, &events, clock, RAREST_SHARE);
    let gauge = |affected: &[u32], reference: &[u32]| {
        let share = mean_of(affected, &events);
        let usual = mean_of(affected, &chances) * mean_of(reference, &events)
            / mean_of(reference, &chances);
        let (cost_ms, rise) = ((share - usual) * kind.extra_ms, share / usual - 1.0);
        let is_notable = rise >= NOTABLE_GROWTH && cost_ms >= NOTABLE_COST * kind.mean_ms;
        Size { effect: Effect::Mix { usual, share }, cost_ms, rise, is_notable }
    };
    let search = Search::of_everyone(turns, is_given, kind.price(turns));
    let changes = peeling::changes(&[Track::new(search, &signal)], &gauge);
    // Who is awake changes with the hour and the day, and so does which backend is near them.
    let follows_the_sun = facet.is_of_the_user() || facet.dimension == Label::Backend.into();
    changes.into_iter().find(|change| change.knows_the_day || !follows_the_sun)
}

fn costly_kinds(turns: &Turns) -> Vec<Kind> {
    let cost =
        |row: usize| if turns.failures[row].is_some() { LOST_MS } else { turns.waits[row].into() };
    let mut kinds = Vec::new();
    for (at, facet) in turns.facets.iter().enumerate().filter(|(_, facet)| !facet.is_release()) {
        let mut totals = vec![(0.0, 0.0); facet.values.len()];
        for row in turns.teaching.clone().filter(|&row| !cost(row).is_nan()) {
            let (count, sum) = &mut totals[usize::from(facet.codes[row])];
            (*count, *sum) = (*count + 1.0, *sum + cost(row));
        }
        let total = |codes: &mut dyn Iterator<Item = usize>| {
            codes.fold((0.0, 0.0), |(count, sum), code| {
                (count + totals[code].0, sum + totals[code].1)
            })
        };
        let (all, all_ms) = total(&mut (1..totals.len()));
        for codes in sets_of(facet) {
            let (count, sum): (f64, f64) = total(&mut codes.iter().map(|&code| code.into()));
            let in_period: usize =
                codes.iter().map(|&code| facet.values[usize::from(code)].turns).sum();
            let (extra_ms, mean_ms) = (sum / count - (all_ms - sum) / (all - count), all_ms / all);
            if count.min(all - count) >= 20.0 && extra_ms >= 0.15 * mean_ms {
                let share = in_period as f64 / (turns.len() - turns.first) as f64;
                kinds.push(Kind { facet: at, codes, extra_ms, mean_ms, share });
            }
        }
    }
    kinds.sort_by(|a, b| (b.share * b.extra_ms).total_cmp(&(a.share * a.extra_ms)));
    let (mut of_users, of_work): (Vec<_>, Vec<_>) =
        kinds.into_iter().partition(|it| turns.facets[it.facet].is_of_the_user());
    of_users.truncate(KINDS_TRIED);
    of_work.into_iter().take(KINDS_TRIED).chain(of_users).collect()
}

/// Each value alone, but prompts from each size up, since they grow together.
fn sets_of(facet: &Facet) -> Vec<Vec<u16>> {
    let codes = 1..facet.values.len() as u16;
    if facet.dimension != Dimension::PromptSize {
        return codes.map(|code| vec![code]).collect();
    }
    let code_of = |(band, _): &(&str, u32)| {
        codes.clone().find(|&it| facet.values[usize::from(it)].text == *band)
    };
    let sizes = Vec::from_iter(PROMPT_SIZES.iter().filter_map(code_of));
    (1..sizes.len()).map(|at| sizes[at..].into()).collect()
}
