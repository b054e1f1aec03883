//! One message is one turn, and its clock starts when the user sends it.

use crate::support::*;

#[test]
fn the_clock_starts_at_enter_however_slow_the_app() {
    for (is_emptied, delay) in [(false, 2100), (true, 2100), (true, 9000)] {
        let mut page = Page::new();
        if is_emptied {
            page.send("Hi")
        } else {
            page.enter("Hi")
        }
        page.wait(delay);
        page.reply_in_format();
        assert_eq!(page.all("ttft_ms app_ms"), [format!("{} {delay}", delay + 510)]);
    }
}

#[test]
fn an_idle_click_does_not_take_the_clock_from_a_message() {
    let mut page = Page::new();
    page.send("Why tides?");
    page.wait(1000);
    page.click("");
    page.wait(500);
    let id = page.open_stream(r#"{"q":"Why tides?"}"#);
    page.click("");
    page.stream(Some(id), piece, &WORDS);
    page.end(id, "done");
    assert_eq!(page.all("ttft_ms"), ["1510"]);
}

#[test]
fn a_click_long_before_a_request_is_not_its_send() {
    let mut page = Page::new();
    page.click("Menu");
    page.wait(3000);
    page.reply_in_format();
    assert_eq!(page.all("ttft_ms"), ["510"]);
}

#[test]
fn a_repeated_request_is_the_same_turn() {
    for (status, retry_after, pause) in [(429, "5000", 5000), (401, "-", 200), (503, "-", 2900)] {
        for body in [ASKS_FOR_STREAM, "{}"] {
            let mut page = Page::new();
            page.send("Hi");
            let id = page.post("/api/chat", body);
            page.refuse(id, status, retry_after);
            page.wait(pause);
            page.reply_in_format();
            assert_eq!(
                page.all("outcome ttft_ms steps status"),
                [format!("ok {} 2 200", pause + 510)]
            );
        }
    }
}

#[test]
fn so_is_one_after_a_stream_that_broke() {
    let mut page = Page::new();
    page.send("Hi");
    let id = page.open_stream("{}");
    page.stream(Some(id), say, &WORDS[..3]);
    page.end(id, "failed");
    page.wait(1000);
    page.reply_in_format();
    assert_eq!(page.all("outcome ttft_ms steps"), ["ok 10 2"]);
}

#[test]
fn a_failure_is_final_after_three_seconds_or_its_retry_after() {
    for (retry_after, final_after) in [("-", 3000), ("5000", 6000)] {
        let mut page = Page::new();
        let id = page.post("/api/chat", ASKS_FOR_STREAM);
        page.refuse(id, 429, retry_after);
        page.wait(final_after - 1);
        assert!(page.samples.is_empty());
        page.wait(1);
        assert_eq!(page.so_far("outcome error_kind status e2e_ms"), ["error status 429 0"]);
    }
}

#[test]
fn the_users_own_retry_is_a_new_turn() {
    let mut page = Page::new();
    page.send("Hi");
    let id = page.post("/api/chat", ASKS_FOR_STREAM);
    page.wait(100);
    page.refuse(id, 500, "-");
    page.wait(700);
    page.click("Retry");
    page.reply_in_format();
    let mut samples = page.all("outcome ttft_ms");
    samples.sort();
    assert_eq!(samples, ["error -", "ok 510"]);
}

#[test]
fn picking_up_an_earlier_stream_is_no_turn() {
    for (path, after_click) in [
        ("/api/chat/abc/stream", false),
        ("/responses/resp_123456", false),
        ("/chat/42/stream", true),
    ] {
        let mut page = Page::new();
        if after_click {
            page.click("Yesterday's chat");
        }
        let id = page.get(path);
        page.begin_stream(id);
        page.stream(Some(id), say, &WORDS);
        page.chunk(id, DONE);
        page.end(id, "done");
        assert_eq!(page.all("outcome"), [""; 0], "{path}");
    }
}

#[test]
fn picking_up_its_own_stream_goes_on_with_the_turn() {
    let mut page = Page::new();
    page.send("Hi");
    let id = page.open_stream("{}");
    page.stream(Some(id), say, &WORDS[..4]);
    page.end(id, "failed");
    page.wait(500);
    let id = page.get("/api/chat/42/stream");
    page.begin_stream(id);
    page.chunk(id, &(say(" more") + DONE));
    page.end(id, "done");
    assert_eq!(page.all("outcome ttft_ms steps"), ["ok 10 2"]);
}

#[test]
fn a_label_set_in_the_click_handler_is_on_that_turn() {
    let mut page = Page::new();
    page.click("Send");
    page.tell("label - false status", "trial");
    page.reply_in_format();
    assert_eq!(page.all("status tags"), [r#"200 {"status":"trial"}"#]);
}

#[test]
fn a_question_that_the_app_asks_first_is_part_of_the_wait() {
    let mut page = Page::new();
    page.send("Hi");
    let id = page.post("/v1/chat/completions", r#"{"messages":[{"role":"user"}]}"#);
    page.wait(300);
    page.answer_whole(
        id,
        r#"{"choices":[{"message":{"content":"small talk"},"finish_reason":"stop"}]}"#,
    );
    page.reply_in_format();
    assert_eq!(page.all("outcome ttft_ms first_token_ms"), ["ok 810 800"]);
}
