//! Tells the probe of a recording as the loader would have, and takes the sample that it makes.

use std::time::Instant;

use hyper::header::CONTENT_LENGTH;
use serde_json::Value;
use ttft_probe::{Command, Ending, Fact, Id, Probe, Request, Response, Timing, Transport, time_of};
use ttft_sample::{Field, Sample, SampleId};

use crate::body::Body;
use crate::milliseconds;
use crate::recording::Recording;

const ID: Id = 1;
const REQUEST: Request = Request {
    id: ID,
    transport: Transport::Fetch,
    is_get: false,
    is_matched: true,
    is_cross_origin: false,
    body_bytes: None,
    path: "/",
    url: "/",
    body: "",
};

/// `body` is what a page would read. Nothing is painted, so the sample has no `ttft_ms`.
pub fn replay(recording: &Recording, body: &Body) -> Sample {
    let clock = |time: Instant| time_of(milliseconds(time.duration_since(recording.start)));
    let mut probe = Probe::new(|_| 0);
    probe.tell(0, Fact::Request(REQUEST));
    if let Some((time, status)) = recording.response {
        let response = Response {
            id: ID,
            status: status.as_u16().into(),
            is_late: false,
            has_length: recording.headers.contains_key(CONTENT_LENGTH),
            has_stream_type: false,
            is_read: true,
            retry_after: None,
        };
        let metrics = recording.header("server-timing").unwrap_or_default();
        probe.tell(clock(time), Fact::Response(response));
        probe.tell(clock(time), Fact::Metrics { id: ID, text: &metrics });
    }
    for (time, bytes) in body.chunks() {
        probe.tell(clock(time), Fact::Chunk { id: ID, transport: Transport::Fetch, bytes });
    }
    let end = clock(recording.end);
    let ending = if recording.failure.is_some() { Ending::Failed } else { Ending::Done };
    probe.tell(end, Fact::End { id: ID, ending });
    if let Some(timing) = resource_timing(recording, |time| Some(clock(time))) {
        probe.tell(
            end,
            Fact::Timing { timing, protocol: "http/1.1", url: REQUEST.url, metrics: "" },
        );
    }
    probe.tell(end, Fact::Leave);

    let mut sample = Sample::new(SampleId(0), jiff::Timestamp::UNIX_EPOCH);
    probe.settle(end, 0.0, &mut |command| {
        if let Command::Post { body, .. } = command {
            fill(&mut sample, body);
        }
    });
    sample
}

fn resource_timing(
    recording: &Recording,
    clock: impl Fn(Instant) -> Option<ttft_probe::Time>,
) -> Option<Timing> {
    let handshake = recording.handshake?;
    let resolved = clock(handshake.resolved.unwrap_or(handshake.began));
    Some(Timing {
        start: 0,
        worker_start: None,
        lookup_start: clock(handshake.began),
        lookup_end: resolved,
        connect_start: resolved,
        secure_start: handshake.secured.and(clock(handshake.connected)),
        connect_end: clock(handshake.secured.unwrap_or(handshake.connected)),
        request_start: clock(recording.sent),
        response_start: None,
        final_response_start: recording.response.and_then(|(time, _)| clock(time)),
    })
}

fn fill(sample: &mut Sample, beacon: &str) {
    let beacon: Value = serde_json::from_str(beacon).unwrap_or_default();
    for field in Field::all() {
        // A label that the server has garbled costs only itself.
        let _ = sample.set(field, beacon["samples"][0][field.name()].clone());
    }
}
