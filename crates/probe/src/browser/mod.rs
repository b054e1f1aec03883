//! The probe's life in a page: its state, its one timer, and the way out for samples.

#![allow(unsafe_code, reason = "the module is built without threads")]

mod facts;

use crate::{MS, NEVER, Probe, Time};
use gloo_timers::callback::Timeout;
use js_sys::Date;
use lol_alloc::{AssumeSingleThreaded, FreeListAllocator};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "ttft:host")]
extern "C" {
    /// Has the loader call [`settle`], behind its guard against exceptions.
    fn wake();
    /// Sends a beacon, and later calls [`answered`]. The page is told of a sample that `is_new`.
    fn post(beacon: usize, body: &[u8], is_new: bool);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_random(bytes: &mut [u8]);
}

#[global_allocator]
static ALLOCATOR: AssumeSingleThreaded<FreeListAllocator> =
    unsafe { AssumeSingleThreaded::new(FreeListAllocator::new()) };

/// The loader copies bytes in here and passes their length, which takes less time and code than allocating.
const INBOX_BYTES: usize = 64 * 1024;

// A `RefCell` in a `thread_local` would cost code in every export.
// SAFETY, for each use: there is one thread, no import calls an export, and no export borrows one twice.
static mut PROBE: Option<Box<Probe>> = None;
static mut ALARM: (Time, Option<Timeout>) = (0, None);
static mut INBOXES: [[u8; INBOX_BYTES]; 2] = [[0; _]; _];

#[inline(never)]
fn probe() -> &'static mut Probe {
    let place = &raw mut PROBE;
    unsafe { &mut *place }.get_or_insert_with(bytemuck::zeroed_box)
}

/// The address of an inbox.
#[wasm_bindgen]
pub fn inbox(index: usize) -> *mut u8 {
    (&raw mut INBOXES).cast::<u8>().wrapping_add(index * INBOX_BYTES)
}

/// What the loader has put in an inbox.
fn received(index: usize, length: usize) -> &'static [u8] {
    // SAFETY: the loader never writes more than an inbox holds.
    unsafe { core::slice::from_raw_parts(inbox(index), length) }
}

/// Takes a `performance.now()` value. NaN gives 0, for "not known".
#[inline(never)]
fn clock(milliseconds: f64) -> Time {
    (milliseconds * MS as f64 + 0.5) as Time
}

#[wasm_bindgen]
pub fn start(site: usize, timezone: usize, sample_rate: f64) {
    let (site, timezone) = (received(0, site), received(1, timezone));
    probe().start(site, timezone, sample_rate, fill_random);
}

/// Finishes the turns that were over at `time`, sends what is due and sets the timer for what is not.
/// On the page's `last_chance`, everything is due. Says whether the page must be watched for a paint.
#[wasm_bindgen]
pub fn settle(time: f64, now: f64, last_chance: bool) -> bool {
    let (probe, place) = (probe(), &raw mut ALARM);
    let (alarm_at, alarm) = unsafe { &mut *place };
    let wall_clock = Date::now();
    let next_turn = probe.settle(clock(time), wall_clock - now, fill_random);
    let now = clock(now);
    let deadline = probe
        .outbox
        .send(if last_chance { NEVER - 1 } else { now }, wall_clock, post)
        .min(next_turn);
    if deadline != core::mem::replace(alarm_at, deadline) {
        // Timers can fire a hair early, which would leave the deadline unmet and the timer spent.
        *alarm = (deadline < NEVER).then(|| Timeout::new(((deadline - now) / MS) as u32 + 2, wake));
    }
    probe.awaits_paint()
}

#[wasm_bindgen]
pub fn answered(beacon: usize, status: u32, retry_after: f64, now: f64) {
    probe().outbox.answered(beacon, status, clock(retry_after), clock(now));
}
