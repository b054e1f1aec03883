//! Rules that hold in every format: errors, and the `ttft` object in which an app adds what it knows.

use super::prelude::*;
use crate::rule::{Meaning, Rule};
use ttft_sample::{Label, Number};

const fn number(field: Number) -> Rule {
    at("ttft").then(field.name()).read(field, Told)
}

const fn label(field: Label) -> Rule {
    at("ttft").then(field.name()).means(Meaning::Label(field, Told))
}

pub const COMMON: &[Rule] = &[
    at("error").means(Error),
    of_type("error").means(Error),
    number(QueueMs),
    number(RetrievalMs),
    number(TokenizeMs),
    number(PrefillMs),
    number(Inflight),
    number(InputTokens),
    number(CachedTokens),
    number(OutputTokens),
    number(ReasoningTokens),
    label(Label::Model),
    label(Label::Route),
    label(Label::Release),
    label(Label::Backend),
    label(Label::BackendRelease),
    label(Label::Cache),
    label(Label::TraceId),
];
