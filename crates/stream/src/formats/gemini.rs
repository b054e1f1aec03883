//! Gemini `streamGenerateContent`, as server-sent events or as one JSON array.

use super::prelude::*;

const THOUGHT: &str = "candidates.content.parts.thought=true";

pub const FORMAT: Format = Format {
    name: "gemini",
    rules: &[
        // An election has `candidates` too, and Google's agent kit has `usageMetadata` without them.
        at("candidates.content.role=model").identifies(),
        at("modelVersion").when("candidates").when("usageMetadata").identifies(),
        at("candidates.content.parts.text").when(THOUGHT).reasoning(),
        at("candidates.content.parts.text").answer().identifies(),
        at("candidates.content.parts.functionCall.name").tool_name().identifies(),
        at("candidates.content.parts.functionCall").means(ClientCall),
        at("candidates.content.parts.executableCode.code").means(UnnamedCall).identifies(),
        at("candidates.content.parts.toolCall.toolType").tool_name().identifies(),
        at("candidates.content.parts.codeExecutionResult").means(ServersResult),
        at("candidates.content.parts.toolResponse").means(ServersResult),
        at(THOUGHT).means(ReasoningWithheld),
        at("candidates.finishReason").means(FinishReason).identifies(),
        at("promptFeedback.blockReason").means(Finished(Some(Finish::Filter))).identifies(),
        at("promptFeedback.blockReason").means(Error),
        at("modelVersion").means(Model),
        at("usageMetadata.promptTokenCount").is(InputTokens),
        at("usageMetadata.cachedContentTokenCount").is(CachedTokens),
        at("usageMetadata.candidatesTokenCount").is(OutputTokens),
        at("usageMetadata.thoughtsTokenCount").adds_to(OutputTokens),
        at("usageMetadata.thoughtsTokenCount").is(ReasoningTokens),
    ],
};
