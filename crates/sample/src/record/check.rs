//! The limits of each kind of value.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Text, Unit, limits};

pub(super) fn check_number(unit: Unit, value: &Value) -> Result<f64, String> {
    let number = value.as_f64().ok_or("must be a number")?;
    let (lowest, highest) = match unit {
        Unit::Milliseconds => (0.0, limits::DAY_MS),
        Unit::Count | Unit::PerSecond => (0.0, limits::COUNT),
        Unit::Probability => (limits::LOWEST_SAMPLE_RATE, 1.0),
    };
    if !(lowest..=highest).contains(&number) {
        return Err(format!("must be between {lowest} and {highest}"));
    }
    // `abs` turns -0 into 0.
    match unit {
        Unit::Milliseconds => Ok((number.abs() * 10.0).round() / 10.0),
        Unit::Count if number.fract() != 0.0 => Err("must be a whole number".into()),
        _ => Ok(number.abs()),
    }
}

pub(super) fn check_text(kind: Text, value: Value) -> Result<Option<String>, String> {
    let mut text = match value {
        Value::String(text) => text,
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null => String::new(),
        _ => return Err("must be text".into()),
    };
    if text.len() > limits::LABEL_BYTES {
        return Err(format!("is longer than {} bytes", limits::LABEL_BYTES));
    }
    if text.contains(char::is_control) {
        return Err("contains a control character".into());
    }
    if text.trim().len() < text.len() {
        text = text.trim().to_owned();
    }
    if text.is_empty() {
        return Ok(None);
    }
    match kind {
        Text::Free | Text::Id => {}
        Text::OneOf(choices) => {
            text.make_ascii_lowercase();
            if !choices.contains(&text.as_str()) {
                return Err(format!("must be one of {}", choices.join(", ")));
            }
        }
        Text::Code => {
            text.make_ascii_uppercase();
            if text.len() != 2 || !text.bytes().all(|byte| byte.is_ascii_uppercase()) {
                return Err("must be a two-letter code".into());
            }
        }
    }
    Ok(Some(text))
}

pub(super) fn check_tags(value: Value) -> Result<BTreeMap<String, String>, String> {
    let Value::Object(given) = value else { return Err("must be an object".into()) };
    if given.len() > limits::TAGS {
        return Err(format!("has more than {} entries", limits::TAGS));
    }
    let mut tags = BTreeMap::new();
    for (name, value) in given {
        if !is_tag_name(&name) {
            let most = limits::TAG_NAME_BYTES;
            return Err(format!(
                "has a name that is not up to {most} bytes of letters, digits, _, - and ."
            ));
        }
        let text = check_text(Text::Free, value)
            .map_err(|problem| format!("has a value that {problem}"))?;
        tags.extend(text.map(|text| (name, text)));
    }
    Ok(tags)
}

pub(super) fn is_tag_name(name: &str) -> bool {
    (1..=limits::TAG_NAME_BYTES).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'))
}
