//! Samples on their way to the collector. Each is a beacon of its own, of about a kilobyte,
//! since the page's keep-alive requests share 64 KiB.

use alloc::string::String;
use alloc::vec::Vec;

use ttft_sample::limits;

use crate::command::Command;
use crate::sample::{Json, Sample};
use crate::{Id, SECOND, Time, milliseconds};

/// While the collector is away, the oldest samples give way to newer ones.
const SAMPLES: usize = 32;
/// These cover a quarter of an hour.
const ATTEMPTS: u32 = 34;
const FIRST_PAUSE: Time = SECOND;
/// A collector that is back must hear of a turn's end before it gives the turn up.
const DOUBLINGS: u32 = 5;

#[derive(Clone, Copy)]
pub enum News<'a> {
    /// A turn that the collector has not heard of is over.
    Whole(&'a Sample),
    /// A turn goes on. This is not sent again, since newer word follows.
    Open(&'a Sample),
    /// A turn that was reported as open is no longer.
    Closed(Option<&'a Sample>),
}

struct Beacon {
    number: Id,
    attempts: u32,
    /// When to send it. `None` while it is under way.
    due: Option<Time>,
    is_retried: bool,
    /// When its sample's turn began, if it has a sample.
    send: Option<Time>,
    /// The same by the wall clock, which goes on while the computer sleeps. Known from the first attempt.
    sent_at: Option<f64>,
    /// The body, up to the sample's age.
    json: Json,
}

#[derive(Default)]
pub struct Outbox {
    pub site: String,
    count: Id,
    beacons: Vec<Beacon>,
}

impl Outbox {
    pub fn add(&mut self, id: &str, news: News) {
        let mut json = Json("{".into());
        json.number("v", limits::WIRE_VERSION.into(), 0);
        json.text("site", &self.site);
        let (sample, opening) = match news {
            News::Whole(sample) => (Some(sample), "[{"),
            News::Open(sample) => (Some(sample), "[],\"open\":[{"),
            News::Closed(sample) => {
                json.member("closed", &(String::from("[\"") + id + "\"]"));
                (sample, if sample.is_some() { "[{" } else { "[]}" })
            }
        };
        json.member("samples", opening);
        if let Some(sample) = sample {
            json.text("id", id);
            sample.write(&mut json);
        }
        let is_retried = !matches!(news, News::Open(_));
        if is_retried && self.beacons.len() >= SAMPLES {
            self.beacons.remove(0);
        }
        self.count += 1;
        let (number, send, due) = (self.count, sample.map(|sample| sample.send), Some(0));
        self.beacons.push(Beacon {
            number,
            attempts: 0,
            due,
            is_retried,
            send,
            sent_at: None,
            json,
        });
    }

    pub fn forget(&mut self) {
        self.beacons.clear();
    }

    /// The page may get no other chance, so nothing waits.
    pub fn hurry(&mut self) {
        self.beacons.iter_mut().for_each(|beacon| beacon.due = beacon.due.and(Some(0)));
    }

    /// Has each beacon posted that is due, and says when the next will be.
    pub fn send(
        &mut self,
        now: Time,
        wall_clock: f64,
        obey: &mut dyn FnMut(Command),
    ) -> Option<Time> {
        for beacon in self.beacons.iter_mut().filter(|it| it.due.is_some_and(|due| due <= now)) {
            let mut json = beacon.json.clone();
            if let Some(send) = beacon.send {
                let sent_at = *beacon.sent_at.get_or_insert(wall_clock - milliseconds(now - send));
                json.number("age_ms", (wall_clock - sent_at).clamp(0.0, limits::DAY_MS), 0);
                json.0.push_str("}]}");
            }
            obey(Command::Post {
                beacon: beacon.number,
                body: &json.0,
                is_new: beacon.attempts == 0 && beacon.is_retried && beacon.send.is_some(),
            });
            (beacon.due, beacon.attempts) = (None, beacon.attempts + 1);
        }
        self.beacons.retain(|beacon| beacon.is_retried);
        self.beacons.iter().filter_map(|beacon| beacon.due).min()
    }

    pub fn answered(
        &mut self,
        number: Id,
        status: Option<u32>,
        retry_after: Option<Time>,
        now: Time,
    ) {
        let may_pass = matches!(status, None | Some(408 | 429 | 500..));
        self.beacons.retain_mut(|beacon| {
            if beacon.number != number {
                return true;
            }
            let pause = FIRST_PAUSE << beacon.attempts.min(DOUBLINGS + 1) >> 1;
            // The clock's last digits are random enough to keep pages from all coming back at once.
            beacon.due = Some(now + retry_after.unwrap_or(0).max(pause / 2 + now % pause));
            may_pass && beacon.attempts < ATTEMPTS
        });
    }
}
