//! A turn: one message sent and its reply, over one or more requests.

mod ending;
mod measure;
mod steps;

pub use ending::Ending;

use crate::labels::Labels;
use crate::network::Timing;
use crate::pace::Pace;
use crate::paint::Tracks;
use crate::{Id, Time};
use bytemuck::Zeroable;
use ttft_stream::text::Hash;
use ttft_stream::{Decoder, Facts, Found};

/// What the loader knows of a request when it starts.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Call {
    pub id: Id,
    pub start: Time,
    pub url: Hash,
    /// Of the path with its ids collapsed. The probe fills it in.
    pub route: Hash,
    pub body_bytes: u32,
    pub is_get: bool,
    pub is_cross_origin: bool,
    /// The URL matches the site's `match` patterns, so this is a chat whatever comes back.
    pub is_matched: bool,
    /// It looks like a chat request, which is all there is to go by if no reply ever comes.
    pub looks_like_chat: bool,
}

/// Every request begins as a turn, and most are dropped without being confirmed as one.
#[derive(Zeroable)]
#[repr(C)]
pub struct Turn {
    pub is_confirmed: bool,
    pub had_input: bool,
    pub send: Time,
    /// The page's latest input when the turn began, whether or not it was the cause.
    pub input: Time,
    /// The app's name for the turn, if it called `startTurn()`.
    pub handle: Id,
    /// The app has started the turn and not ended it.
    pub is_held: bool,
    /// The tokens come from the app. It may also feed what a request brings, which must not count twice.
    pub is_fed: bool,
    /// The request that began it and the one that it reads now. Without a request, their id is 0.
    pub first: Call,
    pub latest: Call,
    /// `latest` is a stream that was open before the turn and may outlive it.
    pub is_on_channel: bool,
    steps: u32,
    pub status: u32,
    pub first_headers: Time,
    last_event: Time,
    /// When the latest request ended, or the app ended the turn.
    pub end: Time,
    ending: Ending,
    pub feedback: Time,
    /// When the tab was first hidden during the turn.
    pub hidden_at: Time,
    pub timing: Timing,
    pub tracks: Tracks,
    pub decoder: Decoder,
    pace: Pace,
    pub labels: Labels,
    /// The token counts of earlier steps.
    totals: Facts,
}

impl Turn {
    pub fn id(&self) -> Id {
        if self.handle == 0 { self.first.id } else { self.handle }
    }

    /// Whether this is a GET on which no token has come, and so perhaps only a subscription.
    pub fn is_silent_get(&self) -> bool {
        self.first.is_get && self.end == 0 && !self.is_confirmed
    }

    pub fn has(&self, id: Id) -> bool {
        id == self.handle || id == self.first.id || id == self.latest.id
    }

    /// Whether the turn takes what `id` brings. Tokens come from the app or from requests, never both.
    pub fn listens_to(&mut self, id: Id, is_token: bool) -> bool {
        if id == self.handle && self.is_held && !self.is_fed {
            let is_receiving = self.end == 0 && self.status != 0;
            if !self.tracks.has_token() && (is_token || !is_receiving) {
                self.is_fed = true;
                self.restart_decoder();
            }
        }
        if self.is_fed {
            id == self.handle && self.is_held
        } else {
            id == self.latest.id && self.end == 0
        }
    }

    /// Has `read` run the decoder, and takes what it finds as arriving at `time`.
    pub fn take(
        &mut self,
        time: Time,
        page_was_stalled: bool,
        read: &dyn Fn(&mut Decoder, ttft_stream::Sink),
    ) {
        let mut is_counted = false;
        read(&mut self.decoder, &mut |found| match found {
            Found::Event => (is_counted, self.last_event) = (false, time),
            Found::Text(kind, text) => {
                if self.tracks.add(kind, text, time) && !core::mem::replace(&mut is_counted, true) {
                    self.pace.token_event(time, page_was_stalled);
                }
            }
            Found::Unknown { source, text } => self.tracks.guess(source, text, time),
            Found::AnswerWasReasoning => self.tracks.answer_was_reasoning(),
        });
    }

    /// Decides whether this is a turn at all, now that there is more to go by.
    pub fn review(&mut self) {
        let call = &self.first;
        let went_wrong = self.ending != Ending::Done;
        let is_chat =
            call.is_matched || self.decoder.is_recognised() || call.looks_like_chat && went_wrong;
        // A GET that nobody clicked for is a subscription until a token comes.
        let is_awaited = !call.is_get || self.tracks.has_token() || self.had_input && self.end != 0;
        self.is_confirmed |= self.handle != 0 || is_chat && is_awaited;
    }

    /// Whether the page must be watched for this turn's text.
    pub fn awaits_paint(&self) -> bool {
        let is_expected = self.is_confirmed || self.first.is_matched && self.tracks.has_text();
        is_expected && self.hidden_at == 0 && self.tracks.answer().painted == 0
    }
}
