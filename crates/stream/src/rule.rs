//! The language that formats are written in: this value, in an event that also has that one, means this.
//!
//! A pattern picks out values of an event, and is hashed at compile time.
//!
//! | Pattern | Picks out |
//! |---|---|
//! | `choices.delta.content` | The values at this path. It leaves out array indexes |
//! | `type=message_stop` | Those of them that have this text |
//! | `params.namespace=` | Those of them that are empty |
//! | `[].content` | The same within an event that is an array |
//! | `event: end` | A server-sent event of this name |

use crate::Kind;
use crate::hash::Hash;
use crate::outcome::Finish;
use ttft_sample::{Label, Number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Number(Number),
    Label(Label),
}

/// How a provider's value becomes a number of the sample.
#[derive(Clone, Copy)]
pub enum Reading {
    /// Usage is cumulative and may be revised, so the last value wins.
    AsIs,
    /// A part that the provider counts outside the field, added to what the same event said of it.
    Extra,
    /// One model call's share, added to what earlier events said.
    Share,
    /// Of the first model call. Later values are passed over.
    First,
    /// Input and output tokens together, which shows whether the output count leaves out reasoning.
    Total,
    Seconds,
    Nanoseconds,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Nothing but that the stream has this format.
    Signature,
    /// Later rules do not apply to this event, nor do the errors that all formats share.
    Ignore,

    Text(Kind),
    /// An exception to a later rule that would take this value for text.
    NoText,
    /// Reasoning begins.
    Thinking,

    Model,
    Count(Number, Reading),
    Told(Field),
    /// The count of output tokens covers text that is streamed only in part, or not in sequence.
    Uncountable,
    /// The model reasoned, and sends a summary of that or nothing.
    ReasoningWithheld,

    /// Tells the event's message from others in the stream. It comes before the next three.
    MessageId,
    /// The message is not the model's: its text and facts are passed over.
    Mute,
    Unmute,
    /// The event holds the whole message so far, and only what has been added is new.
    Cumulative,

    /// Tells a call from others. The event's nth belongs to its nth name or result, whose rule follows.
    CallId,
    /// The name of a tool that is called, which is also a token.
    ToolName,
    /// A token of a call that has no name.
    UnnamedCall,
    /// A call that the client must answer, unless the stream brings its result.
    ClientCall,
    ToolResult,
    /// The result of a call that was never the client's. Names in the event are no new calls.
    ServersResult,

    /// The stream is whole wherever it ends, unless it has promised more.
    EndIsOptional,
    PromisesMore,
    /// Another model call of the run begins.
    StepStart,
    /// Why one model call stopped, in a run that may go on.
    StepReason,
    /// Why the reply stopped, as one of the words in `formats/reasons.rs`.
    FinishReason,
    /// The model has finished, though usage may follow.
    Finished(Option<Finish>),
    /// Nothing more belongs to this reply.
    Closed,
    /// A failure, unless the value is `false`, zero or empty.
    Error,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub pattern: Hash,
    pub conditions: [Option<Hash>; 2],
    pub meaning: Meaning,
    pub identifies: bool,
}

pub struct Format {
    pub name: &'static str,
    /// Applied in order. An event's text of each kind comes from the first path that has any.
    pub rules: &'static [Rule],
}

/// Starts a rule about the values that `pattern` picks out.
pub const fn at(pattern: &str) -> Rule {
    Rule { pattern: Hash::of_path(pattern), ..EVERY_EVENT }
}

/// Starts a rule that applies once to each event.
pub const EVERY_EVENT: Rule = Rule {
    pattern: Hash::EMPTY,
    conditions: [None; 2],
    meaning: Meaning::Signature,
    identifies: false,
};

impl Rule {
    /// The event must also have a value that `pattern` picks out, if only `null`. Where the two paths
    /// differ in their last key alone, it must be in the very same object.
    pub const fn when(self, pattern: &str) -> Self {
        assert!(self.conditions[1].is_none(), "a rule has at most two conditions");
        Self { conditions: [Some(Hash::of_path(pattern)), self.conditions[0]], ..self }
    }

    /// A string that matches gives the format away, so nothing but a chat may have one.
    pub const fn identifies(self) -> Self {
        Self { identifies: true, ..self }
    }

    pub const fn means(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    pub const fn answer(self) -> Self {
        self.means(Meaning::Text(Kind::Answer))
    }

    pub const fn reasoning(self) -> Self {
        self.means(Meaning::Text(Kind::Reasoning))
    }

    pub const fn tool(self) -> Self {
        self.means(Meaning::Text(Kind::Tool))
    }

    pub const fn tool_name(self) -> Self {
        self.means(Meaning::ToolName)
    }

    pub const fn is(self, field: Number) -> Self {
        self.read(field, Reading::AsIs)
    }

    pub const fn adds_to(self, field: Number) -> Self {
        self.read(field, Reading::Extra)
    }

    pub const fn read(self, field: Number, reading: Reading) -> Self {
        self.means(Meaning::Count(field, reading))
    }
}
