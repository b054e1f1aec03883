//! Applies a format's rules to each complete event, and remembers what they said.

use crate::event::Event;
use crate::facts::Facts;
use crate::rule::{Meaning, Rule};
use crate::text::{Hash, is_blank};
use crate::think::Think;
use crate::{Found, Kind, Sink, formats};
use bytemuck::Zeroable;

/// How far a reply has come, by its own word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(u8)]
pub enum Progress {
    Generating,
    /// The model has finished. A page that stops reading now has lost no text.
    Finished,
    /// The reply's last event has come, though the connection may stay open.
    Closed,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Reply {
    pub progress: Progress,
    pub failed: bool,
    pub events: u32,
    pub uncountable: bool,
    pub reasoning_withheld: bool,
    pub calls_tool: bool,
    pub think: Think,
}

impl Reply {
    pub fn read(&mut self, event: &mut Event, facts: &mut Facts, sink: Sink) {
        self.events = self.events.wrapping_add(1);
        sink(Found::Event);
        event.recognise();
        if event.format == 0 {
            formats::unknown::report(event, sink);
        } else {
            self.apply(formats::rules(event.format), event, facts, sink);
        }
        self.apply(formats::COMMON, event, facts, sink);
    }

    fn apply(&mut self, rules: &[Rule], event: &Event, facts: &mut Facts, sink: Sink) {
        // Gateways repeat text under a second name, so each kind is taken from one path only.
        let mut sources = [Hash::EMPTY; 3];
        // A bit for each value that has been reported as text, and for each field that has been set.
        let (mut taken, mut seen) = (0u64, 0);
        for rule in rules {
            for (index, leaf) in
                event.leaves().iter().enumerate().filter(|(_, leaf)| event.applies(rule, leaf))
            {
                let value = event.text(leaf);
                match rule.meaning {
                    Meaning::Text(kind) => {
                        let (source, bit) =
                            (&mut sources[kind as usize], 1u64.wrapping_shl(index as u32));
                        if leaf.is_string
                            && taken & bit == 0
                            && (*source == Hash::EMPTY || *source == leaf.path)
                        {
                            (*source, taken) = (leaf.path, taken | bit);
                            self.text(kind, value, sink);
                        }
                    }
                    Meaning::Uncountable => self.uncountable = true,
                    Meaning::ReasoningWithheld => self.reasoning_withheld = true,
                    Meaning::Repeat => return,
                    Meaning::Finished => self.progress = Progress::Finished,
                    Meaning::Closed => self.progress = Progress::Closed,
                    Meaning::Error => self.failed |= value != b"false",
                    field => facts.apply(field, value, &mut seen),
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
        self.think.split(kind, text, sink);
    }
}
