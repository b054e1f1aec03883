//! How each format says that a reply is over, and how it went.

mod support;

use support::{decode, decode_events};

/// Each case is the words that may stand for `?` in `events`, and the ending that they give.
#[track_caller]
fn assert_endings(events: &str, cases: &[(&str, &str)]) {
    for (words, expected) in cases {
        for word in words.split(' ') {
            assert_eq!(decode_events(&events.replace('?', word)).ending, *expected, "{word}");
        }
    }
}

const CHAT: &str = r#"{"choices":[{"delta":{"content":"Hi"}}]}"#;

#[test]
fn openai_chat() {
    assert_endings(
        r#"{"choices":[{"delta":{"content":"Hi"},"finish_reason":"?"}]}"#,
        &[
            ("stop eos", "finished stop"),
            ("length model_length", "finished length"),
            ("content_filter", "finished filter"),
            ("tool_calls", "finished tool calls"),
            ("error insufficient_system_resource abort aborted", "finished failed"),
            ("unheard_of", "finished"),
            (" null", "truncated"),
        ],
    );
    assert_endings(
        &format!("{CHAT}\n?"),
        &[("[DONE]", "closed"), (r#"{"choices":[{"fini"#, "truncated")],
    );
}

#[test]
fn openai_responses() {
    assert_endings(
        r#"{"type":"response.output_text.delta","delta":"Hi"}
        {"type":"response.?","response":{"status":"?","error":null}}"#,
        &[
            ("completed", "closed stop"),
            ("failed cancelled", "finished failed"),
            ("in_progress queued", "truncated"),
        ],
    );
    assert_endings(
        r#"{"type":"response.incomplete","response":{"object":"response","status":"incomplete","incomplete_details":{"reason":"?"}}}"#,
        &[("max_output_tokens", "closed length"), ("content_filter", "closed filter")],
    );
}

#[test]
fn anthropic() {
    assert_endings(
        r#"{"type":"message_start","message":{"model":"m","stop_reason":null}}
        {"type":"message_delta","delta":{"stop_reason":"?"}}"#,
        &[
            ("end_turn stop_sequence", "finished stop"),
            ("max_tokens model_context_window_exceeded", "finished length"),
            ("tool_use pause_turn", "finished tool calls"),
            ("refusal", "finished filter"),
            ("server_timeout schema_enforcement_failed", "finished failed"),
        ],
    );
}

#[test]
fn gemini() {
    assert_endings(
        r#"{"candidates":[{"finishReason":"?"}]}"#,
        &[
            ("STOP", "finished stop"),
            ("MAX_TOKENS", "finished length"),
            ("SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII IMAGE_SAFETY", "finished filter"),
            ("MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS", "finished failed"),
            ("OTHER", "finished"),
            ("FINISH_REASON_UNSPECIFIED", "truncated"),
        ],
    );
    assert_endings(
        r#"{"candidates":[{"content":{"parts":[{"text":"Hi"}]},"finishReason":?}]}"#,
        &[
            ("0", "truncated"),
            ("1", "finished stop"),
            ("2", "finished length"),
            ("3", "finished filter"),
        ],
    );
    assert_endings(
        r#"{"promptFeedback":{"blockReason":"?"}}"#,
        &[("SAFETY OTHER", "finished filter failed")],
    );
}

#[test]
fn gemini_interactions() {
    assert_endings(
        r#"{"event_type":"interaction.completed","interaction":{"model":"m","status":"?"}}"#,
        &[
            ("completed", "closed stop"),
            ("incomplete budget_exceeded", "closed length"),
            ("failed cancelled", "closed failed"),
        ],
    );
    assert_endings(
        r#"{"event_type":"interaction.created","interaction":{"model":"m"}}
        {"event_type":"interaction.status_update","status":"?"}"#,
        &[("in_progress", "truncated"), ("failed", "finished failed")],
    );
}

#[test]
fn the_ai_sdk() {
    assert_endings(
        r#"{"type":"start-step"}
        {"type":"text-delta","delta":"Hi"}
        {"type":"?"}"#,
        &[("finish", "finished"), ("finish-step", "truncated"), ("abort error", "failed")],
    );
    assert_endings(
        r#"{"type":"finish","finishReason":"?"}"#,
        &[
            ("stop", "finished stop"),
            ("content-filter", "finished filter"),
            ("error", "finished failed"),
            ("other", "finished"),
        ],
    );
    assert_endings("{\"type\":\"start\"}\n{\"type\":\"?\"}\n[DONE]", &[("abort", "closed failed")]);
}

#[test]
fn the_ai_sdks_data_stream_owes_an_end_only_if_it_had_a_start() {
    let (start, text) = ("f:{\"messageId\":\"1\"}\n", "0:\"Hi\"\n");
    let step = "e:{\"finishReason\":\"length\"}\n";
    for (lines, expected) in [
        (&[text, text][..], ""),
        (&[start, text], "truncated"),
        (&[start, text, "e:{\"finishReason\":\"tool-calls\"}\n"], "truncated"),
        (&[start, text, step], "length"),
        (&[start, text, step, start], "truncated"),
        (&[start, text, "d:{\"finishReason\":\"content-filter\"}\n"], "closed filter"),
    ] {
        assert_eq!(decode(lines.iter().map(|line| line.as_bytes())).ending, expected, "{lines:?}");
    }
}

#[test]
fn cohere() {
    assert_endings(
        r#"{"type":"content-delta","delta":{"message":{"content":{"text":"Hi"}}}}
        {"type":"message-end","delta":{"finish_reason":"?"}}"#,
        &[
            ("COMPLETE STOP_SEQUENCE", "closed stop"),
            ("MAX_TOKENS", "closed length"),
            ("ERROR TIMEOUT", "closed failed"),
        ],
    );
}

#[test]
fn bedrock() {
    for end in [r#"{"stopReason":"?"}"#, r#"{"messageStop":{"stopReason":"?"}}"#] {
        assert_endings(
            &format!("{}\n{end}", r#"{"contentBlockIndex":0,"delta":{"text":"Hi"}}"#),
            &[
                ("end_turn", "finished stop"),
                ("tool_use", "finished tool calls"),
                ("guardrail_intervened content_filtered", "finished filter"),
                ("malformed_model_output malformed_tool_use", "finished failed"),
            ],
        );
    }
    assert_endings(
        r#"{"generation":"Hi","generation_token_count":1,"stop_reason":"?"}"#,
        &[("length", "finished length")],
    );
    assert_endings(
        r#"{"outputText":"Hi","totalOutputTextTokenCount":1,"completionReason":"?"}"#,
        &[("FINISH", "finished stop")],
    );
}

#[test]
fn ollama_and_tgi() {
    assert_endings(
        r#"{"model":"m","response":"","done":true,"done_reason":"?"}"#,
        &[("stop", "closed stop"), ("length", "closed length")],
    );
    let first_line = br#"{"model":"m","response":"Yes","done":false}"#;
    assert_eq!(decode([first_line.as_slice()]).ending, "truncated");
    assert_endings(
        r#"{"token":{"text":"Hi","special":false},"generated_text":?}"#,
        &[
            ("null", "truncated"),
            (r#""Hi""#, "closed"),
            (r#""Hi","details":{"finish_reason":"eos_token"}"#, "closed stop"),
        ],
    );
}

#[test]
fn ag_ui() {
    let text = r#"{"type":"TEXT_MESSAGE_CONTENT","delta":"Hi"}"#;
    assert_endings(
        &format!("{text}\n{}", r#"{"type":"?"}"#),
        &[
            ("TEXT_MESSAGE_END STEP_FINISHED SUBAGENT_ERROR", "truncated"),
            ("RUN_FINISHED", "closed"),
            ("RUN_ERROR", "failed"),
        ],
    );
    assert_endings(
        &format!("{text}\n{}", r#"{"type":"RUN_FINISHED","outcome":{"type":"?"}}"#),
        &[("success interrupt", "closed"), ("cancelled", "closed failed")],
    );
}

#[test]
fn dify() {
    let text = r#"{"event":"message","task_id":"t","answer":"Hi"}"#;
    assert_endings(
        &format!("{text}\n{}", r#"{"event":"?","data":{"status":"succeeded","error":null}}"#),
        &[
            ("message_end workflow_finished", "finished"),
            ("node_finished", "truncated"),
            ("error", "failed"),
        ],
    );
    assert_endings(
        &format!(
            "{text}\n{}",
            r#"{"event":"workflow_finished","data":{"status":"?","error":"why"}}"#
        ),
        &[("failed", "finished failed"), ("partial-succeeded stopped", "finished")],
    );
}

#[test]
fn an_error_that_says_nothing_is_no_failure() {
    assert_endings(
        r#"{"error":?,"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}"#,
        &[
            (r#"0 {} [] "" false null {"code":0,"message":"","details":[]}"#, "finished stop"),
            (r#"1 true "busy" ["busy"] {"code":500} {"a":{"b":"c"}}"#, "finished stop failed"),
        ],
    );
}

#[test]
fn text_after_a_finish_reason_takes_it_back() {
    let finish = r#"{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}"#;
    assert_eq!(decode_events(&format!("{CHAT}\n{finish}\n{CHAT}")).ending, "truncated");
}

#[test]
fn only_a_stream_of_a_known_format_can_be_truncated() {
    for body in [
        "",
        "Half a sent",
        "data: {\"text\":\"Hi\"}\n\n",
        r#"{"choices":[{"message":{"content":"Hi"}}]}"#,
    ] {
        assert_eq!(decode([body.as_bytes()]).ending, "", "{body}");
    }
}
