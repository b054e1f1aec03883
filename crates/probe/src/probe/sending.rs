//! How turns are born.

use alloc::boxed::Box;

use super::Probe;
use crate::exchange::{Exchange, Way};
use crate::fact::Span;
use crate::input::Input;
use crate::turn::{App, Turn};
use crate::{Id, Time};

const TURNS: usize = 32;

impl Probe {
    /// Opens a turn, and gives its place.
    pub(super) fn open(&mut self, id: Id, send: Time, input: Option<Input>) -> usize {
        if self.turns.len() == TURNS {
            // Requests that are no chat go first, and then turns that the app has forgotten to end.
            let find = |test: &dyn Fn(&Turn) -> bool| self.turns.iter().position(|turn| test(turn));
            let idle = find(&|turn| turn.input.is_none() && !turn.has_asked() && !turn.has_reply());
            let spare = idle.or(find(&Turn::is_held)).or(find(&|turn| !turn.has_asked()));
            self.turns.remove(spare.unwrap_or(0));
        }
        let mut turn = Box::<Turn>::default();
        (turn.id, turn.send, turn.input) = (id, send, input);
        (turn.labels, turn.hidden_at) = (self.labels.clone(), self.tab.hidden_at);
        self.turns.push(turn);
        self.turns.len() - 1
    }

    /// Opens a second turn for the same send.
    pub(super) fn open_sibling(&mut self, index: usize, id: Id, time: Time) -> usize {
        let Turn { send, feedback, hidden_at, ref input, ref labels, .. } = *self.turns[index];
        let (input, labels) = (input.clone(), labels.clone());
        let index = self.open(id, if input.is_some() { send } else { time }, input);
        let sibling = &mut self.turns[index];
        (sibling.feedback, sibling.hidden_at, sibling.labels) = (feedback, hidden_at, labels);
        index
    }

    pub(super) fn input(
        &mut self,
        id: Id,
        time: Time,
        lag: Time,
        field: Option<Id>,
        column: Option<Span>,
        text: &str,
    ) {
        let send = time - lag;
        self.turns.iter_mut().for_each(|turn| turn.clicked = Some(send));
        self.last_input = Some(send);
        let index = self.open(id, send, Some(Input::new(time, field, column, text)));
        if self.chats.has_unseen_replies && field.is_none() {
            self.turns[index].may_ask_unseen = true;
            self.take_over(index, time);
        }
    }

    pub(super) fn emptied(&mut self, time: Time) {
        let is_typed = |turn: &Turn| turn.field().is_some() && !turn.is_message();
        // An impatient second Enter sends nothing.
        let sender =
            self.newest(&|turn| is_typed(turn) && turn.has_sent_message() && !turn.is_served());
        if let Some(index) = sender.or(self.newest(&is_typed)) {
            let turn = &mut self.turns[index];
            turn.input.iter_mut().for_each(|input| input.was_emptied = true);
            self.take_over(index, time);
        }
    }

    pub(super) fn start_turn(&mut self, id: Id, time: Time) {
        let is_replying = |it: &Exchange| it.is_open() && it.way != Way::Channel && it.is_read();
        let requested = self.newest(&|turn| {
            let is_fresh = turn.first_paint().is_none() && Some(turn.send) >= self.last_input;
            turn.app.is_none()
                && is_fresh
                && (turn.has_own_stream() || turn.exchanges.iter().any(is_replying))
        });
        let index = match requested.or(self.cause(time)) {
            Some(index) if self.turns[index].app.is_none() => index,
            Some(index) => {
                let index = self.open_sibling(index, id, time);
                self.turns[index].labels = self.labels.clone();
                index
            }
            None => self.open(id, time, None),
        };
        self.turns[index].app = Some(App { id, start: time, end: None });
    }
}
