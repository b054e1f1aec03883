//! A page's open turns, and which of them each fact belongs to.

mod page;
mod requests;
mod text;

use crate::input::Input;
use crate::labels::Labels;
use crate::outbox::Outbox;
use crate::paint::Departed;
use crate::turn::Turn;
use crate::{Id, MS, NEVER, Time};
use bytemuck::Zeroable;
use ttft_sample::{Label, Number};
use ttft_stream::text::{Buffer, Hash};

/// Requests that may yet prove to be turns count too.
const TURNS: usize = 32;
const ROUTES: usize = 16;

#[derive(Zeroable)]
#[repr(C)]
pub struct Probe {
    input: Input,
    hidden_at: Time,
    unloading_at: Time,
    has_left: bool,
    finished: u32,
    /// A stream on a matched URL that stays open, and may carry the replies to other requests.
    channel: Id,
    turns: [Option<Box<Turn>>; TURNS],
    /// Routes on which a POST has streamed a reply, each at the place that its hash gives.
    chat_routes: [Hash; ROUTES],
    site: Buffer,
    departed: Departed,
    /// The labels that later turns start with.
    labels: Labels,
    pub outbox: Outbox,
}

/// Fills a buffer with random bytes.
pub type Random = fn(&mut [u8]);

fn random_id(random: Random) -> [u8; 32] {
    let mut id = [0; 32];
    random(&mut id);
    for byte in &mut id {
        *byte = *byte % 16 + if *byte % 16 < 10 { b'0' } else { b'a' - 10 };
    }
    id
}

impl Probe {
    /// Starts afresh: whatever an earlier session has not sent is forgotten.
    pub fn start(&mut self, site: &[u8], timezone: &[u8], sample_rate: f64, random: Random) {
        self.forget(&|_| true);
        bytemuck::write_zeroes(self);
        self.site.set(site);
        self.labels.facts.set_label(Label::Page, &random_id(random));
        self.labels.facts.set_label(Label::Timezone, timezone);
        self.labels.facts.set_number(Number::SampleRate, sample_rate);
    }

    fn turns(&mut self) -> impl Iterator<Item = &mut Turn> {
        self.turns.iter_mut().filter_map(Option::as_deref_mut)
    }

    /// The turn that began last, of those that pass `test`.
    #[inline(never)]
    fn newest(&mut self, test: &dyn Fn(&Turn) -> bool) -> Option<&mut Turn> {
        let mut newest: Option<&mut Turn> = None;
        for turn in self.turns() {
            if test(turn)
                && newest.as_ref().is_none_or(|other| other.first.start <= turn.first.start)
            {
                newest = Some(turn);
            }
        }
        newest
    }

    #[inline(never)]
    fn turn(&mut self, id: Id) -> Option<&mut Turn> {
        self.newest(&|turn| turn.has(id))
    }

    /// Drops the turns that pass `test`, with no sample. A stream that one leaves open becomes the channel.
    #[inline(never)]
    fn forget(&mut self, test: &dyn Fn(&Turn) -> bool) {
        for place in &mut self.turns {
            if let Some(turn) = place.take_if(|turn| test(turn))
                && turn.latest.is_get
                && turn.latest.is_matched
                && turn.end == 0
            {
                self.channel = turn.latest.id;
            }
        }
    }

    /// Puts the samples of the turns that were over at `time` in the outbox, and returns when the next
    /// will be. `clock_origin` is the page's time 0 by the wall clock, in milliseconds.
    pub fn settle(&mut self, time: Time, clock_origin: f64, random: Random) -> Time {
        let mut soonest = NEVER;
        for place in &mut self.turns {
            let Some(turn) = place else { continue };
            let deadline = turn.deadline(self.input.time, self.hidden_at, self.channel != 0);
            if deadline > time && !self.has_left {
                soonest = soonest.min(deadline);
                continue;
            }
            if turn.is_confirmed {
                self.finished += 1;
                self.input.spend(turn.send);
                let json =
                    self.outbox.add(self.site.bytes(), clock_origin + turn.send as f64 / MS as f64);
                json.text(b"id", &random_id(random));
                turn.write(self.finished, json);
            }
            *place = None;
        }
        self.has_left = false;
        soonest
    }
}
