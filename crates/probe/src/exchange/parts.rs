//! A reply as a row of parts: reasoning, calls of tools and answers, each with how far it is painted.

use alloc::string::String;
use alloc::vec::Vec;

use ttft_stream::{CallId, Kind};

use super::unseen::Unseen;
use crate::Time;
use crate::words::head;

const PARTS: usize = 256;
/// Only so many of the latest are still looked for on the page.
const FOLLOWED_PARTS: usize = 8;
const NAME_BYTES: usize = 64;

pub struct Part {
    pub kind: Kind,
    pub start: Time,
    /// When its latest token came.
    pub last: Time,
    /// When the reply went on to something else.
    pub overtaken: Option<Time>,
    /// When the page first showed any of it.
    pub painted: Option<Time>,
    pub unseen: Unseen,

    /// The rest is for calls.
    pub name: String,
    pub result: Option<Time>,
    id: Option<CallId>,
}

#[derive(Default)]
pub struct Parts {
    /// In the order of their start.
    pub list: Vec<Part>,
    /// There were too many, and the first are gone.
    pub is_cut: bool,
}

impl Parts {
    /// Takes a token of reasoning or of the answer.
    pub fn text(&mut self, kind: Kind, text: &[u8], time: Time) {
        if self.list.last().is_none_or(|last| last.kind != kind || last.overtaken.is_some()) {
            self.list.iter_mut().for_each(|part| _ = part.overtaken.get_or_insert(time));
            self.begin(kind, None, "", time);
        }
        if let Some(part) = self.list.last_mut() {
            part.last = time;
            part.unseen.push(text);
        }
    }

    pub fn call(&mut self, id: Option<CallId>, name: &[u8], time: Time) {
        let name = name_in(name);
        // Some servers give a later step's call the same id.
        let is_same = |part: &Part| {
            part.id == id && part.name == name && part.result.and(part.overtaken).is_none()
        };
        if id.is_none() || !self.list.iter().any(is_same) {
            self.interrupt(time);
            self.begin(Kind::Tool, id, name, time);
        }
    }

    /// Without an id, it is for the oldest call that has none.
    pub fn result(&mut self, id: Option<CallId>, time: Time) {
        self.end_calls(time, id.is_some(), &|call| id.is_none() || call.id == id);
    }

    pub fn result_of(&mut self, name: &[u8], time: Time) {
        self.end_calls(time, false, &|call| call.name == name_in(name));
    }

    /// Text that follows is a new part.
    pub fn interrupt(&mut self, time: Time) {
        if let Some(last) = self.list.last_mut().filter(|last| last.kind != Kind::Tool) {
            last.overtaken.get_or_insert(time);
        }
    }

    pub fn followed(&mut self) -> impl Iterator<Item = &mut Part> {
        self.list.iter_mut().rev().take(FOLLOWED_PARTS)
    }

    fn end_calls(&mut self, time: Time, all: bool, is_meant: &dyn Fn(&Part) -> bool) {
        let mut has_ended = false;
        for call in self.list.iter_mut().filter(|it| it.kind == Kind::Tool && it.result.is_none()) {
            if is_meant(call) && (all || !has_ended) {
                (call.result, has_ended) = (Some(time), true);
            }
        }
        if has_ended {
            self.interrupt(time);
        }
    }

    fn begin(&mut self, kind: Kind, id: Option<CallId>, name: &str, time: Time) {
        if self.list.len() == PARTS {
            self.list.remove(0);
            self.is_cut = true;
        }
        if let Some(old) = self.list.iter_mut().rev().nth(FOLLOWED_PARTS) {
            old.unseen = Unseen::default();
        }
        let mut unseen = Unseen::default();
        unseen.push(name.as_bytes());
        self.list.push(Part {
            kind,
            start: time,
            last: time,
            overtaken: None,
            painted: None,
            unseen,
            name: name.into(),
            result: None,
            id,
        });
    }
}

fn name_in(bytes: &[u8]) -> &str {
    head(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()), NAME_BYTES)
}
