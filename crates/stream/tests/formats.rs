//! What each format gives, in streams short enough to read.

mod support;

use support::{decode, decode_with, describe, examples::EXAMPLES, frame};
use ttft_stream::Decoder;

#[test]
fn each_example_gives_its_text_and_facts() {
    for (format, body, expected) in EXAMPLES {
        let decoded = decode([body.as_bytes()]);
        assert_eq!(
            (decoded.format.unwrap_or_default(), describe(&decoded).as_str()),
            (*format, *expected),
            "{body}"
        );
    }
}

#[test]
fn bedrock_frames_give_wrapped_text_and_exceptions() {
    // {"generation":"Hi?>","generation_token_count":1}
    let wrapped =
        r#"{"bytes":"eyJnZW5lcmF0aW9uIjoiSGk/PiIsImdlbmVyYXRpb25fdG9rZW5fY291bnQiOjF9","p":"abc"}"#;
    for failure in ["exception", "error"] {
        let body = [frame("event", wrapped), frame(failure, r#"{"message":"throttled"}"#)].concat();
        assert_eq!(describe(&decode([body.as_slice()])), "answer:Hi?> failed");
    }
}

#[test]
fn only_tokens_that_were_streamed_count_for_the_pace() {
    let usage = r#"{"choices":[],"usage":{"completion_tokens":10,"completion_tokens_details":{"reasoning_tokens":7}}}"#;
    for (events, expected) in [
        (r#"{"choices":[{"delta":{"content":"a"}}]}"#, Some(3.0)),
        (r#"{"choices":[{"delta":{"reasoning":"a"}}]}"#, Some(10.0)),
        (r#"{"choices":[{"delta":{"content":"<think>a"}}]}"#, Some(10.0)),
        (
            r#"{"choices":[{"delta":{"reasoning":"a","reasoning_details":[{"summary":"a"}]}}]}"#,
            None,
        ),
        (r#"{"choices":[{"index":1,"delta":{"content":"a"}}]}"#, None),
    ] {
        assert_eq!(
            decode([events.as_bytes(), usage.as_bytes()]).streamed_tokens,
            expected,
            "{events}"
        );
    }
}

#[test]
fn a_huge_event_still_gives_its_text_usage_and_end() {
    let (long, deep) = ("x".repeat(1_000_000), "[".repeat(50_000) + &"]".repeat(50_000));
    let parts = r#"{"delta":{"content":"y"}},"#.repeat(2000);
    let body = format!(
        r#"data: {{"{long}":{deep},"choices":[{{"delta":{{"content":"{long}"}}}},{parts}{{"finish_reason":"stop"}}],"usage":{{"prompt_tokens":5}}}}"#
    );
    let decoded = decode([body.as_bytes()]);
    assert_eq!(decoded.numbers, [("input_tokens", 5.0)]);
    assert!(decoded.text[0].1.starts_with(b"xxx"));
    assert!(decoded.text[0].1.len() < 40_000);
    assert_eq!(decoded.ending, "finished stop");
}

#[test]
fn a_new_decoder_is_small() {
    assert!(size_of::<Decoder>() <= 512, "{}", size_of::<Decoder>());
}

#[test]
fn a_decoder_of_events_can_start_midway_and_read_a_sockets_messages() {
    let token = r#"{"choices":[{"delta":{"content":"Hi"}}]}"#;
    for body in [
        format!("tent\":\"lost\"}}}}]}}\n\ndata: {token}\n\ndata: [DONE]\n\n"),
        format!("pong\n{token}\n[DONE]\n"),
    ] {
        let decoded = decode_with(Decoder::of_events(), [body.as_bytes()]);
        assert_eq!((describe(&decoded).as_str(), decoded.ending.as_str()), ("answer:Hi", "closed"));
    }
}
