//! Reads the column in which all of a sample's tags are one JSON text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;

/// Copied only if it has an escape.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

fn tags_in(json: &str) -> Option<BTreeMap<Text<'_>, Text<'_>>> {
    serde_json::from_str(json).ok()
}

pub fn value_in<'a>(json: &'a str, name: &str) -> Option<Cow<'a, str>> {
    tags_in(json)?.into_iter().find(|(own, _)| own.0 == name).map(|(_, value)| value.0)
}

/// As `Dimension::TagNames` spells them.
pub fn names_in(json: &str) -> Option<Cow<'_, str>> {
    Some(Vec::from_iter(tags_in(json)?.into_keys().map(|name| name.0)).join(",").into())
}
