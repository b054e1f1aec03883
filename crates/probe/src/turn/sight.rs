//! What a turn makes of the page.

use alloc::vec::Vec;

use ttft_stream::{Kind, Progress};

use super::Turn;
use crate::Time;
use crate::chat::Chats;
use crate::command::Attention;
use crate::evidence::by_growth::{Form, Reply, Search};
use crate::evidence::{Paint, by_tokens};
use crate::exchange::{Exchange, Opening, Way};
use crate::page::Page;

impl Turn {
    /// How closely the page must be watched for this turn's reply.
    pub fn attention(&self) -> Attention {
        let may_get_reply = self.field().is_some()
            || self.has_asked()
            || self.may_ask_unseen
            || self.exchanges.iter().any(Exchange::is_read);
        let is_seen = self.hidden_at.is_none();
        let is_paint_awaited = match self.answer_paint() {
            // Where no request ends with the reply, only the page shows how long it goes on.
            Some(paint) if paint.is_settled => {
                self.reply.is_some()
                    && !self.source().is_some_and(|it| it.way == Way::Post && it.is_stream())
                    || is_seen && self.final_paint().is_none()
            }
            _ => may_get_reply && (is_seen || !self.has_tokens()),
        };
        match () {
            () if is_paint_awaited => Attention::Page,
            () if is_seen && self.has_reply() => Attention::Changes,
            () if self.input.is_some() || self.has_asked() || self.has_reply() => Attention::Wire,
            () => Attention::Nothing,
        }
    }

    pub fn look_at(&mut self, page: &Page, chats: &Chats) {
        match self.attention() {
            Attention::Page => {}
            Attention::Changes if self.reply.is_some() => return self.find_text(page, chats),
            _ => return,
        }
        for kind in Kind::ALL {
            if !self.paints[kind as usize].is_some_and(|paint| paint.is_settled) {
                self.paints[kind as usize] = self.find_tokens(page, kind);
            }
        }
        if self.opening(Kind::Answer).or(self.opening(Kind::Reasoning)).is_some() {
            (self.reply, self.is_doubtful) = (None, false);
        } else if !self.is_aside {
            self.find_text(page, chats);
        }
    }

    pub fn settle_paints(&mut self, now: Time) {
        for paint in self.paints.iter_mut().flatten() {
            paint.is_settled |= paint.settles_at.is_some_and(|time| time <= now);
        }
    }

    pub fn is_settled_by_text(&self) -> bool {
        self.reply.is_some_and(|reply| reply.paint.is_settled)
    }

    pub(super) fn opening(&self, kind: Kind) -> Option<&Opening> {
        let mut openings =
            self.decoded().into_iter().flat_map(|exchange| &exchange.tokens.openings);
        openings.find(|opening| opening.kind == kind)
    }

    fn find_tokens(&self, page: &Page, kind: Kind) -> Option<Paint> {
        // If an agent's first step is not shown, a later one's may be.
        self.decoded().into_iter().find_map(|exchange| {
            let opening = exchange.tokens.openings.iter().find(|opening| opening.kind == kind)?;
            let is_whole = kind == Kind::Tool
                || !exchange.is_open()
                || exchange.decoder.progress() != Progress::Generating;
            by_tokens::find(page, opening, is_whole, self.input.as_ref())
        })
    }

    fn find_text(&mut self, page: &Page, chats: &Chats) {
        let streams = Vec::from_iter(self.exchanges.iter().map(|exchange| exchange.id));
        let input = self.input.clone();
        let search = Search {
            page,
            send: self.send,
            input: input.as_ref(),
            streams: &streams,
            known_looks: &chats.looks,
        };
        if !self.is_settled_by_text() {
            let reading = search.read();
            self.has_echo |= reading.has_echo;

            // A tool's name is text in one piece too.
            let found = reading.reply.filter(|it| it.form == Form::Grown || !self.has_tokens());
            let is_own = |reply: &Reply| {
                let carrier = reply.paint.arrival.and_then(|arrival| self.exchange(arrival.stream));
                carrier.is_some_and(|it| it.way != Way::Channel) || !search.interrupts_a_reply()
            };
            let found_own = found.filter(is_own);
            // What the turn has shown so far must not speak for itself.
            self.reply = None;
            self.reply = found_own.filter(|reply| chats.accepts(self, reply));
            let may_be_reply = found.is_some() || reading.has_late_text && chats.has_unseen_replies;
            self.is_doubtful = may_be_reply && self.reply.is_none();
            self.alert = self.alert.or(reading.alert);
            self.complaint =
                reading.complaint.filter(|_| chats.has_streamed || self.reply.is_none());
        }
        self.activity = self.reply.map(|reply| search.activity(&reply));
        if let Some(reply) = self.reply {
            self.follow_text(reply.paint.time, &search.paints(&reply));
        }
    }

    /// The app says that it has drawn the reply: the answer if that has begun, or else what there is.
    pub fn render(&mut self, time: Time) {
        let opening = Kind::ALL.into_iter().find_map(|kind| self.opening(kind));
        let paint = Paint {
            time,
            kind: opening.map_or(Kind::Answer, |opening| opening.kind),
            arrival: opening.map(|opening| opening.arrival),
            is_settled: true,
            settles_at: None,
            look: None,
        };
        self.rendered.get_or_insert(paint);
        let of_kind = &mut self.paints[paint.kind as usize];
        *of_kind = of_kind.filter(|found| found.is_settled).or(Some(paint));
        for exchange in &mut self.exchanges {
            exchange.tokens.parts.followed().for_each(|part| _ = part.painted.get_or_insert(time));
        }
    }
}
