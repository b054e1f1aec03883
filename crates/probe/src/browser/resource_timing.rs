//! Reads the browser's own record of a request.

use super::{rounded, with_probe};
use crate::network::Timing;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::PerformanceResourceTiming;

/// `server_timing` restates the entry's metrics as a header. Across origins a page may be allowed to
/// read either without the other.
#[wasm_bindgen]
pub fn timing(entry: &PerformanceResourceTiming, server_timing: &str) {
    let timing = Timing {
        fetch_start: rounded(entry.fetch_start()),
        lookup_start: rounded(entry.domain_lookup_start()),
        lookup_end: rounded(entry.domain_lookup_end()),
        connect_start: rounded(entry.connect_start()),
        secure_start: rounded(entry.secure_connection_start()),
        connect_end: rounded(entry.connect_end()),
        request_start: rounded(entry.request_start()),
        response_start: rounded(entry.response_start()),
        protocol: entry.next_hop_protocol().into_bytes(),
    };
    let (url, start) = (entry.name(), entry.start_time());
    with_probe(|probe| {
        let id = probe.timing(url.as_bytes(), start, timing);
        probe.headers(id, server_timing.as_bytes(), b"");
    });
}
