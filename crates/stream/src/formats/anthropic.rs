//! Anthropic Messages. Its `input_tokens` leaves out what was read from the cache or written to it.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "anthropic",
    rules: &[
        at("message.model").when("type=message_start").means(Model).identifies(),
        at("type=message_start").when("message.usage").identifies(),
        at("content_block.type").when("type=content_block_start").identifies(),
        at("delta.text").when("delta.type=text_delta").answer().identifies(),
        at("delta.thinking").when("delta.type=thinking_delta").reasoning().identifies(),
        at("delta.partial_json").tool(),
        at("content_block.id").means(CallId),
        at("content_block.tool_use_id").means(CallId),
        at("content_block.tool_use_id").means(ServersResult),
        // Server and MCP tools have names too, but need no answer.
        at("content_block.name").tool_name(),
        at("content_block.type=tool_use").means(ClientCall),
        // The client is to send a paused turn back as it is.
        at("delta.stop_reason=pause_turn").means(ClientCall),
        at("delta.stop_reason=tool_use").means(ClientCall),
        at("content_block.type=thinking").means(Thinking),
        at("content_block.type=redacted_thinking").means(Thinking),
        // Thinking is billed in full but streamed as a summary, or not at all.
        at("content_block.type=thinking").means(ReasoningWithheld),
        at("content_block.type=redacted_thinking").means(ReasoningWithheld),
        at("content_block.to.model").means(Model),
        at("message.usage.input_tokens").is(InputTokens),
        at("message.usage.cache_creation_input_tokens").adds_to(InputTokens),
        at("message.usage.cache_read_input_tokens").adds_to(InputTokens),
        at("message.usage.cache_read_input_tokens").is(CachedTokens),
        at("usage.input_tokens").is(InputTokens),
        at("usage.cache_creation_input_tokens").adds_to(InputTokens),
        at("usage.cache_read_input_tokens").adds_to(InputTokens),
        at("usage.cache_read_input_tokens").is(CachedTokens),
        at("usage.output_tokens").is(OutputTokens),
        at("usage.output_tokens_details.thinking_tokens").is(ReasoningTokens),
        at("delta.stop_reason").means(FinishReason),
        at("type=message_stop").means(Closed),
        // A reply that is not streamed.
        at("content.thinking").reasoning(),
        at("content.text").answer(),
        at("content.name").tool_name(),
        at("content.type=tool_use").means(ClientCall),
        at("model").means(Model),
        at("stop_reason").when("type=message").means(FinishReason).identifies(),
    ],
};
