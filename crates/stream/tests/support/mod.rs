#![allow(dead_code, reason = "each test file uses a part")]

use ttft_sample::{Label, Number};
use ttft_stream::{Decoder, Found, Kind, Progress};

pub mod examples;
pub mod properties;

/// All that a decoder found. Neighbouring text of one kind is joined, since chunks may split it.
#[derive(Debug, Default, PartialEq)]
pub struct Decoded {
    pub format: Option<&'static str>,
    pub text: Vec<(Kind, Vec<u8>)>,
    pub numbers: Vec<(&'static str, f64)>,
    pub model: String,
    pub failed: bool,
    /// Progress, finish reason and whichever of `calls`, `failed` and `truncated` hold.
    pub ending: String,
    pub streamed_tokens: Option<f64>,
}

pub fn decode<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Decoded {
    decode_with(Decoder::default(), chunks)
}

/// Decodes server-sent events, one for each line of `data`.
pub fn decode_events(data: &str) -> Decoded {
    let body: String = data.lines().map(|line| format!("data: {}\n\n", line.trim())).collect();
    decode([body.as_bytes()])
}

pub fn decode_with<'a>(
    mut decoder: Decoder,
    chunks: impl IntoIterator<Item = &'a [u8]>,
) -> Decoded {
    let mut text = Vec::<(Kind, Vec<u8>)>::new();
    let mut sink = |found: Found| match (found, text.last_mut()) {
        (Found::Text(kind, more), Some((last, joined))) if kind == *last => joined.extend(more),
        (Found::Text(kind, more), _) => text.push((kind, more.to_vec())),
        (Found::AnswerWasReasoning, Some((kind, _))) => *kind = Kind::Reasoning,
        _ => {}
    };
    chunks.into_iter().for_each(|chunk| decoder.feed(chunk, &mut sink));
    decoder.finish(&mut sink);
    text.iter_mut().for_each(|(_, joined)| *joined = joined.trim_ascii().to_vec());
    text.retain(|(_, joined)| !joined.is_empty());
    let facts = &decoder.facts;
    Decoded {
        format: decoder.format(),
        text,
        numbers: Number::ALL
            .iter()
            .filter_map(|field| Some((field.name(), facts.number(*field)?)))
            .collect(),
        model: facts.label(Label::Model).unwrap_or_default().into(),
        failed: decoder.failed(),
        ending: ending(&decoder),
        streamed_tokens: decoder.streamed_tokens(facts),
    }
}

fn ending(decoder: &Decoder) -> String {
    let words = [
        (decoder.progress() == Progress::Finished).then_some("finished"),
        (decoder.progress() == Progress::Closed).then_some("closed"),
        decoder.finish_reason().map(|finish| finish.name()),
        decoder.calls_tool().then_some("calls"),
        decoder.failed().then_some("failed"),
        decoder.is_truncated().then_some("truncated"),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}

/// The text, numbers, model and failure on one line.
pub fn describe(decoded: &Decoded) -> String {
    let text = decoded
        .text
        .iter()
        .map(|(kind, text)| format!("{}:{}", kind.name(), String::from_utf8_lossy(text)));
    let numbers = decoded.numbers.iter().map(|(name, value)| format!("{name}={value}"));
    let rest =
        [decoded.model.clone(), if decoded.failed { "failed".into() } else { String::new() }];
    text.chain(numbers).chain(rest).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A Bedrock frame. The decoder does not check checksums, so these are made to look like JSON.
pub fn frame(message_type: &str, payload: &str) -> Vec<u8> {
    let headers =
        [b"\x0d:message-type\x07\0", &[message_type.len() as u8][..], message_type.as_bytes()]
            .concat();
    let lengths = [16 + headers.len() + payload.len(), headers.len()]
        .map(|length| (length as u32).to_be_bytes());
    [lengths.as_flattened(), b"{\"}]", &headers, payload.as_bytes(), b"{\"}]"].concat()
}
