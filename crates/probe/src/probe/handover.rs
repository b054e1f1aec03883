//! What a new send means for the turns before it, which share the page and its channels with it.

use super::Probe;
use crate::exchange::{Purpose, Way};
use crate::turn::{Stage, Turn};
use crate::{SECOND, Time};

/// What a page sends later than this after a click may be a heartbeat.
const EFFECT_OF_CLICK: Time = SECOND;
/// A second Enter this soon is for the same message.
const IMPATIENCE: Time = SECOND;

/// What becomes of an earlier turn.
enum Effect {
    None,
    /// It was a subscription or an idle click, so what comes from now on is not its answer.
    Forgotten,
    /// The user has moved on from it.
    Left,
    /// It ended with a call that was not for the page to answer.
    Over,
    /// The app has still to end it, but the page's new text is no longer its own.
    SetAside,
    /// It goes on, and the new turn is a click on the side. That `may_stop` it, if it has no request to abort.
    GoesOn {
        may_stop: bool,
    },
}

impl Probe {
    /// The turn at `index` has sent something.
    pub(super) fn take_over(&mut self, mut index: usize, time: Time) {
        if self.turns[index].input.is_none() {
            return;
        }
        let (send, mut is_aside) = (self.turns[index].send, self.turns[index].is_aside);
        for earlier in (0..index).rev() {
            match effect(&self.turns[index], &self.turns[earlier]) {
                Effect::None => {}
                Effect::Forgotten => {
                    self.turns.remove(earlier);
                    index -= 1;
                }
                effect @ (Effect::Left | Effect::Over) => {
                    self.finish(earlier, send, matches!(effect, Effect::Left));
                    index -= 1;
                }
                Effect::SetAside => self.turns[earlier].is_aside = true,
                Effect::GoesOn { may_stop } => {
                    is_aside = true;
                    if may_stop && time - send < EFFECT_OF_CLICK {
                        self.turns[earlier].interruption = Some(send);
                    }
                }
            }
        }
        self.turns[index].is_aside = is_aside && !is_surely_chat(&self.turns[index]);
    }
}

fn is_surely_chat(turn: &Turn) -> bool {
    turn.is_message() || turn.exchanges.iter().any(|it| it.purpose >= Purpose::AsksModel)
}

fn effect(new: &Turn, earlier: &Turn) -> Effect {
    // Such a turn only waits for its paint.
    let has_ended = matches!(earlier.stage(), Stage::Ended(_)) && earlier.has_tokens();
    let is_chat =
        earlier.is_message() || earlier.has_reply() || earlier.has_asked() && earlier.has_call();
    let is_under_way = is_chat && earlier.is_under_way(new.send);
    if earlier.send >= new.send {
        Effect::None
    } else if has_ended {
        let is_over = earlier.paused_for_tool().is_some() && is_surely_chat(new);
        if is_over { Effect::Over } else { Effect::None }
    } else if earlier.is_held() {
        if earlier.has_reply() { Effect::None } else { Effect::SetAside }
    } else if earlier.has_own_stream() || earlier.awaits_response() {
        if is_chat { Effect::GoesOn { may_stop: false } } else { Effect::None }
    } else if !earlier.has_asked() && !earlier.has_reply() {
        // An app that is slow to empty its field may yet send.
        if earlier.field().is_none() || new.is_message() { Effect::Forgotten } else { Effect::None }
    } else if replaces(new, earlier, is_under_way) {
        Effect::Left
    } else if is_under_way {
        Effect::GoesOn { may_stop: true }
    } else {
        Effect::None
    }
}

/// Whether the user now waits for the new turn, and no longer for the earlier.
fn replaces(new: &Turn, earlier: &Turn, is_under_way: bool) -> bool {
    // Some chats leave the text in the field.
    let is_next_message = new.field().is_some()
        && new.field() == earlier.field()
        && new.has_sent_message()
        && new.send - earlier.send > IMPATIENCE;
    let may_regenerate = new.has_call()
        || new.may_ask_unseen
        || new.exchanges.iter().any(|it| it.way == Way::Channel);
    let was_stopped = !earlier.has_reply() && earlier.interruption.is_some_and(|it| it < new.send);
    is_surely_chat(new) || is_next_message || may_regenerate && (!is_under_way || was_stopped)
}
