//! Finds the tokens, usage and errors in the bytes of an LLM reply, whatever its format.
//!
//! The same decoder runs in the browser and in the command line tool. It has no I/O and no clock,
//! and its memory is bounded whatever it is fed.
//!
//! ```
//! use ttft_stream::{Decoder, Found, Kind};
//!
//! let mut decoder = Decoder::default();
//! let mut answer = Vec::new();
//! for chunk in [r#"data: {"choices":[{"delta":{"con"#, r#"tent":"Hi"}}]}"#] {
//!     decoder.feed(chunk.as_bytes(), &mut |found| {
//!         if let Found::Text(Kind::Answer, text) = found {
//!             answer.extend_from_slice(text);
//!         }
//!     });
//! }
//! assert_eq!(answer, b"Hi");
//! assert_eq!(decoder.format(), Some("openai-chat"));
//! ```
//!
//! Bytes pass through `framing` (where does a JSON value start?), `json` (which values does it
//! hold?) and `formats` (what do they mean?). A new format is one table in `formats/`.
#![no_std]

extern crate alloc;

mod decoder;
mod event;
mod facts;
mod formats;
mod framing;
mod hash;
mod json;
mod messages;
mod outcome;
mod quoting;
mod reply;
mod rule;
mod summary;
pub mod text;
mod think;
mod wanted;

pub use decoder::Decoder;
pub use facts::Facts;
pub use outcome::{Finish, Progress};
pub use summary::{FirstToken, Summary};

/// What generated text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Answer,
    Reasoning,
    Tool,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Answer, Self::Reasoning, Self::Tool];

    /// The value of `first_token_kind`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Reasoning => "reasoning",
            Self::Tool => "tool",
        }
    }
}

/// What the decoder reports as it reads. Text is UTF-8 as the server sent it, unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found<'a> {
    /// A complete event that holds JSON. Its text follows.
    Event,
    /// Generated text. It is a token unless it [is blank](text::is_blank).
    Text(Kind, &'a [u8]),
    /// A `</think>` that nothing opened: what was reported as the answer so far was reasoning.
    AnswerWasReasoning,
    /// The model has begun to reason, whether or not any text of that follows.
    Thinking,
    /// A tool is called. A call may be told more than once, and its name may be empty.
    Call(Option<CallId>, &'a [u8]),
    /// A call has had its result.
    Result(Option<CallId>),
}

/// The same for a call and its result.
pub type CallId = u32;

/// Receives what the decoder finds.
pub type Sink<'a> = &'a mut dyn FnMut(Found);
