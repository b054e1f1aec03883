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

/// `None` if it has none of them.
pub fn only<'a>(json: &'a str, names: &[String]) -> Option<Cow<'a, str>> {
    let tags = tags_in(json)?.into_iter().map(|(name, value)| (name.0, value.0));
    let kept = BTreeMap::from_iter(tags.filter(|(name, _)| names.iter().any(|kept| kept == name)));
    serde_json::to_string(&kept).ok().filter(|_| !kept.is_empty()).map(Cow::from)
}
