//! OpenAI Chat Completions and legacy completions, and the many servers that imitate them.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "openai-chat",
    rules: &[
        // A poll has `choices` too, even with `text` and `index`, so those alone give nothing away.
        at("object=chat.completion.chunk").identifies(),
        at("object=text_completion").identifies(),
        at("choices.delta.role").identifies(),
        at("choices.message.role").identifies(),
        at("choices.text").when("choices.finish_reason").identifies(),
        at("choices.text").when("choices.index").when("model").identifies(),
        at("choices.delta.reasoning_content").reasoning().identifies(),
        at("choices.delta.reasoning").reasoning().identifies(),
        // OpenRouter.
        at("choices.delta.reasoning_details.text").reasoning().identifies(),
        at("choices.delta.reasoning_details.summary").means(ReasoningWithheld),
        // Mistral's content can be a list of parts.
        at("choices.delta.content.thinking.text").reasoning().identifies(),
        at("choices.delta.content.text").answer().identifies(),
        at("choices.delta.content").answer().identifies(),
        at("choices.delta.refusal").answer().identifies(),
        at("choices.text").answer(),
        at("choices.delta.tool_calls.id").means(CallId),
        at("choices.delta.tool_calls.function.name").tool_name().identifies(),
        at("choices.delta.tool_calls.function.arguments").tool().identifies(),
        at("choices.delta.tool_calls.custom.name").tool_name().identifies(),
        at("choices.delta.tool_calls.custom.input").tool(),
        at("choices.delta.tool_calls").means(ClientCall),
        at("choices.delta.function_call.name").tool_name().identifies(),
        at("choices.delta.function_call.arguments").tool(),
        at("choices.delta.function_call").means(ClientCall),
        // Tools that Groq runs itself.
        at("choices.delta.executed_tools.index").means(CallId),
        at("choices.delta.executed_tools.output").means(ServersResult),
        at("choices.delta.executed_tools.type").tool_name(),
        // A reply that is not streamed.
        at("choices.message.reasoning_content").reasoning(),
        at("choices.message.reasoning").reasoning(),
        at("choices.message.content").answer().identifies(),
        at("choices.message.refusal").answer(),
        at("choices.message.tool_calls.function.name").tool_name().identifies(),
        at("choices.message.tool_calls.custom.name").tool_name(),
        at("choices.message.tool_calls").means(ClientCall),
        at("choices.message.function_call.name").tool_name(),
        at("choices.message.function_call").means(ClientCall),
        // Usage covers all choices, and their tokens interleave.
        at("choices.index=1").means(Uncountable),
        at("choices.finish_reason=tool_calls").means(ClientCall),
        at("choices.finish_reason").means(FinishReason).identifies(),
        at("choices.error").means(Error),
        at("model").means(Model),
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
        at("x_groq.error").means(Error),
        // Everyone.
        at("usage.prompt_tokens").is(InputTokens),
        at("usage.completion_tokens").is(OutputTokens),
        at("usage.prompt_tokens_details.cached_tokens").is(CachedTokens),
        at("usage.completion_tokens_details.reasoning_tokens").is(ReasoningTokens),
        // xAI counts reasoning apart.
        at("usage.total_tokens").read(OutputTokens, Total),
    ],
};
