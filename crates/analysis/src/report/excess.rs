//! How much longer each group's turns take than like turns elsewhere.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use ttft_api::Excess;
use ttft_explain::explaining_part;
use ttft_question::{Drawn, Group, Key, Question, off_the_runtime};
use ttft_sample::{Dimension, Ending, Label, Number};
use ttft_stats::{Confidence, Estimate, FOLDS};

use super::request::Request;
use crate::error::Error;
use crate::rounding::round;
use crate::site::Site;

/// Turns are alike if they are the same in these.
pub const LIKE_TURNS: [Dimension; 3] =
    [Dimension::PromptSize, Dimension::Label(Label::Model), Dimension::Label(Label::Cache)];
const MOST_TURNS: u64 = 300_000;
/// A turn with fewer like turns elsewhere is not compared.
const FEWEST_ELSEWHERE: f64 = 3.0;
/// The metric, its phases, and the parts of the wait.
const NUMBERS: usize = 1 + Number::PHASES.len() + Number::WAIT_PARTS.len();

#[derive(Default)]
pub struct Excesses(HashMap<Key, Excess>);

/// Of the turns of one kind, in one group or in all.
#[derive(Clone, Copy, Default)]
struct Sums {
    turns: f64,
    totals: [f64; NUMBERS],
    squared_waits: f64,
}

impl Excesses {
    pub async fn find(site: Site<'_>, request: &Request) -> Result<Self, Error> {
        if !request.excess || request.by.is_empty() {
            return Ok(Self::default());
        }
        let alike = LIKE_TURNS.into_iter().filter(|dimension| !request.by.contains(dimension));
        let dimensions = request.by.iter().cloned().chain(alike).collect();
        let numbers = [&[request.metric][..], &Number::PHASES, &Number::WAIT_PARTS].concat();
        let (drawn, _) =
            site.draw_up_to(MOST_TURNS, &request.selection, dimensions, numbers).await?;
        let only_ok =
            Question::new(request.selection.clone(), request.metric).measures_only_ok_turns();
        let keys = request.by.len();
        Ok(off_the_runtime(move || Self::among(&drawn, keys, only_ok)).await)
    }

    pub fn of(&self, group: &Group) -> Option<Excess> {
        let excess = self.0.get(&group.key)?;
        let total_ms = excess.ms.value? * group.whole.values.count() as f64;
        Some(Excess { total_seconds: round(total_ms / 1_000.0, 1), ..excess.clone() })
    }

    /// The first `keys` dimensions are those of the groups.
    fn among(drawn: &Drawn, keys: usize, only_ok: bool) -> Self {
        let is_measured = |&row: &usize| {
            !drawn.numbers[0][row].is_nan() && (!only_ok || drawn.endings[row] == Ending::Ok)
        };
        let (mut groups, mut kinds) = (Numbered::default(), Numbered::default());
        let turns = Vec::from_iter((0..drawn.times.len()).filter(is_measured).map(|row| {
            let (of_group, of_kind) = drawn.dimensions.split_at(keys);
            Turn { group: groups.number(of_group, row), kind: kinds.number(of_kind, row), row }
        }));
        let mut everywhere = vec![Sums::default(); kinds.0.len()];
        let mut rows_of = vec![Vec::new(); groups.0.len()];
        for turn in &turns {
            everywhere[turn.kind].add(drawn, turn.row);
            rows_of[turn.group].push(turn);
        }
        let excesses = rows_of.into_iter().filter_map(|turns| {
            let key = drawn.dimensions[..keys]
                .iter()
                .map(|it| it.value(it.codes[turns[0].row]).map(String::from));
            Some((key.collect(), excess(drawn, &turns, &everywhere)?))
        });
        Self(excesses.collect())
    }
}

struct Turn {
    group: usize,
    kind: usize,
    row: usize,
}

/// Numbers the combinations of up to three dimensions' values.
#[derive(Default)]
struct Numbered(HashMap<u128, usize>);

