//! Plays the last 30 days to a rule, which judges them as it judges the present.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use ttft_alert::{Measure, Period, Rule, Step, Turns};
use ttft_api::{Backtest, PastAlert, Reading, Reason, Standing};
use ttft_question::{Groups, Key, MOST_TALLIES, Question, Split, off_the_runtime};

use super::subject::Subject;
use super::track::{Grid, Track};
use crate::error::Error;
use crate::history::history_problems;
use crate::site::Site;
use crate::words::{count, percent};

const DAYS: i64 = 30;
/// Groups times steps, at some 130 bytes each.
const MOST_WINDOWS: usize = 500_000;
/// As in a report.
const MOST_STEPS_AT_ONCE: usize = 5_000;
const SHOWN: usize = 100;

pub async fn backtest(site: Site<'_>, rule: &Rule, now: Timestamp) -> Result<Backtest, Error> {
    let to = Timestamp::from_second(now.as_second() / 60 * 60).unwrap_or(now);
    let checked = to - SignedDuration::from_hours(24 * DAYS)..to;
    let (subject, grid) = (Subject { site, rule }, Grid::new(rule, &checked));
    let mut answer = Backtest {
        simulated: site.simulated,
        from: checked.start,
        to,
        step_seconds: grid.step.as_secs() as u64,
        too_few: true,
        count: 0,
        summary: "Who was waiting is not kept, so the past of this rule cannot be told.".into(),
        alerts: Vec::new(),
    };
    if rule.when.measure() == Some(Measure::Waiting) {
        return Ok(answer);
    }

    let room = site.store.room_to_explain().await?;
    let (tracks, left_out) = subject.tracks(grid, &checked).await?;
    let own_rule = rule.clone();
    let replay = off_the_runtime(move || {
        let _room = room;
        Replay::of(&own_rule, grid, grid.nearest_edge(checked.start), &tracks)
    });
    let mut replay = replay.await;
    (answer.too_few, answer.count) = (replay.judged_checks == 0, replay.spells.len() as u64);
    answer.summary = [vec![replay.summary(rule, grid)], left_out].concat().join(" ");
    replay.spells.sort_by_key(|spell| Reverse(spell.fired_at));
    answer.alerts = Vec::from_iter(replay.spells.into_iter().take(SHOWN).map(|spell| PastAlert {
        key: subject.spell(&spell.key),
        fired: subject.observation(spell.reading, &rule.window_before(spell.fired_at), &spell.key),
        fired_at: spell.fired_at,
        resolved_at: spell.end.map(|(time, _)| time),
        reason: spell.end.map(|(_, reason)| reason),
    }));
    Ok(answer)
}

impl Subject<'_> {
    /// Of the busiest groups, with sentences on what that leaves out.
    async fn tracks(
        &self,
        grid: Grid,
        checked: &Period,
    ) -> Result<(Vec<(Key, Track)>, Vec<String>), Error> {
        let busiest =
            self.question(checked, Groups::Largest { offset: 0, limit: MOST_WINDOWS / grid.steps });
        let all = self.site.ask(&busiest).await?;
        let mut left_out = history_problems(&busiest, all.history.as_ref());
        let (reader, is_grouped) = (self.reader(&all.total.whole), self.rule.by.is_some());
        if is_grouped && all.other.is_some() {
            let (tried, of) = (all.groups.len(), count(all.group_count as u64));
            left_out.insert(0, format!("Only the {tried} busiest of {of} groups were tried."));
        }
        let groups = if is_grouped { all.groups } else { vec![all.total] };
        let keys = Vec::from_iter(groups.into_iter().map(|group| group.key));
        let mut tracks = Vec::from_iter(keys.iter().map(|_| Track::new(grid, reader)));

        let at_once = (MOST_TALLIES / keys.len().max(1)).min(MOST_STEPS_AT_ONCE);
        for first in (0..grid.steps).step_by(at_once).filter(|_| !keys.is_empty()) {
            let end = (first + at_once).min(grid.steps);
            let question = Question {
                split: Split::Time((first + 1..end).map(|at| grid.edge(at)).collect()),
                ..self.question(&(grid.edge(first)..grid.edge(end)), Groups::Listed(keys.clone()))
            };
            let summary = self.site.ask(&question).await?;
            let groups = if is_grouped { summary.groups } else { vec![summary.total] };
            let add = off_the_runtime(move || {
                for (track, group) in tracks.iter_mut().zip(groups) {
                    group.parts.into_iter().for_each(|step| track.add_step(step));
                }
                tracks
            });
            tracks = add.await;
        }
        Ok((keys.into_iter().zip(tracks).collect(), left_out))
    }
}

struct Spell {
    key: Key,
    fired_at: Timestamp,
    reading: Reading,
    end: Option<(Timestamp, Reason)>,
}

struct Replay {
    spells: Vec<Spell>,
    checks: usize,
    /// Those that could judge some group.
    judged_checks: usize,
}

impl Replay {
    fn of(rule: &Rule, grid: Grid, first_edge: usize, tracks: &[(Key, Track)]) -> Self {
        let mut replay = Self { spells: Vec::new(), checks: 0, judged_checks: 0 };
        // For each group that is firing, its watch and its place among the spells.
        let mut firing = vec![None; tracks.len()];
        for now in (first_edge + 1..=grid.steps).map(|at| grid.edge(at)) {
            let (window, mut has_judged) = (rule.window_before(now), false);
            let others = rule.other_periods(&window);
            for ((key, track), firing) in tracks.iter().zip(&mut firing) {
                let turns = track.turns_in(&window);
                let is_thin = rule.when.measure().is_some() && turns.samples < rule.min_count;
                let others = || Vec::<Turns>::from_iter(others.iter().map(|it| track.turns_in(it)));
                let reading = match is_thin {
                    true => Reading::default(),
                    false => rule.judge(&turns, &others(), firing.is_some()),
                };
                has_judged |= reading.standing != Standing::TooFew;
                let (watch, place) = firing.unzip();
                let place = place.unwrap_or(replay.spells.len());
                *firing = match Step::after(watch, reading.standing, now) {
                    None => None,
                    Some(Step::GoOn(watch)) => Some((watch, place)),
                    Some(Step::Fire(watch)) => {
                        replay.spells.push(Spell {
                            key: key.clone(),
                            fired_at: now,
                            reading,
                            end: None,
                        });
                        Some((watch, place))
                    }
                    Some(Step::Resolve(reason)) => {
                        replay.spells[place].end = Some((now, reason));
                        None
                    }
                };
            }
            replay.checks += 1;
            replay.judged_checks += usize::from(has_judged);
        }
        replay
    }

    fn summary(&self, rule: &Rule, grid: Grid) -> String {
        if self.judged_checks == 0 {
            return format!(
                "Too few turns to tell: it could judge nothing in the last {DAYS} days."
            );
        }
        let fired = match self.spells.len() {
            0 if rule.can_never_fire() => {
                return "No value can be past its limit, so it never fires.".into();
            }
            0 => "not have fired".into(),
            1 => "have fired once".into(),
            times => format!("have fired {} times", count(times as u64)),
        };
        let judged = match self.judged_checks as f64 / self.checks as f64 {
            0.99.. => String::new(),
            share => format!(" It had enough turns to judge in {} of that time.", percent(share)),
        };
        format!("Checked every {:#}, it would {fired} in the last {DAYS} days.{judged}", grid.step)
    }
}
