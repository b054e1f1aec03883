//! Ollama's own chat and generate endpoints.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "ollama",
    rules: &[
        at("model").when("done").model().identifies(),
        at("message.thinking").reasoning(),
        at("thinking").reasoning(),
        at("message.content").answer(),
        at("response").answer(),
        at("message.tool_calls.function.name").tool(),
        at("tool_calls.function.name").tool(),
        at("prompt_eval_count").is(InputTokens),
        at("eval_count").is(OutputTokens),
        // The wait for a runner, which includes loading the model.
        at("load_duration").read(QueueMs, Nanoseconds),
        at("prompt_eval_duration").read(PrefillMs, Nanoseconds),
        at("done").when("done=true").means(Closed),
    ],
};
