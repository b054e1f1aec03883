//! Dify's chat, agent and workflow apps. The server runs the tools, and names no model or finish reason.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "dify",
    rules: &[
        at("event=workflow_started").when("task_id").when("workflow_run_id").identifies(),
        at("event=agent_thought").when("task_id").identifies(),
        at("event=message").when("answer").when("task_id").identifies(),
        at("event=message").when("answer").when("message_id").identifies(),
        at("event=error").when("conversation_id").when("code").identifies(),
        at("answer").when("event=message").answer(),
        at("answer").when("event=agent_message").answer().identifies(),
        at("data.text").when("event=text_chunk").when("task_id").answer().identifies(),
        at("id").when("event=agent_thought").means(CallId),
        at("observation").when("event=agent_thought").means(ServersResult),
        // Its `thought` repeats what was streamed.
        at("tool").when("event=agent_thought").tool_name(),
        at("metadata.usage.prompt_tokens").is(InputTokens),
        at("metadata.usage.completion_tokens").is(OutputTokens),
        // A chat flow sends the first two in either order, and speech may follow, so neither closes it.
        at("event=message_end").means(Finished(None)),
        at("event=workflow_finished").means(Finished(None)),
        at("event=workflow_paused").means(Finished(None)),
        // A node that fails may have a fallback.
        at("data.status=failed").when("event=workflow_finished").means(Error),
    ],
};
