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

/// These have no values in `expected.json`. Each is followed by its text's beginnings, its facts and its ending.
const AGENTS: [(&str, &[&str], &str, &str); 3] = [
    (
        "gemini-interactions/tool-call.sse",
        &["tool:getWeather"],
        "input_tokens=53 cached_tokens=0 output_tokens=80 reasoning_tokens=65 gemini-2.5-flash",
        "closed tool calls",
    ),
    (
        "langgraph/protocol-events-reasoning.sse",
        &[
            "reasoning:**Estimating multiplication mentally**",
            "answer:Two quick mental approaches:",
        ],
        "input_tokens=26 cached_tokens=0 output_tokens=536 reasoning_tokens=384",
        "stop",
    ),
    (
        "langgraph/protocol-events-tool-loop.sse",
        &["tool:calculator", "answer:The result is **80,235**."],
        "input_tokens=2091 output_tokens=345",
        "closed stop",
    ),
];

#[test]
fn recordings_of_agents_give_their_text_facts_and_ending() {
    for (name, beginnings, facts, ending) in AGENTS {
        let Some(body) = support::recording(name) else { return };
        let mut decoded = support::decode([body.as_slice()]);
        let text = std::mem::take(&mut decoded.text);
        assert_eq!(decoded.format, name.split('/').next());
        assert_eq!(
            (support::describe(&decoded).as_str(), decoded.ending.as_str()),
            (facts, ending)
        );
        assert_eq!(text.len(), beginnings.len(), "{name}");
        for ((kind, text), beginning) in text.iter().zip(beginnings) {
            let found = format!("{}:{}", kind.name(), String::from_utf8_lossy(text));
            assert!(found.starts_with(beginning), "{name}: {found}");
        }
    }
}

fn all_bodies() -> Vec<(String, Vec<u8>)> {
    let agents =
        AGENTS.iter().filter_map(|(name, ..)| Some((name.to_string(), support::recording(name)?)));
    support::recordings().into_iter().map(|(name, body, _)| (name, body)).chain(agents).collect()
}

#[test]
fn no_recording_is_truncated() {
    for (name, body) in all_bodies() {
        assert!(!Summary::of(&body).decoder.is_truncated(), "{name}");
    }
}

#[test]
fn a_recording_cut_after_its_first_token_is_truncated_unless_that_event_finished_it() {
    let mut whole = Vec::new();
    for (name, body) in all_bodies() {
        let Some(token) = Summary::of(&body).first_token else { continue };
        if !Summary::of(&body[..token.offset as usize]).decoder.is_truncated() {
            whole.push(name);
        }
    }
    let finish_at_once = [
        "gemini/bare-json-error-mid-stream.sse",
        "gemini/multibyte-utf8.sse",
        "gemini/single-event-hidden-thinking.sse",
        "openai-chat/mistral-whole-tool-call.sse",
    ];
    whole.retain(|name| !finish_at_once.contains(&name.as_str()));
    assert_eq!(whole, [""; 0]);
}

#[test]
fn a_tool_loop_is_truncated_until_its_last_step_has_finished() {
    let Some(body) = support::recording("langgraph/protocol-events-tool-loop.sse") else { return };
    let body = String::from_utf8(body).unwrap();
    let last_finish = body.rfind("message-finish").unwrap();
    for (end, _) in body[..last_finish].match_indices("\n\n") {
        assert_eq!(support::decode([&body.as_bytes()[..end]]).ending, "truncated", "at {end}");
    }
}
