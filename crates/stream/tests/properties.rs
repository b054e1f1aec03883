//! What must hold for every stream, however it is delivered.

mod support;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use std::sync::LazyLock;
use support::decode;

static BODIES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let examples = support::examples::EXAMPLES.iter().map(|(_, body, _)| body.as_bytes().to_vec());
    examples.chain(support::recordings().into_iter().map(|(_, body, _)| body)).collect()
});

fn split<'a>(body: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
    let mut places: Vec<_> =
        cuts.iter().map(|cut| cut.index(body.len())).chain([0, body.len()]).collect();
    places.sort_unstable();
    places.windows(2).map(|ends| &body[ends[0]..ends[1]]).collect()
}

#[test]
fn a_byte_at_a_time_gives_the_same_as_all_at_once() {
    for body in BODIES.iter() {
        assert_eq!(decode(body.chunks(1)), decode([body.as_slice()]));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn neither_splits_nor_line_ends_matter(
        body in select(&BODIES[..]),
        line_end in select(&["\n", "\r\n", "\r"][..]),
        cuts in prop::collection::vec(any::<Index>(), 0..40),
    ) {
        let is_binary = body[0] == 0;
        let changed = match is_binary {
            true => body.clone(),
            false => String::from_utf8_lossy(&body).replace("\r\n", "\n").replace('\n', line_end).into_bytes(),
        };
        prop_assert_eq!(decode(split(&changed, &cuts)), decode([body.as_slice()]));
    }

    #[test]
    fn damage_causes_no_panic_and_splits_still_do_not_matter(
        mut body in select(&BODIES[..]),
        damage in prop::collection::vec((any::<Index>(), select(&b"\0\n\r\"\\{}[]:,u<\xff"[..])), 1..20),
        cuts in prop::collection::vec(any::<Index>(), 0..10),
    ) {
        body.truncate(2000);
        for (place, byte) in damage {
            *place.get_mut(&mut body) = byte;
        }
        let (parts, whole) = (decode(split(&body, &cuts)), decode([body.as_slice()]));
        prop_assert_eq!((parts.format, parts.numbers, parts.ending), (whole.format, whole.numbers, whole.ending));
    }
}
