//! What the collector is told of a turn before its end.

use crate::support::*;

fn asked() -> (Page, u32) {
    let mut page = Page::new();
    page.send("Why tides?");
    let id = page.open_stream(ASKS_FOR_STREAM);
    (page, id)
}

/// The seconds since the send at which the turn was reported, each with what it was at.
fn reports(page: &Page) -> Vec<String> {
    let line = |(time, beacon): &(f64, serde_json::Value)| {
        let [outcome, during] = ["outcome", "left_during"].map(|it| beacon["open"][0][it].as_str());
        format!("{} {} {}", (time - 1000.0) / 1000.0, outcome.unwrap(), during.unwrap())
    };
    page.reports.iter().map(line).collect()
}

#[test]
fn a_short_turn_says_nothing_before_its_end() {
    let (mut page, id) = asked();
    page.wait(9000);
    page.stream(Some(id), say, &WORDS);
    page.chunk(id, DONE);
    page.end(id, "done");
    assert_eq!((page.all("outcome").len(), page.reports.len()), (1, 0));
}

#[test]
fn a_long_turn_keeps_saying_so_under_the_id_of_its_sample() {
    let (mut page, id) = asked();
    page.wait(49_000);
    page.stream(Some(id), say, &WORDS);
    page.wait(2000);
    page.chunk(id, DONE);
    page.end(id, "done");
    assert_eq!(page.all("outcome"), ["ok"]);
    assert_eq!(
        reports(&page),
        ["10 abandoned wait", "28 abandoned wait", "46 abandoned wait", "50 stopped answer"]
    );
    assert!(
        page.reports.iter().all(|(_, beacon)| beacon["open"][0]["id"] == page.samples[0]["id"])
    );
}

#[test]
fn a_page_that_hides_says_so_at_once_as_one_that_was_watched() {
    let (mut page, _) = asked();
    page.wait(3000);
    page.tell("visibility true", "");
    assert_eq!(reports(&page), ["3 abandoned wait"]);
    assert_eq!(page.reports[0].1["open"][0]["hidden"], false);
}

#[test]
fn a_slow_request_that_is_no_chat_is_never_reported() {
    let mut page = Page::new();
    page.click("Upload");
    page.post("/api/upload", "{}");
    page.wait(30_000);
    page.tell("visibility true", "");
    assert_eq!((page.all("id").len(), page.reports.len()), (0, 0));
}
