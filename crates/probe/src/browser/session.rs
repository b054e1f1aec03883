//! The probe's life in a page: its state, its one timer, and the way out for samples.

use crate::outbox::{Outbox, write_sample};
use crate::{Probe, Time, UNKNOWN};
use core::cell::RefCell;
use gloo_timers::callback::Timeout;
use js_sys::{Date, Math};
use ttft_sample::{Label, Number};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "ttft:host")]
extern "C" {
    /// Has the loader call [`settle`], behind its guard against exceptions.
    fn wake();
    /// Tells the page of a finished sample.
    fn announce(json: &[u8]);
    /// Sends a beacon, and later calls [`answered`].
    fn post(beacon: u32, body: &[u8]);
    /// 128 random bits in hex.
    #[wasm_bindgen(js_name = randomId)]
    fn random_id() -> String;
}

pub struct Session {
    pub probe: Probe,
    /// The page has just been hidden, and may never run again.
    pub last_chance: bool,
    outbox: Outbox,
    alarm: Option<Timeout>,
    alarm_at: Time,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

/// Does nothing while the probe is stopped.
pub fn with_session<T: Default>(action: impl FnOnce(&mut Session) -> T) -> T {
    SESSION.with_borrow_mut(|session| session.as_mut().map(action)).unwrap_or_default()
}

#[wasm_bindgen]
pub fn start(site: &str, page: &str, timezone: &str, sample_rate: f64) {
    let mut probe = Probe::default();
    probe.labels.label(Label::Page, page.as_bytes());
    probe.labels.label(Label::Timezone, timezone.as_bytes());
    probe.labels.number(Number::SampleRate, sample_rate);
    let outbox = Outbox::new(site.as_bytes());
    SESSION.set(Some(Session {
        probe,
        last_chance: false,
        outbox,
        alarm: None,
        alarm_at: UNKNOWN,
    }));
}

/// Forgets everything, unsent samples included.
#[wasm_bindgen]
pub fn stop() {
    SESSION.set(None);
}

/// Finishes the turns that were over at `time`, sends what is due and sets the timer for what is not.
#[wasm_bindgen]
pub fn settle(time: Time, now: Time) {
    with_session(|session| {
        let wall_clock = Date::now();
        while let Some((send, mut sample)) = session.probe.take_finished(time) {
            sample.text("id", random_id().as_bytes());
            let (members, mut json) = (sample.members(), Vec::new());
            write_sample(&mut json, &members, now - send);
            announce(&json);
            session.outbox.add(members, wall_clock - (now - send));
        }
        let last_chance = core::mem::take(&mut session.last_chance);
        while let Some((beacon, body)) = session.outbox.next_beacon(now, wall_clock, last_chance) {
            post(beacon, &body);
        }
        let deadline = session.probe.deadline().min(session.outbox.deadline());
        if deadline != session.alarm_at {
            // Timers can fire a hair early, which would leave the deadline unmet and the timer spent.
            session.alarm =
                (deadline > now).then(|| Timeout::new((deadline - now) as u32 + 2, wake));
            session.alarm_at = deadline;
        }
    });
}

#[wasm_bindgen]
pub fn answered(beacon: u32, status: u32, retry_after_seconds: f64, now: Time) {
    with_session(|session| {
        session.outbox.answered(beacon, status, retry_after_seconds * 1000.0, now, Math::random())
    });
}
