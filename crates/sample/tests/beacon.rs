use jiff::Timestamp;
use serde_json::{Value, json};
use ttft_sample::Sample;

const ID: &str = "0f8fad5bd9cb469fa16570867728950e";

fn read(fields: &str) -> Result<Value, String> {
    let received: Timestamp = "2026-12-01T00:00:01.0004Z".parse().unwrap();
    let json = format!(r#"{{"id": "{ID}", "age_ms": 1200, "outcome": "ok", {fields}}}"#);
    Sample::from_beacon(&json, received).map(|sample| json!(sample)).map_err(|invalid| invalid.0)
}

#[test]
fn a_sample_is_dated_by_its_age_and_kept_to_a_tenth_of_a_millisecond() {
    let sample = read(
        r#""ttft_ms": 412.349, "dns_ms": -0.0, "tls_ms": null, "turn": 2.0, "model": " m ", "route": """#,
    );
    let expected = json!({"id": ID, "time": "2026-11-30T23:59:59.800Z", "ttft_ms": 412.3, "dns_ms": 0.0, "turn": 2,
        "outcome": "ok", "model": "m", "country": null});
    assert_eq!(sample.unwrap().to_string(), expected.to_string());
}

#[test]
fn unknown_fields_and_the_collectors_own_are_ignored() {
    let ignored =
        read(r#""country": "DE", "browser": 5, "time": "2001-01-01T00:00:00Z", "new": {"a": [1]}"#);
    assert_eq!(ignored, read(r#""model": null"#));
}

#[test]
fn each_fault_is_named() {
    let many_tags = json!(Value::from_iter((0..17).map(|at| (format!("t{at}"), "v"))));
    for (fields, reason) in [
        (r#""id": "abc""#, "id must be 32 hexadecimal digits"),
        (r#""id": "+f8fad5bd9cb469fa16570867728950e""#, "id must be 32 hexadecimal digits"),
        (r#""age_ms": null"#, "age_ms is required"),
        (r#""age_ms": 86400001"#, "age_ms must be between 0 and 86400000"),
        (r#""outcome": null"#, "outcome is required"),
        (r#""outcome": "fine""#, "outcome must be one of ok, error, abandoned, stopped"),
        (r#""ttft_ms": -1"#, "ttft_ms must be between 0 and 86400000"),
        (r#""ttft_ms": "5""#, "ttft_ms must be a number"),
        (r#""ttft_ms": 1e999"#, "ttft_ms cannot be read: number out of range"),
        (r#""turn": 1.5"#, "turn must be a whole number"),
        (r#""sample_rate": 0"#, "sample_rate must be between 0.001 and 1"),
        (r#""hidden": 1"#, "hidden must be true or false"),
        (r#""model": "a\u0000b""#, "model contains a control character"),
        (r#""model": "\ud800""#, "model cannot be read"),
        (&format!(r#""model": "{}""#, "é".repeat(101)), "model is longer than 200 bytes"),
        (&format!(r#""tags": {many_tags}"#), "tags has more than 16 entries"),
        (
            r#""timeline": [{"kind": "nap", "start_ms": 0, "end_ms": 1}]"#,
            "timeline has a kind that",
        ),
        (
            r#""timeline": [{"kind": "wait", "start_ms": 2, "end_ms": 1}]"#,
            "timeline has a span that ends",
        ),
        (r#""timeline": {"kind": "wait"}"#, "timeline must be a list"),
        (r#""tags": {"a\u0000": "v"}"#, "tags has a name that is not"),
        (r#""tags": {"a": ["v"]}"#, "tags has a value that must be text"),
        (r#""new": [[[[[[[[[]]]]]]]]]"#, "a field is nested more than 8 levels deep"),
        (
            &format!(r#""new": {}{}"#, "[".repeat(30_000), "]".repeat(30_000)),
            "a field is nested more than 8",
        ),
    ] {
        let given = read(fields).unwrap_err();
        assert!(given.starts_with(reason), "{given:?} is not {reason:?}");
    }
}
