//! Turns in a known format: their outcomes, and which text is their token.

use crate::support::*;

const OUTCOME: &str = "outcome error_kind status finish";

fn ending_with(words: &[&str], last: &str, ending: &str) -> Vec<String> {
    let mut page = Page::new();
    page.send("Hi");
    let id = page.open_stream("{}");
    page.chunk(id, ROLE);
    page.stream(Some(id), say, words);
    page.chunk(id, last);
    page.end(id, ending);
    page.all(OUTCOME)
}

#[test]
fn each_ending_has_its_outcome() {
    let finish = |reason: &str| {
        format!("data: {{\"choices\":[{{\"delta\":{{}},\"finish_reason\":\"{reason}\"}}]}}\n\n")
    };
    for (words, last, ending, expected) in [
        (&WORDS[..], DONE, "done", "ok - 200 -"),
        (&WORDS, &finish("stop"), "done", "ok - 200 stop"),
        (&WORDS, &finish("length"), "failed", "ok - 200 length"),
        (&WORDS, &finish("content_filter"), "done", "ok - 200 filter"),
        (&WORDS, "", "done", "error truncated 200 -"),
        (&WORDS, "", "failed", "error network 200 -"),
        (&WORDS, "", "timeout", "error timeout 200 -"),
        (&WORDS, "data: {\"error\":{\"message\":\"busy\"}}\n\n", "done", "error stream 200 -"),
        (&WORDS, "data: {\"error\":0}\n\ndata: [DONE]\n\n", "done", "ok - 200 -"),
        (&WORDS, "", "aborted", "stopped - 200 -"),
        (&[], "", "aborted", "abandoned - 200 -"),
        (&[], DONE, "done", "error empty 200 -"),
        (&[], "", "done", "error empty 200 -"),
    ] {
        assert_eq!(ending_with(words, last, ending), [expected], "{last} {ending}");
    }
}

#[test]
fn a_request_to_a_model_that_brings_no_byte_is_empty() {
    let mut page = Page::new();
    let id = page.open_stream(ASKS_FOR_STREAM);
    page.end(id, "done");
    assert_eq!(page.all(OUTCOME), ["error empty 200 -"]);
}

#[test]
fn a_body_that_is_read_late_still_tells_a_chat() {
    let mut page = Page::new();
    let id = page.post("/api/reply", "");
    page.tell(&format!("body {id}"), ASKS_FOR_STREAM);
    page.refuse(id, 500, "-");
    assert_eq!(page.all(OUTCOME), ["error status 500 -"]);
}

#[test]
fn any_number_of_pings_may_come_first() {
    let mut page = Page::new();
    let id = page.open_stream("{}");
    for _ in 0..50 {
        page.chunk(id, "data: {\"type\":\"ping\"}\n\n");
        page.wait(1000);
    }
    page.stream(Some(id), say, &WORDS);
    page.chunk(id, DONE);
    page.end(id, "done");
    assert_eq!(page.all("outcome ttft_ms found_by"), ["ok 50010 format"]);
}

#[test]
fn an_avatar_is_not_the_first_letter() {
    for shares_block in [false, true] {
        let mut page = Page::new();
        page.send("Really?");
        let (id, avatar, bubble) =
            (page.open_stream("{}"), page.block("avatar"), page.block("bot"));
        page.wait(100);
        page.chunk(id, &say("A"));
        page.show(&avatar, "A");
        page.chunk(id, &(say("bsolutely") + DONE));
        page.end(id, "done");
        page.wait(620);
        match shares_block {
            true => page.show(&avatar, "A\u{1f}Absolutely"),
            false => page.show(&bubble, "Absolutely"),
        }
        assert_eq!(page.all("ttft_ms"), ["720"]);
    }
}

#[test]
fn a_typewriters_first_letter_is() {
    let mut page = Page::new();
    page.send("Really?");
    let id = page.open_stream("{}");
    page.chunk(id, &(say("Absolutely") + DONE));
    page.end(id, "done");
    page.wait(100);
    page.stream(None, say, &["A", "b", "s", "olutely"]);
    assert_eq!(page.all("ttft_ms found_by"), ["110 format"]);
}

