//! The Vercel AI SDK's UI message stream, from version 5. It has no model and no usage of its own.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "vercel-ui",
    rules: &[
        // Its first event, `start`, is too common a word to go by.
        of_type("start-step").identifies(),
        of_type("text-start").identifies(),
        at("delta").when_type("text-delta").answer().identifies(),
        at("delta").when_type("reasoning-delta").reasoning().identifies(),
        at("toolName").when_type("tool-input-start").tool().identifies(),
        at("toolName").when_type("tool-input-available").tool().identifies(),
        at("inputTextDelta").tool(),
        at("errorText").when_type("error").identifies(),
        of_type("finish").means(Finished),
        at("finishReason").when("finishReason=error").means(Error),
    ],
};
