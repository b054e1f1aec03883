//! Tells the collector of turns that go on, since a page can go without a word.

use ttft_sample::limits::{OPEN_AFTER_MS, OPEN_AGAIN_MS};

use super::Probe;
use crate::chat::Verdict;
use crate::outbox::News;
use crate::turn::{Outcome, Report};
use crate::{MS, SECOND, Time};

const FIRST_REPORT: Time = OPEN_AFTER_MS as Time * MS;
/// How soon the collector learns that a turn has gone on to something else.
const BETWEEN_REVIEWS: Time = 2 * SECOND;
const BETWEEN_REPORTS: Time = OPEN_AGAIN_MS as Time * MS - BETWEEN_REVIEWS;

impl Probe {
    /// Says when it must be called again.
    pub(super) fn report_open_turns(&mut self, now: Time) -> Option<Time> {
        let mut next = None;
        for index in 0..self.turns.len() {
            let turn = &self.turns[index];
            let mut due = turn.review_at.unwrap_or(turn.send + FIRST_REPORT);
            if !turn.has_asked() && !turn.has_reply() {
                continue;
            } else if due <= now {
                self.review(index, now);
                due = *self.turns[index].review_at.insert(now + BETWEEN_REVIEWS);
            }
            next = Some(due.min(next.unwrap_or(due)));
        }
        // Those that are gone without a sample were no chat after all, or were forgotten.
        self.reported.retain(|id| {
            let mut reports = self.turns.iter().filter_map(|turn| turn.report.as_ref());
            let is_open = reports.any(|report| report.id == *id);
            if !is_open {
                self.outbox.add(id, News::Closed(None));
            }
            is_open
        });
        next
    }

    fn review(&mut self, index: usize, now: Time) {
        let new_id = self.new_id();
        let turn = &mut *self.turns[index];
        // A tab that is hidden just now may be on its way out, as in `leave`.
        let (hidden_at, was_hidden_just_now) = (turn.hidden_at, self.tab.may_be_leaving(now));
        turn.hidden_at.take_if(|at| was_hidden_just_now && Some(*at) == self.tab.hidden_at);
        let (end, activity) = (turn.conclude(now, true), turn.activity_at(now));
        let is_due = match &turn.report {
            None => end.outcome == Outcome::Left && end.at == now,
            Some(last) => {
                let has_grown_long = (last.time + 1..=now).contains(&(turn.send + FIRST_REPORT));
                was_hidden_just_now
                    || has_grown_long
                    || activity != last.activity
                    || now - last.time >= BETWEEN_REPORTS
            }
        };
        if self.chats.verdict(turn, end.outcome) != Verdict::Chat {
            turn.report = None;
        } else if is_due {
            let id = turn.report.take().map_or(new_id, |last| last.id);
            let mut sample = turn.measure(end);
            self.history.place(&mut sample);
            self.outbox.add(&id, News::Open(&sample));
            if !self.reported.contains(&id) {
                self.reported.push(id.clone());
            }
            turn.report = Some(Report { id, time: now, activity });
        }
        turn.hidden_at = hidden_at;
    }
}
