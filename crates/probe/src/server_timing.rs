//! What the app's server says in `Server-Timing`, and the trace that a request belongs to.

use ttft_sample::{Label, Number};
use ttft_stream::Facts;
use ttft_stream::text::{Buffer, Hash, number};

const HEADERS: Hash = Facts::NAMED.and(b"headers");
const TRACEPARENT: Hash = Facts::NAMED.and(b"traceparent");
/// Frameworks and CDNs have metrics of this name, which are not the app's word.
const ROUTE: Hash = Facts::NAMED.and(b"route");

/// Holds the server's own time until its headers, before the real `transit_ms` can be worked out.
pub const TIME_TO_HEADERS: Number = Number::TransitMs;

/// Reads a header such as `queue;dur=12.5, model;desc="gpt-4o",`, which must end in a comma.
pub fn read(header: &[u8], facts: &mut Facts) {
    let (mut metric, mut word) = (Facts::NAMED, <Buffer>::EMPTY);
    let (mut in_quotes, mut is_escaped, mut in_name) = (false, false, true);
    for &byte in header {
        match byte {
            _ if core::mem::take(&mut is_escaped) => word.push(byte),
            b'\\' => is_escaped = true,
            b'"' => in_quotes = !in_quotes,
            b';' | b',' if !in_quotes => {
                read_parameter(metric, word.bytes(), facts);
                word.clear();
                in_name = byte == b',';
                if in_name {
                    metric = Facts::NAMED;
                }
            }
            b' ' if !in_quotes => {}
            _ if in_name => metric = metric.and_byte(byte.to_ascii_lowercase()),
            _ => word.push(byte),
        }
    }
}

fn read_parameter(metric: Hash, parameter: &[u8], facts: &mut Facts) {
    match (metric, parameter.strip_prefix(b"dur="), parameter.strip_prefix(b"desc=")) {
        (HEADERS, Some(duration), _) => facts.set_number(TIME_TO_HEADERS, number(duration)),
        (_, Some(duration), _) => _ = facts.tell(metric.and(b"_ms"), duration),
        // A version, the trace's id, the span's and flags, between dashes.
        (TRACEPARENT, _, Some(context)) if context.len() > 35 => {
            facts.set_label(Label::TraceId, &context[3..35])
        }
        (ROUTE, ..) => {}
        (_, _, Some(description)) => _ = facts.tell(metric, description),
        _ => {}
    }
}
