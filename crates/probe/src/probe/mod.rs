//! A page's open turns, and which of them each fact belongs to.

mod finishing;
mod handover;
mod reporting;
mod routing;
mod sending;
mod tab;
mod traffic;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use ttft_sample::{Label, Number, limits};

use self::finishing::History;
use self::tab::Tab;
use crate::chat::Chats;
use crate::command::{Attention, Command};
use crate::exchange::Exchange;
use crate::fact::Fact;
use crate::outbox::Outbox;
use crate::page::Page;
use crate::sample::Labels;
use crate::turn::{App, Turn};
use crate::wire::Wire;
use crate::{Id, Time};

pub struct Probe {
    id_word: fn(u32) -> u32,
    /// Oldest first.
    #[allow(clippy::vec_box, reason = "turns are large, and the list is often rearranged")]
    turns: Vec<Box<Turn>>,
    /// What later turns start with.
    labels: Labels,
    chats: Chats,
    page: Page,
    wire: Wire,
    tab: Tab,
    outbox: Outbox,
    history: History,
    /// The ids of the turns that the collector takes to be open.
    reported: Vec<String>,
    /// One is given on a page, and its text is gone once it has been.
    warning: Option<String>,
    /// When the user last clicked or pressed Enter.
    last_input: Option<Time>,
    last_fact: Time,
    /// No turn is due before this.
    next_due: Option<Time>,
    /// What the loader was last told.
    alarm: Option<Time>,
}

impl Probe {
    pub fn new(id_word: fn(u32) -> u32) -> Self {
        Self {
            id_word,
            turns: Vec::new(),
            labels: Labels::default(),
            chats: Chats::default(),
            page: Page::default(),
            wire: Wire::default(),
            tab: Tab::default(),
            outbox: Outbox::default(),
            history: History::default(),
            reported: Vec::new(),
            warning: None,
            last_input: None,
            last_fact: 0,
            next_due: None,
            alarm: None,
        }
    }

    pub fn tell(&mut self, time: Time, fact: Fact) {
        // A deadline that passed during a sleep must find its turn marked.
        if let Fact::Gap { length } = fact {
            self.gap(time, length);
        }
        if self.next_due.is_some_and(|due| due <= time) {
            self.finish_due(time);
        }
        self.last_fact = time;
        let is_routine = self.take(time, fact);
        if !is_routine {
            self.finish_due(time);
        }
    }

    /// Says whether the fact was only one more token, which brings no turn's end nearer.
    fn take(&mut self, time: Time, fact: Fact) -> bool {
        match fact {
            Fact::Start { sample_rate, trusts_page_alone, timezone, site } => {
                *self = Self::new(self.id_word);
                let page = self.new_id();
                self.labels.facts.set_label(Label::Page, &page);
                self.labels.facts.set_label(Label::Timezone, timezone);
                self.labels.facts.set_number(Number::SampleRate, Some(sample_rate));
                (self.outbox.site, self.chats.trusts_page_alone) = (site.into(), trusts_page_alone);
            }
            Fact::Input { id, lag, field, column, text } => {
                self.input(id, time, lag, field, column, text)
            }
            Fact::Emptied => self.emptied(time),
            Fact::Turn { id } => self.start_turn(id, time),

            Fact::Request(request) => self.request(time, &request),
            Fact::Body { id, text } => self.body(id, time, text),
            Fact::Model { id, name } => self
                .each_exchange(id, &|it| it.decoder.facts.set_label(Label::RequestedModel, name)),
            Fact::Response(mut response) => {
                response.is_late |= self.tab.was_stalled(time);
                self.each_exchange(response.id, &|it| it.response = Some((time, response)))
            }
            Fact::Metrics { id, text } => self.each_exchange(id, &|it| it.read_metrics(text)),
            Fact::Sent { id, path, bytes } => self.sent(id, time, path, bytes),
            Fact::Chunk { id, transport, bytes } => return self.chunk(id, time, transport, bytes),
            Fact::Token { turn, kind, text } => self.token(turn, time, kind, text),
            Fact::Tool { turn, is_result, name } => {
                let turn = self.turn(turn).filter(|turn| !turn.is_closed_by_app());
                turn.into_iter().for_each(|turn| turn.tell_tool(name, is_result, time))
            }
            Fact::End { id, ending } => self.end(id, time, ending),
            Fact::Timing { timing, protocol, url, metrics } => {
                self.timing(timing, protocol, url, metrics)
            }

            Fact::Text { place, text } => {
                self.page.change(place, text);
                return true;
            }
            Fact::Frame => {
                let additions = self.page.paint(time, &self.wire);
                self.look();
                self.turns.iter_mut().for_each(|turn| turn.follow(&additions, time));
            }
            Fact::Feedback { turn } => self.feedback(turn, time),
            Fact::Rendered { turn } => {
                self.turn(turn).into_iter().for_each(|turn| turn.render(time))
            }
            Fact::Close { turn: id, ending } => {
                if let Some(turn) = self.turn(id) {
                    let app = turn.app.get_or_insert(App { id, start: turn.send, end: None });
                    app.end.get_or_insert((time, ending));
                    self.end_feed(id, time);
                }
            }
            Fact::Label { turn, is_tag, name, text } => self.label(turn, name, text, is_tag),

            Fact::Visibility { is_hidden } => self.visibility(time, is_hidden),
            Fact::Gap { .. } => {}
            Fact::Unloading => self.unloading(time),
            Fact::Leave => self.leave(time),
            Fact::Stop => {
                self.turns.clear();
                self.outbox.forget();
            }
            Fact::Answered { beacon, status, retry_after } => {
                self.outbox.answered(beacon, status, retry_after, time)
            }
        }
        false
    }

