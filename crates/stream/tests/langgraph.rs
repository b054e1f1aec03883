//! LangGraph's streams mix the model's messages with the user's, the tools' and the graph's state.

mod support;

use support::{decode, decode_events, describe};

const STATE: &str = r#"{"messages":[{"type":"human","content":"Why?"},{"type":"ai","content":"Earlier"}],"error":"the app's own"}"#;

#[track_caller]
fn assert_run(events: &[(&str, &str)], found: &str, ending: &str) {
    let start = [("metadata", r#"{"run_id":"r","attempt":1}"#), ("values", STATE)];
    let event = |(name, data): &(&str, &str)| format!("event: {name}\r\ndata: {data}\r\n\r\n");
    let decoded = decode([start.iter().chain(events).map(event).collect::<String>().as_bytes()]);
    assert_eq!(decoded.format, Some("langgraph"));
    assert_eq!((describe(&decoded).as_str(), decoded.ending.as_str()), (found, ending));
}

#[test]
fn a_run_gives_only_the_models_messages_and_adds_up_their_usage() {
    assert_run(
        &[
            ("messages", r#"[{"type":"human","id":"0","content":"Why?"},{}]"#),
            (
                "messages",
                r#"[ {"type":"AIMessageChunk","id":"1","content":"","tool_call_chunks":[{"name":"f"}],"usage_metadata":{"input_tokens":10},"response_metadata":{"finish_reason":"tool_calls"}}, {"ls_model_name":"m"} ]"#,
            ),
            (
                "messages|tools:1",
                r#"[{"type":"tool","id":"2","content":[{"type":"text","text":"42"}]},{}]"#,
            ),
            ("custom", r#"[{"type":"ai","content":"Working"}]"#),
            (
                "messages|agent:2",
                r#"[{"type":"ai","id":"3","content":"Hi","usage_metadata":{"input_tokens":20}},{}]"#,
            ),
            ("messages/complete", r#"[{"type":"ai","id":"4","content":"Earlier"}]"#),
            ("values", STATE),
        ],
        "tool:f answer:Hi input_tokens=30 m",
        "",
    );
}

#[test]
fn partial_messages_give_only_what_is_new() {
    let last = r#"[{"type":"ai","id":"1","content":"Hello","usage_metadata":{"output_tokens":2},"response_metadata":{"finish_reason":"length"}}]"#;
    assert_run(
        &[
            ("messages/partial", r#"[{"type":"ai","id":"1","content":"Hel"}]"#),
            ("messages/partial", last),
            ("messages/partial", last),
        ],
        "answer:Hello output_tokens=2",
        "length",
    );
    assert_run(
        &[
            ("messages/partial", r#"[{"type":"ai","id":"1","content":"a"}]"#),
            ("messages/partial", r#"[{"type":"ai","id":"2","content":"b"}]"#),
            ("messages/partial", r#"[{"type":"ai","id":"1","content":"ac"}]"#),
        ],
        "answer:abc",
        "",
    );
}

#[test]
fn a_run_of_state_alone_has_no_token_and_is_whole() {
    assert_run(&[("updates", r#"{"error":{"messages":[{"type":"ai","content":"Hi"}]}}"#)], "", "");
}

#[test]
fn a_run_fails_by_its_own_error_or_status() {
    assert_run(&[("error", r#"{"error":"ValueError","message":"No"}"#)], "failed", "failed");
    assert_run(&[("error|inner:1", r#"{"error":"Caught"}"#)], "", "");
    assert_run(&[("end", r#"{"status":"timeout"}"#)], "failed", "closed failed");
    assert_run(&[("end", r#"{"status":"success"}"#)], "", "closed");
    assert_run(&[("end", "null")], "", "closed");
}

fn protocol(method: &str, namespace: &str, data: &str) -> String {
    format!(
        r#"{{"type":"event","method":"{method}","params":{{"namespace":[{namespace}],"data":{data}}}}}"#
    )
}

#[test]
fn a_tools_message_does_not_silence_the_models_beside_it() {
    let delta = r#"{"event":"content-block-delta","delta":{"type":"text-delta","text":"?"}}"#;
    let events = [
        protocol("messages", r#""model""#, r#"{"event":"message-start","role":"ai"}"#),
        protocol("messages", r#""tools""#, r#"{"event":"message-start","role":"tool"}"#),
        protocol("messages", r#""tools""#, &delta.replace('?', "42")),
        protocol("messages", r#""model""#, &delta.replace('?', "Hi")),
        protocol("messages", r#""tools""#, r#"{"event":"message-start","role":"ai"}"#),
        protocol("messages", r#""tools""#, &delta.replace('?', "!")),
    ];
    assert_eq!(describe(&decode_events(&events.join("\n"))), "answer:Hi!");
}

#[test]
fn only_the_roots_life_cycle_ends_the_run() {
    for (namespace, status, ending) in [
        ("", "completed", "closed"),
        ("", "interrupted", "closed"),
        ("", "failed", "closed failed"),
        (r#""node""#, "completed", "truncated"),
        (r#""node""#, "failed", "truncated"),
    ] {
        let event = protocol("lifecycle", namespace, &format!(r#"{{"event":"{status}"}}"#));
        assert_eq!(decode_events(&event).ending, ending, "{event}");
    }
}
