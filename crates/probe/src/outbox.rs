//! Finished samples on their way to the collector.

use crate::sample::{quoted, write, write_number};
use crate::{Time, UNKNOWN};
use ttft_sample::limits;

/// The page's keep-alive requests share 64 KiB, and most of that must be left to the page.
const BEACON_BYTES: usize = 12 * 1024;
/// While the collector is away, the oldest samples give way to newer ones.
const SAMPLES: usize = 50;
const ATTEMPTS: u32 = 10;
const FIRST_PAUSE: Time = 1000.0;
const LONGEST_PAUSE: Time = 300_000.0;

struct Waiting {
    members: Vec<u8>,
    /// By the wall clock, which unlike the page's goes on while the computer sleeps.
    sent_at: f64,
    attempts: u32,
    /// The beacon that carries it now, or 0.
    beacon: u32,
}

pub struct Outbox {
    site: Vec<u8>,
    samples: Vec<Waiting>,
    beacons: u32,
    pause: Time,
    retry_at: Time,
}

impl Outbox {
    pub fn new(site: &[u8]) -> Self {
        Self {
            site: quoted(site),
            samples: Vec::new(),
            beacons: 0,
            pause: FIRST_PAUSE,
            retry_at: UNKNOWN,
        }
    }

    pub fn add(&mut self, members: Vec<u8>, sent_at: f64) {
        if self.samples.len() == SAMPLES {
            self.samples.remove(0);
        }
        self.samples.push(Waiting { members, sent_at, attempts: 0, beacon: 0 });
    }

    /// When [`Self::next_beacon`] will have a retry to offer.
    pub fn deadline(&self) -> Time {
        self.retry_at
    }

    /// The number and body of a beacon that is due. Beacons go one at a time and wait out a failure,
    /// unless this is the page's `last_chance`.
    pub fn next_beacon(
        &mut self,
        now: Time,
        wall_clock: f64,
        last_chance: bool,
    ) -> Option<(u32, Vec<u8>)> {
        if now >= self.retry_at {
            self.retry_at = UNKNOWN;
        }
        if !last_chance
            && (now < self.retry_at || self.samples.iter().any(|sample| sample.beacon != 0))
        {
            return None;
        }
        let mut list = Vec::new();
        for sample in self.samples.iter_mut().filter(|sample| sample.beacon == 0) {
            if list.len() < BEACON_BYTES {
                (sample.beacon, sample.attempts) = (self.beacons + 1, sample.attempts + 1);
                write_sample(&mut list, &sample.members, wall_clock - sample.sent_at);
                list.push(b',');
            }
        }
        list.pop()?;
        self.beacons += 1;
        let mut body = Vec::new();
        let version = [b'0' + limits::WIRE_VERSION as u8];
        write(
            &mut body,
            &[b"{\"v\":", &version, b",\"site\":", &self.site, b",\"samples\":[", &list, b"]}"],
        );
        Some((self.beacons, body))
    }

    /// The collector answered with `status`, or did not (0). `jitter` is random, from 0 to 1.
    pub fn answered(
        &mut self,
        beacon: u32,
        status: u32,
        retry_after: Time,
        now: Time,
        jitter: f64,
    ) {
        let is_final = !matches!(status, 0 | 408 | 429 | 500..);
        self.samples.retain_mut(|sample| {
            let was_carried = sample.beacon == beacon;
            if was_carried {
                sample.beacon = 0;
            }
            !(was_carried && (is_final || sample.attempts >= ATTEMPTS))
        });
        if is_final {
            (self.pause, self.retry_at) = (FIRST_PAUSE, UNKNOWN);
        } else {
            self.retry_at = now + (self.pause * (0.5 + jitter)).max(retry_after).min(LONGEST_PAUSE);
            self.pause *= 2.0;
        }
    }
}

/// Writes a sample's whole JSON object, `age` milliseconds after its send.
pub fn write_sample(json: &mut Vec<u8>, members: &[u8], age: f64) {
    write(json, &[b"{", members, b"\"age_ms\":"]);
    write_number(json, age.min(limits::DAY_MS), 0);
    json.push(b'}');
}
