//! Follows a reply's paints to its end, for the longest time between them.

use ttft_stream::Kind;

use super::Turn;
use crate::Time;
use crate::page::Addition;

#[derive(Default)]
pub struct Silence {
    /// The first paint, as it was last known.
    since: Option<Time>,
    /// `None` if the reply has never been seen to go on.
    last_paint: Option<Time>,
    longest: Time,
    /// The first paint after the latest call, where no tokens are decoded.
    pub resumed: Option<Time>,
}

impl Silence {
    fn note(&mut self, first: Time, paint: Time) {
        self.longest = self.longest.max(paint - self.last_paint.unwrap_or(first).max(first));
        self.last_paint = Some(paint);
    }

    pub fn longest_by(&self, end: Time) -> Option<Time> {
        Some(self.longest.max(end - self.last_paint?))
    }
}

impl Turn {
    /// Takes what a frame has added to the page, if it is more of the decoded tokens.
    pub fn follow(&mut self, additions: &[Addition], time: Time) {
        let mut has_gone_on = false;
        for exchange in self.exchanges.iter_mut().filter(|it| it.has_tokens()) {
            for part in exchange.tokens.parts.followed() {
                for addition in additions {
                    let is_shown = match part.kind {
                        Kind::Tool => part.unseen.is_mentioned_in(addition),
                        _ => part.unseen.advance(addition),
                    };
                    if is_shown {
                        part.painted.get_or_insert(time);
                        has_gone_on = true;
                    }
                }
            }
        }
        self.paint_after_call = self.find_paint_after_call();
        if let Some(first) = self.first_paint().filter(|_| has_gone_on) {
            self.note_paint(first.time, time);
        }
    }

    /// Takes the times at which a reply of no known format has grown, in any order.
    pub(super) fn follow_text(&mut self, first: Time, paints: &[Time]) {
        // With hindsight, other text has proved to be the reply.
        if self.silence.since != Some(first) {
            self.silence = Silence { since: Some(first), ..Silence::default() };
        }
        let (last_call, mut last) = (self.last_call(), self.silence.last_paint);
        while let Some(&paint) = paints.iter().filter(|paint| Some(**paint) > last).min() {
            if self.silence.resumed <= last_call {
                self.silence.resumed = Some(paint);
            }
            self.note_paint(first, paint);
            last = Some(paint);
        }
    }

    /// A page may go on typing a reply out after the turn's end.
    fn note_paint(&mut self, first: Time, paint: Time) {
        let end = self.end().filter(|_| self.paused_for_tool().is_none());
        self.silence.note(first, end.map_or(paint, |end| paint.min(end.at.max(first))));
    }
}
