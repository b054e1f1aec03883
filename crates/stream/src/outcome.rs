//! How far a reply has come and how it ended, by its own word.

use crate::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Generating,
    /// The model has finished. A page that stops reading now has lost no text.
    Finished,
    /// The reply's last event has come, though the connection may stay open.
    Closed,
}

/// Why the model stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Stop,
    Length,
    Tool,
    /// A safety stop or a refusal.
    Filter,
}

impl Finish {
    /// The value of `finish`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Stop => "stop",
            Self::Length => "length",
            Self::Tool => "tool",
            Self::Filter => "filter",
        }
    }
}

/// What a format's word for an ending means.
#[derive(Clone, Copy)]
pub enum Reason {
    NotYet,
    Finished(Option<Finish>),
    Failed,
}

#[derive(Default)]
pub struct Outcome {
    pub progress: Progress,
    pub failed: bool,
    pub end_is_optional: bool,
    pub promised_more: bool,
    /// The last token was part of a tool call.
    pub is_after_tool: bool,
    /// Calls that the client is yet to answer.
    pub open_calls: u32,
    finish: Option<Finish>,
}

impl Outcome {
    /// A token takes back an ending, since that was only the end of a step.
    pub fn token(&mut self, kind: Kind) {
        self.begin_step();
        self.is_after_tool = kind == Kind::Tool;
        if !self.is_after_tool {
            // A model that goes on has had its results.
            self.open_calls = 0;
        }
    }

    pub fn begin_step(&mut self) {
        (self.progress, self.finish) = (Progress::Generating, None);
    }

    /// The run decides what comes of a step that failed or called a tool, so those say nothing.
    pub fn end_step(&mut self, reason: Reason) {
        self.finish = match reason {
            Reason::Finished(Some(Finish::Stop)) if self.is_after_tool => None,
            Reason::Finished(finish) => finish.filter(|finish| *finish != Finish::Tool),
            Reason::Failed | Reason::NotYet => None,
        };
    }

    pub fn end(&mut self, reason: Reason) {
        match reason {
            Reason::NotYet => return,
            Reason::Failed => self.failed = true,
            Reason::Finished(finish) => self.finish = finish.or(self.finish),
        }
        if self.progress == Progress::Generating {
            self.progress = Progress::Finished;
        }
    }

    pub fn calls_tool(&self) -> bool {
        let is_cut_short = matches!(self.finish, Some(Finish::Length | Finish::Filter));
        self.open_calls > 0 && !self.failed && !is_cut_short
    }

    pub fn finish_reason(&self) -> Option<Finish> {
        match self.finish {
            // Gemini, Ollama and OpenAI's Responses say the same after a call as after an answer.
            Some(Finish::Stop) if self.calls_tool() => Some(Finish::Tool),
            finish => finish,
        }
    }

    /// Whether a stream that stops here lacks the end that it should have.
    pub fn lacks_end(&self) -> bool {
        let has_ended =
            self.progress != Progress::Generating || self.finish.is_some() || self.failed;
        !has_ended && (self.promised_more || !self.end_is_optional)
    }
}
