//! What must hold for every stream, however it is delivered. Each is tried on `cases` random deliveries.

use super::decode;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// The same on every run, and different for each body.
fn config(body: &[u8], cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(body.len() as u64);
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}

fn split<'a>(body: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
    let mut places: Vec<_> =
        cuts.iter().map(|cut| cut.index(body.len())).chain([0, body.len()]).collect();
    places.sort_unstable();
    places.windows(2).map(|ends| &body[ends[0]..ends[1]]).collect()
}

pub fn assert_splits_and_line_ends_do_not_matter(body: &[u8], cases: u32) {
    let whole = decode([body]);
    proptest!(config(body, cases), |(
        line_end in select(&["\n", "\r\n", "\r"][..]),
        cuts in prop::collection::vec(any::<Index>(), 0..40),
    )| {
        let is_binary = body[0] == 0;
        let changed = match is_binary {
            true => body.to_vec(),
            false => String::from_utf8_lossy(body).replace("\r\n", "\n").replace('\n', line_end).into_bytes(),
        };
        prop_assert_eq!(&decode(split(&changed, &cuts)), &whole);
    });
}

pub fn assert_splits_do_not_matter_after_damage(body: &[u8], cases: u32) {
    proptest!(config(body, cases), |(
        damage in prop::collection::vec((any::<Index>(), select(&b"\0\n\r\"\\{}[]:,u<\xff"[..])), 1..20),
        cuts in prop::collection::vec(any::<Index>(), 0..10),
    )| {
        let mut body = body[..body.len().min(2000)].to_vec();
        for (place, byte) in damage {
            *place.get_mut(&mut body) = byte;
        }
        let (parts, whole) = (decode(split(&body, &cuts)), decode([body.as_slice()]));
        prop_assert_eq!((parts.format, parts.numbers, parts.ending), (whole.format, whole.numbers, whole.ending));
    });
}
