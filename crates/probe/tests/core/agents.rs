//! Timelines, silences and leaving.

use serde_json::{Value, json};

use crate::support::*;

const FIGURES: &str =
    "outcome left_during ttft_ms final_answer_ms silence_ms tool_ms tool_calls slowest_tool";
const PREAMBLE: [&str; 2] = ["Let me", " look that up."];

fn event(event: Value) -> String {
    format!("data: {event}\n\n")
}

fn text(words: &str) -> String {
    event(json!({"type": "text-delta", "id": "t", "delta": words}))
}

fn timeline(page: &Page) -> String {
    let span = |span: &Value| {
        let name = span.get("name").unwrap_or(&span["kind"]).as_str().unwrap().to_owned();
        format!(
            "{name} {}-{}",
            span["start_ms"].as_f64().unwrap(),
            span["end_ms"].as_f64().unwrap()
        )
    };
    Vec::from_iter(page.samples[0]["timeline"].as_array().unwrap().iter().map(span)).join(", ")
}

/// The server's two tools are called 580 ms after the send.
fn until_tools_run() -> (Page, u32) {
    let mut page = Page::new();
    page.send("Where is my order?");
    let id = page.open_stream("{}");
    page.chunk(id, &event(json!({"type": "start"})));
    page.wait(500);
    page.stream(Some(id), text, &PREAMBLE);
    for name in ["orders", "search"] {
        let call = json!({"type": "tool-input-available", "toolCallId": name, "toolName": name, "input": "secret"});
        page.chunk(id, &event(call));
    }
    (page, id)
}

fn give_result(page: &mut Page, id: u32, name: &str) {
    page.chunk(
        id,
        &event(json!({"type": "tool-output-available", "toolCallId": name, "output": "secret"})),
    );
}

#[test]
fn parallel_tools_count_once_and_a_spinner_ends_no_silence() {
    let (mut page, id) = until_tools_run();
    let status = page.block("status");
    for (second, name) in [(1, "search"), (2, "orders")] {
        page.wait(1000);
        page.show(&status, &format!("Working for {second} s"));
        give_result(&mut page, id, name);
    }
    page.wait(400);
    page.stream(Some(id), text, &WORDS);
    page.chunk(id, DONE);
    page.end(id, "done");
    assert_eq!(page.all(FIGURES), ["ok - 510 2990 2440 2000 2 orders"]);
    assert_eq!(
        timeline(&page),
        "wait 0-500, answer 500-540, orders 580-2580, search 580-1580, wait 2580-2980, answer 2980-3300"
    );
    assert!(!page.samples[0].to_string().contains("secret"));
}

#[test]
fn results_that_come_together_name_no_slowest_tool() {
    let (mut page, id) = until_tools_run();
    for (pause, name) in [(2000, "orders"), (3, "search")] {
        page.wait(pause);
        give_result(&mut page, id, name);
    }
    page.tell("leave", "");
    assert_eq!(page.all("tool_ms slowest_tool"), ["2003 -"]);
}

#[test]
fn leaving_says_when() {
    let leave = |go_on: fn(&mut Page, u32)| {
        let (mut page, id) = until_tools_run();
        page.wait(1000);
        go_on(&mut page, id);
        page.tell("leave", "");
        page.all("outcome left_during final_answer_ms")
    };
    fn finish_tools(page: &mut Page, id: u32) {
        ["orders", "search"].iter().for_each(|name| give_result(page, id, name));
        page.wait(500);
    }
    assert_eq!(leave(|page, id| give_result(page, id, "search")), ["stopped tool -"]);
    assert_eq!(leave(finish_tools), ["stopped wait -"]);
    let reason = |page: &mut Page, id| {
        finish_tools(page, id);
        page.chunk(
            id,
            &event(json!({"type": "reasoning-delta", "id": "r", "delta": "So it shipped"})),
        );
        page.wait(500);
    };
    assert_eq!(leave(reason), ["stopped reasoning -"]);
    let answer = |page: &mut Page, id| {
        finish_tools(page, id);
        page.stream(Some(id), text, &WORDS);
    };
    assert_eq!(leave(answer), ["stopped answer 2090"]);
}

