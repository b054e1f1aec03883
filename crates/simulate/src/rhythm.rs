//! When people chat: mostly by day, and less at the weekend.

use crate::world::{PLACES, Place};

pub const HOUR_MS: i64 = 3_600_000;
const WEEK_HOURS: i64 = 7 * 24;
/// By local hour.
const ACTIVITY: [f64; 24] = [
    0.22, 0.13, 0.08, 0.06, 0.06, 0.1, 0.2, 0.42, 0.7, 0.92, 1.0, 1.0, 0.88, 0.92, 1.0, 0.98, 0.9,
    0.76, 0.64, 0.6, 0.6, 0.56, 0.46, 0.34,
];
const WEEKEND_ACTIVITY: f64 = 0.65;

/// `hour` is counted from 1970, which began on a Thursday.
pub fn users_at(place: &Place, hour: i64) -> f64 {
    let local = (hour + place.hours_from_utc as i64).rem_euclid(WEEK_HOURS) as usize;
    let by_day = if matches!(local / 24, 2 | 3) { WEEKEND_ACTIVITY } else { 1.0 };
    place.users * ACTIVITY[local % 24] * by_day
}

pub fn all_users_at(hour: i64) -> f64 {
    PLACES.iter().map(|place| users_at(place, hour)).sum()
}

/// For each hour of the week, a backend's load as a share of its highest.
pub struct Load(Vec<f64>);

impl Load {
    pub fn of(backend: usize) -> Self {
        let served = || PLACES.iter().filter(|place| place.backend == backend);
        let users = (0..WEEK_HOURS).map(|hour| served().map(|place| users_at(place, hour)).sum());
        let users: Vec<f64> = users.collect();
        let highest = users.iter().copied().fold(0.0, f64::max);
        Self(users.iter().map(|users| users / highest).collect())
    }

    pub fn at(&self, hour: i64) -> f64 {
        self.0[hour.rem_euclid(WEEK_HOURS) as usize]
    }
}
