//! A turn's fields, by the names of OpenTelemetry's conventions where they have one.

use opentelemetry::{Array, KeyValue, Value};
use ttft_sample::{Ending, Field, Flag, Label, Number, Sample, Unit};

/// Any other is `ttft.` and its own name.
const CONVENTIONAL: [(Field, &str); 9] = [
    (Field::Label(Label::Model), "gen_ai.response.model"),
    (Field::Flag(Flag::Streamed), "gen_ai.request.stream"),
    (Field::Number(Number::InputTokens), "gen_ai.usage.input_tokens"),
    (Field::Number(Number::CachedTokens), "gen_ai.usage.cache_read.input_tokens"),
    (Field::Number(Number::OutputTokens), "gen_ai.usage.output_tokens"),
    (Field::Number(Number::ReasoningTokens), "gen_ai.usage.reasoning.output_tokens"),
    (Field::Label(Label::Continent), "geo.continent.code"),
    (Field::Label(Label::Country), "geo.country.iso_code"),
    (Field::Label(Label::City), "geo.locality.name"),
];

pub fn requested_model(turn: &Sample) -> Option<&str> {
    turn[Label::RequestedModel].as_deref().or(turn[Label::Model].as_deref())
}

/// A user who leaves is no error of the call.
pub fn error_type(turn: &Sample) -> Option<&str> {
    (Ending::of(turn) == Ending::Error).then(|| match turn[Label::ErrorKind].as_deref() {
        Some("status") => turn[Label::Status].as_deref().unwrap_or("status"),
        kind => kind.unwrap_or("_OTHER"),
    })
}

pub fn attributes_of(site: &str, turn: &Sample) -> Vec<KeyValue> {
    let text = |text: &str| Value::from(text.to_owned());
    let first_chunk = turn[Number::FirstTokenMs].filter(|_| turn[Flag::Streamed] != Some(false));
    let worked_out = [
        ("gen_ai.operation.name", Some("chat".into())),
        // All that a browser knows of the provider is the app that it calls.
        ("gen_ai.provider.name", Some(text(site))),
        ("gen_ai.request.model", requested_model(turn).map(text)),
        ("gen_ai.response.time_to_first_chunk", first_chunk.map(|ms| (ms / 1e3).into())),
        ("gen_ai.response.finish_reasons", turn[Label::Finish].as_deref().map(finish_reasons)),
        ("gen_ai.conversation.id", turn.tags.get("conversation").map(|id| text(id))),
        ("error.type", error_type(turn).map(text)),
        ("ttft.site", Some(text(site))),
        ("ttft.id", Some(turn.id.to_string().into())),
    ];
    let own = Field::all().filter_map(|field| {
        let value = value_of(turn, field)?;
        Some(match CONVENTIONAL.iter().find(|(known, _)| *known == field) {
            Some((_, name)) => KeyValue::new(*name, value),
            None => KeyValue::new(format!("ttft.{}", field.name()), value),
        })
    });
    let tags =
        turn.tags.iter().map(|(name, it)| KeyValue::new(format!("ttft.tag.{name}"), text(it)));
    let worked_out = worked_out.into_iter().filter_map(|(name, it)| Some(KeyValue::new(name, it?)));
    worked_out.chain(own).chain(tags).collect()
}

fn value_of(turn: &Sample, field: Field) -> Option<Value> {
    Some(match field {
        Field::Number(number) if number.unit() == Unit::Count => (turn[number]? as i64).into(),
        Field::Number(number) => turn[number]?.into(),
        Field::Label(label) => turn[label].clone()?.into(),
        Field::Flag(flag) => turn[flag]?.into(),
        Field::Tags | Field::Timeline => return None,
    })
}

fn finish_reasons(finish: &str) -> Value {
    let reason = match finish {
        "tool" => "tool_call",
        "filter" => "content_filter",
        same => same,
    };
    Value::Array(Array::String(vec![reason.to_owned().into()]))
}
