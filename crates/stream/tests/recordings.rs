//! Response bodies of real services, one test each. They belong to other projects, so they lie outside
//! this one, in `../shared/streams`. Without a `../shared` the tests are ignored. With one, any fault fails.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};
use serde_json::{Map, Value};
use support::examples::EXAMPLES;
use support::{decode, properties};
use ttft_sample::{Label, Number};
use ttft_stream::{FirstToken, Summary};

/// Random deliveries of each recording, for each property.
const CASES: u32 = 4;
const TOOL_LOOP: &str = "langgraph/protocol-events-tool-loop.sse";

/// The event with their first token also finishes them.
const FINISH_AT_ONCE: [&str; 4] = [
    "gemini/bare-json-error-mid-stream.sse",
    "gemini/multibyte-utf8.sse",
    "gemini/single-event-hidden-thinking.sse",
    "openai-chat/mistral-whole-tool-call.sse",
];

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
        TOOL_LOOP,
        &["tool:calculator", "answer:The result is **80,235**."],
        "input_tokens=2091 output_tokens=345",
        "closed stop",
    ),
];

fn main() -> ExitCode {
    // If the list cannot be read, this test says why.
    let mut tests = vec![test("expected.json lists the recordings", assert_list_is_whole)];
    let listed = expected_values().unwrap_or_default();
    for name in recordings().into_iter().filter(|name| !has_known_format(name, &listed)) {
        tests.push(ignored(name, "its format is not supported yet"));
    }
    for (name, expected) in listed {
        tests.push(test(name.clone(), move || assert_recording(&name, &expected)));
    }
    for (name, beginnings, facts, ending) in AGENTS {
        tests.push(test(name, move || assert_agent(name, beginnings, facts, ending)));
    }
    tests.push(test("a tool loop is truncated until its last step has finished", assert_tool_loop));
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

fn test(name: impl Into<String>, check: impl FnOnce() + Send + 'static) -> Trial {
    // A link that leads nowhere is there, and broken.
    if shared().symlink_metadata().is_err() {
        return ignored(name, "there is no ../shared");
    }
    Trial::test(name, || {
        check();
        Ok(())
    })
}

fn ignored(name: impl Into<String>, reason: &'static str) -> Trial {
    Trial::ignorable_test(name, move || Ok(Completion::ignored_with(reason)))
}

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared")
}

fn read(name: &str) -> Result<Vec<u8>, String> {
    fs::read(shared().join("streams").join(name))
        .map_err(|error| format!("../shared/streams/{name}: {error}"))
}

fn expected_values() -> Result<Map<String, Value>, String> {
    serde_json::from_slice(&read("expected.json")?)
        .map_err(|error| format!("expected.json: {error}"))
}

/// Each file in a folder of `streams`, as `folder/file`.
fn recordings() -> Vec<String> {
    let names_in = |folder: &str| {
        let entries = fs::read_dir(shared().join("streams").join(folder)).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    names_in("")
        .flat_map(|folder| names_in(&folder).map(move |file| format!("{folder}/{file}")))
        .collect()
}

fn folder_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(folder, _)| folder)
}

fn names(listed: &Map<String, Value>) -> impl Iterator<Item = &str> {
    listed.keys().map(String::as_str).chain(AGENTS.map(|(name, ..)| name))
}

/// The recordings of a new format can come before its decoder does.
fn has_known_format(name: &str, listed: &Map<String, Value>) -> bool {
    let examples = EXAMPLES.iter().map(|(format, ..)| *format);
    names(listed).map(folder_of).chain(examples).any(|format| format == folder_of(name))
}

fn assert_list_is_whole() {
    let listed = expected_values().unwrap();
    let mut unlisted = recordings();
    unlisted.retain(|name| has_known_format(name, &listed));
    unlisted.extend(FINISH_AT_ONCE.map(String::from));
    unlisted.retain(|name| !names(&listed).any(|known| known == name));
    assert!(unlisted.is_empty(), "expected.json lacks {unlisted:?}");
}

fn assert_recording(name: &str, expected: &Value) {
    let body = read(name).unwrap();
    let summary = Summary::of(&body);
    let facts = &summary.decoder.facts;
    let format = folder_of(name).replace("completions", "chat");
    assert_eq!(summary.decoder.format(), Some(format.as_str()));
    assert_token("first_token", summary.first_token, &expected["first_token"]);
    assert_token("first_answer", summary.first_answer, &expected["first_answer"]);
    assert_eq!(facts.label(Label::Model), expected["model"].as_str());
    assert_eq!(facts.number(Number::InputTokens), expected["input_tokens"].as_f64());
    assert_eq!(facts.number(Number::OutputTokens), expected["output_tokens"].as_f64());
    assert_eq!(Some(summary.decoder.failed()), expected["error"].as_bool());
    assert_any_delivery(name, &body);
}

fn assert_token(what: &str, found: Option<FirstToken>, expected: &Value) {
    let Some(token) = found else {
        return assert!(expected.is_null(), "{what}: no token, but expected {expected}");
    };
    let bound = |side: usize| {
        expected["within"][side].as_u64().unwrap_or_else(|| panic!("{what}: found {token:?}"))
    };
    assert!(
        bound(0) < token.offset && token.offset <= bound(1),
        "{what}: {token:?} is not {expected}"
    );
    assert_eq!(token.kind.name(), expected["kind"].as_str().unwrap_or("answer"), "{what}");
}

fn assert_agent(name: &str, beginnings: &[&str], facts: &str, ending: &str) {
    let body = read(name).unwrap();
    let mut decoded = decode([body.as_slice()]);
    let text = std::mem::take(&mut decoded.text);
    assert_eq!(decoded.format, Some(folder_of(name)));
    assert_eq!((support::describe(&decoded).as_str(), decoded.ending.as_str()), (facts, ending));
    assert_eq!(text.len(), beginnings.len());
    for ((kind, text), beginning) in text.iter().zip(beginnings) {
        let found = format!("{}:{}", kind.name(), String::from_utf8_lossy(text));
        assert!(found.starts_with(beginning), "{found}");
    }
    assert_any_delivery(name, &body);
}

/// Whole, cut after its first token, in pieces and damaged.
fn assert_any_delivery(name: &str, body: &[u8]) {
    let whole = Summary::of(body);
    assert!(!whole.decoder.is_truncated(), "it is truncated");
    if let Some(token) = whole.first_token {
        let cut = Summary::of(&body[..token.offset as usize]);
        assert_eq!(cut.decoder.is_truncated(), !FINISH_AT_ONCE.contains(&name), "cut at {token:?}");
    }
    assert_eq!(decode(body.chunks(1)), decode([body]));
    properties::assert_splits_and_line_ends_do_not_matter(body, CASES);
    properties::assert_splits_do_not_matter_after_damage(body, CASES);
}

fn assert_tool_loop() {
    let body = String::from_utf8(read(TOOL_LOOP).unwrap()).unwrap();
    let last_finish = body.rfind("message-finish").unwrap();
    let ends = Vec::from_iter(body[..last_finish].match_indices("\n\n").map(|(end, _)| end));
    assert!(!ends.is_empty(), "it has no events");
    for end in ends {
        assert_eq!(decode([&body.as_bytes()[..end]]).ending, "truncated", "at {end}");
    }
}
