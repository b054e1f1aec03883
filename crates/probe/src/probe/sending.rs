//! How turns are born, and what a new one means for those before it.

use alloc::boxed::Box;

use super::Probe;
use crate::chat::Purpose;
use crate::exchange::{Exchange, Way};
use crate::fact::Span;
use crate::input::Input;
use crate::turn::{App, Stage, Turn};
use crate::{Id, SECOND, Time};

const TURNS: usize = 32;
/// What a page sends later than this after a click may be a heartbeat.
const EFFECT_OF_CLICK: Time = SECOND;
/// A second Enter this soon is for the same message.
const IMPATIENCE: Time = SECOND;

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
        let has_sent = |turn: &Turn| turn.exchanges.iter().any(|it| it.purpose > Purpose::Unknown);
        let sender = self.newest(&|turn| is_typed(turn) && has_sent(turn) && !turn.is_served());
        if let Some(index) = sender.or(self.newest(&is_typed)) {
            let turn = &mut self.turns[index];
            turn.input.iter_mut().for_each(|input| input.was_emptied = true);
            self.take_over(index, time);
        }
    }

    /// The place of the turn of the user's latest input, if what starts at `time` may be its effect.
    pub(super) fn cause(&self, time: Time) -> Option<usize> {
        self.newest(&|turn| {
            turn.input.is_some() && Some(turn.send) == self.last_input && turn.may_cause(time)
        })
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

    /// The turn at `index` has sent something. An earlier one that shares the page and its channels with
    /// it is then over, unless this was only a click on the side.
    pub(super) fn take_over(&mut self, index: usize, time: Time) {
        let Some(new) = self.turns.get(index).filter(|turn| turn.input.is_some()) else { return };
        let (id, send, is_message) = (new.id, new.send, new.is_message());
        let is_sure = is_message || new.exchanges.iter().any(|it| it.purpose >= Purpose::AsksModel);
        let may_be_chat = new.has_call()
            || new.may_ask_unseen
            || new.exchanges.iter().any(|it| it.way == Way::Channel);
        // Some chats leave the text in the field.
        let sent_from =
            new.field().filter(|_| new.exchanges.iter().any(|it| it.purpose > Purpose::Unknown));
        let mut is_aside = new.is_aside;
        for index in (0..index).rev() {
            let earlier = &mut self.turns[index];
            let has_ended = matches!(earlier.stage(), Stage::Ended(_)) && earlier.has_tokens();
            earlier.is_aside |= earlier.is_held() && earlier.send < send && !earlier.has_reply();
            if earlier.send >= send || has_ended || earlier.is_held() {
                continue;
            }
            let is_chat = earlier.is_message() || earlier.has_reply() || earlier.has_call();
            let is_under_way = is_chat && earlier.is_under_way(send);
            let was_stopped =
                !earlier.has_reply() && earlier.interruption.is_some_and(|it| it < send);
            if earlier.has_own_stream() || earlier.awaits_response() {
                is_aside |= is_chat;
            } else if !earlier.has_asked() && !earlier.has_reply() {
                // A subscription or an idle click: what comes from now on is not its answer.
                if earlier.field().is_none() || is_message {
                    self.turns.remove(index);
                }
            } else if is_sure
                || sent_from.is_some()
                    && sent_from == earlier.field()
                    && send - earlier.send > IMPATIENCE
                || may_be_chat && (!is_under_way || was_stopped)
            {
                self.finish(index, send, true);
            } else if is_under_way {
                is_aside = true;
                if time - send < EFFECT_OF_CLICK {
                    earlier.interruption = Some(send);
                }
            }
        }
        if let Some(new) = self.turn(id) {
            new.is_aside = is_aside && !is_sure;
        }
    }
}
