//! Gemini's Interactions API.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "gemini-interactions",
    rules: &[
        at("interaction.model").when("event_type").means(Model).identifies(),
        at("interaction.object=interaction").when("event_type").identifies(),
        at("delta.type").when("event_type=step.delta").identifies(),
        at("delta.text").answer(),
        at("delta.content.text").reasoning(),
        at("delta.content").means(ReasoningWithheld),
        // Every step is a tool's call or result but these. A built-in tool has no name but its type.
        at("step.type=model_output").means(NoText),
        at("step.type=thought").means(NoText),
        at("step.type=user_input").means(NoText),
        at("step.type=thought").means(Thinking),
        at("step.call_id").means(CallId),
        at("step.id").means(CallId),
        at("step.call_id").means(ServersResult),
        at("step.name").tool_name(),
        at("step.type").tool_name(),
        at("delta.arguments").tool(),
        at("step.type=function_call").means(ClientCall),
        at("interaction.usage.total_input_tokens").is(InputTokens),
        at("interaction.usage.total_cached_tokens").is(CachedTokens),
        at("interaction.usage.total_output_tokens").is(OutputTokens),
        at("interaction.usage.total_thought_tokens").adds_to(OutputTokens),
        at("interaction.usage.total_thought_tokens").is(ReasoningTokens),
        at("status").when("event_type=interaction.status_update").means(FinishReason),
        at("interaction.status").means(FinishReason),
        at("interaction.usage").means(Closed),
        at("event_type=interaction.completed").means(Closed),
        at("event_type=error").means(Error),
    ],
};
