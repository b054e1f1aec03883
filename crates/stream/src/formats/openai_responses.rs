//! OpenAI Responses.

use super::prelude::*;

const DONE: &str = "type=response.output_item.done";

pub const FORMAT: Format = Format {
    name: "openai-responses",
    rules: &[
        at("response.object=response").when("type").identifies(),
        at("type=response.created").when("response.model").identifies(),
        at("type=response.output_item.added").identifies(),
        at("item.call_id").means(CallId),
        at("item.id").means(CallId),
        // It repeats the item. A call with a `call_id` is then only complete, and any other has been run.
        at("item.call_id").when(DONE).means(Ignore),
        at("item.id").when(DONE).means(ServersResult),
        at(DONE).means(Ignore),
        // A hosted shell answers its own call.
        at("item.type=shell_call_output").means(ToolResult),
        at("item.type=reasoning").means(Thinking),
        at("delta").when("type=response.output_text.delta").answer().identifies(),
        at("delta").when("type=response.refusal.delta").answer(),
        at("delta").when("type=response.reasoning_text.delta").reasoning().identifies(),
        at("delta").when("type=response.reasoning_summary_text.delta").reasoning().identifies(),
        at("type=response.reasoning_summary_text.delta").means(ReasoningWithheld),
        at("delta").when("type=response.function_call_arguments.delta").tool(),
        at("delta").when("type=response.custom_tool_call_input.delta").tool(),
        at("delta").when("type=response.mcp_call_arguments.delta").tool(),
        at("delta").when("type=response.code_interpreter_call_code.delta").tool(),
        // New tools come often, so every item is one but these. A built-in tool has no name but its type.
        at("item.type=message").means(NoText),
        at("item.type=reasoning").means(NoText),
        at("item.type=compaction").means(NoText),
        at("item.type=additional_tools").means(NoText),
        at("item.name").tool_name(),
        at("item.type").tool_name(),
        at("item.type=function_call").means(ClientCall),
        at("item.type=custom_tool_call").means(ClientCall),
        at("item.type=computer_call").means(ClientCall),
        at("item.type=apply_patch_call").means(ClientCall),
        at("item.type=local_shell_call").means(ClientCall),
        at("item.type=shell_call").means(ClientCall),
        at("item.execution=client").means(ClientCall),
        at("response.model").means(Model),
        at("response.usage.input_tokens").is(InputTokens),
        at("response.usage.output_tokens").is(OutputTokens),
        at("response.usage.input_tokens_details.cached_tokens").is(CachedTokens),
        at("response.usage.output_tokens_details.reasoning_tokens").is(ReasoningTokens),
        at("type=response.completed").means(Finished(Some(Finish::Stop))),
        at("response.status").means(FinishReason),
        at("response.incomplete_details.reason").means(FinishReason),
        at("type=response.completed").means(Closed),
        at("type=response.incomplete").means(Closed),
        // The Realtime API, which shares these events, ends so.
        at("type=response.done").means(Closed),
        at("type=response.failed").means(Error).identifies(),
        // A reply that is not streamed.
        at("object=response").when("output").identifies(),
        at("output.content.text").when("output.content.type=output_text").answer(),
        at("output.content.refusal").answer(),
        at("output.type=message").means(NoText),
        at("output.type=reasoning").means(NoText),
        at("output.type=compaction").means(NoText),
        at("output.name").tool_name(),
        at("output.type").tool_name(),
        at("output.call_id").means(ClientCall),
        at("model").means(Model),
        at("usage.input_tokens").is(InputTokens),
        at("usage.output_tokens").is(OutputTokens),
        at("status").when("object=response").means(FinishReason),
        at("incomplete_details.reason").means(FinishReason),
    ],
};
