//! The functions that the loader calls. Each hands a fact to the [`Probe`]; `settle` acts on them.
//!
//! Times are `performance.now()` values. They are rounded here, once, so that phases add up exactly.

mod resource_timing;
mod session;

use crate::request::{Call, Ending};
use crate::{Id, Probe, Time};
use lol_alloc::{AssumeSingleThreaded, FreeListAllocator};
use session::with_session;
use ttft_stream::Kind;
use wasm_bindgen::prelude::wasm_bindgen;

#[global_allocator]
#[allow(unsafe_code, reason = "the module is built without threads")]
static ALLOCATOR: AssumeSingleThreaded<FreeListAllocator> =
    unsafe { AssumeSingleThreaded::new(FreeListAllocator::new()) };

fn rounded(time: Time) -> Time {
    (time * 10.0).round_ties_even() / 10.0
}

fn with_probe<T: Default>(action: impl FnOnce(&mut Probe) -> T) -> T {
    with_session(|session| action(&mut session.probe))
}

#[wasm_bindgen]
pub fn input(time: Time, handled: Time) {
    with_probe(|probe| probe.input(rounded(time), handled));
}

#[wasm_bindgen]
#[allow(
    clippy::too_many_arguments,
    reason = "an object would cost a call into JavaScript for each"
)]
pub fn request(
    id: Id,
    time: Time,
    url: String,
    is_get: bool,
    is_cross_origin: bool,
    is_matched: bool,
    looks_like_chat: bool,
    body_bytes: f64,
) {
    let call = Call {
        url: url.into_bytes(),
        is_get,
        is_cross_origin,
        is_matched,
        looks_like_chat,
        body_bytes,
    };
    with_probe(|probe| probe.request(id, rounded(time), call));
}

#[wasm_bindgen]
pub fn response(id: Id, time: Time, status: u32, is_sized: bool) {
    with_probe(|probe| probe.response(id, rounded(time), status, is_sized));
}

#[wasm_bindgen]
pub fn headers(id: Id, server_timing: &str, traceparent: &str) {
    with_probe(|probe| probe.headers(id, server_timing.as_bytes(), traceparent.as_bytes()));
}

#[wasm_bindgen]
pub fn bytes(id: Id, time: Time, chunk: &[u8], page_was_stalled: bool) {
    with_probe(|probe| probe.bytes(id, rounded(time), chunk, page_was_stalled));
}

#[wasm_bindgen]
pub fn token(id: Id, time: Time, kind: &str, text: &str, page_was_stalled: bool) {
    let kind = [Kind::Reasoning, Kind::Tool]
        .into_iter()
        .find(|known| known.name() == kind)
        .unwrap_or(Kind::Answer);
    with_probe(|probe| probe.token(id, rounded(time), kind, text.as_bytes(), page_was_stalled));
}

#[wasm_bindgen]
pub fn end(id: Id, time: Time, ending: u8) {
    let ending = match ending {
        0 => Ending::Done,
        1 => Ending::Failed,
        _ => Ending::Aborted,
    };
    with_probe(|probe| probe.end(id, rounded(time), ending));
}

/// Labels turn `id`, or with 0 all later turns. A name that is no field's is a tag's.
#[wasm_bindgen]
pub fn label(id: Id, name: &str, text: &str, is_tag: bool) {
    with_probe(|probe| {
        if let Some(labels) = probe.labels_mut(id)
            && (is_tag || !labels.told(name.as_bytes(), text.as_bytes()))
        {
            labels.tag(name.as_bytes(), text.as_bytes());
        }
    });
}

#[wasm_bindgen]
pub fn current() -> Id {
    with_probe(|probe| probe.current())
}

#[wasm_bindgen]
pub fn feedback(id: Id, time: Time) {
    with_probe(|probe| probe.feedback(id, rounded(time)));
}

#[wasm_bindgen]
pub fn changes() {
    with_probe(Probe::changes);
}

#[wasm_bindgen(js_name = textRemoved)]
pub fn text_removed(node: u32, text: &str) {
    with_probe(|probe| probe.text_removed(node, text.as_bytes()));
}

#[wasm_bindgen(js_name = textAdded)]
pub fn text_added(node: u32, text: &str, is_control: bool) -> bool {
    with_probe(|probe| probe.text_added(node, text.as_bytes(), is_control))
}

#[wasm_bindgen(js_name = nodePainted)]
pub fn node_painted(node: u32, time: Time) {
    with_probe(|probe| probe.node_painted(node, rounded(time)));
}

#[wasm_bindgen(js_name = appPainted)]
pub fn app_painted(id: Id, time: Time) {
    with_probe(|probe| probe.app_painted(id, rounded(time)));
}

#[wasm_bindgen(js_name = awaitsPaint)]
pub fn awaits_paint() -> bool {
    with_probe(|probe| probe.awaits_paint())
}

#[wasm_bindgen]
pub fn visibility(time: Time, is_hidden: bool) {
    with_session(|session| {
        session.probe.visibility(rounded(time), is_hidden);
        session.last_chance = is_hidden;
    });
}

#[wasm_bindgen]
pub fn unloading(time: Time) {
    with_probe(|probe| probe.unloading(time));
}

#[wasm_bindgen]
pub fn leave(time: Time) {
    with_session(|session| {
        session.probe.leave(rounded(time));
        session.last_chance = true;
    });
}
