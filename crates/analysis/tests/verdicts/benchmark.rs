//! Planted incidents and healthy sites. `scripts/bench-explain` prints the tables of docs/explain.md.

use std::collections::BTreeMap;
use std::ops::Range;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use ttft_api::{ExplainParams, Explanation};
use ttft_sample::{Number, Sample};

use crate::incident::{Harm, Incident, any_slice};
use crate::memory::{Memory, between, wait_for};
use crate::one_dimension::top_value;
use crate::worlds::{DAY, HOUR, HealthySite, World};

/// Each with its name, and whether it is of everyone.
const AIMS: [(&str, Harm, bool); 4] = [
    ("A slice waits half as long again", Harm::Slower(0.5), false),
    ("Everyone waits a quarter longer", Harm::Slower(0.25), true),
    ("A third of a slice fails", Harm::Failing(1.0 / 3.0), false),
    ("The slow model's share triples", Harm::Mix(3.0), false),
];
const TURNS: [Range<usize>; 4] = [20..50, 50..100, 100..300, 300..3_000];

pub fn explain(samples: Vec<&Sample>, site: &HealthySite) -> Explanation {
    let (memory, period) = (Memory(samples), between(site.end - DAY, site.end));
    wait_for(ttft_analysis::explain(memory.site(), &period, &ExplainParams::default()))
}

#[derive(Clone, Copy, Default)]
struct Score {
    trials: u32,
    noticed: u32,
    /// The slice, the kind and the phase, and nothing else.
    exact: u32,
    on_time: u32,
    by_one_dimension: u32,
}

impl Score {
    fn add(&mut self, other: Self) {
        self.trials += other.trials;
        self.noticed += other.noticed;
        self.exact += other.exact;
        self.on_time += other.on_time;
        self.by_one_dimension += other.by_one_dimension;
    }
}

fn any_incident(
    site: &HealthySite,
    (_, harm, of_all): (&str, Harm, bool),
    turns: &Range<usize>,
    dice: &mut StdRng,
) -> Option<Incident> {
    let dimensions = if of_all { 0 } else { dice.random_range(1..=3) };
    (0..20).find_map(|_| {
        let filters = match harm {
            Harm::Mix(_) => vec![format!("model:{}", site.slow_model).parse().unwrap()],
            _ => any_slice(site, dimensions, dice),
        };
        let count = dice.random_range((turns.start as f64).ln()..(turns.end as f64).ln()).exp();
        Incident::over(site, harm, filters, count as usize, dice)
    })
}

fn trial(site: &HealthySite, incidents: &[Incident]) -> Score {
    let mut planted = vec![Vec::new(); incidents.len()];
    let healthy = Vec::from_iter(&site.samples);
    let samples = incidents
        .iter()
        .zip(&mut planted)
        .fold(healthy, |all, (it, planted)| it.plant(all, planted));
    let by_one_dimension = incidents.len() == 1
        && incidents[0].is_picked_by(&top_value(&samples, &incidents[0]), site);
    let answer = explain(samples, site);
    let told = incidents
        .iter()
        .map(|it| Some((it, answer.causes.iter().find(|cause| it.is_told_by(cause, site))?)));
    let told = told.collect::<Option<Vec<_>>>().filter(|told| told.len() == answer.causes.len());
    let on_time =
        told.as_ref().is_some_and(|told| told.iter().all(|(it, cause)| it.began_near(cause.from)));
    if !on_time && std::env::var_os("SHOW_MISSES").is_some() {
        for Incident { harm, filters, phase, from, to, ramp, is_even } in incidents {
            let filters = Vec::from_iter(filters.iter().map(ToString::to_string));
            print!(
                "MISS {} {harm:?} {filters:?} {phase} {from:.0} to {to:.0?} {ramp:#} {is_even}",
                site.samples.len()
            );
        }
        println!(" {} => {}", site.end, answer.summary);
    }
    let [noticed, exact, on_time, by_one_dimension] =
        [answer.changed, told.is_some(), on_time, by_one_dimension].map(u32::from);
    Score { trials: 1, noticed, exact, on_time, by_one_dimension }
}

#[test]
fn nine_in_ten_clear_incidents_are_told_exactly() {
    let mut score = Score::default();
    for seed in 0..6 {
        let (site, dice) = (World::of(seed).site(3_000, 7, seed), &mut StdRng::seed_from_u64(seed));
        for aim in AIMS {
            score.add(trial(&site, &[any_incident(&site, aim, &(200..400), dice).unwrap()]));
        }
    }
    assert!(
        score.exact >= 22 && score.on_time >= 19,
        "{} and {} of {}",
        score.exact,
        score.on_time,
        score.trials
    );
}

#[test]
fn healthy_sites_get_a_claim_at_most_one_time_in_twenty() {
    let claims = (0..40).filter_map(|seed| {
        let site = World::of(seed).site(
            [100, 400, 1_500][seed as usize % 3],
            [14, 7, 2, 14, 1][seed as usize % 5],
            seed,
        );
        Some(explain(site.samples.iter().collect(), &site))
            .filter(|it| it.changed)
            .map(|it| it.summary)
    });
    let claims = Vec::from_iter(claims);
    assert!(claims.len() <= 2, "{claims:#?}");
}

