//! Applies a format's rules to each complete event, and remembers what they said.

use crate::event::{Event, Leaf, Shape};
use crate::facts::Facts;
use crate::rule::{Hash, Meaning, Rule};
use crate::text::{self, is_blank};
use crate::think::Think;
use crate::{Found, Kind, Sink, formats, framing};

/// How far a reply has come, by its own word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    #[default]
    Generating,
    /// The model has finished. A page that stops reading now has lost no text.
    Finished,
    /// The reply's last event has come, though the connection may stay open.
    Closed,
}

#[derive(Default)]
pub struct Reply {
    pub facts: Facts,
    pub progress: Progress,
    pub failed: bool,
    pub events: u32,
    pub uncountable: bool,
    pub reasoning_withheld: bool,
    pub reasoning_streamed: bool,
    pub calls_tool: bool,
    /// The event inside the one just read, which is to be decoded next.
    pub wrapped: Vec<u8>,
    pub think: Think,
}

impl Reply {
    pub fn read(&mut self, event: &mut Event, sink: Sink) {
        self.events = self.events.saturating_add(1);
        sink(Found::Event);
        event.recognise();
        match event.format {
            Some(format) => self.apply(format.rules, event, sink),
            None => formats::unknown::report(event, sink),
        }
        self.apply(formats::COMMON.rules, event, sink);
    }

    fn apply(&mut self, rules: &[Rule], event: &mut Event, sink: Sink) {
        // Gateways repeat text under a second name, so each kind is taken from one path only.
        let mut sources = [None; 3];
        let mut extras = 0;
        for rule in rules {
            for index in 0..event.leaves.len() {
                let leaf = event.leaves[index];
                if !event.applies(rule, &leaf) {
                    continue;
                }
                let value = event.text(&leaf);
                match rule.meaning {
                    Meaning::Text(kind) if is_text(&leaf, &mut sources[kind as usize]) => {
                        self.text(kind, value, sink);
                        event.leaves[index].taken = true;
                    }
                    Meaning::Number(field, reading) => {
                        self.facts.set_number(field, reading, text::number(value), &mut extras);
                    }
                    Meaning::Label(field, reading) if leaf.shape != Shape::Container => {
                        self.facts.set_label(field, reading, value);
                    }
                    Meaning::TotalTokens => self.facts.total_tokens = text::number(value),
                    Meaning::Uncountable => self.uncountable = true,
                    Meaning::ReasoningWithheld => self.reasoning_withheld = true,
                    Meaning::Repeat => return,
                    Meaning::Finished => self.progress = self.progress.max(Progress::Finished),
                    Meaning::Closed => self.progress = Progress::Closed,
                    Meaning::Error => self.failed |= value != b"false",
                    Meaning::Wrapped => self.wrapped = framing::decode_base64(value),
                    Meaning::Signature | Meaning::Text(_) | Meaning::Label(..) => {}
                }
            }
        }
    }

    pub fn text(&mut self, kind: Kind, text: &[u8], sink: Sink) {
        if !is_blank(text) {
            self.progress = Progress::Generating;
            // Text after a tool call is the next model call, and the tool's time lies between them.
            self.uncountable |= self.calls_tool && kind != Kind::Tool;
            self.calls_tool = kind == Kind::Tool;
        }
        if kind == Kind::Reasoning {
            self.think.saw_separate_reasoning();
        }
        let mut report = |found: Found| {
            self.reasoning_streamed |=
                matches!(found, Found::Text(Kind::Reasoning, _) | Found::AnswerWasReasoning);
            sink(found);
        };
        match kind {
            Kind::Answer => self.think.split(text, &mut report),
            _ => report(Found::Text(kind, text)),
        }
    }
}

fn is_text(leaf: &Leaf, source: &mut Option<Hash>) -> bool {
    leaf.shape == Shape::String && !leaf.taken && *source.get_or_insert(leaf.path) == leaf.path
}
