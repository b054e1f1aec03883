//! Replies in no known format, which are found by their text.

use crate::support::*;

const FOUND: &str = "outcome ttft_ms found_by transport";

#[test]
fn a_reply_that_grows_is_timed_on_any_transport() {
    let mut page = Page::new();
    page.chat_by_fetch(&WORDS);
    page.chat_by_socket(&WORDS);
    page.send("And then?");
    page.wait(5000);
    page.stream(None, piece, &WORDS);
    assert_eq!(page.all(FOUND), ["ok 510 text fetch", "ok 510 text websocket", "ok 5010 page -"]);
    assert_eq!(page.so_far("wait_ms render_ms e2e_ms"), ["500 10 820", "500 10 790", "- - 5290"]);
}

#[test]
fn the_page_alone_can_be_turned_off() {
    let mut page = Page::unstarted();
    page.tell("start 1 false UTC", "shop");
    for is_seen in [false, true, false] {
        page.send("Hi");
        page.wait(500);
        page.stream(is_seen.then_some(SOCKET), piece, &WORDS);
        page.wait(1000);
    }
    assert_eq!(page.all(FOUND), ["ok 510 text websocket"]);
}

#[test]
fn names_statuses_clocks_and_titles_are_not_the_reply() {
    for stream in [Some(SOCKET), None] {
        let mut page = Page::new();
        page.send("Why tides?");
        let bubble = page.block("bot");
        let (name, status) =
            (Block(1, bubble.1, "name", "heading"), Block(2, bubble.1, "status", "-"));
        let (clock, title) = (page.block("clock"), page.block("bot"));
        page.show(&name, "Assistant");
        page.wait(100);
        stream.inspect(|id| page.chunk(*id, r#"{"role":"assistant","note":"Searching the web"}"#));
        page.show(&status, "Searching the web");
        for (tick, letters) in (8..12).zip(3..) {
            page.show(&clock, &format!("Thinking for {tick}s"));
            page.show_at(&title, 0, &"Ocean tides"[..letters]);
            page.wait(100);
        }
        page.stream_into(&bubble, "", stream, piece, &WORDS);
        assert_eq!(page.all("ttft_ms"), ["510"]);
    }
}

#[test]
fn a_label_in_the_replys_own_block_is_not() {
    for (label, stream) in [("Bot: ", None), ("Bot: ", Some(SOCKET)), ("A\u{1f}", Some(SOCKET))] {
        let mut page = Page::new();
        page.send("Why tides?");
        let bubble = page.block("bot");
        page.show(&bubble, label);
        page.wait(500);
        page.stream_into(&bubble, label, stream, piece, &WORDS);
        assert_eq!(page.all("ttft_ms"), ["510"], "{label}");
    }
}

#[test]
fn a_heading_that_never_grows_is() {
    for stream in [Some(SOCKET), None] {
        let mut page = Page::new();
        page.send("Why tides?");
        page.wait(500);
        let body = page.block("bot");
        page.stream_into(&Block(1, body.1, "title", "heading"), "", stream, piece, &["Tides"]);
        page.wait(300);
        page.stream_into(&body, "", stream, piece, &WORDS);
        assert_eq!(page.all("ttft_ms"), ["510"]);
    }
}

#[test]
fn a_reply_in_one_piece_counts_once_its_field_has_had_one_that_grew() {
    for chat in [Page::chat_by_fetch, Page::chat_by_socket] {
        let mut page = Page::new();
        for words in [&["Lisbon"][..], &WORDS, &["Madrid"]] {
            chat(&mut page, words);
        }
        assert_eq!(page.all("outcome ttft_ms turn"), ["ok 510 1", "ok 510 2"]);
    }
}

#[test]
fn a_failure_counts_beside_successes_wherever_it_falls() {
    for place in 0..6 {
        let mut page = Page::new();
        for turn in 0..6 {
            if turn != place {
                page.chat_by_fetch(&WORDS);
                continue;
            }
            page.send("Why tides?");
            let (id, bubble) = (page.post("/api/chat", r#"{"q":"Why tides?"}"#), page.block("bot"));
            page.wait(100);
            page.refuse(id, 500, "-");
            page.show(&bubble, "Please try again");
            page.wait(1000);
        }
        let mut samples = page.all("outcome ttft_ms status");
        samples.sort();
        assert_eq!(samples, [&["error - 500"][..], &["ok 510 200"; 5]].concat(), "{place}");
    }
}

#[test]
fn so_does_a_first_one_on_a_page_with_a_button_and_no_field() {
    let mut page = Page::new();
    page.click("Summarise");
    let id = page.post("/api/chat", "{}");
    page.refuse(id, 500, "-");
    page.wait(5000);
    assert!(page.samples.is_empty());
    page.click("Summarise");
    let id = page.open_stream("{}");
    page.stream(Some(id), piece, &WORDS);
    page.end(id, "done");
    assert_eq!(page.all("outcome status"), ["error 500", "ok 200"]);
}

#[test]
fn a_reply_beside_the_field_is_found_if_the_wire_has_it() {
    let mut page = Page::new();
    page.ask_by_socket();
    let pane = page.block("pane");
    for count in 1..=WORDS.len() {
        page.chunk(SOCKET, &piece(WORDS[count - 1]));
        page.show_at(&pane, 1200, &WORDS[..count].concat());
        page.wait(40);
    }
    assert_eq!(page.all("outcome ttft_ms e2e_ms"), ["ok 500 780"]);
}

#[test]
fn a_message_sent_during_a_reply_does_not_take_its_next_paragraph() {
    let mut page = Page::new();
    page.ask_by_socket();
    let paragraph = page.block("bot");
    page.stream_into(&paragraph, "", Some(SOCKET), piece, &WORDS);
    page.send("And the sun?");
    page.stream_into(&paragraph, &WORDS.concat(), Some(SOCKET), piece, &WORDS[1..]);
    page.stream(Some(SOCKET), piece, &WORDS);
    assert_eq!(page.all("ttft_ms"), ["510"]);
}

#[test]
fn failures_are_not_stored_where_successes_cannot_be() {
    for body in [r#"{"message":"Hi"}"#, r#"{"messages":[{"role":"user","content":"Hi"}]}"#] {
        let mut page = Page::new();
        page.send("Hi");
        let id = page.post("/api/chat", body);
        // The reply is drawn on a canvas.
        page.answer_whole(id, r#"{"reply":"Hello"}"#);
        page.wait(5000);
        page.send("Hi");
        let id = page.post("/api/chat", body);
        page.refuse(id, 500, "-");
        assert_eq!(page.all("outcome"), [""; 0], "{body}");
    }
}

fn second_turn_on_a_socket(rest: impl Fn(&mut Page)) -> String {
    let mut page = Page::new();
    page.chat_by_socket(&WORDS);
    page.ask_by_socket();
    rest(&mut page);
    page.all("outcome error_kind ttft_ms e2e_ms")[1..].join(", ")
}

#[test]
fn a_turn_on_a_socket_has_its_true_outcome() {
    let stop = |page: &mut Page| {
        page.click("Stop");
        page.write_to_socket("stop");
    };
    let begin = |page: &mut Page| page.stream(Some(SOCKET), piece, &WORDS[..4]);
    assert_eq!(second_turn_on_a_socket(|page| page.tell("leave", "")), "abandoned - - 500");
    assert_eq!(second_turn_on_a_socket(stop), "abandoned - - 500");
    assert_eq!(second_turn_on_a_socket(|page| page.end(SOCKET, "failed")), "error network - 500");
    assert_eq!(second_turn_on_a_socket(|_| {}), "error timeout - 300000");
    assert_eq!(
        second_turn_on_a_socket(|page| page.chunk(SOCKET, r#"{"error":"busy"}"#)),
        "error stream - 500"
    );
    assert_eq!(
        second_turn_on_a_socket(|page| page.show(&Block(1, 2, "toast", "alert"), "No luck")),
        "error stream - 500"
    );
    assert_eq!(
        second_turn_on_a_socket(|page| page.stream(Some(SOCKET), piece, &["Error: busy"])),
        "error stream - 510"
    );
    for (then, expected) in [
        (&stop as &dyn Fn(&mut Page), "stopped - 510 660"),
        (&|page| page.tell("leave", ""), "stopped - 510 660"),
        (&|page| page.end(SOCKET, "failed"), "error network 510 660"),
        (&|page| page.chunk(SOCKET, r#"{"type":"error"}"#), "error stream 510 660"),
    ] {
        assert_eq!(second_turn_on_a_socket(|page| (begin(page), then(page)).1), expected);
    }
}

#[test]
fn an_error_in_ordinary_text_is_one_where_replies_grow_and_the_message_named_none() {
    let complain = |page: &mut Page| {
        let note = page.block("note");
        page.stream_into(&note, "", Some(SOCKET), piece, &["The call failed with code 500"]);
    };
    assert_eq!(second_turn_on_a_socket(complain), "error stream - 510");

    let mut page = Page::new();
    page.chat_by_socket(&WORDS);
    page.send("Name an error");
    page.stream(Some(SOCKET), piece, &["Type error"]);
    assert_eq!(page.all("outcome"), ["ok", "ok"]);

    let mut page = Page::new();
    for _ in 0..2 {
        page.send("Why does it crash?");
        let id = page.request("false true", "/ask", "{}");
        page.answer_whole(id, r#"{"reply":"The error is on line 3"}"#);
        page.stream(None, piece, &["The error is on line 3"]);
        page.wait(5000);
    }
    assert_eq!(page.all("outcome streamed"), ["ok false"; 2]);
}

#[test]
fn a_chat_that_leaves_its_text_in_the_field_still_has_one_turn_a_message() {
    let mut page = Page::new();
    for words in [&WORDS[..], &[], &WORDS] {
        page.enter("Why tides?");
        page.write_to_socket("Why tides?");
        page.wait(500);
        page.stream(Some(SOCKET), piece, words);
        page.wait(1000);
    }
    assert_eq!(page.all("ttft_ms"), ["510"; 2]);
}

#[test]
fn what_follows_a_finished_reply_does_not_change_its_outcome() {
    for then in
        [|page: &mut Page| page.tell("leave", ""), |page: &mut Page| page.end(SOCKET, "failed")]
    {
        let finished = |page: &mut Page| {
            page.stream(Some(SOCKET), piece, &WORDS);
            page.wait(1000);
            then(page);
        };
        assert_eq!(second_turn_on_a_socket(finished), "ok - 510 790");
    }
}

#[test]
fn suggestions_and_regenerate_start_turns() {
    let mut page = Page::new();
    for label in ["Why tides?", "Regenerate"] {
        page.click(label);
        page.write_to_socket("go");
        page.wait(5000);
        page.stream(Some(SOCKET), piece, &WORDS);
        page.wait(1000);
    }
    assert_eq!(page.all(FOUND), ["ok 5010 text websocket"; 2]);
}

#[test]
fn what_an_app_sends_after_a_reply_does_not_take_the_next() {
    let mut page = Page::new();
    page.send("Why tides?");
    for _ in 0..2 {
        let job = page.post("/jobs", "Why tides?");
        page.answer_whole(job, "{}");
        let id = page.get("/results");
        page.begin_stream(id);
        page.wait(500);
        page.stream(Some(id), piece, &WORDS);
        page.end(id, "done");
        let housekeeping = page.post("/jobs", "{}");
        page.answer_whole(housekeeping, "{}");
        page.wait(1000);
        page.click("Regenerate");
    }
    assert_eq!(page.all("outcome ttft_ms"), ["ok 510"; 2]);
}

#[test]
fn they_do_by_the_page_alone_where_that_is_how_replies_come() {
    let mut page = Page::new();
    page.send("Why tides?");
    for next_click in ["Copy", "Regenerate"] {
        if next_click == "Copy" {
            page.stream(None, piece, &WORDS);
        }
        page.wait(1000);
        page.click(next_click);
    }
    page.wait(5000);
    page.stream(None, piece, &WORDS);
    assert_eq!(page.all("outcome ttft_ms e2e_ms"), ["ok 10 290", "ok 5010 5290"]);
}

#[test]
fn text_that_may_have_been_the_reply_keeps_a_turn_from_counting_as_abandoned() {
    for (has_text, expected) in [(true, &["ok"][..]), (false, &["ok", "abandoned"])] {
        let mut page = Page::new();
        page.send("Why tides?");
        page.stream(None, piece, &WORDS);
        page.wait(1000);
        page.send("Show me");
        page.wait(500);
        let card = page.block("card");
        page.show(&card, if has_text { "A chart of tides" } else { "" });
        page.tell("leave", "");
        assert_eq!(page.all("outcome"), expected);
    }
}

#[test]
fn a_click_during_a_reply_neither_ends_it_nor_starts_a_turn() {
    let mut page = Page::new();
    page.ask_by_socket();
    page.stream(Some(SOCKET), piece, &WORDS);
    page.click("Like");
    page.write_to_socket("like");
    for _ in 0..5 {
        page.stream(Some(SOCKET), piece, &WORDS);
    }
    assert_eq!(page.all("outcome ttft_ms e2e_ms"), ["ok 510 2390"]);
}

#[test]
fn a_reply_that_is_polled_for_ends_when_it_stops_growing() {
    let mut page = Page::new();
    page.send("Why tides?");
    let bubble = page.block("bot");
    for count in 1..=WORDS.len() {
        page.wait(500);
        let id = page.post("/poll", "{}");
        page.answer_whole(id, &format!("{{\"text\":\"{}\"}}", WORDS[..count].concat()));
        page.show(&bubble, &WORDS[..count].concat());
    }
    assert_eq!(page.all("outcome ttft_ms e2e_ms"), ["ok 500 4000"]);
}

#[test]
fn a_hidden_tab_gives_no_paint() {
    let mut page = Page::new();
    page.chat_by_fetch(&WORDS);
    page.send("Why tides?");
    let id = page.open_stream("{}");
    page.tell("visibility true", "");
    page.wait(500);
    page.chunk(id, &piece("Gravity"));
    page.end(id, "done");
    assert_eq!(page.all("outcome hidden ttft_ms")[1..], ["ok true -"]);
}
