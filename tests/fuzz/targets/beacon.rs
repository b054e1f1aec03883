//! Whatever ingest accepts, Postgres can hold and an export can give back.
#![no_main]

use ttft_sample::Sample;
use ttft_transfer::{Format, Spelling};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let received = jiff::Timestamp::from_second(1_800_000_000).unwrap();
    let Ok(sample) = Sample::from_beacon(json, received) else { return };
    assert!(!format!("{sample:?}").replace("\\\\", "").contains("\\0"));
    for format in [Format::Csv, Format::JsonLines] {
        let file =
            [format.header(false), format.rows(std::slice::from_ref(&sample), false)].concat();
        let unknown = &mut Default::default();
        let rows = ttft_transfer::read(&file[..], Spelling::default(), unknown).unwrap();
        assert_eq!(Vec::from_iter(rows.map(|row| row.unwrap().sample)), [Ok(sample.clone())]);
    }
});
