//! Gemini `streamGenerateContent`, as server-sent events or as one JSON array.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "gemini",
    rules: &[
        at("candidates").identifies(),
        at("promptFeedback").identifies(),
        at("usageMetadata").identifies(),
        at("candidates.content.parts.text").when("thought=true").reasoning(),
        at("candidates.content.parts.text").answer(),
        at("candidates.content.parts.functionCall.name").tool(),
        at("candidates.content.parts.thought").when("thought=true").means(ReasoningWithheld),
        at("candidates.finishReason").means(Finished),
        at("promptFeedback.blockReason").means(Error),
        at("modelVersion").model(),
        at("usageMetadata.promptTokenCount").is(InputTokens),
        at("usageMetadata.cachedContentTokenCount").is(CachedTokens),
        at("usageMetadata.candidatesTokenCount").is(OutputTokens),
        at("usageMetadata.thoughtsTokenCount").adds_to(OutputTokens),
        at("usageMetadata.thoughtsTokenCount").is(ReasoningTokens),
    ],
};
