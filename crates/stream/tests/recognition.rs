//! A known format makes a request a chat, so nothing else may be taken for one.

mod support;

use support::{decode, decode_events, describe};

#[test]
fn what_is_no_chat_is_not_recognised() {
    for event in [
        r#"{"choices":[{"text":"Yes","votes":3}]}"#,
        r#"{"id":"1","object":"poll","choices":[{"index":0,"id":"a","text":"Yes","delta":2,"message":"Hi"}]}"#,
        r#"{"choices":[{"delta":{"votes":1}}]}"#,
        r#"{"choices":["a","b"]}"#,
        r#"{"choices":[]}"#,
        r#"{"candidates":[{"name":"Ada","index":0,"content":"Manifesto"}]}"#,
        r#"{"usageMetadata":{"seats":3}}"#,
        r#"{"model":"resnet","done":false,"message":"Training","response":null}"#,
        r#"{"object":"response","survey":"s"}"#,
        r#"{"type":"response.created","response":{"survey":"s"}}"#,
        r#"{"type":"message_start","message":{"from":"Ada"}}"#,
        r#"{"type":"message","content":[{"text":"Hi"}]}"#,
        r#"{"type":"message-start","delta":1}"#,
        r#"{"event_type":"click","interaction":{"target":"button"}}"#,
        r#"{"token":{"special":true}}"#,
        r#"{"error":"No such page","error_type":"not_found"}"#,
        r#"{"role":"admin","p":2}"#,
        r#"{"outputText":"Compiled"}"#,
        r#"{"type":"RUN_STARTED","job":7}"#,
        r#"{"run_id":"7","attempt":1}"#,
        r#"{"method":"messages","params":{"data":{"text":"Hi"}}}"#,
        r#"{"event":"message","message_id":"1","text":"Hi"}"#,
        r#"{"event":"workflow_started","task_id":"1"}"#,
        r#"[{"type":"ai","content":"A saved reply"}]"#,
    ] {
        for decoded in [decode_events(event), decode([event.as_bytes()])] {
            assert_eq!((decoded.format, decoded.text.len()), (None, 0), "{event}");
        }
    }
}

#[test]
fn reacts_server_components_are_not_the_ai_sdks_data_stream() {
    let body = "0:[\"$@1\",[\"development\",null]]\n3:\"$Sreact.suspense\"\n0:{\"a\":\"b\"}\n3:{\"a\":1}\n";
    let decoded = decode([body.as_bytes()]);
    assert_eq!((decoded.format, describe(&decoded).as_str()), (None, ""));
}

#[test]
fn the_least_that_a_chat_sends_is_recognised() {
    for (event, format) in [
        (r#"{"choices":[{"delta":{"role":"assistant","content":""}}]}"#, "openai-chat"),
        (r#"{"choices":[{"delta":{"content":"Hi"}}]}"#, "openai-chat"),
        (r#"{"choices":[{"message":{"content":"x"}}]}"#, "openai-chat"),
        (r#"{"choices":[{"text":"x","finish_reason":null}]}"#, "openai-chat"),
        (r#"{"model":"m","response":"Yes","done":false}"#, "ollama"),
        (r#"{"candidates":[{"content":{"parts":[{"text":"Yes"}]}}]}"#, "gemini"),
    ] {
        assert_eq!(decode([event.as_bytes()]).format, Some(format), "{event}");
    }
}

#[test]
fn any_number_of_events_may_come_first() {
    let start = "{\"type\":\"start\",\"messageMetadata\":{\"ttft\":{\"model\":\"m\"}}}\n";
    let waiting = "{\"type\":\"ping\"}\n{\"type\":\"source-url\",\"url\":\"u\"}\n".repeat(1000);
    let events = [start, &waiting, r#"{"type":"text-delta","delta":"Hi"}"#].concat();
    assert_eq!(describe(&decode_events(&events)), "answer:Hi m");
}

#[test]
fn a_stream_with_its_text_elsewhere_gives_no_token_and_no_failure() {
    let mastra = r#"{"type":"text-start","runId":"r","payload":{"id":"1"}}
        {"type":"text-delta","runId":"r","payload":{"id":"1","text":"Hi"}}
        {"type":"finish","runId":"r","payload":{"stepResult":{"reason":"stop"}}}"#;
    let agent_kit = r#"{"content":{"role":"model","parts":[{"text":"Hi"}]},"partial":true,"usageMetadata":{"promptTokenCount":1}}"#;
    let snapshots = r#"{"type":"RUN_STARTED","threadId":"t"}
        {"type":"MESSAGES_SNAPSHOT","messages":[{"role":"assistant","content":"Hi"}]}
        {"type":"RUN_FINISHED"}"#;
    for (events, ending) in [(mastra, ""), (agent_kit, ""), (snapshots, "closed")] {
        let decoded = decode_events(events);
        assert_eq!(
            (describe(&decoded).as_str(), decoded.ending.as_str()),
            ("", ending),
            "{events}"
        );
    }
}
