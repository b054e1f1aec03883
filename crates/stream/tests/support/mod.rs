#![allow(dead_code, reason = "each test file uses a part")]

use serde_json::Value;
use std::io::Write;
use std::path::Path;

/// The name, body and expected values of each recorded stream. Only CI insists on having them.
pub fn recordings() -> Vec<(String, Vec<u8>, Value)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/streams");
    let Ok(expected) = std::fs::read(folder.join("expected.json")) else {
        assert!(std::env::var_os("CI").is_none(), "no recorded streams in {}", folder.display());
        // Written directly, because the test harness swallows `eprintln!` of a passing test.
        _ = writeln!(std::io::stderr(), "SKIPPED: no recorded streams in {}", folder.display());
        return Vec::new();
    };
    let expected: serde_json::Map<String, Value> = serde_json::from_slice(&expected).unwrap();
    assert!(!expected.is_empty());
    let read = |(name, values): (String, Value)| {
        (name.clone(), std::fs::read(folder.join(name)).unwrap(), values)
    };
    expected.into_iter().map(read).collect()
}
