//! Response bodies of real services. They belong to other projects, so they lie outside this one.

mod support;

use serde_json::Value;
use ttft_sample::{Label, Number};
use ttft_stream::{FirstToken, Summary};

fn assert_token(name: &str, found: Option<FirstToken>, expected: &Value) {
    let Some(token) = found else {
        return assert!(expected.is_null(), "{name}: no token, but expected {expected}");
    };
    let bound = |side: usize| {
        expected["within"][side].as_u64().unwrap_or_else(|| panic!("{name}: found {token:?}"))
    };
    assert!(
        bound(0) < token.offset && token.offset <= bound(1),
        "{name}: {token:?} is not {expected}"
    );
    assert_eq!(token.kind.name(), expected["kind"].as_str().unwrap_or("answer"), "{name}");
}

#[test]
fn every_recording_gives_its_expected_values() {
    for (name, body, expected) in support::recordings() {
        let summary = Summary::of(&body);
        let facts = &summary.decoder.facts;
        let folder = name.split('/').next().unwrap().replace("completions", "chat");
        assert_eq!(summary.decoder.format(), Some(folder.as_str()), "{name}");
        assert_token(&name, summary.first_token, &expected["first_token"]);
        assert_token(&name, summary.first_answer, &expected["first_answer"]);
        assert_eq!(facts.label(Label::Model), expected["model"].as_str(), "{name}");
        assert_eq!(facts.number(Number::InputTokens), expected["input_tokens"].as_f64(), "{name}");
        assert_eq!(
            facts.number(Number::OutputTokens),
            expected["output_tokens"].as_f64(),
            "{name}"
        );
        assert_eq!(Some(summary.decoder.failed()), expected["error"].as_bool(), "{name}");
    }
}
