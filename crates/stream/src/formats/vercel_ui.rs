//! The Vercel AI SDK's UI message stream, from version 5. It has no model and no usage of its own.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "vercel-ui",
    rules: &[
        // Its first event, `start`, is too common a word to go by.
        at("type=start-step").means(StepStart).identifies(),
        at("type=text-start").when("id").identifies(),
        at("delta").when("type=text-delta").answer().identifies(),
        at("delta").when("type=reasoning-delta").reasoning().identifies(),
        at("type=reasoning-start").means(Thinking),
        at("toolCallId").means(CallId),
        at("toolName").when("type=tool-input-start").tool_name().identifies(),
        at("toolName").when("type=tool-input-available").tool_name().identifies(),
        at("toolName").when("type=tool-input-error").tool_name(),
        at("inputTextDelta").tool(),
        // A tool that is still running.
        at("preliminary=true").means(Ignore),
        at("type=tool-input-available").means(ClientCall),
        at("type=tool-input-error").means(ClientCall),
        at("type=tool-output-available").means(ToolResult),
        at("type=tool-output-error").means(ToolResult),
        at("type=tool-output-denied").means(ToolResult),
        at("errorText").when("type=error").identifies(),
        at("type=finish").means(Finished(None)),
        at("finishReason").when("type=finish").means(FinishReason).identifies(),
    ],
};