impl Numbered {
    fn number(&mut self, dimensions: &[ttft_question::Texts], row: usize) -> usize {
        let codes = dimensions.iter().fold(0, |codes, it| codes << 32 | u128::from(it.codes[row]));
        let next = self.0.len();
        *self.0.entry(codes).or_insert(next)
    }
}

impl Sums {
    fn add(&mut self, drawn: &Drawn, row: usize) {
        self.turns += 1.0;
        self.squared_waits += f64::from(drawn.numbers[0][row]).powi(2);
        for (total, column) in self.totals.iter_mut().zip(&drawn.numbers) {
            *total += f64::from(column[row].max(0.0));
        }
    }
}

fn excess(drawn: &Drawn, turns: &[&Turn], everywhere: &[Sums]) -> Option<Excess> {
    let mut own = BTreeMap::<usize, Sums>::new();
    turns.iter().for_each(|turn| own.entry(turn.kind).or_default().add(drawn, turn.row));
    let (mut compared, mut extra, mut doubt_elsewhere) = (0.0, [0.0; NUMBERS], 0.0);
    let mut usual_waits = BTreeMap::new();
    for (&kind, own) in &own {
        let (all, elsewhere) = (&everywhere[kind], everywhere[kind].turns - own.turns);
        if elsewhere >= FEWEST_ELSEWHERE {
            let usual = |at: usize| (all.totals[at] - own.totals[at]) / elsewhere;
            extra
                .iter_mut()
                .enumerate()
                .for_each(|(at, it)| *it += own.totals[at] - own.turns * usual(at));
            let variance = (all.squared_waits - own.squared_waits) / elsewhere - usual(0).powi(2);
            doubt_elsewhere += own.turns.powi(2) * variance.max(0.0) / (elsewhere - 1.0);
            compared += own.turns;
            usual_waits.insert(kind, usual(0));
        }
    }
    let means = (compared > 0.0).then(|| extra.map(|total| total / compared))?;

    // Turns of one page are alike, so the doubt is told from how much the folds disagree.
    let (mut by_fold, mut if_independent) = ([None; FOLDS], 0.0);
    for (turn, usual) in turns.iter().filter_map(|turn| Some((turn, usual_waits.get(&turn.kind)?)))
    {
        let error = f64::from(drawn.numbers[0][turn.row]) - usual - means[0];
        *by_fold[usize::from(drawn.folds[turn.row])].get_or_insert(0.0) += error;
        if_independent += error * error;
    }
    let folds = by_fold.iter().flatten().count();
    let doubt = by_fold.iter().flatten().map(|it| it * it).sum::<f64>() * folds as f64
        / (folds as f64 - 1.0);
    let likeness = (doubt / if_independent).max(1.0);
    let error = (doubt + likeness * doubt_elsewhere).sqrt() / compared;
    let ms = Confidence::shared(1, folds)
        .map_or(Estimate { value: Some(means[0]), ..Estimate::default() }, |it| {
            it.around(means[0], error)
        });
    let [value, low, high] = [ms.value, ms.low, ms.high].map(|it| it.map(|ms| round(ms, 1)));

    let mut named = Number::PHASES
        .iter()
        .chain(&Number::WAIT_PARTS)
        .zip(&means[1..])
        .map(|(it, ms)| (it.to_string(), round(*ms, 1)));
    let (phases, parts) = (named.by_ref().take(Number::PHASES.len()).collect(), named.collect());
    let mostly_in = mostly_in(&phases, &parts).filter(|_| low > Some(0.0));
    Some(Excess {
        ms: Estimate { value, low, high },
        total_seconds: 0.0,
        phases,
        parts,
        mostly_in,
        compared: compared as u64,
    })
}

fn mostly_in(phases: &IndexMap<String, f64>, parts: &IndexMap<String, f64>) -> Option<String> {
    let (phase, &ms) =
        phases.iter().max_by(|a, b| a.1.total_cmp(b.1)).filter(|(_, ms)| **ms > 0.0)?;
    let parts = parts.iter().map(|(part, ms)| (part, *ms));
    Some(explaining_part((phase, ms), parts).unwrap_or(phase).clone())
}
