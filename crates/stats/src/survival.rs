//! The Kaplan-Meier estimate of how many people give up waiting.

use crate::{Confidence, Estimate, Step};

#[derive(Clone, Copy, Debug)]
pub struct GivenUp {
    /// The share that would have given up by then, had none been served.
    pub share: Estimate,
    pub still_waiting: u64,
}

/// The state at each of `moments`, which are in order. `censored` are the waits that ended some other way.
pub fn given_up(
    gave_up: &[Step],
    censored: &[Step],
    moments: impl Iterator<Item = f64>,
) -> Vec<GivenUp> {
    let ends = |steps: &[Step], is_censored| {
        Vec::from_iter(steps.iter().map(|step| (step.value(), is_censored, step.count)))
    };
    let mut ends = [ends(gave_up, false), ends(censored, true)].concat();
    // In a tie, those who were served still count as having waited that long.
    ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut still_waiting: u64 = ends.iter().map(|(.., count)| count).sum();
    let (mut ends, mut patient, mut greenwood) = (ends.into_iter().peekable(), 1.0, 0.0);

    let mut at = |moment: f64| {
        while let Some((_, is_censored, count)) = ends.next_if(|(time, ..)| *time <= moment) {
            let before = still_waiting as f64;
            still_waiting -= count;
            if !is_censored {
                patient *= still_waiting as f64 / before;
                greenwood += count as f64 / (before * still_waiting.max(1) as f64);
            }
        }
        let share: f64 = 1.0 - patient;
        // Wilson's interval, for the number of plain trials that would be as exact as this estimate.
        let trials = if greenwood > 0.0 && patient > 0.0 {
            share / (patient * greenwood)
        } else {
            still_waiting as f64
        };
        let (low, high) =
            (trials > 0.0).then(|| Confidence::USUAL.around_share(share, trials)).unzip();
        GivenUp { share: Estimate { value: Some(share), low, high }, still_waiting }
    };
    moments.map(&mut at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_who_were_served_count_only_while_they_waited() {
        let step = |time, count| Step { low: time, high: time, count };
        let points = given_up(
            &[step(1.0, 10), step(3.0, 5)],
            &[step(1.0, 70), step(9.0, 15)],
            [0.5, 1.0, 3.0].into_iter(),
        );
        let percent = |share: Option<f64>| (share.unwrap() * 1000.0).round() / 10.0;
        let shares = Vec::from_iter(
            points.iter().map(|point| (percent(point.share.value), point.still_waiting)),
        );
        assert_eq!(shares, [(0.0, 100), (10.0, 20), (32.5, 15)]);
        // With no one served before, it is Wilson's interval for 10 of 100.
        assert_eq!((percent(points[1].share.low), percent(points[1].share.high)), (5.5, 17.4));
    }
}
