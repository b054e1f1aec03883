//! The Vercel AI SDK's data stream, up to version 4. A line's one-character code is its first key.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "vercel-data",
    rules: &[
        at("f.messageId").identifies(),
        at("0").answer().identifies(),
        at("g").reasoning().identifies(),
        at("b.toolName").tool().identifies(),
        at("c.argsTextDelta").tool(),
        at("9.toolName").tool().identifies(),
        at("3").means(Error).identifies(),
        // `d` ends the message, with the usage of all its steps.
        at("d.usage.promptTokens").is(InputTokens),
        at("d.usage.completionTokens").is(OutputTokens),
        at("d").means(Closed),
    ],
};
