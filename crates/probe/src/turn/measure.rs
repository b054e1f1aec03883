//! Works out a finished turn's sample.

use alloc::string::String;

use ttft_sample::{Flag, Label, Number};
use ttft_stream::{Facts, Kind};

use super::{End, Outcome, Turn};
use crate::evidence::Paint;
use crate::evidence::by_growth::Form;
use crate::exchange::{Exchange, Pace, Way};
use crate::fact::Transport;
use crate::sample::{Sample, push_decimal};
use crate::{Time, milliseconds};

const COUNTS: [Number; 4] =
    [Number::InputTokens, Number::CachedTokens, Number::OutputTokens, Number::ReasoningTokens];

impl Turn {
    /// Text in one piece beside a failure is the error's own.
    pub fn forget_text_of_error(&mut self, end: End) {
        let has_failed = matches!(end.outcome, Outcome::Error(_));
        self.reply.take_if(|reply| has_failed && reply.form != Form::Grown);
    }

    pub fn measure(&self, end: End) -> Sample {
        let steps = self.steps();
        let mut sample = Sample::default();
        (sample.send, sample.facts, sample.tags) =
            (self.send, self.told(&steps), self.labels.tags.clone());
        self.describe_requests(&steps, &mut sample);
        self.describe_outcome(end, &mut sample);
        self.describe_reply(&mut sample);
        self.describe_tools(end, &mut sample);
        // The clock may or may not have run while the device slept.
        let paint = self.first_paint();
        if self.asleep_at.is_none_or(|at| paint.is_some_and(|paint| paint.time <= at)) {
            self.describe_times(&steps, end, &mut sample);
        }
        if self.asleep_at.is_none_or(|at| end.at <= at) {
            self.describe_pace(end, &mut sample);
        }
        sample
    }

    /// What the streams and the server have said, unless the app says otherwise.
    fn told(&self, steps: &[&Exchange]) -> Facts {
        let is_echoed_by_app = self.source().is_some_and(|it| it.transport != Transport::App);
        let (mut facts, mut totals) = (Facts::default(), [None; COUNTS.len()]);
        for step in steps.iter().filter(|it| !(is_echoed_by_app && it.transport == Transport::App))
        {
            facts.overlay(&step.decoder.facts);
            for (total, field) in totals.iter_mut().zip(COUNTS) {
                if let Some(count) = step.decoder.facts.number(field) {
                    *total = Some(total.unwrap_or(0.0) + count);
                }
            }
        }
        totals.into_iter().zip(COUNTS).for_each(|(total, field)| facts.set_number(field, total));
        facts.overlay(&self.labels.facts);
        let of_app =
            self.labels.facts.number(Number::InputTokens).filter(|_| self.last_call().is_none());
        let of_first_step = self.decoded().first().and_then(|it| it.decoder.context_tokens());
        facts.set_number(Number::ContextTokens, of_app.or(of_first_step));
        if facts.label(Label::Model).is_none() {
            let requested = String::from(facts.label(Label::RequestedModel).unwrap_or_default());
            facts.set_label(Label::Model, &requested);
        }
        if !matches!(facts.label(Label::Cache), Some("miss" | "prefix" | "semantic")) {
            let cached = facts.number(Number::CachedTokens);
            facts.set_label(
                Label::Cache,
                cached.map_or("", |it| if it > 0.0 { "prefix" } else { "miss" }),
            );
        }
        facts
    }

