//! AWS Bedrock: Converse, and InvokeModel, which wraps the model's own events. The model is in the URL.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "bedrock",
    rules: &[
        // `p` pads every Converse event.
        at("role").when("p").identifies(),
        at("contentBlockIndex").identifies(),
        at("delta.reasoningContent.text").reasoning(),
        at("delta.reasoningContent.signature").means(ReasoningWithheld),
        at("delta.text").answer(),
        at("start.toolUse.name").tool(),
        at("delta.toolUse.input").tool(),
        at("stopReason").means(Finished),
        at("usage.inputTokens").is(InputTokens),
        at("usage.cacheWriteInputTokens").adds_to(InputTokens),
        at("usage.cacheReadInputTokens").adds_to(InputTokens),
        at("usage.cacheReadInputTokens").is(CachedTokens),
        at("usage.outputTokens").is(OutputTokens),
        // Wrapped: Llama, Titan and Nova. Anthropic and the rest have their own formats.
        at("generation").when("generation_token_count").answer().identifies(),
        at("outputText").answer().identifies(),
        at("contentBlockDelta.delta.text").answer().identifies(),
        at("amazon-bedrock-invocationMetrics.inputTokenCount").is(InputTokens),
        at("amazon-bedrock-invocationMetrics.outputTokenCount").is(OutputTokens),
    ],
};
