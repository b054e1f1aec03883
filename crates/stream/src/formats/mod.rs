//! One table of rules for each format. To add a format, write its file and list it here.

mod ag_ui;
mod anthropic;
mod bedrock;
mod cohere;
pub mod common;
mod dify;
mod gemini;
mod gemini_interactions;
mod langgraph_events;
mod langgraph_runs;
mod ollama;
mod openai_chat;
mod openai_responses;
pub mod reasons;
mod tgi;
mod vercel_data;
mod vercel_ui;

use crate::rule::Format;

/// What every table needs.
mod prelude {
    pub use crate::outcome::Finish;
    pub use crate::rule::Meaning::*;
    pub use crate::rule::Reading::*;
    pub use crate::rule::{EVERY_EVENT, Format, at};
    pub use ttft_sample::Number::*;
}

/// The first format that an event identifies is the stream's.
pub static FORMATS: &[Format] = &[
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
    langgraph_runs::FORMAT,
    langgraph_events::FORMAT,
    dify::FORMAT,
];
