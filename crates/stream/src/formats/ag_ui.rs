//! The AG-UI protocol, as JSON events.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "ag-ui",
    rules: &[
        of_type("RUN_STARTED").identifies(),
        at("delta").when_type("TEXT_MESSAGE_CONTENT").answer().identifies(),
        at("delta").when_type("TEXT_MESSAGE_CHUNK").answer().identifies(),
        at("delta").when_type("REASONING_MESSAGE_CONTENT").reasoning(),
        at("delta").when_type("REASONING_MESSAGE_CHUNK").reasoning(),
        at("delta").when_type("THINKING_TEXT_MESSAGE_CONTENT").reasoning(),
        at("toolCallName").tool(),
        at("delta").when_type("TOOL_CALL_ARGS").tool(),
        at("delta").when_type("TOOL_CALL_CHUNK").tool(),
        // `usage` has an entry for each model that the run called.
        at("usage.model").model(),
        at("usage.inputTokens").adds_to(InputTokens),
        at("usage.cachedInputTokens").adds_to(CachedTokens),
        at("usage.outputTokens").adds_to(OutputTokens),
        at("usage.reasoningTokens").adds_to(ReasoningTokens),
        of_type("RUN_FINISHED").means(Closed),
        of_type("RUN_ERROR").means(Error).identifies(),
    ],
};
