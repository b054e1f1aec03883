//! Rules that hold in every format, and before one is recognised.

use super::prelude::*;
use crate::hash::Hash;
use crate::rule::{Field, Rule};
use ttft_sample::{Label, Number};

pub static ENDINGS: &[Rule] = &[
    at("error").means(Error),
    at("type=error").means(Error),
    // Dify's, and the AI SDK's after a timeout. Both can come before the format has shown itself.
    at("event=error").means(Error),
    at("type=abort").means(Error),
    at("[]=DONE").means(Closed),
];

/// The `ttft` object, in which an app adds what it knows.
pub static TOLD: &[Rule] = &[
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
    // Only a server knows it. To `label()`, this name is a tag's.
    at("ttft.first_input_tokens").is(ContextTokens),
];

const fn number(field: Number) -> Rule {
    told(field.name(), Field::Number(field))
}

const fn label(field: Label) -> Rule {
    told(field.name(), Field::Label(field))
}

const fn told(name: &str, field: Field) -> Rule {
    Rule { pattern: Hash::of_path("ttft").child(name.as_bytes()), ..EVERY_EVENT }.means(Told(field))
}
