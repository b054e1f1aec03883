//! What each format gives, in streams short enough to read.

mod support;

use support::{Decoded, decode, examples::EXAMPLES, frame};

fn describe(decoded: &Decoded) -> String {
    let text = decoded
        .text
        .iter()
        .map(|(kind, text)| format!("{}:{}", kind.name(), String::from_utf8_lossy(text)));
    let numbers = decoded.numbers.iter().map(|(name, value)| format!("{name}={value}"));
    let rest =
        [decoded.model.clone(), if decoded.failed { "failed".into() } else { String::new() }];
    text.chain(numbers).chain(rest).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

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

/// A decoder is `Copy` and so owns no heap memory. What is left to show is that it still reads.
#[test]
fn a_huge_event_fits_in_the_decoders_fixed_memory() {
    const { assert!(size_of::<ttft_stream::Decoder>() < 70_000) };
    let (long, deep) = ("x".repeat(1_000_000), "[".repeat(50_000) + &"]".repeat(50_000));
    let parts = r#"{"delta":{"content":"y"}},"#.repeat(2000);
    let body = format!(
        r#"data: {{"{long}":{deep},"choices":[{{"delta":{{"content":"{long}"}}}},{parts}{{}}],"usage":{{"prompt_tokens":5}}}}"#
    );
    let decoded = decode([body.as_bytes()]);
    assert_eq!(decoded.numbers, [("input_tokens", 5.0)]);
    assert!(decoded.text[0].1.starts_with(b"xxx"));
}
