//! Every kind of tool gives a token, and only some need the client to come back.

mod support;

use support::{decode, decode_events, describe};
use ttft_stream::{Decoder, Found};

#[track_caller]
fn assert_tool(events: &str, text: &str, is_for_client: bool) {
    let decoded = decode_events(events);
    let found = (describe(&decoded), decoded.ending.contains("calls"));
    assert_eq!(found, (text.into(), is_for_client), "{events}");
}

fn item(kind: &str) -> String {
    format!(r#"{{"type":"response.output_item.added","item":{{"type":"{kind}"}}}}"#)
}

#[test]
fn every_item_of_openai_responses_is_a_tool_but_messages_and_reasoning() {
    for kind in [
        "code_interpreter_call",
        "web_search_call",
        "image_generation_call",
        "mcp_call",
        "mcp_list_tools",
        "unheard_of_call",
    ] {
        assert_tool(&item(kind), &format!("tool:{kind}"), false);
    }
    for kind in
        ["function_call", "custom_tool_call", "computer_call", "shell_call", "apply_patch_call"]
    {
        assert_tool(&item(kind), &format!("tool:{kind}"), true);
    }
    for kind in ["message", "reasoning", "compaction"] {
        assert_tool(&item(kind), "", false);
    }
    let hosted_shell = [item("shell_call"), item("shell_call_output")].join("\n");
    assert!(!decode_events(&hosted_shell).ending.contains("calls"));
}

#[test]
fn tools_that_the_provider_runs_need_no_answer() {
    for events in [
        r#"{"candidates":[{"content":{"parts":[{"executableCode":{"code":"f"}}]}}]}"#,
        r#"{"candidates":[{"content":{"parts":[{"toolCall":{"toolType":"f"}}]}}]}"#,
        r#"{"type":"content_block_start","content_block":{"type":"server_tool_use","name":"f"}}"#,
        r#"{"type":"content_block_start","content_block":{"type":"mcp_tool_use","name":"f"}}"#,
        r#"{"choices":[{"delta":{"role":"assistant","executed_tools":[{"type":"f"}]}}]}"#,
        r#"{"event_type":"interaction.created","interaction":{"object":"interaction"}}
        {"event_type":"step.start","step":{"type":"f"}}"#,
    ] {
        assert_tool(events, "tool:f", false);
    }
}

#[test]
fn the_clients_own_tools_need_one() {
    for events in [
        r#"{"choices":[{"delta":{"function_call":{"name":"f"}}}]}"#,
        r#"{"choices":[{"delta":{"tool_calls":[{"custom":{"name":"f"}}]}}]}"#,
        r#"{"choices":[{"message":{"tool_calls":[{"function":{"name":"f"}}]}}]}"#,
        r#"{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"}}]}}]}"#,
        r#"{"type":"content_block_start","content_block":{"type":"tool_use","name":"f"}}"#,
        r#"{"type":"message-start","delta":{"message":{"tool_calls":{"function":{"name":"f"}}}}}"#,
    ] {
        assert_tool(events, "tool:f", true);
    }
}

#[test]
fn a_result_in_the_stream_answers_a_call() {
    for (call, result) in [
        (
            r#"{"type":"tool-input-available","toolName":"f"}"#,
            r#"{"type":"tool-output-available"}"#,
        ),
        (
            r#"{"type":"TOOL_CALL_START","toolCallName":"f"}"#,
            r#"{"type":"TOOL_CALL_RESULT","content":"42"}"#,
        ),
    ] {
        assert_tool(call, "tool:f", true);
        assert_tool(&[call, result].join("\n"), "tool:f", false);
        assert_tool(&[call, call, result].join("\n"), "tool:ff", true);
    }
}

#[test]
fn a_call_is_the_finish_reason_unless_it_was_cut_short() {
    let call = r#"{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"}}]},"finishReason":"?"}]}"#;
    assert_eq!(decode_events(&call.replace('?', "STOP")).ending, "finished tool calls");
    assert_eq!(decode_events(&call.replace('?', "MAX_TOKENS")).ending, "finished length");
}

/// Each call as its name, and each result as the name of the call that has its id.
fn calls_and_results(body: &str) -> String {
    let (mut calls, mut story) = (Vec::new(), Vec::new());
    Decoder::default().feed(body.as_bytes(), &mut |found| match found {
        Found::Call(id, name) if id.is_none() || calls.iter().all(|(known, _)| *known != id) => {
            calls.push((id, String::from_utf8_lossy(name).into_owned()));
            story.push(calls.last().unwrap().1.clone());
        }
        Found::Result(id) => {
            let call = calls.iter().find(|(known, _)| id.is_none() || *known == id);
            story.push(format!("/{}", call.map_or("?", |call| &call.1)));
        }
        _ => {}
    });
    story.join(" ")
}

#[test]
fn a_result_is_told_with_its_own_call() {
    for events in [
        r#"{"type":"tool-input-start","toolCallId":"1","toolName":"a"}
        {"type":"tool-input-available","toolCallId":"1","toolName":"a","input":{"toolName":"x"}}
        {"type":"tool-input-available","toolCallId":"2","toolName":"b"}
        {"type":"tool-output-available","toolCallId":"1","preliminary":true}
        {"type":"tool-output-error","toolCallId":"2"}"#,
        r#"{"type":"TOOL_CALL_START","toolCallId":"1","toolCallName":"a"}
        {"type":"TOOL_CALL_START","toolCallId":"2","toolCallName":"b"}
        {"type":"TOOL_CALL_RESULT","toolCallId":"2","content":"42"}"#,
        r#"{"type":"content_block_start","content_block":{"type":"server_tool_use","id":"1","name":"a"}}
        {"type":"content_block_start","content_block":{"type":"server_tool_use","id":"2","name":"b"}}
        {"type":"content_block_start","content_block":{"type":"web_search_tool_result","tool_use_id":"2"}}"#,
        r#"{"type":"response.output_item.added","item":{"type":"mcp_call","id":"1","name":"a"}}
        {"type":"response.output_item.added","item":{"type":"mcp_call","id":"2","name":"b"}}
        {"type":"response.output_item.done","item":{"type":"mcp_call","id":"2","name":"b"}}"#,
    ] {
        let body: String =
            events.lines().map(|line| format!("data: {}\n\n", line.trim())).collect();
        assert_eq!(calls_and_results(&body), "a b /b", "{events}");
    }
    let data_stream =
        [("9", "1", "a"), ("9", "2", "b"), ("a", "2", "b")].map(|(code, id, name)| {
            format!("{code}:{{\"toolCallId\":\"{id}\",\"toolName\":\"{name}\"}}\n")
        });
    assert_eq!(calls_and_results(&data_stream.concat()), "a b /b");
}

#[test]
fn a_comment_tells_a_ttft_object_and_nothing_else() {
    let body = ": {\"ttft\":{\"model\":\"m\"},\"error\":\"x\"}\n\n: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\n";
    assert_eq!(describe(&decode([body.as_bytes()])), "m");
}
