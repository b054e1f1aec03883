//! Finished samples on their way to the collector. Each is a beacon of its own, of about a kilobyte,
//! since the page's keep-alive requests share 64 KiB.

use crate::json::Json;
use crate::{MS, NEVER, Time};
use bytemuck::Zeroable;
use ttft_sample::limits;

/// While the collector is away, the oldest samples give way to newer ones.
const SAMPLES: usize = 32;
/// With pauses that double, these cover a quarter of an hour.
const ATTEMPTS: u32 = 11;
const FIRST_PAUSE: Time = 1000 * MS;

#[derive(Zeroable)]
#[repr(C)]
struct Beacon {
    number: usize,
    attempts: u32,
    /// When to send it: 0 if there is nothing to send, and `NEVER` while it is under way.
    due: Time,
    /// When its turn began, in milliseconds by the wall clock, which goes on while the computer sleeps.
    sent_at: f64,
    /// The body, up to the sample's age.
    json: Json,
}

#[derive(Zeroable)]
#[repr(C)]
pub struct Outbox {
    count: usize,
    beacons: [Beacon; SAMPLES],
}

impl Outbox {
    /// Makes room for a sample whose turn began at `sent_at`, and gives the text to write it to.
    pub(crate) fn add(&mut self, site: &[u8], sent_at: f64) -> &mut Json {
        self.count += 1;
        let beacon = &mut self.beacons[self.count % SAMPLES];
        (beacon.number, beacon.attempts, beacon.due, beacon.sent_at) = (self.count, 0, 1, sent_at);
        const { assert!(limits::WIRE_VERSION == 1) };
        beacon.json.0.set(b"{\"v\":1,");
        beacon.json.text(b"site", site);
        beacon.json.raw("\"samples\":[{");
        &mut beacon.json
    }

    /// Gives `post` the number and body of each beacon that is due by `time`, and whether it is new.
    /// Returns when the next one is due.
    pub fn send(
        &mut self,
        time: Time,
        wall_clock: f64,
        mut post: impl FnMut(usize, &[u8], bool),
    ) -> Time {
        let mut deadline = NEVER;
        for beacon in self.beacons.iter_mut().filter(|beacon| beacon.due != 0) {
            if beacon.due <= time {
                let (json, age) =
                    (&mut beacon.json, (wall_clock - beacon.sent_at).clamp(0.0, limits::DAY_MS));
                let length = json.0.len();
                json.number(b"age_ms", age, 1, limits::DAY_MS);
                json.close("}]}");
                post(beacon.number, json.0.bytes(), beacon.attempts == 0);
                json.0.rewind(length);
                (beacon.due, beacon.attempts) = (NEVER, beacon.attempts + 1);
            }
            deadline = deadline.min(beacon.due);
        }
        deadline
    }

    /// The collector answered a beacon with `status`, or did not (0).
    pub fn answered(&mut self, number: usize, status: u32, retry_after: Time, now: Time) {
        let beacon = &mut self.beacons[number % SAMPLES];
        if beacon.number == number {
            let may_pass = matches!(status, 0 | 408 | 429 | 500..) && beacon.attempts < ATTEMPTS;
            let pause = FIRST_PAUSE << beacon.attempts >> 1;
            // The clock's last digits are random enough to keep pages from all coming back at once.
            beacon.due = if may_pass { now + retry_after.max(pause / 2 + now % pause) } else { 0 };
        }
    }
}
