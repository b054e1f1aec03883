//! Gemini's Interactions API.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "gemini-interactions",
    rules: &[
        at("interaction").when("event_type").identifies(),
        at("delta.text").answer(),
        at("delta.content.text").reasoning(),
        at("delta.content").means(ReasoningWithheld),
        at("step.name").tool(),
        at("delta.arguments").tool(),
        at("interaction.model").model(),
        at("interaction.usage.total_input_tokens").is(InputTokens),
        at("interaction.usage.total_cached_tokens").is(CachedTokens),
        at("interaction.usage.total_output_tokens").is(OutputTokens),
        at("interaction.usage.total_thought_tokens").adds_to(OutputTokens),
        at("interaction.usage.total_thought_tokens").is(ReasoningTokens),
        at("interaction.usage").means(Closed),
    ],
};
