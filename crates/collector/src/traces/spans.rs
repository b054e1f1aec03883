//! A turn as a span, with a child for each phase and each stretch of its timeline.

use std::time::{Duration, SystemTime};

use opentelemetry::trace::{Event, SpanContext, SpanKind, Status, TraceFlags};
use opentelemetry::{InstrumentationScope, KeyValue, SpanId};
use opentelemetry_sdk::trace::{SpanData, SpanEvents};
use ttft_sample::{Activity, Label, Number, Sample, Span};

use super::attributes::{attributes_of, error_type, requested_model};

/// `ttft` in ASCII, with which the probe starts the trace ids that it makes. The parent that it names
/// to the server is such an id's last half, so a turn with that span id has the server's spans beneath it.
const PROBES_MARK: u128 = 0x7474_6674;
const PAINTS: [(Number, &str); 2] =
    [(Number::TtftMs, "ttft.first_paint"), (Number::FinalAnswerMs, "ttft.final_answer_paint")];

pub fn spans_of(site: &str, turn: &Sample) -> Vec<SpanData> {
    let given = turn[Label::TraceId].as_deref().and_then(read_trace_id);
    let trace = given.unwrap_or(turn.id.0.max(1));
    let named = given.filter(|trace| trace >> 96 == PROBES_MARK).map(|trace| trace as u64);
    let own_id = named.filter(|id| *id != 0).map_or_else(new_span_id, SpanId::from);

    let at =
        |ms: f64| SystemTime::from(turn.time) + Duration::from_micros((ms * 1e3).round() as u64);
    let scope =
        InstrumentationScope::builder("ttft").with_version(env!("CARGO_PKG_VERSION")).build();
    let context =
        |id| SpanContext::new(trace.into(), id, TraceFlags::SAMPLED, false, Default::default());
    let child = |Part { name, start_ms, end_ms, attributes }| SpanData {
        span_context: context(new_span_id()),
        parent_span_id: own_id,
        parent_span_is_remote: false,
        span_kind: SpanKind::Internal,
        name: name.into(),
        start_time: at(start_ms),
        end_time: at(end_ms),
        attributes,
        dropped_attributes_count: 0,
        events: SpanEvents::default(),
        links: Default::default(),
        status: Status::Unset,
        instrumentation_scope: scope.clone(),
    };

    let parts = Vec::from_iter(phases(turn).chain(turn.timeline.iter().map(stretch)));
    let moments = [Number::E2eMs, Number::FirstTokenMs, Number::TtftMs, Number::FinalAnswerMs];
    let ends = moments.iter().filter_map(|it| turn[*it]).chain(parts.iter().map(|it| it.end_ms));
    let mut events = SpanEvents::default();
    events.events.extend(
        PAINTS
            .iter()
            .filter_map(|(ms, name)| Some(Event::new(*name, at(turn[*ms]?), Vec::new(), 0))),
    );
    let whole = SpanData {
        span_context: context(own_id),
        parent_span_id: SpanId::INVALID,
        span_kind: SpanKind::Client,
        events,
        status: error_type(turn).map_or(Status::Unset, |_| Status::error("")),
        ..child(Part {
            name: requested_model(turn).map_or("chat".into(), |model| format!("chat {model}")),
            start_ms: 0.0,
            end_ms: ends.fold(0.0, f64::max),
            attributes: attributes_of(site, turn),
        })
    };
    [whole].into_iter().chain(parts.into_iter().map(child)).collect()
}

/// Its times are since send.
struct Part {
    name: String,
    start_ms: f64,
    end_ms: f64,
    attributes: Vec<KeyValue>,
}

/// The parts of the wait are no spans, since a server tells only how long they took.
fn phases(turn: &Sample) -> impl Iterator<Item = Part> {
    let taken =
        Number::PHASES.into_iter().filter_map(|it| Some((it, turn[it].filter(|ms| *ms > 0.0)?)));
    taken.scan(0.0, |end_ms, (phase, ms)| {
        let (start_ms, name) = (*end_ms, phase.name().trim_end_matches("_ms"));
        *end_ms += ms;
        let attributes = vec![KeyValue::new("ttft.phase", name)];
        Some(Part { name: format!("phase {name}"), start_ms, end_ms: *end_ms, attributes })
    })
}

fn stretch(Span { kind, name: tool, start_ms, end_ms }: &Span) -> Part {
    let mut attributes = vec![KeyValue::new("ttft.activity", kind.name())];
    let mut name = kind.name().to_owned();
    if *kind == Activity::Tool {
        name = tool.as_ref().map_or("execute_tool".into(), |tool| format!("execute_tool {tool}"));
        attributes.push(KeyValue::new("gen_ai.operation.name", "execute_tool"));
        attributes.extend(tool.clone().map(|tool| KeyValue::new("gen_ai.tool.name", tool)));
    }
    Part { name, start_ms: *start_ms, end_ms: *end_ms, attributes }
}

fn new_span_id() -> SpanId {
    rand::random_range(1..=u64::MAX).into()
}

/// An app may give it as a UUID, in 64 bits, or as a whole `traceparent`.
fn read_trace_id(given: &str) -> Option<u128> {
    let digits = match Vec::from_iter(given.split('-'))[..] {
        [version, trace, _, _] if version.len() == 2 => trace.to_owned(),
        ref parts => parts.concat(),
    };
    let is_hex = matches!(digits.len(), 16 | 32) && digits.bytes().all(|it| it.is_ascii_hexdigit());
    u128::from_str_radix(&digits, 16).ok().filter(|id| is_hex && *id != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_id_is_read_as_apps_spell_it() {
        let id = Some(0x4bf92f3577b34da6a3ce929d0e0e4736);
        for (given, read) in [
            ("4BF92F3577B34DA6A3CE929D0E0E4736", id),
            ("4bf92f35-77b3-4da6-a3ce-929d0e0e4736", id),
            ("00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01", id),
            ("a3ce929d0e0e4736", Some(0xa3ce929d0e0e4736)),
            ("00000000000000000000000000000000", None),
            ("+3ce929d0e0e4736", None),
            ("abc", None),
        ] {
            assert_eq!(read_trace_id(given), read, "{given}");
        }
    }
}