#[test]
fn a_stream_that_holds_its_text_elsewhere_is_timed_by_the_page() {
    let mastra = |text: &str| {
        format!("data: {{\"type\":\"text-delta\",\"payload\":{{\"text\":\"{text}\"}}}}\n\n")
    };
    for words in [&WORDS[..], &["Lisbon"]] {
        let mut page = Page::new();
        page.send("Hi");
        let id = page.open_stream("{}");
        page.chunk(id, "data: {\"type\":\"text-start\",\"id\":\"1\"}\n\n");
        page.wait(500);
        page.stream(Some(id), mastra, words);
        page.end(id, "done");
        assert_eq!(page.all("outcome ttft_ms found_by"), ["ok 510 text"]);
    }
}

#[test]
fn a_known_format_is_read_on_a_socket_too() {
    let mut page = Page::new();
    for _ in 0..2 {
        page.ask_by_socket();
        page.stream(Some(SOCKET), |text| format!("42[\"part\",{}]", say(text)[6..].trim()), &WORDS);
        page.chunk(
            SOCKET,
            r#"{"choices":[{"delta":{},"finish_reason":"stop"}],"usage":{"completion_tokens":8}}"#,
        );
        page.wait(1000);
    }
    let expected = "ok 510 websocket format 8 stop /socket";
    assert_eq!(
        page.all("outcome ttft_ms transport found_by output_tokens finish route"),
        [expected; 2]
    );
}

#[test]
fn a_service_worker_hides_the_connection_if_it_answers() {
    for (worker, sent, protocol, expected) in [
        (0, 1001, "h2", "warm 0 1"),
        (1000, 1001, "h2", "warm 0 1"),
        (1000, 1000, "h2", "- - -"),
        (999, 1001, "h2", "- - -"),
        (0, 1000, "-", "- - -"),
    ] {
        let mut page = Page::new();
        page.reply_in_format();
        let moments = format!("999.9 {worker} 1000 1000 1000 1000 1000 {sent} 1005 -");
        page.tell(&format!("timing {moments} {protocol} /api/chat"), "");
        assert_eq!(page.all("connection tls_ms setup_ms"), [expected]);
    }
}

#[test]
fn early_hints_are_not_the_first_byte() {
    for (starts, was_busy, expected) in
        [("1022 1499", false, "499"), ("1022 -", false, "500"), ("1022 -", true, "22")]
    {
        let mut page = Page::new();
        let id = page.post("/api/chat", "{}");
        page.wait(500);
        if was_busy {
            page.tell("gap 400", "");
        }
        page.begin_stream(id);
        page.chunk(id, &(say("Hi") + DONE));
        page.end(id, "done");
        page.tell(&format!("timing 1000 0 1000 1000 1000 0 1000 1001 {starts} h2 /api/chat"), "");
        assert_eq!(page.all("first_byte_ms"), [expected]);
    }
}

#[test]
fn nothing_is_timed_across_a_sleep() {
    let hours = 8 * 3_600_000;
    for (words_before, clock_ran, expected) in
        [(0, hours, "ok - - -"), (0, 0, "ok - - -"), (4, hours, "ok 10 - -")]
    {
        let mut page = Page::new();
        page.send("Hi");
        let id = page.open_stream(ASKS_FOR_STREAM);
        page.stream(Some(id), say, &WORDS[..words_before]);
        page.now += f64::from(clock_ran);
        page.tell(&format!("gap {hours}"), "");
        page.stream(Some(id), say, &WORDS[words_before..]);
        page.chunk(id, DONE);
        page.end(id, "done");
        assert_eq!(page.all("outcome ttft_ms e2e_ms stall_ms"), [expected]);
    }
}

#[test]
fn turns_that_the_app_never_ends_do_not_stop_the_measuring() {
    let mut page = Page::new();
    page.tell("label - false release", "1.2");
    for _ in 0..100 {
        let id = page.id();
        page.tell(&format!("turn {id}"), "");
        page.wait(3000);
    }
    page.send("Hi");
    page.reply_in_format();
    page.wait(5000);
    page.wait(600_000);
    assert_eq!(page.all("outcome ttft_ms release"), ["ok 510 1.2"]);
}
