//! A turn: one message and its reply. It is born when the user sends, and all that follows is evidence.
//!
//! ```text
//! Sent ──▶ Waiting ──▶ Showing ──▶ Ended
//!             ▲                      │
//!             └── a retry, or a tool's result
//! ```
//!
//! Any click or Enter key begins one, and so does a request with no input before it. Most prove to be no
//! chat, and go without a sample.

mod conclusion;
mod deadline;
mod ending;
mod measure;
mod outcome;
mod sight;
mod silence;
mod steps;
mod timeline;
mod tools;

use alloc::string::String;
use alloc::vec::Vec;

pub use outcome::{End, ErrorKind, Outcome};
use ttft_stream::Kind;

use self::silence::Silence;
use self::tools::Errands;
use crate::evidence::Paint;
use crate::evidence::by_growth::{Activity, Reply};
use crate::exchange::{Exchange, Parts, Way};
use crate::fact::Ending;
use crate::input::Input;
use crate::sample::Labels;
use crate::{Id, Time};

#[derive(Clone, Copy)]
pub enum Stage {
    /// There has been an input, and nothing yet to show that it sent anything.
    Sent,
    Waiting,
    /// The reply has begun.
    Showing,
    /// The reply is over or has failed. The turn stays open a little, for its paint or its next step.
    Ended(End),
}

/// The app has called `startTurn()`, or ended a turn that it got from `current()`.
#[derive(Clone, Copy)]
pub struct App {
    pub id: Id,
    pub start: Time,
    pub end: Option<(Time, Ending)>,
}

/// What the collector was last told of a turn that is open.
pub struct Report {
    /// That of its sample.
    pub id: String,
    pub time: Time,
    pub activity: ttft_sample::Activity,
}

#[derive(Default)]
pub struct Turn {
    pub id: Id,
    pub send: Time,
    pub input: Option<Input>,
    pub app: Option<App>,
    pub labels: Labels,
    /// In the order in which they began. Not all are steps of the turn.
    pub exchanges: Vec<Exchange>,

    /// The first paint of each [`Kind`] of decoded token.
    paints: [Option<Paint>; 3],
    /// That of the answer after a call, which is the first if the page leaves out what came before.
    paint_after_call: Option<Paint>,
    /// The paint that the app has told of.
    rendered: Option<Paint>,
    /// The reply as the page shows it, where no tokens are decoded.
    pub reply: Option<Reply>,
    activity: Option<Activity>,
    /// The page shows something that may be a reply, and may not.
    is_doubtful: bool,
    pub has_echo: bool,
    /// When the page showed an alert, and when text that is worded as an error.
    alert: Option<Time>,
    complaint: Option<Time>,
    pub feedback: Option<Time>,
    silence: Silence,
    told_calls: Parts,
    errands: Errands,

    pub report: Option<Report>,
    /// When to see whether the collector must be told more, if not at the usual time.
    pub review_at: Option<Time>,

    /// The user's latest click or Enter key since the send.
    pub clicked: Option<Time>,
    /// A click that sent something while this turn was under way, as a Stop button does.
    pub interruption: Option<Time>,
    /// On its page, a click alone may bring a reply.
    pub may_ask_unseen: bool,
    /// The page's new text is another turn's, as when this one is only a click during a reply.
    pub is_aside: bool,
    /// When the tab was first hidden, and when the device first slept.
    pub hidden_at: Option<Time>,
    pub asleep_at: Option<Time>,
}

impl Turn {
    pub fn stage(&self) -> Stage {
        match self.end() {
            Some(end) => Stage::Ended(end),
            None if self.has_reply() => Stage::Showing,
            None if self.has_asked() || self.may_ask_unseen || !self.exchanges.is_empty() => {
                Stage::Waiting
            }
            None => Stage::Sent,
        }
    }

    /// Whether `id` is one of the app's names for this turn.
    pub fn is_called(&self, id: Id) -> bool {
        let is_own = |exchange: &Exchange| exchange.way != Way::Channel;
        self.id == id
            || self.app.is_some_and(|app| app.id == id)
            || self.exchange(id).is_some_and(is_own)
    }

    pub fn exchange(&self, id: Id) -> Option<&Exchange> {
        self.exchanges.iter().find(|exchange| exchange.id == id)
    }

    pub fn exchange_mut(&mut self, id: Id) -> Option<&mut Exchange> {
        self.exchanges.iter_mut().find(|exchange| exchange.id == id)
    }

    pub fn field(&self) -> Option<Id> {
        self.input.as_ref()?.field
    }

    pub fn message_field(&self) -> Option<Id> {
        self.field().filter(|_| self.is_message())
    }

    /// Whether text has left a field.
    pub fn is_message(&self) -> bool {
        self.input.as_ref().is_some_and(|input| input.was_emptied)
    }

    /// Whether anything has gone out that a server could answer. With no input, only a request to a model counts.
    pub fn has_asked(&self) -> bool {
        let was_sent_on =
            |exchange: &Exchange| exchange.way != Way::Get && exchange.start.is_some();
        self.is_message()
            || self.app.is_some()
            || self
                .exchanges
                .iter()
                .any(|it| was_sent_on(it) && (self.input.is_some() || it.is_for_model()))
    }

    /// Whether the app has started the turn and not ended it.
    pub fn is_held(&self) -> bool {
        self.app.is_some_and(|app| app.end.is_none())
    }

    pub fn is_closed_by_app(&self) -> bool {
        self.app.is_some_and(|app| app.end.is_some())
    }

    pub fn has_tokens(&self) -> bool {
        self.exchanges.iter().any(Exchange::has_tokens)
    }

    pub fn has_reply(&self) -> bool {
        self.has_tokens() || self.reply.is_some()
    }

    fn paints(&self) -> impl Iterator<Item = Paint> {
        let [answer, reasoning, tool] = self.paints;
        let by_text = self.reply.map(|reply| reply.paint);
        let all = [self.rendered, answer, by_text, self.paint_after_call, reasoning, tool];
        // A tab that comes back paints all that it has missed.
        let visible = self.send..=self.hidden_at.unwrap_or(Time::MAX);
        all.into_iter().flatten().filter(move |paint| visible.contains(&paint.time))
    }

    pub fn first_paint(&self) -> Option<Paint> {
        self.paints().min_by_key(|paint| paint.time)
    }

    pub fn answer_paint(&self) -> Option<Paint> {
        self.paints().filter(|paint| paint.kind == Kind::Answer).min_by_key(|paint| paint.time)
    }
}
