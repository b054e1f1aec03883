//! Applies a format's rules to each complete event, and remembers what they said.

use crate::event::{Event, Leaf, Shape};
use crate::facts::Facts;
use crate::formats::common;
use crate::hash::Hash;
use crate::messages::Messages;
use crate::outcome::{Outcome, Progress, Reason};
use crate::rule::{Meaning, Reading, Rule};
use crate::think::Think;
use crate::{CallId, Found, Kind, Sink, text};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use ttft_sample::Number;

#[derive(Default)]
pub struct Reply {
    pub outcome: Outcome,
    pub think: Think,
    messages: Messages,
    is_uncountable: bool,
    is_reasoning_withheld: bool,
    /// The input tokens as they stood when the first model call was over, if more have followed.
    first_prompt: Option<Option<f64>>,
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
    call_ids: Vec<CallId>,
    has_result: bool,
}

impl Pass<'_> {
    fn call_id(&self, nth: usize) -> Option<CallId> {
        self.call_ids.get(nth).copied()
    }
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
            call_ids: Vec::new(),
            has_result: false,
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

    pub fn context_tokens(&self, counts: &Facts) -> Option<f64> {
        let first = self.first_prompt.unwrap_or(counts.number(Number::InputTokens));
        counts.number(Number::ContextTokens).or(first)
    }

    /// Any count that comes from now on may cover several model calls.
    fn end_first_step(&mut self, counts: &Facts) {
        self.first_prompt.get_or_insert(counts.number(Number::InputTokens));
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
            Meaning::CallId => pass.call_ids.push(Hash::EMPTY.and(value).get()),
            Meaning::ToolResult | Meaning::ServersResult => {
                let answered = u32::from(matches!(meaning, Meaning::ToolResult));
                outcome.open_calls = outcome.open_calls.saturating_sub(answered);
                let id = pass.call_id(nth);
                (pass.sink)(Found::Result(id));
                pass.has_result = true;
                if outcome.is_after_tool {
                    self.end_first_step(pass.facts);
                }
            }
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
            Meaning::Text(kind) => _ = self.take_text(kind, leaf, nth, pass),
            Meaning::ToolName | Meaning::UnnamedCall => {
                if self.take_text(Kind::Tool, leaf, nth, pass) && !pass.has_result {
                    let name = if matches!(meaning, Meaning::ToolName) { value } else { &[] };
                    // Dify joins the names of parallel calls so.
                    for name in name.split(|byte| *byte == b';') {
                        let id = pass.call_id(nth);
                        (pass.sink)(Found::Call(id, name));
                    }
                }
            }
            Meaning::Thinking => (pass.sink)(Found::Thinking),
            Meaning::NoText => leaf.is_taken.set(true),
            Meaning::Model => pass.facts.report_model(value),
            Meaning::Count(field, reading) => _ = self.take_count(field, reading, leaf, pass),
            Meaning::Uncountable => self.is_uncountable = true,
            Meaning::ReasoningWithheld => self.is_reasoning_withheld = true,
        }
        ControlFlow::Continue(())
    }

    /// Says whether the leaf had any that was new.
    fn take_text(&mut self, kind: Kind, leaf: &Leaf, nth: usize, pass: &mut Pass) -> bool {
        let path = leaf.place.path;
        if leaf.shape != Shape::String
            || leaf.is_taken.replace(true)
            || *pass.text_paths[kind as usize].get_or_insert(path) != path
        {
            return false;
        }
        let mut text = pass.event.text(leaf);
        if pass.is_cumulative {
            let known = self.messages.advance(path, nth, text.len() as f64);
            text = text.get(known as usize..).unwrap_or_default();
        }
        if !text.is_empty() {
            if self.outcome.is_after_tool && kind != Kind::Tool {
                self.end_first_step(pass.facts);
            }
            self.text(kind, text, pass.sink);
        }
        !text.is_empty()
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
            Reading::Share => {
                if field == Number::InputTokens && known > Some(0.0) && value > 0.0 {
                    self.end_first_step(facts);
                }
                known.unwrap_or(0.0) + value
            }
            Reading::First => known.unwrap_or(value),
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
