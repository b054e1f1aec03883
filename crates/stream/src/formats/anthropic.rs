//! Anthropic Messages. Its `input_tokens` leaves out what was read from the cache or written to it.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "anthropic",
    rules: &[
        of_type("message_start").identifies(),
        at("delta.text").when_type("text_delta").answer().identifies(),
        at("delta.thinking").reasoning(),
        at("delta.partial_json").tool(),
        at("content_block.name").tool(),
        // Thinking is billed in full but streamed as a summary, or not at all.
        at("content_block.type").when_type("thinking").means(ReasoningWithheld),
        at("content_block.type").when_type("redacted_thinking").means(ReasoningWithheld),
        at("message.model").model(),
        at("content_block.to.model").model(),
        at("message.usage.input_tokens").is(InputTokens),
        at("message.usage.cache_creation_input_tokens").adds_to(InputTokens),
        at("message.usage.cache_read_input_tokens").adds_to(InputTokens),
        at("message.usage.cache_read_input_tokens").is(CachedTokens),
        at("usage.input_tokens").is(InputTokens),
        at("usage.cache_creation_input_tokens").adds_to(InputTokens),
        at("usage.cache_read_input_tokens").adds_to(InputTokens),
        at("usage.cache_read_input_tokens").is(CachedTokens),
        at("usage.output_tokens").is(OutputTokens),
        at("delta.stop_reason").means(Finished),
        of_type("message_stop").means(Closed),
        // A reply that is not streamed.
        at("stop_reason").when_type("message").identifies(),
        at("content.thinking").reasoning(),
        at("content.text").answer(),
        at("content.name").tool(),
        at("model").model(),
    ],
};
