//! Works out a finished turn's sample.

use super::{Ending, Turn};
use crate::json::Json;
use crate::server_timing::TIME_TO_HEADERS;
use crate::{MS, set_duration};
use ttft_sample::{Flag, Label, Number};
use ttft_stream::text::Hash;
use ttft_stream::{Facts, Kind};

const CACHES: [Hash; 3] = [Hash::of("miss"), Hash::of("prefix"), Hash::of("semantic")];

impl Turn {
    /// Writes the sample of the page's turn `number`.
    pub fn write(&mut self, number: u32, json: &mut Json) {
        let mut facts = self.told();
        facts.set_label(Label::Outcome, self.outcome().as_bytes());
        facts.set_number(Number::Turn, number.into());
        facts.set_number(Number::Steps, self.steps.max(1).into());
        if self.first.body_bytes > 0 {
            facts.set_number(Number::PromptBytes, self.first.body_bytes.into());
        }
        self.describe_times(&mut facts);
        json.flag(Flag::Hidden.name(), self.was_hidden());
        if self.tracks.has_token() {
            let kind = if self.tracks.first_paint != 0 {
                self.tracks.shown_kind
            } else {
                self.tracks.first_kind
            };
            facts.set_label(Label::FirstTokenKind, kind.name().as_bytes());
            // The count of a reply that was cut short is stale, or covers tokens that never came.
            let is_whole = self.steps < 2 && self.ending == Ending::Done;
            let tokens = if is_whole { self.decoder.streamed_tokens(&facts) } else { f64::NAN };
            json.flag(Flag::Streamed.name(), self.is_fed || self.decoder.is_streamed());
            if let Some(is_buffered) = self.pace.describe(tokens, &mut facts) {
                json.flag(Flag::Buffered.name(), is_buffered);
            }
        }
        json.facts(&facts);
        self.labels.write_tags(json);
    }

    /// What the stream and the server have said, unless the app says otherwise.
    fn told(&mut self) -> Facts {
        self.add_up_counts();
        let mut facts = self.decoder.facts;
        facts.overlay(&self.totals);
        facts.overlay(&self.labels.facts);
        if !CACHES.contains(&Hash::EMPTY.and(facts.label(Label::Cache))) {
            let cached = facts.number(Number::CachedTokens);
            facts.set_label(
                Label::Cache,
                cached.map_or("", |count| if count > 0.0 { "prefix" } else { "miss" }).as_bytes(),
            );
        }
        facts
    }

    fn describe_times(&self, facts: &mut Facts) {
        let (tracks, timing, answer) = (&self.tracks, &self.timing, self.tracks.answer());
        // With nothing painted, the wait is known only if there was no reasoning that might be hidden.
        let is_known = tracks.first_paint != 0 || tracks.first_kind == Kind::Answer;
        let arrived = if is_known { tracks.all[tracks.shown_kind as usize].arrived } else { 0 };
        // The browser's clock and the page's are coarsened apart, so either can be a little ahead.
        let limit = if arrived == 0 { crate::NEVER } else { arrived };
        let start = self.first.start.min(limit);
        let (mut on_wire, mut first_byte) = (start, self.first_headers);
        // After a second request, the server's time is no longer that of the first.
        let time_to_headers =
            if self.steps < 2 { facts.number_or_nan(TIME_TO_HEADERS) } else { f64::NAN };
        facts.set_number(Number::TransitMs, f64::NAN);
        if timing.request_start != 0 {
            on_wire = timing.request_start.max(start).min(limit);
            first_byte = timing.response_start.min(limit);
            timing.describe(on_wire - start, self.first.is_cross_origin, facts);
            facts.set_number(
                Number::TransitMs,
                (first_byte - on_wire) as f64 / MS as f64 - time_to_headers,
            );
        }
        set_duration(facts, Number::WaitMs, arrived - on_wire);
        set_duration(facts, Number::RenderMs, tracks.first_paint - limit);
        // A reply that comes whole ends before it is painted.
        let end = self.finish().max(tracks.first_paint).max(answer.painted);
        for (field, time) in [
            (Number::TtftMs, tracks.first_paint),
            (Number::FirstByteMs, first_byte),
            (Number::FirstTokenMs, tracks.first_token),
            (Number::FirstAnswerMs, answer.arrived),
            (Number::AnswerMs, answer.painted),
            (Number::FeedbackMs, self.feedback),
            (Number::E2eMs, end),
            (Number::AppMs, start),
        ]
        .iter()
        {
            set_duration(facts, *field, time - self.send);
        }
    }
}