#[test]
fn a_tool_of_the_pages_own_lasts_until_the_next_request() {
    let mut page = Page::new();
    page.send("Where is my order?");
    let first = page.open_stream(ASKS_FOR_STREAM);
    page.wait(500);
    page.stream(Some(first), say, &PREAMBLE);
    let call = json!({"tool_calls": [{"id": "1", "function": {"name": "orders"}}]});
    let usage = |tokens| {
        event(json!({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": 8}}))
    };
    page.chunk(first, &(event(json!({"choices": [{"delta": call}]})) + &usage(900) + DONE));
    page.end(first, "done");
    let errand = page.get("/api/orders");
    page.wait(40_000);
    page.answer_whole(errand, "{}");
    let second = page.open_stream(ASKS_FOR_STREAM);
    page.wait(300);
    page.stream(Some(second), say, &WORDS);
    page.chunk(second, &(usage(1100) + DONE));
    page.end(second, "done");
    assert_eq!(page.all(FIGURES), ["ok - 510 40890 40340 40000 1 orders"]);
    assert_eq!(page.so_far("steps input_tokens context_tokens"), ["2 2000 900"]);
}

#[test]
fn a_call_that_waits_for_the_user_is_no_giving_up() {
    let mut page = Page::new();
    page.send("Cancel my order");
    let id = page.open_stream(ASKS_FOR_STREAM);
    page.stream(Some(id), say, &PREAMBLE);
    let call = json!({"tool_calls": [{"id": "1", "function": {"name": "confirm"}}]});
    page.chunk(id, &(event(json!({"choices": [{"delta": call}]})) + DONE));
    page.end(id, "done");
    page.wait(3000);
    page.click("Approve");
    let id = page.open_stream(ASKS_FOR_STREAM);
    page.stream(Some(id), say, &WORDS);
    page.chunk(id, DONE);
    page.end(id, "done");
    assert_eq!(page.all("outcome tool_calls tool_ms"), ["ok 1 -", "ok 0 -"]);
}

#[test]
fn silence_is_of_what_was_painted() {
    let silence = |words_at_once: usize, hang: u32| {
        let mut page = Page::new();
        page.send("Why tides?");
        let (id, block) = (page.open_stream("{}"), page.block("bot"));
        for (at, word) in WORDS.iter().enumerate() {
            page.wait(200);
            page.chunk(id, &say(word));
            if at % words_at_once == 0 || at == WORDS.len() - 1 {
                page.show(&block, &WORDS[..=at].concat());
            }
        }
        page.wait(hang);
        page.chunk(id, DONE);
        page.end(id, "done");
        page.all("stall_ms silence_ms answer_ms final_answer_ms tool_calls")
    };
    assert_eq!(silence(1, 0), ["200 200 200 200 0"]);
    assert_eq!(silence(4, 0), ["200 800 200 200 0"]);
    assert_eq!(silence(1, 7000), ["200 7000 200 200 0"]);
}

#[test]
fn a_long_timeline_keeps_its_longest_spans_and_all_its_figures() {
    let mut page = Page::new();
    page.tell("turn 7", "");
    for call in 1..=50 {
        page.tell("token 7 call", format!("tool{call}"));
        page.wait(call);
        page.tell("token 7 result", format!("tool{call}"));
    }
    page.tell("close 7 failed", "");
    assert_eq!(page.all("tool_calls tool_ms slowest_tool"), ["50 1275 tool50"]);
    assert!(timeline(&page).starts_with("tool19 "), "{}", timeline(&page));
}

#[test]
fn a_turn_carries_the_wait_of_the_one_before_it() {
    let mut page = Page::new();
    page.tell("label - false model", "large");
    for _ in 0..2 {
        page.send("Why tides?");
        page.reply_in_format();
        page.wait(5000);
    }
    assert_eq!(page.all("turn previous_wait_ms previous_model"), ["1 - -", "2 510 large"]);
}

#[test]
fn a_turn_that_is_told_no_model_has_its_requests() {
    let mut page = Page::new();
    let id = page.post("/api/chat", ASKS_FOR_STREAM);
    page.tell(&format!("model {id}"), "gpt-4o");
    page.refuse(id, 500, "-");
    assert_eq!(page.all("outcome model requested_model"), ["error gpt-4o gpt-4o"]);
}

#[test]
fn a_seventeenth_tag_is_dropped_with_a_warning() {
    let mut page = Page::new();
    (0..16).for_each(|tag| page.tell(&format!("label - true t{tag}"), "x"));
    assert!(page.warnings.is_empty());
    page.tell("label - true more", "x");
    page.send("Why tides?");
    page.reply_in_format();
    page.all("id");
    assert_eq!((page.samples[0]["tags"].as_object().unwrap().len(), page.warnings.len()), (16, 1));
}
