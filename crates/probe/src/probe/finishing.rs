//! How turns become samples, or are forgotten.

use alloc::string::String;
use alloc::vec::Vec;

use ttft_sample::{Label, Number};

use super::Probe;
use crate::Time;
use crate::chat::Verdict;
use crate::command::Attention;
use crate::outbox::News;
use crate::page::Page;
use crate::sample::Sample;
use crate::turn::{Outcome, Turn};
use crate::wire::Wire;

/// The turns that the page has finished.
#[derive(Default)]
pub struct History {
    count: u32,
    last: Option<Sample>,
}

impl History {
    /// Makes a sample the next one.
    pub fn place(&self, sample: &mut Sample) {
        sample.facts.set_number(Number::Turn, Some((self.count + 1).into()));
        // A second reply to one message is no next message.
        if let Some(Sample { facts, .. }) =
            self.last.as_ref().filter(|last| last.send < sample.send)
        {
            sample.facts.set_number(Number::PreviousWaitMs, facts.number(Number::FinalAnswerMs));
            sample.facts.set_label(Label::PreviousModel, facts.label(Label::Model).unwrap_or(""));
        }
    }
}

impl Probe {
    /// Has each turn look at the page again.
    pub(super) fn look(&mut self) {
        let mut proved = Vec::new();
        for turn in &mut self.turns {
            let was_settled = turn.is_settled_by_text();
            turn.look_at(&self.page, &self.chats);
            // The next send may well come before such a turn is known to be over.
            if turn.is_settled_by_text() && !was_settled {
                proved.append(&mut self.chats.learn(turn));
            }
        }
        proved.into_iter().for_each(|failure| self.send(failure, None));
    }

    pub(super) fn finish_due(&mut self, now: Time) {
        let (mut index, mut next_due) = (0, None);
        while let Some(turn) = self.turns.get_mut(index) {
            turn.settle_paints(now);
            match turn.deadline(&self.chats, self.tab.hidden_at) {
                Some(due) if due <= now => self.finish(index, due, false),
                due => (index, next_due) = (index + 1, due.into_iter().chain(next_due).min()),
            }
        }
        self.next_due = next_due;
        // The loader forgets the page when it stops watching, and nobody's text is kept longer than needed.
        if self.attention() < Attention::Changes {
            (self.page, self.wire) = (Page::default(), Wire::default());
        }
    }

    /// Ends the turn at `index`, because its time is up or because the user `has_left` it.
    pub(super) fn finish(&mut self, index: usize, time: Time, has_left: bool) {
        let mut turn = self.turns.remove(index);
        turn.look_at(&self.page, &self.chats);
        let end = turn.conclude(time, has_left);
        let verdict = self.chats.verdict(&turn, end.outcome);
        turn.forget_text_of_error(end);
        match verdict {
            Verdict::Chat => {
                let sample = turn.measure(end);
                if turn.has_reply() {
                    self.learn(&turn);
                }
                self.send(sample, turn.report.map(|report| report.id));
            }
            Verdict::ChatIfProved => {
                let failure = turn.measure(end);
                self.chats.hold(&turn, failure);
            }
            Verdict::NoChat if end.outcome == Outcome::Left && turn.has_own_stream() => {}
            Verdict::NoChat => self.chats.learn_silence(&turn),
        }
    }

    fn learn(&mut self, turn: &Turn) {
        self.chats.learn(turn).into_iter().for_each(|failure| self.send(failure, None));
    }

    /// `reported_as` is its id, if the collector has been told that the turn is open.
    fn send(&mut self, mut sample: Sample, reported_as: Option<String>) {
        self.history.place(&mut sample);
        match reported_as {
            Some(id) => {
                self.reported.retain(|other| *other != id);
                self.outbox.add(&id, News::Closed(Some(&sample)));
            }
            None => self.outbox.add(&self.new_id(), News::Whole(&sample)),
        }
        self.history = History { count: self.history.count + 1, last: Some(sample) };
    }

    /// 128 bits in hexadecimal.
    pub(super) fn new_id(&self) -> String {
        let mut id = String::new();
        for place in 0..4 {
            let word = (self.id_word)(place);
            id.extend(
                (0..8).filter_map(|digit| char::from_digit(word >> (28 - 4 * digit) & 15, 16)),
            );
        }
        id
    }
}
