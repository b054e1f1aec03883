//! What is no chat gives no sample, and is not watched for long.

use ttft_probe::Attention;

use crate::support::*;

/// Also on a page whose chat, with a field of its own, has had a reply.
fn assert_no_turn(watched_for: u32, act: impl Fn(&mut Page)) {
    for has_chat in [false, true] {
        let mut page = Page::new();
        if has_chat {
            page.tell("input 50 0 2 300 900", "Hi");
            page.tell("emptied", "");
            let id = page.post("/assistant", "Hi");
            page.begin_stream(id);
            page.stream_into(&Block(3, 4, "assistant", "-"), "", Some(id), piece, &WORDS);
            page.end(id, "done");
            page.wait(5000);
        }
        act(&mut page);
        page.wait(watched_for);
        assert_eq!(page.attention, Attention::Nothing);
        assert_eq!(page.all("outcome").len(), usize::from(has_chat));
    }
}

#[test]
fn a_click_that_sends_nothing_is_not_watched_at_all() {
    assert_no_turn(2000, |page| {
        page.click("Menu");
        assert_eq!(page.attention, Attention::Wire);
    });
}

#[test]
fn a_search_box() {
    assert_no_turn(10_000, |page| {
        page.enter("tides");
        let (id, heading) = (page.post("/search", r#"{"q":"tides"}"#), page.block("heading"));
        page.answer_whole(id, r#"{"hits":["Tide tables for Lisbon","Spring and neap"]}"#);
        page.show(&heading, "Results for tides");
        for hit in ["Tide tables for Lisbon", "Spring and neap"] {
            page.stream(None, piece, &[hit]);
        }
    });
}

#[test]
fn a_comment_form_whether_it_works_or_fails() {
    for works in [true, false] {
        assert_no_turn(10_000, |page| {
            page.send("Nice post");
            let id = page.post("/comments", r#"{"message":"Nice post"}"#);
            if works {
                page.answer_whole(id, r#"{"note":"Thank you"}"#)
            } else {
                page.refuse(id, 500, "-")
            }
            page.stream(None, piece, &["Thank you"]);
        });
    }
}

#[test]
fn a_chat_between_people() {
    assert_no_turn(60_000, |page| {
        for answer in ["Yes, at eight", "See you there"] {
            page.send("Dinner?");
            page.write_to_socket(r#"{"message":"Dinner?"}"#);
            let typing = page.block("typing");
            page.stream_into(&typing, "", Some(SOCKET), piece, &["Ann", " is typing"]);
            page.wait(2000);
            page.show(&typing, "");
            page.stream(Some(SOCKET), piece, &[answer]);
        }
    });
}

#[test]
fn a_live_poll() {
    assert_no_turn(10_000, |page| {
        page.click("Vote");
        let (id, result) = (page.post("/poll", r#"{"choice":1}"#), page.block("result"));
        page.begin_stream(id);
        for votes in 7..13 {
            page.chunk(
                id,
                &format!("data: {{\"choices\":[{{\"text\":\"Yes\",\"votes\":{votes}}}]}}\n\n"),
            );
            page.show(&result, &format!("Yes: {votes} votes"));
            page.wait(100);
        }
        page.end(id, "done");
    });
}

#[test]
fn a_counter_or_a_log_that_a_button_starts() {
    let counter = ["Uploaded 1", "Uploaded 15", "Uploaded 150", "Uploaded 151"];
    for lines in [&counter[..], &["Compiling", "Compiling done", "Compiling done\nLinking"]] {
        assert_no_turn(10_000, |page| {
            page.click("Run");
            let (id, output) = (page.post("/run", "{}"), page.block("output"));
            page.begin_stream(id);
            for line in lines {
                page.chunk(id, &piece(line));
                page.show(&output, line);
                page.wait(100);
            }
            page.end(id, "done");
        });
    }
}

#[test]
fn a_message_that_gains_its_receipts() {
    assert_no_turn(60_000, |page| {
        page.enter("Dinner?");
        page.tell("emptied", "");
        page.write_to_socket("Dinner?");
        page.stream(Some(SOCKET), piece, &["Dinner?", " Sent", " Delivered", " Read"]);
    });
}

#[test]
fn a_link_to_a_page_that_types_its_slogan() {
    assert_no_turn(10_000, |page| {
        page.click("Pricing");
        let (id, heading) = (page.post("/events", "{}"), page.block("heading"));
        page.answer_whole(id, "{}");
        page.show(&heading, "Pricing");
        page.stream(None, piece, &WORDS);
    });
}

#[test]
fn a_request_that_saves_the_conversation() {
    assert_no_turn(60_000, |page| {
        let id = page.post("/api/chat", r#"{"messages":[{"role":"user","content":"Hi"}]}"#);
        page.answer_whole(id, r#"{"saved":true}"#);
        page.tell("leave", "");
    });
}
