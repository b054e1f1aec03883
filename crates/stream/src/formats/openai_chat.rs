//! OpenAI Chat Completions and legacy completions, and the many servers that imitate them.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "openai-chat",
    rules: &[
        at("choices").identifies(),
        at("choices.delta.reasoning_content").reasoning(),
        at("choices.delta.reasoning").reasoning(),
        // OpenRouter.
        at("choices.delta.reasoning_details.text").reasoning(),
        at("choices.delta.reasoning_details.summary").means(ReasoningWithheld),
        // Mistral's content can be a list of parts.
        at("choices.delta.content.thinking.text").reasoning(),
        at("choices.delta.content.text").answer(),
        at("choices.delta.content").answer(),
        at("choices.delta.refusal").answer(),
        at("choices.text").answer(),
        at("choices.delta.tool_calls.function.name").tool(),
        at("choices.delta.tool_calls.function.arguments").tool(),
        // A reply that is not streamed.
        at("choices.message.reasoning_content").reasoning(),
        at("choices.message.reasoning").reasoning(),
        at("choices.message.content").answer(),
        at("choices.message.tool_calls.function.name").tool(),
        // Usage covers all choices, and their tokens interleave.
        at("choices.index").when("index=1").means(Uncountable),
        at("choices.finish_reason").means(Finished),
        at("choices.finish_reason").when("finish_reason=error").means(Error),
        at("model").model(),
        // llama.cpp. Its `prompt_n` leaves out the cache.
        at("timings.prompt_n").is(InputTokens),
        at("timings.cache_n").adds_to(InputTokens),
        at("timings.cache_n").is(CachedTokens),
        at("timings.predicted_n").is(OutputTokens),
        at("timings.prompt_ms").is(PrefillMs),
        // Groq.
        at("x_groq.usage.prompt_tokens").is(InputTokens),
        at("x_groq.usage.completion_tokens").is(OutputTokens),
        at("x_groq.usage.queue_time").read(QueueMs, Seconds),
        at("x_groq.usage.prompt_time").read(PrefillMs, Seconds),
        // Everyone.
        at("usage.prompt_tokens").is(InputTokens),
        at("usage.completion_tokens").is(OutputTokens),
        at("usage.prompt_tokens_details.cached_tokens").is(CachedTokens),
        at("usage.completion_tokens_details.reasoning_tokens").is(ReasoningTokens),
        // xAI counts reasoning apart.
        at("usage.total_tokens").read(OutputTokens, Total),
    ],
};
