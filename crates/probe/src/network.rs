//! The network phases of a request, from its Resource Timing entry.

use crate::sample::Sample;
use crate::{Time, UNKNOWN};
use ttft_sample::{Label, Number};

/// No preflight over a new connection is quicker than this, on any network where a handshake matters.
const QUICKEST_PREFLIGHT: Time = 10.0;

/// A `PerformanceResourceTiming`. What the browser hides is 0.
#[derive(Clone, Default)]
pub struct Timing {
    pub fetch_start: Time,
    pub lookup_start: Time,
    pub lookup_end: Time,
    pub connect_start: Time,
    pub secure_start: Time,
    pub connect_end: Time,
    pub request_start: Time,
    pub response_start: Time,
    pub protocol: Vec<u8>,
}

impl Timing {
    /// Whether the browser shows the phases, which without `Timing-Allow-Origin` it does not, and
    /// they precede a token that `arrived` then.
    pub fn is_shown_before(&self, arrived: Time) -> bool {
        self.request_start > 0.0 && self.request_start.min(arrived) == self.request_start
    }

    /// Writes the phases from the page's call at `start` until the request is on the wire, and
    /// returns when that was.
    pub fn describe(&self, start: Time, is_cross_origin: bool, sample: &mut Sample) -> Time {
        // The browser's clock and the page's are coarsened apart, so either can be ahead.
        let on_wire = self.request_start.max(start);
        let mut left = on_wire - start;
        let mut phase = |field: Number, from: Time, to: Time| {
            let duration = (to.min(on_wire) - from.max(start)).max(0.0).min(left);
            left -= duration;
            sample.number(field, duration);
        };
        let is_cold =
            self.connect_end > self.connect_start || self.connect_start > self.fetch_start;
        // A preflight takes the handshake upon itself, and the entry then shows none.
        let may_hide_handshake = is_cross_origin && on_wire - self.fetch_start > QUICKEST_PREFLIGHT;
        if is_cold || !may_hide_handshake {
            let secure_start = if self.secure_start > 0.0 { self.secure_start } else { UNKNOWN };
            phase(Number::DnsMs, self.lookup_start, self.lookup_end);
            phase(Number::ConnectMs, self.connect_start, self.connect_end.min(secure_start));
            if secure_start > 0.0 {
                phase(Number::TlsMs, secure_start.max(self.connect_start), self.connect_end);
            }
            sample.label(Label::Connection, if is_cold { b"cold" } else { b"warm" });
        }
        sample.number(Number::SetupMs, left);
        sample.label(Label::Protocol, &self.protocol);
        on_wire
    }
}
