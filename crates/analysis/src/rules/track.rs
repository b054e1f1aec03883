//! One group's turns through the past, in equal steps, so that any window can be read without a question.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use ttft_alert::{Condition, Period, Rule, SHORT_WINDOWS, Turns};
use ttft_question::{EXACT_UP_TO, Tally};

use super::subject::Reader;

const LONGEST_WANTED_STEP: SignedDuration = SignedDuration::from_mins(5);

/// A whole number of its steps make the rule's window, and a burn rate's short one.
#[derive(Clone, Copy)]
pub struct Grid {
    start: Timestamp,
    pub step: SignedDuration,
    pub steps: usize,
    in_a_window: usize,
}

impl Grid {
    /// It covers all that the checks within `checked` look at.
    pub fn new(rule: &Rule, checked: &Period) -> Self {
        let in_a_window = match (rule.when, rule.window.as_mins()) {
            (Condition::Burn(_), _) => SHORT_WINDOWS,
            (_, minutes @ ..3) => minutes as i32,
            _ => {
                [3, 6].into_iter().find(|it| rule.window / *it <= LONGEST_WANTED_STEP).unwrap_or(12)
            }
        };
        let (step, first) = (rule.window / in_a_window, rule.window_before(checked.start));
        let earliest =
            rule.other_periods(&first).iter().fold(first.start, |all, it| all.min(it.start));
        let steps = checked.end.duration_since(earliest).div_duration_f64(step).ceil();
        let start = checked.end - step * steps as i32;
        Self { start, step, steps: steps as usize, in_a_window: in_a_window as usize }
    }

    pub fn edge(self, at: usize) -> Timestamp {
        self.start + self.step * at as i32
    }

    pub fn nearest_edge(self, time: Timestamp) -> usize {
        (time.duration_since(self.start).div_duration_f64(self.step).round() as usize)
            .min(self.steps)
    }
}

pub struct Track {
    grid: Grid,
    reader: Reader,
    latest: VecDeque<Tally>,
    /// For each edge: the window that ends there, and the samples, judged and good turns until then.
    edges: Vec<(Turns, [u64; 3])>,
}

impl Track {
    pub fn new(grid: Grid, reader: Reader) -> Self {
        let mut edges = Vec::with_capacity(grid.steps + 1);
        edges.push(Default::default());
        Self { grid, reader, latest: VecDeque::new(), edges }
    }

    pub fn add_step(&mut self, mut step: Tally) {
        if self.reader.percentile.is_none() {
            step.values = Default::default();
        }
        let (own, (_, [samples, judged, good])) = (step.samples, self.edges[self.edges.len() - 1]);
        let totals = [samples + own, judged + step.judged(), good + step.good];
        if self.latest.len() == self.grid.in_a_window {
            self.latest.pop_front();
        }
        self.latest.push_back(step);
        let mut window = Tally::default();
        for step in self.latest.iter().filter(|step| step.samples > 0) {
            window.merge(step, EXACT_UP_TO as usize);
        }
        self.edges.push((self.reader.read(&window), totals));
    }

    /// Of a period that is not a window's length, only what silence and a burn rate need.
    pub fn turns_in(&self, period: &Period) -> Turns {
        let [(_, before), (window, after)] =
            [period.start, period.end].map(|time| self.edges[self.grid.nearest_edge(time)]);
        if period.start + self.grid.step * self.grid.in_a_window as i32 == period.end {
            return window;
        }
        let [samples, judged, good] = [0, 1, 2].map(|at| after[at] - before[at]);
        Turns { samples, judged, good, ..Turns::default() }
    }
}
