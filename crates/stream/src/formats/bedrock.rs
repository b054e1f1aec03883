//! AWS Bedrock: Converse, and InvokeModel, which wraps the model's own events. The model is in the URL.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "bedrock",
    rules: &[
        // `p` pads every Converse event.
        at("role=assistant").when("p").identifies(),
        at("delta.reasoningContent.text").reasoning().identifies(),
        at("delta.reasoningContent.signature").means(ReasoningWithheld),
        at("delta.text").when("contentBlockIndex").answer().identifies(),
        at("start.toolUse.name").tool_name().identifies(),
        at("delta.toolUse.input").tool(),
        at("stopReason=tool_use").means(ClientCall),
        at("stopReason").means(FinishReason),
        at("usage.inputTokens").is(InputTokens),
        at("usage.cacheWriteInputTokens").adds_to(InputTokens),
        at("usage.cacheReadInputTokens").adds_to(InputTokens),
        at("usage.cacheReadInputTokens").is(CachedTokens),
        at("usage.outputTokens").is(OutputTokens),
        // Wrapped: Llama, Titan and Nova. Anthropic and the rest have their own formats.
        at("generation").when("generation_token_count").answer().identifies(),
        at("stop_reason").means(FinishReason),
        at("outputText").when("totalOutputTextTokenCount").identifies(),
        at("outputText").answer(),
        at("completionReason").means(FinishReason),
        at("contentBlockDelta.delta.reasoningContent.text").reasoning().identifies(),
        at("contentBlockDelta.delta.text").answer().identifies(),
        at("contentBlockStart.start.toolUse.name").tool_name().identifies(),
        at("messageStop.stopReason=tool_use").means(ClientCall),
        at("messageStop.stopReason").means(FinishReason),
        at("amazon-bedrock-invocationMetrics.inputTokenCount").is(InputTokens),
        at("amazon-bedrock-invocationMetrics.outputTokenCount").is(OutputTokens),
        at("amazon-bedrock-invocationMetrics").means(Closed),
    ],
};
