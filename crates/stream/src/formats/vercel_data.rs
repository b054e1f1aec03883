//! The Vercel AI SDK's data stream, up to version 4. A line's one-character code is its first key.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "vercel-data",
    rules: &[
        // Version 3 and the adapters for LangChain and LlamaIndex send text alone, with no start or end.
        EVERY_EVENT.means(EndIsOptional),
        at("f.messageId").means(PromisesMore).identifies(),
        at("f.messageId").means(StepStart),
        at("0").answer().identifies(),
        at("g").reasoning().identifies(),
        at("b.toolCallId").means(CallId),
        at("9.toolCallId").means(CallId),
        at("a.toolCallId").means(CallId),
        at("b.toolName").tool_name().identifies(),
        at("c.argsTextDelta").tool(),
        at("9.toolName").tool_name().identifies(),
        at("9.toolName").means(ClientCall),
        at("a.toolCallId").means(ToolResult),
        at("3").means(Error).identifies(),
        at("e.usage.promptTokens").read(ContextTokens, First),
        at("e.finishReason").means(StepReason),
        // `d` ends the message, with the usage of all its steps.
        at("d.usage.promptTokens").is(InputTokens),
        at("d.usage.completionTokens").is(OutputTokens),
        at("d.finishReason").means(FinishReason),
        at("d").means(Closed),
    ],
};
