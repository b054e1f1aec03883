//! Every kind of tool gives a token, and only some need the client to come back.

mod support;

use support::{decode_events, describe};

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
