//! Single turns, each with the load that it met, and whether a rise among them is the load's doing.

use ttft_question::{Drawn, Question, Selection, off_the_runtime};
use ttft_sample::{Dimension, Ending, Label, Number};
use ttft_stats::Percentile;

use super::TAIL;
use super::arrivals::Arrivals;
use crate::error::Error;
use crate::site::Site;

const MOST_TURNS: u64 = 500_000;
/// The turns past a knee are cut into this many parts in time, of which all but one must show the rise.
const PARTS: usize = 4;

pub struct Turn {
    pub concurrency: f64,
    pub wait: f64,
    /// Turns a millisecond, and NaN milliseconds if it is not known.
    arrival_rate: f64,
    duration: f64,
}

pub struct Turns {
    /// In order of time.
    pub all: Vec<Turn>,
    is_estimated: bool,
    traffic_varies: bool,
}

impl Turns {
    pub async fn draw(
        site: Site<'_>,
        question: &Question,
        is_estimated: bool,
    ) -> Result<Self, Error> {
        // Other users load the server too, so only the filters that pick a server narrow the load.
        let mut filters = question.selection.filters.clone();
        filters.retain(|it| {
            matches!(it.dimension(), Some(Dimension::Label(Label::Backend | Label::Model)))
        });
        let server = Selection { filters, ..question.selection.clone() };
        let ((own, _), (all, share)) = tokio::try_join!(
            site.draw_up_to(
                MOST_TURNS,
                &question.selection,
                Vec::new(),
                vec![question.metric, Number::Inflight, Number::E2eMs]
            ),
            site.draw_up_to(
                MOST_TURNS,
                &server,
                Vec::new(),
                vec![Number::SampleRate, Number::E2eMs]
            ),
        )?;
        let only_ok = question.measures_only_ok_turns();
        Ok(off_the_runtime(move || Self::new(&own, (&all, share), is_estimated, only_ok)).await)
    }

    fn new(own: &Drawn, (all, share): (&Drawn, f64), is_estimated: bool, only_ok: bool) -> Self {
        let arrivals =
            |passes: &dyn Fn(usize) -> bool| Arrivals::of(all, &all.numbers[0], share, passes);
        let [even, odd] = [0, 1].map(|half| arrivals(&|row| all.folds[row] % 2 == half));
        let arrivals = arrivals(&|_| true);
        let unhurried = quiet_duration(all, &arrivals);
        let turns = (0..own.times.len())
            .filter(|&row| !only_ok || own.endings[row] == Ending::Ok)
            .map(|row| {
                let [wait, inflight, duration] =
                    [0, 1, 2].map(|at| f64::from(own.numbers[at][row]));
                let arrival_rate = arrivals.rate_at(own.times[row]);
                // Little's law, had the turns not been slowed.
                let concurrency = if is_estimated { arrival_rate * unhurried } else { inflight };
                Turn { concurrency, wait: (wait * 10.0).round() / 10.0, arrival_rate, duration }
            });
        let all = turns.filter(|turn| !(turn.wait + turn.concurrency).is_nan()).collect();
        Self { all, is_estimated, traffic_varies: even.goes_with(&odd) }
    }

    /// Why the rise past this concurrency may have another cause. `None` if it stands.
    pub fn doubt(&self, limit: f64) -> Option<&'static str> {
        let (past, within): (Vec<_>, Vec<_>) =
            self.all.iter().partition(|turn| turn.concurrency > limit);
        let (usual, part) = (tail(&within), past.len().div_ceil(PARTS).max(1));
        if past.chunks(part).filter(|part| tail(part) > 1.1 * usual).count() < PARTS - 1 {
            return Some("at other times the same load was served as quickly as any");
        }
        let rate = |turns: &[&Turn]| mean(turns.iter().map(|turn| turn.arrival_rate));
        let overlap = rate(&past) * mean(past.iter().map(|turn| turn.duration));
        let is_only_overlap =
            (0.67..1.5).contains(&(mean(past.iter().map(|it| it.concurrency)) / overlap));
        let is_no_busier = match self.is_estimated {
            true => !self.traffic_varies,
            false => is_only_overlap && rate(&past) < 1.15 * rate(&within),
        };
        is_no_busier.then_some("turns arrived no faster then, so something else slowed them")
    }
}

/// The mean `e2e_ms` of the quietest quarter of the turns.
fn quiet_duration(all: &Drawn, arrivals: &Arrivals) -> f64 {
    let durations =
        all.times.iter().zip(&all.numbers[1]).filter(|(_, duration)| !duration.is_nan());
    let mut durations =
        Vec::from_iter(durations.map(|(&time, &it)| (arrivals.rate_at(time), f64::from(it))));
    durations.sort_by(|a, b| a.0.total_cmp(&b.0));
    mean(durations[..durations.len().div_ceil(4)].iter().map(|(_, duration)| *duration))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) =
        values.filter(|it| !it.is_nan()).fold((0.0, 0.0), |sums, it| (sums.0 + 1.0, sums.1 + it));
    sum / count
}

fn tail(turns: &[&Turn]) -> f64 {
    let mut waits = Vec::from_iter(turns.iter().map(|turn| turn.wait));
    waits.sort_by(f64::total_cmp);
    Percentile::of_sorted(TAIL, &waits).unwrap_or_default()
}
