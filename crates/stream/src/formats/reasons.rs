//! The words in which formats say why a reply ended.
//!
//! They share one list, because gateways and agent servers pass on a provider's word as it is.

use crate::hash::Hash;
use crate::outcome::{Finish, Reason};

/// In lower case, with `_` for `-`. The digits are Gemini's, when it sends its enum as a number.
/// From 9 on, they mean one thing on Vertex and another in its own API.
static WORDS: [(Reason, &[Hash]); 6] = [
    (Reason::NotYet, &hashes(["in_progress", "queued", "null", "finish_reason_unspecified", "0"])),
    (
        Reason::Finished(Some(Finish::Stop)),
        &hashes([
            "stop",
            "end_turn",
            "stop_sequence",
            "complete",
            "completed",
            "eos",
            "eos_token",
            "finish",
            "stop_criteria_met",
            "1",
        ]),
    ),
    (
        Reason::Finished(Some(Finish::Length)),
        &hashes([
            "length",
            "max_tokens",
            "max_output_tokens",
            "model_length",
            "model_context_window_exceeded",
            "continuation",
            "incomplete",
            "budget_exceeded",
            "2",
        ]),
    ),
    (
        Reason::Finished(Some(Finish::Tool)),
        &hashes([
            "tool_calls",
            "tool_call",
            "tool_use",
            "function_call",
            "pause_turn",
            "requires_action",
        ]),
    ),
    (
        Reason::Finished(Some(Finish::Filter)),
        &hashes([
            "content_filter",
            "content_filtered",
            "refusal",
            "guardrail_intervened",
            "sensitive",
            "safety",
            "recitation",
            "language",
            "blocklist",
            "prohibited_content",
            "spii",
            "model_armor",
            "image_safety",
            "image_recitation",
            "image_prohibited_content",
            "3",
            "4",
            "6",
            "7",
            "8",
        ]),
    ),
    (
        Reason::Failed,
        &hashes([
            "error",
            "failed",
            "cancelled",
            "abort",
            "aborted",
            "timeout",
            "server_timeout",
            "network_error",
            "insufficient_system_resource",
            "schema_enforcement_failed",
            "malformed_model_output",
            "malformed_tool_use",
            "malformed_function_call",
            "malformed_response",
            "unexpected_tool_call",
            "too_many_tool_calls",
            "missing_thought_signature",
            "no_image",
        ]),
    ),
];

impl Reason {
    /// A word that is not listed, such as `other`, still says that the model has finished.
    pub fn of(word: &[u8]) -> Self {
        let normal = |byte: &u8| if *byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
        let hash = word.iter().fold(Hash::EMPTY, |hash, byte| hash.and(&[normal(byte)]));
        let listed = WORDS.iter().find(|(_, words)| words.contains(&hash));
        listed.map_or(Self::Finished(None), |(reason, _)| *reason)
    }
}

const fn hashes<const COUNT: usize>(words: [&str; COUNT]) -> [Hash; COUNT] {
    let (mut hashes, mut index) = ([Hash::EMPTY; COUNT], 0);
    while index < COUNT {
        hashes[index] = Hash::of(words[index]);
        index += 1;
    }
    hashes
}
