//! Works out a finished turn's sample.

use super::Turn;
use crate::request::Request;
use crate::sample::Sample;
use crate::{Time, UNKNOWN, is_known};
use ttft_sample::{Flag, Label, Number};
use ttft_stream::{Kind, TOLD_LABELS, TOLD_NUMBERS};

impl Turn {
    /// Later sources overrule earlier ones: the stream, then the server's headers, then the app.
    pub fn sample(&self) -> Sample {
        let mut sample = Sample::default();
        sample.label(Label::Outcome, self.outcome().as_bytes());
        sample.number(Number::Turn, f64::from(self.number));
        sample.flag(Flag::Hidden, self.was_hidden());
        self.describe_times(&mut sample);
        self.describe_phases(&mut sample);
        self.describe_reply(&mut sample);
        for request in self.requests.iter().rev() {
            sample.overlay(&request.server.fields);
        }
        sample.overlay(&self.labels);
        sample
    }

    fn describe_times(&self, sample: &mut Sample) {
        let mut since_send = |field: Number, time: Time| sample.number(field, time - self.send);
        let answer = self.tracks.tokens().find(|track| track.shown_kind() == Kind::Answer);
        let answer_painted = self.tracks.shown_answer().map_or(UNKNOWN, |track| track.painted);
        let first_painted = self.tracks.first_shown().map_or(UNKNOWN, |track| track.painted);
        since_send(Number::TtftMs, first_painted);
        since_send(
            Number::FirstTokenMs,
            self.tracks.tokens().next().map_or(UNKNOWN, |track| track.arrived),
        );
        since_send(Number::FirstAnswerMs, answer.map_or(UNKNOWN, |track| track.arrived));
        since_send(Number::AnswerMs, answer_painted);
        since_send(Number::FeedbackMs, self.feedback);
        // A reply that comes whole ends before it is painted.
        since_send(Number::E2eMs, self.end().max(first_painted).max(answer_painted));
        if let Some(track) = self.tracks.first_shown().or(self.tracks.tokens().next()) {
            sample.label(Label::FirstTokenKind, track.shown_kind().name().as_bytes());
        }
    }

    fn describe_phases(&self, sample: &mut Sample) {
        let request = self.first();
        // With nothing painted, the wait is known only if there was no reasoning that might be hidden.
        let first_token =
            self.tracks.tokens().next().filter(|track| track.kind == Some(Kind::Answer));
        let (arrived, painted) = self
            .tracks
            .first_shown()
            .or(first_token)
            .map_or((UNKNOWN, UNKNOWN), |track| (track.arrived, track.painted));
        let start = request.start.min(arrived);
        let (mut on_wire, mut first_byte) = (start, request.headers_at);
        if let Some(timing) =
            request.timing.as_ref().filter(|timing| timing.is_shown_before(arrived))
        {
            on_wire = timing.describe(start, request.call.is_cross_origin, sample);
            if timing.response_start > 0.0 {
                first_byte = timing.response_start.max(on_wire).min(arrived);
                sample.number(Number::TransitMs, first_byte - on_wire - request.server.headers);
            }
        }
        sample.number(Number::AppMs, start - self.send);
        sample.number(Number::FirstByteMs, first_byte - self.send);
        sample.number(Number::WaitMs, arrived - on_wire);
        sample.number(Number::RenderMs, painted - arrived);
        sample.number(Number::PromptBytes, request.call.body_bytes);
        sample.label(Label::Route, &request.route);
    }

    /// The requests whose bodies count: the app's feed or the network's, but not both.
    fn sources(&self) -> impl DoubleEndedIterator<Item = &Request> {
        let counts =
            |request: &&Request| self.fed_by_app.is_none_or(|by_app| by_app == request.is_manual());
        self.requests.iter().map(Box::as_ref).filter(counts)
    }

    fn describe_reply(&self, sample: &mut Sample) {
        let steps = self.requests.iter().filter(|request| !request.is_manual()).count().max(1);
        sample.number(Number::Steps, steps as f64);
        for field in TOLD_NUMBERS {
            // Token counts add up over the steps. Timings are those of the first step that has them.
            let is_summed = field as u8 >= Number::InputTokens as u8 && field != Number::Inflight;
            let values = self.sources().map(|request| request.decoder.facts().number_or_nan(field));
            let total = values
                .filter(|value| is_known(*value))
                .reduce(|sum, value| if is_summed { sum + value } else { sum });
            if let Some(total) = total {
                sample.number(field, total);
                if field == Number::CachedTokens {
                    sample.label(Label::Cache, if total > 0.0 { b"prefix" } else { b"miss" });
                }
            }
        }
        for request in self.sources() {
            for field in TOLD_LABELS {
                if let Some(text) = request.decoder.facts().label(field) {
                    sample.label(field, text);
                }
            }
        }
        if let (true, Some(request)) = (self.tracks.has_token(), self.sources().next_back()) {
            let is_streamed = request.is_manual() || request.is_streaming();
            sample.flag(Flag::Streamed, is_streamed);
            if is_streamed {
                // The count of a reply that was cut short is stale, or covers tokens that never came.
                let is_whole = steps == 1 && self.outcome() == "ok";
                self.pace.describe(
                    if is_whole { request.decoder.streamed_tokens() } else { UNKNOWN },
                    sample,
                );
            }
        }
    }
}
