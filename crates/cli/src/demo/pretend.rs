//! A stand-in for a model. It streams as OpenAI does: a role chunk at once, and tokens after a wait.
//! Every third turn, from the second on, it is an agent that calls a tool of the page's.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::Message;

pub const MODEL: &str = "pretend-model";

const REPLIES: [&str; 3] = [
    "This is a pretend model: it has not read your message, and its wait was a random pause. The timing is real, \
     though. The probe measured it in your browser, from your key press to the paint of my first word. \
     Send another message, and I will act as an agent.",
    "Here is the answer that you were waiting for. My first token came quickly, but it only said that I would \
     look. Then the page ran a pretend tool. The timeline shows both waits.",
    "Still pretending! My first chunk carried only a role, and came well before any text. The probe skipped it, \
     because you could not read it. Try Stop before I answer, and see the turn counted as abandoned. To time a \
     real model, start the demo with --upstream and --model.",
];

const AGENTS_TURN: usize = 1;

pub(super) fn reply(messages: &[Message]) -> impl IntoResponse + use<> {
    let is_users = |message: &&Message| message.role == "user";
    let turn = messages.iter().filter(is_users).count().saturating_sub(1) % REPLIES.len();
    let calls_tool = turn == AGENTS_TURN && messages.last().is_some_and(|last| is_users(&last));
    let reply = if calls_tool { "Let me look that up." } else { REPLIES[turn] };
    let words: Vec<_> = reply.split_inclusive(' ').collect();
    let prompt_words: usize =
        messages.iter().map(|message| message.content.split_whitespace().count()).sum();
    let usage = json!({ "prompt_tokens": prompt_words, "completion_tokens": words.len() });
    let chunk = |delta: Value, finish_reason: Option<&str>, usage: Option<Value>| {
        let choices = json!([{ "index": 0, "delta": delta, "finish_reason": finish_reason }]);
        json!({ "object": "chat.completion.chunk", "model": MODEL, "choices": choices, "usage": usage }).to_string()
    };

    let mut events = vec![(0, chunk(json!({ "role": "assistant", "content": "" }), None, None))];
    for (at, word) in words.into_iter().enumerate() {
        let pause_ms = rand::random_range(if at == 0 { 250..900 } else { 15..45 });
        events.push((pause_ms, chunk(json!({ "content": word }), None, None)));
    }
    if calls_tool {
        let function = json!({ "name": "look_up", "arguments": "{}" });
        let call = json!({ "index": 0, "id": "call_1", "type": "function", "function": function });
        events.push((30, chunk(json!({ "tool_calls": [call] }), None, None)));
    }
    let reason = if calls_tool { "tool_calls" } else { "stop" };
    events.extend([(0, chunk(json!({}), Some(reason), Some(usage))), (0, "[DONE]".to_owned())]);
    Sse::new(stream::iter(events).then(async |(pause_ms, data)| {
        tokio::time::sleep(Duration::from_millis(pause_ms)).await;
        Ok::<_, Infallible>(Event::default().data(data))
    }))
}
