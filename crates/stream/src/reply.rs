//! Applies a format's rules to each complete event, and remembers what they said.

use crate::event::{Event, Leaf, Shape};
use crate::facts::Facts;
use crate::formats::common;
use crate::hash::Hash;
use crate::messages::Messages;
use crate::outcome::{Outcome, Progress, Reason};
use crate::rule::{Meaning, Reading, Rule};
use crate::think::Think;
use crate::{Found, Kind, Sink, text};
use core::ops::ControlFlow;
use ttft_sample::Number;

#[derive(Default)]
pub struct Reply {
    pub outcome: Outcome,
    pub think: Think,
    messages: Messages,
    is_uncountable: bool,
    is_reasoning_withheld: bool,
}

/// One event while its rules are applied.
struct Pass<'a> {
    event: &'a Event,
    facts: &'a mut Facts,
    sink: Sink<'a>,
    is_cumulative: bool,
    /// By kind. Gateways repeat text under a second name, so each is taken from one path only.
    text_paths: [Option<Hash>; Kind::ALL.len()],
    /// By field: whether this event has given it.
    has_counted: [bool; Number::COUNT],
}

impl Reply {
    pub fn read(&mut self, event: &Event, facts: &mut Facts, sink: Sink) {
        sink(Found::Event);
        self.messages.begin_event();
        let mut pass = Pass {
            event,
            facts,
            sink,
            is_cumulative: false,
            text_paths: [None; _],
            has_counted: [false; _],
        };
        let rules = event.format.map(|format| format.rules).unwrap_or_default();
        if self.apply(rules, &mut pass).is_continue() {
            _ = self.apply(common::ENDINGS, &mut pass);
        }
        _ = self.apply(common::TOLD, &mut pass);
    }

    pub fn text(&mut self, kind: Kind, text: &[u8], sink: Sink) {
        if !text::is_blank(text) {
            // Text after a tool call is the next model call, and the tool's time lies between them.
            self.is_uncountable |= self.outcome.is_after_tool && kind != Kind::Tool;
            self.outcome.token(kind);
        }
        self.think.split(kind, text, sink);
    }

    pub fn streamed_tokens(&self, counts: &Facts) -> Option<f64> {
        let output = counts.number(Number::OutputTokens).filter(|_| !self.is_uncountable)?;
        let reasoning = counts.number(Number::ReasoningTokens);
        match (self.think.has_reasoned, self.is_reasoning_withheld) {
            (true, true) => None,
            (true, false) => Some(output),
            (false, true) => Some(output - reasoning?),
            (false, false) => Some(output - reasoning.unwrap_or(0.0)),
        }
    }

    fn apply(&mut self, rules: &[Rule], pass: &mut Pass) -> ControlFlow<()> {
        let event = pass.event;
        for rule in rules {
            let mut nth = 0;
            for leaf in &event.leaves {
                if leaf.matches(rule.pattern)
                    && !event.is_empty(leaf)
                    && event.meets_conditions(rule, leaf)
                {
                    self.act(rule.meaning, leaf, nth, pass)?;
                    nth += 1;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Acts on the `nth` leaf that a rule applies to.
    fn act(
        &mut self,
        meaning: Meaning,
        leaf: &Leaf,
        nth: usize,
        pass: &mut Pass,
    ) -> ControlFlow<()> {
        let value = pass.event.text(leaf);
        let outcome = &mut self.outcome;
        match meaning {
            Meaning::Signature => {}
            Meaning::Ignore => return ControlFlow::Break(()),
            Meaning::Told(field) => pass.facts.tell_field(field, value),

            Meaning::MessageId => self.messages.extend_id(value),
            Meaning::Mute => self.messages.set_muted(true),
            Meaning::Unmute => self.messages.set_muted(false),
            Meaning::Cumulative => pass.is_cumulative = true,

            Meaning::ClientCall => outcome.open_calls = outcome.open_calls.saturating_add(1),
            Meaning::ToolResult => outcome.open_calls = outcome.open_calls.saturating_sub(1),
            Meaning::EndIsOptional => outcome.end_is_optional = true,
            Meaning::PromisesMore => outcome.promised_more = true,
            Meaning::FinishReason => outcome.end(Reason::of(value)),
            Meaning::Finished(finish) => outcome.end(Reason::Finished(finish)),
            Meaning::Closed => outcome.progress = Progress::Closed,
            Meaning::Error => outcome.failed |= leaf.shape.is_truthy(value),

            // The rest is about a message of the model's.
            _ if self.messages.is_muted() => {}
            Meaning::StepStart => outcome.begin_step(),
            Meaning::StepReason => outcome.end_step(Reason::of(value)),
            Meaning::Text(kind) => self.take_text(kind, leaf, nth, pass),
            Meaning::NoText => leaf.is_taken.set(true),
            Meaning::Model => pass.facts.report_model(value),
            Meaning::Count(field, reading) => _ = self.take_count(field, reading, leaf, pass),
            Meaning::Uncountable => self.is_uncountable = true,
            Meaning::ReasoningWithheld => self.is_reasoning_withheld = true,
        }
        ControlFlow::Continue(())
    }

    fn take_text(&mut self, kind: Kind, leaf: &Leaf, nth: usize, pass: &mut Pass) {
        let path = leaf.place.path;
        if leaf.shape != Shape::String
            || leaf.is_taken.replace(true)
            || *pass.text_paths[kind as usize].get_or_insert(path) != path
        {
            return;
        }
        let mut text = pass.event.text(leaf);
        if pass.is_cumulative {
            let known = self.messages.advance(path, nth, text.len() as f64);
            text = text.get(known as usize..).unwrap_or_default();
        }
        if !text.is_empty() {
            self.text(kind, text, pass.sink);
        }
    }

    /// Gives `None` where the value says nothing of the field.
    fn take_count(
        &mut self,
        field: Number,
        reading: Reading,
        leaf: &Leaf,
        pass: &mut Pass,
    ) -> Option<()> {
        let mut value = text::number(pass.event.text(leaf))?;
        if pass.is_cumulative {
            value -= self.messages.advance(leaf.place.path, 0, value);
        }
        let facts = &mut *pass.facts;
        let known = facts.number(field);
        let was_counted = core::mem::replace(&mut pass.has_counted[field as usize], true);
        let value = match reading {
            Reading::Extra if was_counted => known? + value,
            Reading::AsIs | Reading::Extra => value,
            Reading::Share => known.unwrap_or(0.0) + value,
            Reading::Seconds => value * 1e3,
            Reading::Nanoseconds => value / 1e6,
            Reading::Total => {
                let with_reasoning = known? + facts.number(Number::ReasoningTokens)?;
                let is_apart = value == with_reasoning + facts.number(Number::InputTokens)?;
                is_apart.then_some(with_reasoning)?
            }
        };
        facts.report_number(field, value);
        Some(())
    }
}
