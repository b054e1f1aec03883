//! The examples, however they are delivered. `recordings.rs` does the same with real streams.

mod support;

use support::examples::EXAMPLES;
use support::{decode, properties};

const CASES: u32 = 16;

fn bodies() -> impl Iterator<Item = &'static [u8]> {
    EXAMPLES.iter().map(|(_, body, _)| body.as_bytes())
}

#[test]
fn a_byte_at_a_time_gives_the_same_as_all_at_once() {
    for body in bodies() {
        assert_eq!(decode(body.chunks(1)), decode([body]));
    }
}

#[test]
fn neither_splits_nor_line_ends_matter() {
    for body in bodies() {
        properties::assert_splits_and_line_ends_do_not_matter(body, CASES);
    }
}

#[test]
fn damage_causes_no_panic_and_splits_still_do_not_matter() {
    for body in bodies() {
        properties::assert_splits_do_not_matter_after_damage(body, CASES);
    }
}
