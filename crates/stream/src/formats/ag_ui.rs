//! The AG-UI protocol, as JSON events. It does not say why a model stopped.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "ag-ui",
    rules: &[
        at("type=RUN_STARTED").when("threadId").identifies(),
        at("messageId").means(MessageId),
        at("role=user").means(Mute),
        at("role=system").means(Mute),
        at("role=developer").means(Mute),
        at("delta").when("type=TEXT_MESSAGE_CONTENT").answer().identifies(),
        at("delta").when("type=TEXT_MESSAGE_CHUNK").answer().identifies(),
        at("delta").when("type=REASONING_MESSAGE_CONTENT").reasoning().identifies(),
        at("delta").when("type=REASONING_MESSAGE_CHUNK").reasoning().identifies(),
        at("delta").when("type=THINKING_TEXT_MESSAGE_CONTENT").reasoning().identifies(),
        at("type=TOOL_CALL_START").when("toolCallName").identifies(),
        at("toolCallId").means(CallId),
        at("type=REASONING_START").means(Thinking),
        at("toolCallName").tool_name(),
        at("delta").when("type=TOOL_CALL_ARGS").tool(),
        at("delta").when("type=TOOL_CALL_CHUNK").tool(),
        at("toolCallName").means(ClientCall),
        at("type=TOOL_CALL_RESULT").means(ToolResult),
        // `usage` has an entry for each model that the run called.
        at("usage.model").means(Model),
        at("usage.inputTokens").adds_to(InputTokens),
        at("usage.cachedInputTokens").adds_to(CachedTokens),
        at("usage.outputTokens").adds_to(OutputTokens),
        at("usage.reasoningTokens").adds_to(ReasoningTokens),
        at("type=RUN_FINISHED").means(Closed),
        at("type=RUN_FINISHED").when("outcome.type=cancelled").means(Error),
        at("type=RUN_ERROR").means(Error),
        at("type=RUN_ERROR").when("message").identifies(),
    ],
};
