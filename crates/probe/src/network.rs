//! The network phases of a request, from its Resource Timing entry.

use crate::{MS, Time, set_duration};
use bytemuck::Zeroable;
use ttft_sample::{Label, Number};
use ttft_stream::Facts;

/// No preflight over a new connection is quicker than this, on any network where a handshake matters.
const QUICKEST_PREFLIGHT: Time = 10 * MS;

/// A `PerformanceResourceTiming`. Without `Timing-Allow-Origin`, all but its start is 0.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Timing {
    pub start: Time,
    pub lookup_start: Time,
    pub lookup_end: Time,
    pub connect_start: Time,
    pub secure_start: Time,
    pub connect_end: Time,
    pub request_start: Time,
    pub response_start: Time,
}

impl Timing {
    /// Sets the phases that share the `duration` between the page's call and the request going out.
    pub(crate) fn describe(&self, duration: Time, is_cross_origin: bool, facts: &mut Facts) {
        let mut left = duration;
        let is_cold = self.connect_end > self.connect_start;
        // A preflight takes the handshake upon itself, and the entry then shows none.
        if is_cold || !is_cross_origin || duration < QUICKEST_PREFLIGHT {
            let has_tls = self.secure_start > 0;
            let secure_start =
                if has_tls { self.secure_start.max(self.connect_start) } else { self.connect_end };
            let phases = [
                (Number::TlsMs, self.connect_end - secure_start),
                (Number::ConnectMs, secure_start - self.connect_start),
                (Number::DnsMs, self.lookup_end - self.lookup_start),
            ];
            for (field, length) in &phases[usize::from(!has_tls)..] {
                // A connection that the browser opened ahead of time cost only what was left of it.
                let length = left.min(*length).max(0);
                left -= length;
                set_duration(facts, *field, length);
            }
            facts.set_label(Label::Connection, if is_cold { b"cold" } else { b"warm" });
        }
        set_duration(facts, Number::SetupMs, left);
    }
}
