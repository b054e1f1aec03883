//! Short streams of each format and dialect, and what they hold.

/// A format's name, a body, and its text, numbers and model as `describe` writes them.
pub const EXAMPLES: &[(&str, &str, &str)] = &[
    (
        "openai-chat",
        "\u{feff}: hi\n\ndata:{\"choices\":[{\"delta\":{\"content\":\"\\u00e9\\u4f60\\ud83d\"}}]}\n\ndata: {\"choices\":\ndata: [{\"delta\":{\"content\":\"\\udc4b\\n\\\"\"}}]}\n\ndata: [DONE]\n\n",
        "answer:é你👋\n\"",
    ),
    (
        "openai-chat",
        r#"data: {"prompt_progress":{"total":9},"choices":[{"delta":{"content":null}}]}

data: {"choices":[{"delta":{"content":"Hi"}}],"timings":{"cache_n":7,"prompt_n":2,"prompt_ms":31.5,"predicted_n":1}}

error: {"code":500}
"#,
        "answer:Hi prefill_ms=31.5 input_tokens=9 cached_tokens=7 output_tokens=1 failed",
    ),
    (
        "openai-chat",
        r#"{"choices":[{"message":{"content":"<think>So</think>Yes"}}],"model":"m","ttft":{"model":"mine","queue_ms":2}}"#,
        "reasoning:So answer:Yes queue_ms=2 mine",
    ),
    (
        "openai-responses",
        r#"{"object":"response","error":null,"output":[{"content":[{"type":"output_text","text":"Hi"}]}]}"#,
        "answer:Hi",
    ),
    (
        "anthropic",
        r#"event: message_start
data: {"type":"message_start","message":{"model":"a","usage":{"input_tokens":1,"cache_read_input_tokens":20,"cache_creation_input_tokens":300}}}

data: {"type":"content_block_start","content_block":{"type":"fallback","to":{"model":"b"}}}

data: {"type":"error","error":{"type":"overloaded_error"}}
"#,
        "input_tokens=321 cached_tokens=20 b failed",
    ),
    (
        "gemini",
        "[\n{\"candidates\":[{\"content\":{\"parts\":[{\"text\":\"}]\",\"thought\":true},{\"text\":\"Hi\"}]}}]}\n,\n{\"usageMetadata\":{\"candidatesTokenCount\":1,\"thoughtsTokenCount\":4}}]",
        "reasoning:}] answer:Hi output_tokens=5 reasoning_tokens=4",
    ),
    (
        "gemini-interactions",
        r#"data: {"interaction":{"model":"g"},"event_type":"interaction.created"}

data: {"delta":{"text":"Hi","type":"text"},"event_type":"step.delta"}
"#,
        "answer:Hi g",
    ),
    (
        "vercel-ui",
        r#"data: {"type":"start","messageMetadata":{"ttft":{"model":"m"},"error":"mine"}}

data: {"delta":"Hi","type":"text-delta"}

data: {"type":"finish","messageMetadata":{"ttft":{"output_tokens":1}}}
"#,
        "answer:Hi output_tokens=1 m",
    ),
    (
        "vercel-data",
        "2:[{\"a\":1}]\ng:\"So\"\n0:\"Hi\"\n8:[{\"ttft\":{\"inflight\":3}}]\n",
        "reasoning:So answer:Hi inflight=3",
    ),
    (
        "ollama",
        r#"{"model":"m","message":{"thinking":"So"},"done":false}
{"model":"m","message":{"tool_calls":[{"function":{"name":"f"}}]},"done":true,"load_duration":2000000,"prompt_eval_duration":500000}
"#,
        "reasoning:So tool:f queue_ms=2 prefill_ms=0.5 m",
    ),
    (
        "cohere",
        r#"data: {"type":"content-delta","delta":{"message":{"content":{"text":"Hi"}}}}

data: {"type":"message-end","delta":{"finish_reason":"ERROR"}}
"#,
        "answer:Hi failed",
    ),
    (
        "tgi",
        r#"data:{"token":{"text":"Hi","special":false}}

data:{"token":{"text":"</s>","special":true},"generated_text":"Hi","details":{"input_length":4,"generated_tokens":2}}
"#,
        "answer:Hi input_tokens=4 output_tokens=2",
    ),
    (
        "ag-ui",
        r#"data: {"type":"RUN_STARTED"}

data: {"type":"STATE_DELTA","delta":[{"op":"add","value":"x"}]}

data: {"type":"REASONING_MESSAGE_CONTENT","delta":"So"}

data: {"type":"TOOL_CALL_START","toolCallName":"f"}

data: {"type":"TEXT_MESSAGE_CHUNK","delta":"Hi"}

data: {"type":"RUN_ERROR","usage":[{"model":"a","inputTokens":1},{"model":"b","inputTokens":2}]}
"#,
        "reasoning:So tool:f answer:Hi input_tokens=3 b failed",
    ),
    (
        "anthropic",
        r#"data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"Hi"}}

data: {"type":"message_delta","usage":{"output_tokens":9,"output_tokens_details":{"thinking_tokens":7}}}
"#,
        "answer:Hi output_tokens=9 reasoning_tokens=7",
    ),
    (
        "ag-ui",
        r#"data: {"type":"TEXT_MESSAGE_START","messageId":"1","role":"user"}

data: {"type":"TEXT_MESSAGE_CHUNK","messageId":"1","role":"user","delta":"Why"}

data: {"type":"TEXT_MESSAGE_CHUNK","messageId":"1","delta":"?"}

data: {"type":"TEXT_MESSAGE_CHUNK","messageId":"2","delta":"Hi"}
"#,
        "answer:Hi",
    ),
    (
        "dify",
        r#"event: ping

data: {"event":"agent_thought","task_id":"t","thought":"","tool":"f","observation":"42"}

data: {"event":"agent_message","task_id":"t","answer":"Hi"}

data: {"event":"agent_thought","task_id":"t","thought":"Hi","tool":""}

data: {"event":"message_end","task_id":"t","metadata":{"usage":{"prompt_tokens":5,"completion_tokens":1}}}
"#,
        "tool:f answer:Hi input_tokens=5 output_tokens=1",
    ),
    (
        "dify",
        r#"data: {"event":"workflow_started","task_id":"t","workflow_run_id":"w","data":{"inputs":{"text":"Why?"}}}

data: {"event":"node_finished","task_id":"t","data":{"status":"failed","error":"it has a fallback"}}

data: {"event":"text_chunk","task_id":"t","data":{"text":"Hi"}}
"#,
        "answer:Hi",
    ),
    (
        "langgraph",
        r#"event: messages|inner:1
data: [
data:   {"type":"AIMessageChunk","id":"1","content":[{"type":"thinking","thinking":"So"},{"type":"text","text":"Hi"}]},
data:   {"ls_model_name":"m"}
data: ]
"#,
        "reasoning:So answer:Hi m",
    ),
    ("", "data points: <b>1</b> < 2 <th", "answer:data points: <b>1</b> < 2 <th"),
    ("", "3:00 is late", "answer:3:00 is late"),
    ("", "id", "answer:id"),
    ("", "！你好", "answer:！你好"),
    ("", " <thinking>a < b</thinking>Write </think>", "reasoning:a < b answer:Write </think>"),
    ("", "Unopened</think>Yes", "reasoning:Unopened answer:Yes"),
    ("", "data: {\"text\":\"Hi\",\"error\":false}\n\n", ""),
    ("", "event: error\ndata: busy\n\n", "failed"),
];
