//! Cohere Chat, version 2.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "cohere",
    rules: &[
        at("type=message-start").when("delta.message").identifies(),
        at("delta.message.content.thinking").reasoning().identifies(),
        at("delta.message.tool_plan").reasoning().identifies(),
        at("delta.message.content.text").answer().identifies(),
        at("delta.message.tool_calls.function.name").tool_name().identifies(),
        at("delta.message.tool_calls.function.arguments").tool(),
        at("delta.message.tool_calls").means(ClientCall),
        // Not `billed_units`, which leave out the preamble that the model also has to read.
        at("delta.usage.tokens.input_tokens").is(InputTokens),
        at("delta.usage.tokens.output_tokens").is(OutputTokens),
        at("delta.usage.cached_tokens").is(CachedTokens),
        at("delta.finish_reason").means(FinishReason),
        at("delta.error").means(Error),
        at("type=message-end").means(Closed),
    ],
};