    fn describe_requests(&self, steps: &[&Exchange], sample: &mut Sample) {
        let facts = &mut sample.facts;
        let requests = steps.iter().filter(|step| step.way != Way::Channel).count();
        facts.set_number(Number::Steps, Some(requests.max(1) as f64));
        if let Some(first) = first_request(steps) {
            if facts.label(Label::Route).is_none() {
                facts.set_label(Label::Route, &first.route);
            }
            facts.set_number(
                Number::PromptBytes,
                first.body_bytes.filter(|it| *it > 0).map(f64::from),
            );
        }
        let last = steps.iter().rev().find(|step| step.way != Way::Channel);
        if let Some(status) = last.and_then(|last| last.status()) {
            let mut text = String::new();
            push_decimal(&mut text, status, 0);
            facts.set_label(Label::Status, &text);
        }
        // Where the page alone has shown the reply, it did not come by any request that was seen.
        let carrier = self.source().or(steps.last().copied().filter(|_| self.reply.is_none()));
        if let Some(carrier) = carrier.filter(|it| it.transport != Transport::App) {
            facts.set_label(Label::Transport, carrier.transport.name());
        }
    }

    fn describe_outcome(&self, end: End, sample: &mut Sample) {
        let is_painted = self.first_paint().is_some();
        let was_served = is_painted || self.hidden_at.is_some() && self.has_reply();
        sample.set_flag(Flag::Hidden, Some(self.hidden_at.is_some() && !is_painted));
        sample.facts.set_label(
            Label::Outcome,
            match end.outcome {
                Outcome::Ok | Outcome::Unknown => "ok",
                Outcome::Error(_) => "error",
                Outcome::Left if was_served => "stopped",
                Outcome::Left => "abandoned",
            },
        );
        if let Outcome::Error(Some(kind)) = end.outcome {
            sample.facts.set_label(Label::ErrorKind, kind.name());
        }
        if let Some(finish) = self.decisive().and_then(|it| it.decoder.finish_reason()) {
            sample.facts.set_label(Label::Finish, finish.name());
        }
    }

    fn describe_reply(&self, sample: &mut Sample) {
        let Some(first) =
            self.first_paint().map(|paint| paint.kind).or(self.first_token().map(|it| it.0))
        else {
            return;
        };
        let source = self.source();
        let is_apps =
            self.rendered.is_some() || source.is_some_and(|it| it.transport == Transport::App);
        sample.facts.set_label(Label::FirstTokenKind, first.name());
        sample.facts.set_label(
            Label::FoundBy,
            match source {
                _ if is_apps => "app",
                Some(source) if source.decoder.is_recognised() && self.reply.is_none() => "format",
                Some(_) => "text",
                None => "page",
            },
        );
        let has_grown = self.reply.map(|reply| reply.form == Form::Grown);
        sample.set_flag(Flag::Streamed, source.map(Exchange::is_stream).or(has_grown));
    }

    /// The kind and arrival of the first token.
    fn first_token(&self) -> Option<(Kind, Time)> {
        let decoded = self.decoded().into_iter().flat_map(|it| &it.tokens.openings).next();
        let found = self.reply.and_then(|reply| reply.paint.arrival);
        decoded.map(|it| (it.kind, it.arrival.time)).or(found.map(|it| (Kind::Answer, it.time)))
    }

    fn describe_times(&self, steps: &[&Exchange], end: End, sample: &mut Sample) {
        let (paint, answer) = (self.first_paint(), self.answer_paint());
        let painted = paint.map(|paint| paint.time);
        let first_answer = (self.opening(Kind::Answer).map(|opening| opening.arrival))
            .or(self.reply.and_then(|reply| reply.paint.arrival));
        // A hidden tab does not show when its reply fell silent.
        let is_end_known =
            !(end.is_by_silence && self.hidden_at.is_some_and(|at| at < end.at + 150 * crate::MS));
        // A reply that comes whole ends before it is painted.
        let ended = Some(end.at).max(painted).max(answer.map(|it| it.time)).max(self.final_paint());
        let ended = ended.filter(|_| is_end_known);
        let first_byte = self.describe_phases(steps, paint, sample);
        for (field, time) in [
            (Number::TtftMs, painted),
            (Number::FirstByteMs, first_byte),
            (Number::FirstTokenMs, self.first_token().map(|first| first.1)),
            (Number::FirstAnswerMs, first_answer.map(|arrival| arrival.time)),
            (Number::AnswerMs, answer.map(|answer| answer.time)),
            (Number::FinalAnswerMs, self.final_paint()),
            (Number::FeedbackMs, self.feedback),
            (Number::E2eMs, ended),
        ] {
            let awake = time.filter(|time| self.asleep_at.is_none_or(|at| *time <= at));
            sample.set_duration(field, awake.map(|time| time - self.send));
        }
        if let Some(ended) = ended.filter(|time| self.asleep_at.is_none_or(|at| *time <= at)) {
            self.describe_timeline(end, ended, sample);
            let is_seen = painted.is_some() && self.hidden_at.is_none_or(|at| at >= ended);
            sample.set_duration(
                Number::SilenceMs,
                self.silence.longest_by(ended).filter(|_| is_seen),
            );
        }
    }

