//! Ollama's own chat and generate endpoints.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "ollama",
    rules: &[
        // A job's status can have `model` and `done` too.
        at("message.role").when("model").when("done").identifies(),
        at("message.content").when("model").when("done").identifies(),
        at("message.thinking").when("model").when("done").identifies(),
        at("response").when("model").when("done").identifies(),
        at("message.thinking").reasoning(),
        at("thinking").reasoning(),
        at("message.content").answer(),
        at("response").answer(),
        at("message.tool_calls.function.name").tool_name(),
        at("message.tool_calls").means(ClientCall),
        at("tool_calls.function.name").tool_name(),
        at("tool_calls").means(ClientCall),
        at("model").means(Model),
        at("prompt_eval_count").is(InputTokens),
        at("eval_count").is(OutputTokens),
        // The wait for a runner, which includes loading the model.
        at("load_duration").read(QueueMs, Nanoseconds),
        at("prompt_eval_duration").read(PrefillMs, Nanoseconds),
        at("done=false").means(PromisesMore),
        at("done_reason").means(FinishReason),
        at("done=true").means(Closed),
    ],
};
