//! The network phases of a request, from its Resource Timing entry.

use ttft_sample::{Label, Number};

use crate::fact::Timing;
use crate::sample::Sample;
use crate::{MS, Time};

/// No preflight over a new connection is quicker than this, on any network where a handshake matters.
const QUICKEST_PREFLIGHT: Time = 10 * MS;
/// A response that reaches the page this long after its start began with Early Hints.
const HINTS_LEAD: Time = 150 * MS;

impl Timing {
    /// When the request went out. One that a service worker answers never does.
    pub(crate) fn on_wire(&self) -> Option<Time> {
        // Only Chromium shows that a worker has let the request pass: it then leaves after the fetch began.
        let has_passed = |worker| worker > self.start && self.request_start > self.lookup_start;
        self.request_start.filter(|_| self.worker_start.is_none_or(has_passed))
    }

    /// When the final response started, given when a page that was not busy got its `headers`.
    pub(crate) fn first_byte(&self, headers: Option<Time>) -> Option<Time> {
        let is_final = |start: &Time| headers.is_none_or(|headers| headers - start < HINTS_LEAD);
        self.final_response_start.or(self.response_start.filter(is_final)).or(headers)
    }

    /// Sets the phases that share the `duration` between the page's call and the request going out.
    pub(crate) fn describe(&self, duration: Time, is_cross_origin: bool, sample: &mut Sample) {
        let between = |from: Option<Time>, to: Option<Time>| Some(to? - from?);
        let mut left = duration;
        let is_cold = self.connect_end > self.connect_start;
        // A preflight takes the handshake upon itself, and the entry then shows none.
        if is_cold || !is_cross_origin || duration < QUICKEST_PREFLIGHT {
            let secure_start = self.secure_start.and(self.secure_start.max(self.connect_start));
            let connected = secure_start.or(self.connect_end);
            for (field, length) in [
                (Number::TlsMs, between(secure_start, self.connect_end)),
                (Number::ConnectMs, between(self.connect_start, connected).or(Some(0))),
                (Number::DnsMs, between(self.lookup_start, self.lookup_end).or(Some(0))),
            ] {
                // A connection that the browser opened ahead of time cost only what was left of it.
                let length = length.map(|length| length.min(left).max(0));
                left -= length.unwrap_or(0);
                sample.set_duration(field, length);
            }
            sample.facts.set_label(Label::Connection, if is_cold { "cold" } else { "warm" });
        }
        sample.set_duration(Number::SetupMs, Some(left));
    }
}