    /// Sets the phases that add up to `ttft_ms`, and gives the time of the first byte.
    fn describe_phases(
        &self,
        steps: &[&Exchange],
        paint: Option<Paint>,
        sample: &mut Sample,
    ) -> Option<Time> {
        let arrived = match paint {
            // By the page alone, the wait cannot be told from the rendering.
            Some(paint) => Some(paint.arrival?.time.min(paint.time).max(self.send)),
            // With nothing painted, the wait is known only if there was no reasoning that might be hidden.
            None => self.first_token().filter(|first| first.0 == Kind::Answer).map(|first| first.1),
        };
        // The browser's clock and the page's are coarsened apart, so either can be a little ahead.
        let bounded = |time: Time| time.min(arrived.unwrap_or(time)).max(self.send);
        let first = first_request(steps);
        let start = first.and_then(|it| it.start).or(self.app.map(|app| app.start)).map(bounded);
        sample.set_duration(Number::AppMs, start.map(|start| start - self.send));
        let mut on_wire = start.unwrap_or(self.send);
        let mut first_byte = None;
        if let Some(first) = first {
            first_byte =
                first.response.filter(|(_, response)| !response.is_late).map(|(time, _)| time);
            if let Some((timing, left)) =
                first.timing.and_then(|timing| Some((timing, timing.on_wire()?)))
            {
                let left = bounded(left).max(on_wire);
                timing.describe(left - on_wire, first.is_cross_origin, sample);
                (on_wire, first_byte) = (left, timing.first_byte(first_byte).map(bounded));
                // After a second request, the server's time is no longer that of the first.
                let server = first.time_to_headers.filter(|_| steps.len() < 2);
                let transit =
                    first_byte.zip(server).map(|(time, server)| milliseconds(time - left) - server);
                sample.facts.set_number(Number::TransitMs, transit);
            }
        }
        sample.set_duration(Number::WaitMs, arrived.map(|arrived| arrived - on_wire));
        sample.set_duration(
            Number::RenderMs,
            paint.zip(arrived).map(|(paint, arrived)| paint.time - arrived),
        );
        first_byte
    }

    fn describe_pace(&self, end: End, sample: &mut Sample) {
        let mut decoded = self.decoded();
        // Plain text that has proved to be the reply is its own tokens.
        decoded.extend(self.source().filter(|it| it.decoder.is_plain_text() && !it.has_tokens()));
        let mut pace = Pace::default();
        decoded.iter().for_each(|exchange| pace.append(&exchange.tokens.pace));
        // The count of a reply that was cut short is stale, or covers tokens that never came.
        let tokens = match decoded[..] {
            [only] if end.outcome == Outcome::Ok => only.decoder.streamed_tokens(&sample.facts),
            _ => None,
        };
        pace.describe(tokens, sample);
    }
}

/// What the page sent first. A subscription that was opened ahead of it does not count.
fn first_request<'a>(steps: &[&'a Exchange]) -> Option<&'a Exchange> {
    let sent = || steps.iter().copied().filter(|step| step.start.is_some());
    sent().find(|step| step.way != Way::Get).or_else(|| sent().next())
}
