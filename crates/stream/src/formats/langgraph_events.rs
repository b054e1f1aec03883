//! A LangGraph server's protocol events, from `/stream/events` or a socket. The server runs the tools.

use super::prelude::*;

const BLOCK_START: &str = "params.data.event=content-block-start";
const BLOCK_DELTA: &str = "params.data.event=content-block-delta";
const FINISH: &str = "params.data.event=message-finish";
/// Each node and subgraph has a life cycle of its own, under its name.
const WHOLE_RUN: &str = "params.namespace=";

pub const FORMAT: Format = Format {
    name: "langgraph",
    rules: &[
        at("method=lifecycle").when("params.namespace").when("params.data.event").identifies(),
        at("method=messages").when("params.namespace").when("params.data.event").identifies(),
        // Only a message's start says whose it is.
        at("params.namespace").means(MessageId),
        at("params.node").means(MessageId),
        at("params.data.event=message-start").means(Unmute),
        at("params.data.role=tool").when("method=messages").means(Mute),
        at("params.data.role=human").when("method=messages").means(Mute),
        at("params.data.role=user").when("method=messages").means(Mute),
        at("params.data.role=system").when("method=messages").means(Mute),
        at("params.data.event=message-start").means(StepStart),
        at("params.data.content.reasoning").when(BLOCK_START).reasoning(),
        at("params.data.delta.reasoning").when(BLOCK_DELTA).reasoning(),
        at("params.data.content.text").when(BLOCK_START).answer(),
        at("params.data.delta.text").when(BLOCK_DELTA).answer(),
        at("params.data.content.id").when(BLOCK_START).means(CallId),
        at("params.data.delta.fields.id").means(CallId),
        at("params.data.tool_call_id").means(CallId),
        at("params.data.event=tool-finished").means(ServersResult),
        at("params.data.event=tool-error").means(ServersResult),
        at("params.data.role=tool").when("method=messages").means(ServersResult),
        at("params.data.content.name").when(BLOCK_START).tool_name(),
        at("params.data.delta.args").when(BLOCK_DELTA).tool(),
        at("params.data.delta.fields.name").when(BLOCK_DELTA).tool_name(),
        // Whether a provider's blocks are a summary does not show.
        at("params.data.content.type=reasoning").means(ReasoningWithheld),
        at("params.data.metadata.model").when("method=messages").means(Model),
        at("params.data.usage.input_tokens").when(FINISH).read(InputTokens, Share),
        at("params.data.usage.input_token_details.cache_read")
            .when(FINISH)
            .read(CachedTokens, Share),
        at("params.data.usage.output_tokens").when(FINISH).read(OutputTokens, Share),
        at("params.data.usage.output_token_details.reasoning")
            .when(FINISH)
            .read(ReasoningTokens, Share),
        at("params.data.reason").when(FINISH).means(StepReason),
        at("params.data.event=completed").when("method=lifecycle").when(WHOLE_RUN).means(Closed),
        at("params.data.event=interrupted").when("method=lifecycle").when(WHOLE_RUN).means(Closed),
        at("params.data.event=failed").when("method=lifecycle").when(WHOLE_RUN).means(Closed),
        at("params.data.event=failed").when("method=lifecycle").when(WHOLE_RUN).means(Error),
    ],
};
