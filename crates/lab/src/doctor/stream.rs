//! Whether the reply comes, in a form that the probe can read, and as it is generated.

use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE};
use ttft_sample::{Flag, Number};
use ttft_stream::{Decoder, Found};

use super::check::{Check, Level, Named};
use crate::body::Body;
use crate::replay::replay;
use crate::reply::{Reply, encodings};
use crate::{Failure, Target};

/// The probe reads a response unasked if its type has one of these in it.
const STREAM_TYPES: [&str; 4] = ["event-stream", "eventstream", "ndjson", "jsonl"];
/// Or if it has this header.
const STREAM_HEADER: &str = "x-vercel-ai-data-stream";
const NAME_THE_URL: &str = "Name this URL in the tag's `data-match`";
const TELL_THE_REST: &str = "Tell the model in `Server-Timing`. For a page's first short reply or \
    failure to count, name this URL in the tag's `data-match`.";
const STOP_BUFFERING: &str = "Send `X-Accel-Buffering: no` from the route, or set `proxy_buffering off` in nginx. \
    If no proxy is to blame, flush after each event.";

fn content_type(reply: &Reply) -> String {
    reply.recording.header(CONTENT_TYPE).unwrap_or_default().to_ascii_lowercase()
}

pub fn failure(reply: &Reply, target: &Target) -> Option<Failure> {
    let (decoder, body) = (&reply.decoder, reply.recording.body.bytes().trim_ascii());
    let is_web_page = content_type(reply).contains("html") && body.starts_with(b"<");
    let lacks_token = decoder.is_recognised() && reply.sample[Number::FirstTokenMs].is_none();
    let is_no_reply = body.is_empty() || is_web_page || lacks_token;
    reply.failure.clone().or_else(|| is_no_reply.then(|| reply.lack_of_token(&target.secrets)))
}

pub fn outcome(reply: &Reply, failure: Option<&Failure>) -> Check {
    let check = Named("request");
    let Some(failure) = failure else { return check.ok("It was answered in full.") };
    let fix = match reply.recording.response.map(|(_, status)| status.as_u16()) {
        Some(400 | 415 | 422) => "Pass --model, or with --body the request that your page sends.",
        Some(403) => {
            "Pass what your page sends: its --origin, and its cookie or key with --header."
        }
        _ => failure.cause.advice(),
    };
    check.at(Level::Fail, format!("It failed with {failure}"), fix)
}

/// By the probe's rule. In a format that it does not know, each event stands for a token.
pub fn is_buffered(reply: &Reply) -> Option<bool> {
    if reply.decoder.is_recognised() || reply.decoder.is_plain_text() {
        return reply.sample[Flag::Buffered];
    }
    let (mut decoder, mut tokens) = (Decoder::default(), Body::default());
    for (time, chunk) in reply.recording.body.chunks() {
        decoder.feed(chunk, &mut |found| {
            if found == Found::Event {
                let _ = tokens.push(time, b"0:\"x\"\n");
            }
        });
    }
    replay(&reply.recording, &tokens)[Flag::Buffered]
}

pub fn checks(reply: &Reply, buffered: Option<bool>, target: &Target) -> [Check; 3] {
    let streaming = streaming(reply, buffered);
    let compression = compression(reply, streaming.level == Level::Ok);
    [format(reply, target), streaming, compression]
}

fn format(reply: &Reply, target: &Target) -> Check {
    let (check, kind) = (Named("format"), content_type(reply));
    let is_noticed = STREAM_TYPES.iter().any(|one| kind.contains(one))
        || reply.recording.headers.contains_key(STREAM_HEADER);
    match reply.decoder.format() {
        Some(name) if is_noticed => check.ok(format!("It is {name}, which the probe reads.")),
        Some(name) => check.at(
            Level::Warn,
            format!(
                "It is {name}, but the probe may pass it by, since its type is \"{}\".",
                target.secrets.quote(kind.as_bytes())
            ),
            format!("{NAME_THE_URL}, or send a stream's type, such as `text/event-stream`."),
        ),
        None if reply.decoder.is_plain_text() => check.at(
            Level::Warn,
            "It is plain text, so the probe goes by the text that the page shows.",
            TELL_THE_REST,
        ),
        None => check.at(
            Level::Warn,
            "It is none that the probe knows, so there is no first token to time here. \
             In a page, the probe goes by the text that is shown.",
            TELL_THE_REST,
        ),
    }
}

fn streaming(reply: &Reply, buffered: Option<bool>) -> Check {
    let (check, decoder) = (Named("buffering"), &reply.decoder);
    let is_one_piece = !decoder.is_streamed()
        || decoder.is_plain_text() && reply.recording.headers.contains_key(CONTENT_LENGTH);
    match buffered {
        _ if is_one_piece => check.at(
            Level::Fail,
            "The reply is not streamed, so users see nothing until all of it is generated.",
            "Ask for a stream, as with `\"stream\": true`, and pass each part on as it comes.",
        ),
        Some(true) => check.at(
            Level::Fail,
            "The reply is buffered: its tokens came in lumps, so users wait for text that already exists.",
            STOP_BUFFERING,
        ),
        Some(false) => check.ok("Tokens arrive as they are generated."),
        None => check.at(
            Level::Warn,
            "The reply came in too few parts to tell a short one from one that was held back.",
            format!("Ask for a longer one with --body. If that comes whole too: {STOP_BUFFERING}"),
        ),
    }
}

fn compression(reply: &Reply, is_flowing: bool) -> Check {
    let (check, encodings) = (Named("compression"), encodings(&reply.recording).join(", "));
    if encodings.is_empty() {
        check.ok("There is none.")
    } else if is_flowing {
        check.ok(format!("It is {encodings}, and is flushed as tokens come."))
    } else {
        check.at(
            Level::Warn,
            format!("The reply is compressed with {encodings}, which holds text back until a block is full."),
            "Leave this route out of compression: `gzip off` in nginx, or send \
             `Cache-Control: no-cache, no-transform`, which Express obeys.",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_types_are_the_loaders() {
        let loader = include_str!("../../../../web/loader/src/transports/request.ts");
        let (_, rest) = loader.split_once("const STREAM_TYPE = /").unwrap();
        let (pattern, _) = rest.split_once("/i;").unwrap();
        let spellings = |one: &str| [one.replace("-?", "-"), one.replace("-?", "")];
        let mut types = Vec::from_iter(pattern.split('|').flat_map(spellings));
        types.dedup();
        assert_eq!(types, STREAM_TYPES);
        assert!(loader.contains(&format!("header('{STREAM_HEADER}')")));
    }
}
