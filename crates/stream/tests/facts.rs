//! Whose word counts, and what an app may say.

use ttft_sample::{Label, Number, limits};
use ttft_stream::{Decoder, Facts};

#[test]
fn what_the_app_told_outranks_a_provider_in_either_order() {
    let (mut told, mut reported) = (Facts::default(), Facts::default());
    told.tell("model", "mine");
    reported.set_label(Label::Model, "theirs");
    reported.set_number(Number::InputTokens, Some(3.0));
    for (mut facts, other) in [(told.clone(), &reported), (reported.clone(), &told)] {
        facts.overlay(other);
        facts.overlay(&reported);
        assert_eq!(facts.label(Label::Model), Some("mine"));
        assert_eq!(facts.number(Number::InputTokens), Some(3.0));
    }

    let mut decoder = Decoder::default();
    decoder.facts = told;
    decoder.feed(br#"{"model":"theirs","response":"Hi","done":true}"#, &mut |_| {});
    assert_eq!(decoder.facts.label(Label::Model), Some("mine"));
}

#[test]
fn text_that_says_nothing_removes_a_field() {
    let mut facts = Facts::default();
    for nothing in ["", "soon"] {
        assert!(facts.tell("queue_ms", "2.5"));
        assert_eq!(facts.number(Number::QueueMs), Some(2.5));
        assert!(facts.tell("queue_ms", nothing));
        assert_eq!(facts.number(Number::QueueMs), None);
    }
    facts.tell("model", "m");
    facts.tell("model", "");
    assert_eq!(facts.label(Label::Model), None);
}

#[test]
fn an_app_cannot_tell_what_the_probe_measures() {
    for name in
        ["transport", "found_by", "error_kind", "status", "finish", "outcome", "ttft_ms", ""]
    {
        assert!(!Facts::default().tell(name, "1"), "{name}");
    }
}

#[test]
fn a_long_label_is_cut_between_characters() {
    let mut facts = Facts::default();
    facts.set_label(Label::Model, &"你".repeat(100));
    assert_eq!(facts.label(Label::Model), Some("你".repeat(limits::LABEL_BYTES / 3).as_str()));
}
