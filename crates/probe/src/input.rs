//! A click or an Enter key, which may have sent a message.

use alloc::string::String;

use crate::fact::Span;
use crate::wire::unescaped_words;
use crate::words::{fold, has_phrase, head};
use crate::{Id, SECOND, Time};

/// Enough of a message to know it again.
const OPENING_BYTES: usize = 24;

#[derive(Clone)]
pub struct Input {
    /// When the page got to handle it.
    pub handled: Time,
    /// The text field, if it held text.
    pub field: Option<Id>,
    /// Where the page's text field stands. Replies are shown above or below it.
    pub column: Option<Span>,
    /// The field lost its text afterwards, as it does when a message is sent.
    pub was_emptied: bool,
    /// Of the field, or else of the button, whose label is the message if it is a suggestion.
    pub words: String,
    /// The first of them.
    opening: String,
}

impl Input {
    pub fn new(handled: Time, field: Option<Id>, column: Option<Span>, text: &str) -> Self {
        let first_line =
            text.split('\n').map(fold).find(|line| !line.is_empty()).unwrap_or_default();
        let opening = head(&first_line, OPENING_BYTES).into();
        Self { handled, field, column, was_emptied: false, words: fold(text), opening }
    }

    /// How long an app may take over its next step, with nothing to show that a message was sent.
    pub fn patience(&self) -> Time {
        if self.field.is_some() { 5 * SECOND } else { 2 * SECOND }
    }

    /// Whether folded text holds the message.
    pub fn is_quoted_in(&self, words: &str) -> bool {
        has_phrase(words, &self.opening)
    }

    /// Whether the bytes of a request hold the message.
    pub fn is_sent_in(&self, body: &[u8]) -> bool {
        self.is_quoted_in(&unescaped_words(body))
    }

    /// A message of emoji alone cannot be known again.
    pub fn has_words(&self) -> bool {
        !self.opening.is_empty()
    }
}
