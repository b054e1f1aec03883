//! A LangGraph server's `/runs/stream`. The server runs the tools.
//!
//! `messages` holds a piece of a message and its metadata, and `messages/partial` the message so far.
//! All else, `messages/complete` included, can hold earlier turns.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "langgraph",
    rules: &[
        at("run_id").when("attempt").when("event: metadata").identifies(),
        at("run_id").when("thread_id").when("event: metadata").identifies(),
        // Not every server sends `end`, and not every model a finish reason.
        EVERY_EVENT.means(EndIsOptional),
        at("[].id").means(MessageId),
        EVERY_EVENT.means(Mute),
        at("[].type=ai").when("event: messages").means(Unmute).identifies(),
        at("[].type=AIMessageChunk").when("event: messages").means(Unmute).identifies(),
        at("[].type=ai").when("event: messages/partial").means(Unmute).identifies(),
        at("[].type=AIMessageChunk").when("event: messages/partial").means(Unmute).identifies(),
        at("event: messages/partial").means(Cumulative),
        at("[].additional_kwargs.reasoning_content").reasoning(),
        at("[].content.thinking").reasoning(),
        at("[].content.reasoning").reasoning(),
        at("[].content.summary.text").reasoning(),
        // Whether a provider's blocks are a summary does not show.
        at("[].content.type=thinking").means(ReasoningWithheld),
        at("[].content.type=reasoning").means(ReasoningWithheld),
        at("[].content").answer(),
        at("[].content.text").when("[].content.type=text").answer(),
        at("[].content.text").when("[].content.type=text_delta").answer(),
        at("[].tool_call_id").means(CallId),
        at("[].tool_call_id").means(ServersResult),
        at("[].tool_call_chunks.id").means(CallId),
        at("[].tool_calls.id").means(CallId),
        at("[].content.id").means(CallId),
        at("[].tool_call_chunks.name").tool_name(),
        at("[].tool_call_chunks.args").tool(),
        at("[].tool_calls.name").tool_name(),
        at("[].content.name").tool_name(),
        at("[].response_metadata.model_name").means(Model),
        at("[].ls_model_name").means(Model),
        at("[].usage_metadata.input_tokens").read(InputTokens, Share),
        at("[].usage_metadata.input_token_details.cache_read").read(CachedTokens, Share),
        at("[].usage_metadata.output_tokens").read(OutputTokens, Share),
        at("[].usage_metadata.output_token_details.reasoning").read(ReasoningTokens, Share),
        at("[].response_metadata.finish_reason").means(StepReason),
        at("[].response_metadata.stop_reason").means(StepReason),
        at("[].response_metadata.done_reason").means(StepReason),
        at("status").when("event: end").means(FinishReason),
        // An `error` in the graph's state is the app's own business. A run fails by `event: error`.
        at("[]=DONE").means(Closed),
        EVERY_EVENT.means(Ignore),
    ],
};
