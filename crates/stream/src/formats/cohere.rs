//! Cohere Chat, version 2.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "cohere",
    rules: &[
        at("delta").when_type("message-start").identifies(),
        at("delta.message.content.thinking").reasoning(),
        at("delta.message.tool_plan").reasoning(),
        at("delta.message.content.text").answer().identifies(),
        at("delta.message.tool_calls.function.name").tool(),
        at("delta.message.tool_calls.function.arguments").tool(),
        // Not `billed_units`, which leave out the preamble that the model also has to read.
        at("delta.usage.tokens.input_tokens").is(InputTokens),
        at("delta.usage.tokens.output_tokens").is(OutputTokens),
        at("delta.usage.cached_tokens").is(CachedTokens),
        at("delta.finish_reason").means(Closed),
        at("delta.finish_reason").when("finish_reason=ERROR").means(Error),
    ],
};
