//! Where a server stops coping with more requests at once.

use crate::Estimate;

/// How far above its usual level a tail must be to have risen clearly.
const CLEAR_RISE: f64 = 1.2;

/// Given a tail percentile at each step of rising load, the last step before it rises clearly and stays up.
/// One step in three may be quick again, as the last is when a server sheds load.
pub fn knee(tails: &[Estimate]) -> Option<usize> {
    let is_above = |tail: &Estimate, level: f64| tail.low.is_some_and(|low| low > level);
    let (flat_steps, usual) = (1..tails.len()).find_map(|flat_steps| {
        let (flat, rest) = tails.split_at(flat_steps);
        let usual = upper_median(flat.iter().filter_map(|tail| tail.value))?;
        // A step or two can be low by chance.
        let at_most = flat.iter().filter_map(|tail| tail.high).reduce(f64::min).unwrap_or(usual);
        let has_risen = |tail: &&Estimate| is_above(tail, at_most.max(usual * CLEAR_RISE));
        let stays_up = 3 * rest.iter().filter(has_risen).count() >= 2 * rest.len();
        (has_risen(&&rest[0]) && stays_up).then_some((flat_steps, usual))
    })?;
    // A gradual rise began before it was clear.
    tails[..flat_steps].iter().rposition(|tail| !is_above(tail, usual))
}

/// The midpoint of two flat steps would put the second above the usual, and the knee before it.
fn upper_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knee_of(values: &[f64]) -> Option<usize> {
        let within_5 = |&value: &f64| Estimate {
            value: Some(value),
            low: Some(value - 5.0),
            high: Some(value + 5.0),
        };
        knee(&Vec::from_iter(values.iter().map(within_5)))
    }

    #[test]
    fn the_knee_is_the_last_step_before_a_lasting_rise() {
        assert_eq!(knee_of(&[100.0, 102.0, 99.0, 101.0, 400.0, 800.0]), Some(3));
        assert_eq!(knee_of(&[100.0, 102.0, 99.0, 101.0, 110.0, 120.0, 140.0, 180.0]), Some(3));
    }

    #[test]
    fn one_quick_last_step_does_not_hide_it() {
        assert_eq!(knee_of(&[100.0, 102.0, 99.0, 400.0, 800.0, 100.0]), Some(2));
    }

    #[test]
    fn the_higher_of_two_flat_steps_is_no_rise() {
        assert_eq!(knee_of(&[100.0, 115.0, 400.0]), Some(1));
    }

    #[test]
    fn a_flat_line_or_a_passing_spike_has_none() {
        assert_eq!(knee_of(&[100.0, 104.0, 98.0, 110.0]), None);
        assert_eq!(knee_of(&[100.0, 100.0, 500.0, 100.0]), None);
        assert_eq!(knee_of(&[100.0]), None);
    }
}
