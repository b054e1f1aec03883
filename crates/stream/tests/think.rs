//! Reasoning between tags, and answers that only talk about the tags.

mod support;

use support::{decode, decode_events, describe};

fn read(text: &str) -> String {
    let whole = describe(&decode([text.as_bytes()]));
    assert_eq!(describe(&decode(text.as_bytes().chunks(1))), whole);
    whole
}

#[test]
fn a_quoted_closing_tag_is_part_of_the_answer() {
    for text in [
        "Models end their reasoning with `</think>` and then answer.",
        "Models end it with </think> and then answer.",
        "Models end it with </think>\nThen they answer.",
        "Write \"</think>\" or '</think>' or “</think>” or (</think>).",
        "It is **</think>** or <code></think></code>",
        "Use `text.split(x</think>y)` here",
        "Like so\n```\nHmm.\n</think>\n\nYes\n```",
        "The tag is:\n</think>\nand nothing else",
        "Two tags\n</think> is the second",
        "</think> ends the reasoning",
        "It opens with <think>\nand then\n</think>\n\ncloses",
        "模型用</think>结束推理",
    ] {
        assert_eq!(read(text), format!("answer:{text}"));
    }
}

#[test]
fn a_closing_tag_that_the_template_opened_ends_reasoning() {
    for (reasoning, tag) in [
        ("So it is.", "\n</think>\n\n"),
        ("So it is.", "\r\n</think>\r\n"),
        ("So it is.", "</think>"),
        ("So it is.", "</thinking> "),
        ("So it is.", " </think>\n"),
        ("I say \"Yes\"", "</think>"),
        ("好的。", "</think>"),
        ("A stray ` mark", "\n</think>\n\n"),
        ("Try\n```\ncode\n```", "\n</think>\n\n"),
        ("I must not write `</think>` yet.", "\n</think>\n\n"),
    ] {
        assert_eq!(
            read(&format!("{reasoning}{tag}Yes")),
            format!("reasoning:{reasoning} answer:Yes")
        );
    }
    assert_eq!(read("So\n</think>"), "reasoning:So");
    assert_eq!(read("\n</think>\n\nYes"), "answer:Yes");
}

#[test]
fn the_step_after_a_tool_may_reason_again() {
    let events = r#"{"type":"text-delta","delta":"<think>So</think>"}
        {"type":"tool-input-start","toolName":"f"}
        {"type":"text-delta","delta":"<think>Then</think>Yes"}"#;
    assert_eq!(describe(&decode_events(events)), "reasoning:So tool:f reasoning:Then answer:Yes");
}
