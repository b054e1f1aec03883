//! No order of facts makes the core panic, grow without bound or give two samples for one turn.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use ttft_probe::Attention;

use crate::support::*;

thread_local!(static HELD_BYTES: Cell<isize> = const { Cell::new(0) });

struct Counting;

#[allow(unsafe_code, reason = "it passes each call on to the system's allocator")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD_BYTES.set(HELD_BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD_BYTES.set(HELD_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// `N` is a new id, `R` a recent one and `B` a block's. `T` is one of [`texts`].
const FACTS: &[(&str, &str)] = &[
    ("input N 3 1 300 900", "Hi there"),
    ("input N 0 - - -", "T"),
    ("emptied", ""),
    ("request N fetch false false false 9 /api/chat /api/chat", "T"),
    ("request N xhr false true true - /jobs /jobs", "T"),
    ("request N eventsource true true false - /jobs/1 /jobs/1", ""),
    ("body R", "T"),
    ("response R 200 false false true true -", ""),
    ("response R 200 true true false true -", ""),
    ("response R 429 false true false false 5000", ""),
    ("metrics R", "headers;dur=9, model;desc=\"a\\\"\u{85}\", cache;desc=x, traceparent;desc=é"),
    ("sent R /socket", "T"),
    ("chunk R fetch", "T"),
    ("chunk R fetch", "T"),
    ("chunk R websocket", "T"),
    ("chunk R eventsource", "T"),
    ("chunk R app", "T"),
    ("end R done", ""),
    ("end R closed", ""),
    ("end R aborted", ""),
    ("end R failed", ""),
    ("end R unseen", ""),
    ("timing 1500 0 1500 1900 1200 1400 1600 9000 100 - h2 /api/chat", ""),
    ("text B 1 bot - 300 900", "T"),
    ("text B 1 bot - 300 900", "T"),
    ("text B 2 toast alert 300 900", "T"),
    ("frame", ""),
    ("frame", ""),
    ("feedback -", ""),
    ("turn N", ""),
    ("token R reasoning", "T"),
    ("token R call", "T"),
    ("token R result", "T"),
    ("model R", "T"),
    ("rendered R", ""),
    ("close R done", ""),
    ("close R aborted", ""),
    ("label R false model", "T"),
    ("label - true plan", "T"),
    ("visibility true", ""),
    ("visibility false", ""),
    ("gap 100", ""),
    ("gap 100000", ""),
    ("unloading", ""),
    ("leave", ""),
    ("answered B 503 -", ""),
];

fn texts() -> Vec<Vec<u8>> {
    let tool =
        "data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"function\":{\"name\":\"f\"}}]}}]}\n\n";
    let fixed = [
        "",
        "Hi there",
        "Bot:",
        "你好👋\u{1f}\n\\ud83d\\u",
        ROLE,
        DONE,
        tool,
        ASKS_FOR_STREAM,
        "{\"error\":\"x\"}",
    ];
    let growing = (1..=WORDS.len()).map(|count| WORDS[..count].concat());
    let events = WORDS[..3].iter().flat_map(|word| [say(word), piece(word)]);
    let all = fixed
        .map(String::from)
        .into_iter()
        .chain(growing)
        .chain(events)
        .chain(["long ".repeat(900)]);
    all.map(String::into_bytes).chain([vec![0, 0xff, 0xe4, b'"']]).collect()
}

/// A fact's place in [`FACTS`], how far back its id lies, its text, and the time since the last.
type Step = (usize, u32, Vec<u8>, i32);

fn steps(count: usize) -> impl Strategy<Value = Vec<Step>> {
    // Facts that were held can be a little older than the one before.
    let pauses = select(&[0, 0, 1, 1, 5, 30, 30, 30, 400, 2500, 70_000, -8][..]);
    prop::collection::vec((0..FACTS.len(), 0..4u32, select(texts()), pauses), count / 2..count)
}

/// Plays a step, and says whether it could begin a turn.
fn play(page: &mut Page, last_id: &mut u32, (index, back, text, pause): &Step) -> bool {
    let (fact, payload) = FACTS[*index];
    let is_birth = fact.contains('N');
    *last_id += u32::from(is_birth);
    let fact = fact.replace('N', &last_id.to_string()).replace('R', &(*last_id - back).to_string());
    page.wait(*pause);
    page.tell(
        &fact.replace('B', &back.to_string()),
        if payload == "T" { text } else { payload.as_bytes() },
    );
    is_birth
}

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 1500,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_sample_is_valid_and_has_a_birth_of_its_own(steps in steps(80)) {
        let (mut page, mut last_id, mut births) = (Page::new(), 10, 0);
        for step in &steps {
            births += usize::from(play(&mut page, &mut last_id, step));
            prop_assert!(page.samples.len() <= births);
        }
        page.tell("leave", "");
        let count = page.samples.len();
        prop_assert!(count <= births);
        prop_assert_eq!(page.attention, Attention::Nothing);
        prop_assert_eq!(HashSet::<String>::from_iter(page.all("id")).len(), count);
        for sample in page.samples.iter().filter(|sample| sample["render_ms"].is_number()) {
            let phases = ttft_sample::Number::PHASES.map(|phase| sample[phase.name()].as_f64().unwrap_or(0.0));
            let ttft = sample["ttft_ms"].as_f64().unwrap_or_default();
            prop_assert!((phases.iter().sum::<f64>() - ttft).abs() < 0.01, "{sample}");
        }
    }

    #[test]
    fn one_send_with_one_request_gives_at_most_one_sample_whatever_follows(steps in steps(80)) {
        let mut page = Page::new();
        page.tell("input 9 0 1 300 900", "Hi there");
        page.tell("request 10 fetch false false false 9 /api/chat /api/chat", ASKS_FOR_STREAM);
        for step in steps.iter().filter(|step| !FACTS[step.0].0.contains('N')) {
            play(&mut page, &mut 10, step);
        }
        page.tell("leave", "");
        prop_assert!(page.samples.len() <= 1);
    }
}

#[test]
fn memory_is_bounded_however_long_a_page_lives() {
    const BOUND: isize = 2_000_000;
    let mut steps = steps(20_000).new_tree(&mut TestRunner::new(seeded())).unwrap().current();
    // With no leaving and no long pause, nothing is ever cleared for free.
    steps.retain(|step| FACTS[step.0].0 != "leave");
    steps.iter_mut().for_each(|step| step.3 = step.3.min(1));
    let before = HELD_BYTES.get();
    let (mut page, mut last_id) = (Page::new(), 10);
    for step in steps.iter().cycle().take(40_000) {
        play(&mut page, &mut last_id, step);
        page.samples.clear();
        page.reports.clear();
        page.warnings.clear();
        assert!(HELD_BYTES.get() - before < BOUND);
    }
}
