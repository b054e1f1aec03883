//! What a turn is spent on: reasoning, an agent's tools and the answer.

use ttft_sample::Activity::{self, *};
use ttft_sample::Number::*;
use ttft_sample::{Flag, Label, Span, limits};

use crate::dice::Dice;
use crate::turn::Turn;

/// Each with its share of the calls, and its time as a multiple of the usual.
const TOOLS: [(&str, f64, f64); 4] = [
    ("search_docs", 45.0, 1.0),
    ("look_up_order", 30.0, 0.4),
    ("search_web", 17.0, 2.0),
    ("run_code", 8.0, 3.5),
];
/// "Let me look that up."
const PREAMBLE_MS: f64 = 150.0;

fn span(kind: Activity, start_ms: f64, end_ms: f64) -> Span {
    let [start_ms, end_ms] = [start_ms, end_ms].map(|time| (time * 10.0).round() / 10.0);
    Span { kind, name: None, start_ms, end_ms }
}

impl Turn<'_> {
    /// Lays out the turn as it goes if nothing cuts it short.
    pub fn plan(&mut self) {
        let [first_token, first_answer, render, e2e] =
            [FirstTokenMs, FirstAnswerMs, RenderMs, E2eMs]
                .map(|time| self.sample[time].unwrap_or_default());
        self.sample.timeline = vec![span(Wait, 0.0, first_token)];
        if first_answer > first_token {
            self.sample.timeline.push(span(Reasoning, first_token, first_answer));
        }
        self.sample[ContextTokens] = self.sample[InputTokens];
        // Dice of its own, so that agents do not change what a seed gives for all else.
        let mut dice = Dice::of(self.sample.id.0 as u64);
        let is_live = self.sample[Flag::Buffered] == Some(false)
            && self.sample[Label::Cache].as_deref() != Some("semantic");
        let resumed = match is_live && self.page.has_tools && dice.chance(0.7) {
            true => self.call_tools(&mut dice, first_answer),
            false => first_answer,
        };
        self.set(FinalAnswerMs, resumed + render);
        let ended = self.set(E2eMs, e2e + resumed - first_answer);
        self.sample.timeline.push(span(Answer, resumed, ended));
    }

    /// Returns when the answer goes on.
    fn call_tools(&mut self, dice: &mut Dice, first_answer: f64) -> f64 {
        let called = first_answer + PREAMBLE_MS;
        self.sample.timeline.push(span(Answer, first_answer, called));
        let mut done = called;
        for _ in 0..if dice.chance(0.25) { 2 } else { 1 } {
            let (name, _, multiple) = dice.pick(&TOOLS, |tool| tool.1);
            let end = called + dice.around(self.conditions.tool_ms * multiple, 0.7);
            self.sample
                .timeline
                .push(Span { name: Some((*name).into()), ..span(Tool, called, end) });
            done = done.max(end);
        }
        let resumed = done + dice.around(self.page.model.start_ms * self.conditions.slowness, 0.3);
        self.sample.timeline.push(span(Wait, done, resumed));
        // The second step reads the prompt again, with the results.
        self.set(InputTokens, 2.0 * self.sample[ContextTokens].unwrap_or_default() + 400.0);
        resumed
    }

    /// Ends the timeline with the turn, and takes the figures that come from it.
    pub fn follow_plan(&mut self) {
        let ended = self.sample[E2eMs].unwrap_or_default();
        self.sample[FinalAnswerMs].take_if(|time| *time > ended);
        if self.sample[FirstTokenMs].is_none() {
            self.sample.timeline = vec![span(Wait, 0.0, ended)];
            self.forget(&[FinalAnswerMs, ContextTokens]);
        }
        let mut spans = std::mem::take(&mut self.sample.timeline);
        spans.retain(|span| span.start_ms < ended);
        spans.iter_mut().for_each(|span| span.end_ms = span.end_ms.min(ended));
        let of_kind = |kind| spans.iter().filter(move |span| span.kind == kind);
        let length = |span: &Span| span.end_ms - span.start_ms;

        self.set(ToolCalls, of_kind(Tool).count() as f64);
        if let Some(slowest) = of_kind(Tool).max_by(|a, b| length(a).total_cmp(&length(b))) {
            self.set(ToolMs, length(slowest));
            self.sample[Label::SlowestTool] = slowest.name.clone();
        }
        if let Some(reasoning) = of_kind(Reasoning).next() {
            self.set(ReasoningMs, length(reasoning));
        }
        if self.sample[TtftMs].is_some() {
            let resumed = of_kind(Answer).nth(1).map_or(ended, |answer| answer.start_ms);
            let pause = of_kind(Tool).next().map_or(0.0, |call| resumed - call.start_ms);
            self.set(SilenceMs, pause.max(self.sample[StallMs].unwrap_or_default()));
        }
        if matches!(self.sample[Label::Outcome].as_deref(), Some("abandoned" | "stopped")) {
            let last = spans.iter().max_by(|a, b| a.end_ms.total_cmp(&b.end_ms));
            let is_unpainted =
                |kind: &Activity| *kind == Answer && self.sample[FinalAnswerMs].is_none();
            let during = last.map(|span| span.kind).filter(|kind| !is_unpainted(kind));
            self.label(Label::LeftDuring, during.unwrap_or(Wait).name());
            // A phone's tab is often killed without a word.
            let is_killed =
                self.page.client.device == "mobile" && self.sample.id.0.is_multiple_of(3);
            let was_heard_of = ended >= limits::OPEN_AFTER_MS.into();
            self.sample[Flag::Inferred] = (is_killed && was_heard_of).then_some(true);
        }
        self.sample.timeline = spans;
    }
}
