//! Facts that the loader reported in real chat UIs, from `scripts/test-uis --record`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::Page;

const FRAME_MS: f64 = 1000.0 / 60.0;
/// A token later is 40 ms later, so a single turn can be a little off and still be the right token.
const TOKEN_MS: f64 = 40.0;

/// The samples of a recording in the order of their sends, and what the witness saw of each turn.
fn replay(path: &Path) -> (Vec<Value>, Vec<Value>) {
    let lines = BufReader::new(GzDecoder::new(File::open(path).unwrap())).lines();
    let mut values = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let truth = values.next().unwrap()["turns"].as_array().unwrap().clone();
    let (mut page, mut sends) = (Page::unstarted(), Vec::new());
    page.now = 0.0;
    for value in values {
        let line = value[0].as_str().unwrap();
        let payload: Vec<u8> = match &value[1] {
            Value::String(text) => text.clone().into(),
            bytes => serde_json::from_value(bytes.clone()).unwrap(),
        };
        page.now = line.split('\t').nth(1).unwrap().parse().unwrap();
        // The recorded answers are to the beacons of the core that ran then.
        if line.starts_with("answered") {
            continue;
        }
        page.tell_line(line, &payload);
        let new = &page.samples[sends.len()..];
        sends.extend(new.iter().map(|sample| page.now - sample["age_ms"].as_f64().unwrap()));
    }
    let mut samples = Vec::from_iter(sends.into_iter().zip(page.samples));
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    (samples.into_iter().map(|(_, sample)| sample).collect(), truth)
}

#[test]
fn each_turn_in_a_real_ui_is_stored_once_with_its_outcome_and_paint() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded");
    let paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert!(paths.len() >= 8);
    for path in paths {
        let (samples, truth) = replay(&path);
        let summary = |turns: &[Value]| {
            Vec::from_iter(
                turns.iter().map(|turn| (turn["outcome"].clone(), turn["ttft_ms"].is_null())),
            )
        };
        assert_eq!(summary(&samples), summary(&truth), "{path:?}");
        let error = |(sample, turn): (&Value, &Value)| {
            Some((sample["ttft_ms"].as_f64()? - turn["ttft_ms"].as_f64()?).abs())
        };
        let mut errors = Vec::from_iter(samples.iter().zip(&truth).filter_map(error));
        errors.sort_by(f64::total_cmp);
        let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
        assert!(median <= FRAME_MS && worst < TOKEN_MS, "{path:?}: {errors:?}");
    }
}
