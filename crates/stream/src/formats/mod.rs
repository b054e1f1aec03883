//! One table of rules for each format. To add a format, write its file and list it here.

mod ag_ui;
mod anthropic;
mod bedrock;
mod cohere;
mod common;
mod gemini;
mod gemini_interactions;
mod ollama;
mod openai_chat;
mod openai_responses;
mod tgi;
pub mod unknown;
mod vercel_data;
mod vercel_ui;

pub use common::{COMMON, TOLD_LABELS, TOLD_NUMBERS};

/// What every table needs.
mod prelude {
    pub use crate::rule::Meaning::*;
    pub use crate::rule::Reading::*;
    pub use crate::rule::{Format, at, of_type};
    pub use ttft_sample::Number::*;
}

/// The first format that an event identifies is the stream's.
pub static ALL: &[crate::rule::Format] = &[
    openai_chat::FORMAT,
    openai_responses::FORMAT,
    anthropic::FORMAT,
    gemini::FORMAT,
    gemini_interactions::FORMAT,
    vercel_ui::FORMAT,
    vercel_data::FORMAT,
    ollama::FORMAT,
    cohere::FORMAT,
    tgi::FORMAT,
    ag_ui::FORMAT,
    bedrock::FORMAT,
];
