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

pub use common::COMMON;

use crate::rule::{Format, Rule, at};

/// What every table needs.
mod prelude {
    pub use crate::rule::Meaning::*;
    pub use crate::rule::Reading::*;
    pub use crate::rule::{Format, at, of_type};
    pub use ttft_sample::Number::*;
}

/// The first format that an event identifies is the stream's.
const FORMATS: &[Format] = &[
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

/// Where each format's rules start in `RULES`, and where the last one's end.
const STARTS: [u8; FORMATS.len() + 1] = {
    let (mut starts, mut index) = ([0; _], 0);
    while index < FORMATS.len() {
        starts[index + 1] = starts[index] + FORMATS[index].rules.len() as u8;
        index += 1;
    }
    starts
};

/// All tables in one, so that the probe carries neither their addresses nor their names.
static RULES: [Rule; STARTS[FORMATS.len()] as usize] = {
    let (mut rules, mut index, mut format) = ([at(""); _], 0, 0);
    while index < rules.len() {
        if index == STARTS[format + 1] as usize {
            format += 1;
        }
        rules[index] = FORMATS[format].rules[index - STARTS[format] as usize];
        rules[index].identifies *= format as u8 + 1;
        index += 1;
    }
    rules
};

/// The rules of a format, counted from 1. With 0, those of all.
#[inline(never)]
pub fn rules(format: usize) -> &'static [Rule] {
    if format == 0 { &RULES } else { &RULES[STARTS[format - 1].into()..STARTS[format].into()] }
}

pub fn name(format: usize) -> Option<&'static str> {
    Some(FORMATS[format.checked_sub(1)?].name)
}
