//! How fast turns arrived at each moment. Unlike their overlap, that does not rise because they are slow.

use ttft_question::Drawn;

/// Of the turns on each side of a moment. A fixed number, so that the period's length does not blur the rate.
const MOST_NEIGHBOURS: usize = 100;

pub struct Arrivals {
    times: Vec<i64>,
    /// The turns that the samples before each stand for, and that all do.
    running: Vec<f64>,
    neighbours: usize,
}

impl Arrivals {
    /// Of the rows that pass. `sample_rates` has one for each row, and `share` of the samples were drawn.
    pub fn of(
        drawn: &Drawn,
        sample_rates: &[f32],
        share: f64,
        passes: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut times, mut running, mut so_far) = (Vec::new(), vec![0.0], 0.0);
        for row in (0..drawn.times.len()).filter(|&row| passes(row)) {
            let rate = if sample_rates[row] > 0.0 { sample_rates[row].into() } else { 1.0 };
            so_far += 1.0 / (rate * share);
            times.push(drawn.times[row]);
            running.push(so_far);
        }
        Self { neighbours: (times.len() / 40).clamp(5, MOST_NEIGHBOURS), times, running }
    }

    /// In turns a millisecond. A pause on one side of a moment says nothing of the load in it, so
    /// where the two sides differ widely, the busier counts.
    pub fn rate_at(&self, time: i64) -> f64 {
        let Some(last) = self.times.len().checked_sub(1) else { return 0.0 };
        let at = self.times.partition_point(|own| *own < time).min(last);
        let rate = |from: usize, to: usize| {
            (self.running[to] - self.running[from])
                / (self.times[to] - self.times[from]).max(1) as f64
        };
        let span = (2 * self.neighbours).min(last);
        let centred = at.saturating_sub(self.neighbours).min(last - span);
        let [before, around, after] = [at.saturating_sub(span), centred, at.min(last - span)]
            .map(|from| rate(from, from + span));
        if before.max(after) > 3.0 * around { before.max(after) } else { around }
    }

    /// Whether both are busy at the same times. Two halves of the pages are, unless the rate moves only by chance.
    pub fn goes_with(&self, other: &Self) -> bool {
        let moments = self.times.iter().step_by(self.neighbours);
        let pairs =
            Vec::from_iter(moments.map(|&time| [self, other].map(|it| it.rate_at(time).ln())));
        let mean =
            |of: &dyn Fn(&[f64; 2]) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        let moment =
            |a: usize, b: usize| mean(&|it| it[a] * it[b]) - mean(&|it| it[a]) * mean(&|it| it[b]);
        moment(0, 1) > 0.6 * (moment(0, 0) * moment(1, 1)).sqrt() && moment(0, 0) > 0.05_f64.powi(2)
    }
}
