//! Rules that hold in every format: errors, and the `ttft` object in which an app adds what it knows.

use super::prelude::*;
use crate::rule::{Meaning, Rule};
use ttft_sample::{Label, Number};

const ERRORS: [Rule; 2] = [at("error").means(Error), of_type("error").means(Error)];

/// At the top of an event, in the AI SDK's message metadata, and in version 4's annotations.
const PLACES: [&str; 3] = ["ttft", "messageMetadata.ttft", "8.ttft"];
/// The numbers that an app may report.
pub const TOLD_NUMBERS: [Number; 9] = [
    QueueMs,
    RetrievalMs,
    TokenizeMs,
    PrefillMs,
    Inflight,
    InputTokens,
    CachedTokens,
    OutputTokens,
    ReasoningTokens,
];
/// The labels that an app may report.
pub const TOLD_LABELS: [Label; 5] =
    [Label::Model, Label::Backend, Label::BackendRelease, Label::Cache, Label::TraceId];
const FIELDS: usize = TOLD_NUMBERS.len() + TOLD_LABELS.len();

pub const COMMON: Format = Format {
    name: "",
    rules: &{
        let mut rules = [ERRORS[0]; PLACES.len() * FIELDS + ERRORS.len()];
        let mut index = 0;
        while index < PLACES.len() * FIELDS {
            let (place, field) = (at(PLACES[index / FIELDS]), index % FIELDS);
            rules[index] = if field < TOLD_NUMBERS.len() {
                place.then(TOLD_NUMBERS[field].name()).read(TOLD_NUMBERS[field], Told)
            } else {
                let label = TOLD_LABELS[field - TOLD_NUMBERS.len()];
                place.then(label.name()).means(Meaning::Label(label, Told))
            };
            index += 1;
        }
        rules[index] = ERRORS[1];
        rules
    },
};