/// Each table, by its title and then by its rows.
type Tables = BTreeMap<&'static str, BTreeMap<String, Score>>;

fn trials_on(turns_a_day: u64, seed: u64, tables: &mut Tables) {
    let (site, dice) =
        (&mut World::of(seed).site(turns_a_day, 14, seed), &mut StdRng::seed_from_u64(seed));
    let mut note = |table, row: String, score| {
        tables.entry(table).or_default().entry(row).or_default().add(score)
    };
    for (aim, turns) in AIMS.into_iter().flat_map(|aim| TURNS.iter().map(move |turns| (aim, turns)))
    {
        let Some(mut incident) = any_incident(site, aim, turns, dice) else { continue };
        let is_ramp = turns.start >= 50 && dice.random_bool(0.25);
        if is_ramp {
            incident.ramp =
                (incident.to.unwrap_or(site.end).duration_since(incident.from) / 3).min(2 * HOUR);
        }
        let score = trial(site, std::slice::from_ref(&incident));
        note("By kind", format!("{}: {:3} to {}", aim.0, turns.start, turns.end), score);
        if turns.start >= 50 {
            note("From 50 turns", "All".into(), score);
            note("From 50 turns", format!("{turns_a_day:7} turns a day"), score);
            note(
                "From 50 turns",
                format!("Slices of {} dimensions", incident.filters.len()),
                score,
            );
            note("From 50 turns", if is_ramp { "Ramps" } else { "Steps" }.into(), score);
            note("From 50 turns", format!("{:?} site", World::of(seed)), score);
        }
    }
    for rise in [0.1, 0.2, 0.3, 1.0] {
        let incident = any_incident(site, ("", Harm::Slower(rise), false), &(100..1_000), dice);
        let row = format!("A slice of 100 to 1,000 turns waits {:3}% longer", 100.0 * rise);
        incident
            .into_iter()
            .for_each(|incident| note("Other incidents", row.clone(), trial(site, &[incident])));
    }
    if let Some(first) = any_incident(site, AIMS[0], &(200..1_000), dice) {
        let other = std::iter::repeat_with(|| any_slice(site, 1, dice))
            .find(|it| !first.filters.contains(&it[0]));
        let second = Incident {
            harm: AIMS[dice.random_range(0..2) * 2].1,
            filters: other.unwrap(),
            ..first.clone()
        };
        note("Other incidents", "Two causes at once".into(), trial(site, &[first, second]));
    }
    site.samples
        .iter_mut()
        .for_each(|it| Number::WAIT_PARTS.into_iter().for_each(|part| it[part] = None));
    for (aim, turns) in
        AIMS[..2].iter().flat_map(|aim| TURNS[1..3].iter().map(move |it| (*aim, it)))
    {
        let Some(incident) = any_incident(site, aim, turns, dice) else { continue };
        let row = format!("{}: {:3} to {}", aim.0, turns.start, turns.end);
        note(
            "In a wait whose parts are not told",
            row,
            trial(site, &[Incident { phase: Number::WaitMs, ..incident }]),
        );
    }
}

fn healthy_trial(turns_a_day: u64, earlier_days: u32, seed: u64, tables: &mut Tables) {
    let site = World::of(seed).site(turns_a_day, earlier_days, seed);
    let row = format!("{turns_a_day:7} turns a day, {earlier_days:2} earlier days");
    tables.entry("Healthy sites").or_default().entry(row).or_default().add(trial(&site, &[]));
}

#[test]
#[ignore = "takes minutes: scripts/bench-explain"]
fn tables() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let (first, sites, busiest): (u64, u64, u64) =
        (setting("SEED", 5_000), setting("SITES", 20), setting("BUSIEST", 1_000_000));
    let mut tables = Tables::new();
    for (turns_a_day, fewer) in [(1_000, 1), (10_000, 2), (100_000, 4), (1_000_000, 10)] {
        let seeds = |each| {
            first + turns_a_day
                ..first + turns_a_day + if turns_a_day > busiest { 0 } else { each * sites / fewer }
        };
        seeds(1).for_each(|seed| trials_on(turns_a_day, seed, &mut tables));
        seeds(5).for_each(|seed| healthy_trial(turns_a_day, 14, seed, &mut tables));
    }
    for (turns_a_day, earlier_days) in [(100, 14), (1_000, 2), (10_000, 2), (1_000, 0)] {
        (first..first + 3 * sites)
            .for_each(|seed| healthy_trial(turns_a_day, earlier_days, seed, &mut tables));
    }
    for (title, rows) in tables {
        println!("\n| {title} | Trials | A claim | Exact | And on time | One dimension |");
        for (row, Score { trials, noticed, exact, on_time, by_one_dimension }) in rows {
            let shares = [noticed, exact, on_time, by_one_dimension]
                .map(|it| format!("{:.0}%", 100.0 * f64::from(it) / f64::from(trials)));
            println!("| {row} | {trials} | {} |", shares.join(" | "));
        }
    }
}
