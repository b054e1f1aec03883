//! The core as a wasm module: it takes the loader's facts, and passes commands on to `web/loader/src/host.ts`.
//!
//! Text crosses as bytes, which keeps wasm-bindgen's string helpers out of the first download.

#![allow(unsafe_code, reason = "an allocator and wasm-bindgen's exports need it")]

use core::cell::{RefCell, RefMut};

use lol_alloc::{AssumeSingleThreaded, FreeListAllocator};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Attention, Command, Fact, Id, Probe, milliseconds, time_of};

#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    fn attend(wire: bool, page: bool, each_frame: bool);
    fn log(warning: &[u8]);
    #[wasm_bindgen(js_name = wakeAt)]
    fn wake_at(time: f64);
    fn post(beacon: Id, body: &[u8], is_new: bool);
    #[wasm_bindgen(js_name = idWord)]
    fn id_word(place: u32) -> u32;
}

// SAFETY: the module is built without threads.
#[global_allocator]
static ALLOCATOR: AssumeSingleThreaded<FreeListAllocator> =
    unsafe { AssumeSingleThreaded::new(FreeListAllocator::new()) };

/// The loader catches the trap, and stops measuring.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

struct Core(RefCell<Option<Probe>>);

// SAFETY: the module is built without threads.
unsafe impl Sync for Core {}

static CORE: Core = Core(RefCell::new(None));

fn probe() -> RefMut<'static, Probe> {
    RefMut::map(CORE.0.borrow_mut(), |probe| probe.get_or_insert_with(|| Probe::new(id_word)))
}

#[wasm_bindgen]
pub fn tell(line: &[u8], payload: &[u8]) {
    if let Some((time, fact)) =
        str::from_utf8(line).ok().and_then(|line| Fact::parse(line, payload))
    {
        probe().tell(time, fact);
    }
}

#[wasm_bindgen]
pub fn settle(now: f64, wall_clock: f64) {
    probe().settle(time_of(now), wall_clock, &mut |command| match command {
        Command::Attend(level) => {
            attend(level >= Attention::Wire, level >= Attention::Changes, level == Attention::Page)
        }
        Command::Warn(warning) => log(warning.as_bytes()),
        Command::WakeAt(time) => wake_at(milliseconds(time)),
        Command::Post { beacon, body, is_new } => post(beacon, body.as_bytes(), is_new),
    });
}

/// The latest turn that is open, or 0.
#[wasm_bindgen]
pub fn current() -> Id {
    probe().current().unwrap_or(0)
}