    /// Finishes the turns that are over by `now`, and says what the loader is to do.
    pub fn settle(&mut self, now: Time, wall_clock: f64, obey: &mut dyn FnMut(Command)) {
        self.finish_due(now);
        let next_review = self.report_open_turns(now);
        let next_beacon = self.outbox.send(now, wall_clock, obey);
        let alarm = [self.next_due, next_review, next_beacon].into_iter().flatten().min();
        if let Some(warning) = self.warning.as_mut().filter(|text| !text.is_empty()) {
            obey(Command::Warn(&core::mem::take(warning)));
        }
        // A timer that fires a hair early is spent, though its time has not come.
        if let Some(alarm) =
            alarm.filter(|alarm| Some(*alarm) != self.alarm || *alarm < now + crate::SECOND)
        {
            obey(Command::WakeAt(alarm));
        }
        self.alarm = alarm;
        obey(Command::Attend(self.attention()));
    }

    fn attention(&self) -> Attention {
        self.turns.iter().map(|turn| turn.attention()).max().unwrap_or(Attention::Nothing)
    }

    /// The latest open turn that is likely a chat's.
    pub fn current(&self) -> Option<Id> {
        let is_likely = |turn: &Turn| turn.app.is_some() || turn.is_message() || turn.has_call();
        self.turns.iter().rev().find(|turn| is_likely(turn)).map(|turn| turn.id)
    }

    fn turn(&mut self, id: Id) -> Option<&mut Turn> {
        self.turns.iter_mut().rev().map(Box::as_mut).find(|turn| turn.is_called(id))
    }

    /// The place of the latest turn that passes `test`.
    fn newest(&self, test: &dyn Fn(&Turn) -> bool) -> Option<usize> {
        self.turns.iter().rposition(|turn| test(turn))
    }

    fn each_exchange(&mut self, id: Id, change: &dyn Fn(&mut Exchange)) {
        self.turns.iter_mut().filter_map(|turn| turn.exchange_mut(id)).for_each(change);
    }

    fn label(&mut self, id: Option<Id>, name: &str, text: &str, is_tag: bool) {
        let mut is_kept = id.is_some() || self.labels.set(name, text, is_tag);
        for turn in &mut self.turns {
            // An app labels "later turns" in its click handler, when the turn has just been born.
            let is_later = || turn.app.is_none() && !turn.has_call() && !turn.has_reply();
            if id.map_or_else(is_later, |id| turn.is_called(id)) {
                is_kept &= turn.labels.set(name, text, is_tag);
            }
        }
        if !is_kept && self.warning.is_none() {
            const { assert!(limits::TAGS == 16 && limits::TAG_NAME_BYTES == 40) };
            let why =
                ": a turn has up to 16, each named with up to 40 ASCII letters, digits, _, - and .";
            self.warning = Some(String::from("ttft leaves out the tag ") + name + why);
        }
    }

    fn feedback(&mut self, id: Option<Id>, time: Time) {
        for turn in self.turns.iter_mut().filter(|turn| turn.hidden_at.is_none()) {
            if id.map_or(Some(turn.send) >= self.last_input, |id| turn.is_called(id)) {
                turn.feedback.get_or_insert(time);
            }
        }
    }
}
