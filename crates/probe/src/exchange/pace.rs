//! The rhythm in which tokens arrive.

use alloc::vec::Vec;

use ttft_sample::{Flag, Number};

use crate::sample::Sample;
use crate::{MS, Time, milliseconds};

/// The median of a longer reply is that of its latest gaps.
const GAPS: usize = 2048;
/// Events closer than this came in one delivery.
const SAME_LUMP: Time = 3 * MS;
/// Fewer events than this can share a packet with no proxy to blame.
const EVENTS_IN_A_LUMP: usize = 4;
/// A proxy with a small buffer lets a long reply go in several lumps, each full and far apart.
const EVENTS_IN_A_BUFFER: usize = 8;
const BUFFER_INTERVAL: Time = 100 * MS;

#[derive(Default)]
pub struct Pace {
    /// When the latest token event came.
    pub last: Option<Time>,
    /// From the first to the latest.
    span: Time,
    longest_gap: Time,
    gap_count: usize,
    /// Gaps between lumps.
    pauses: usize,
    /// Events that piled up in the browser while the page was busy.
    held_up: usize,
    gaps: Vec<Time>,
}

impl Pace {
    pub fn token_event(&mut self, time: Time, page_was_stalled: bool) {
        if let Some(last) = self.last.replace(time) {
            self.add_gap(time - last);
            self.held_up += usize::from(time - last <= SAME_LUMP && page_was_stalled);
        }
    }

    fn add_gap(&mut self, gap: Time) {
        match self.gaps.get_mut(self.gap_count % GAPS) {
            Some(oldest) => *oldest = gap,
            None => self.gaps.push(gap),
        }
        self.gap_count += 1;
        self.span += gap;
        self.pauses += usize::from(gap > SAME_LUMP);
        self.longest_gap = self.longest_gap.max(gap);
    }

    /// Goes on with the tokens of a turn's next request.
    pub fn append(&mut self, next: &Self) {
        let Some(last) = next.last else { return };
        self.token_event(last - next.span, false);
        self.gaps.extend_from_slice(&next.gaps);
        self.last = next.last;
        self.span += next.span;
        self.longest_gap = self.longest_gap.max(next.longest_gap);
        self.gap_count += next.gap_count;
        self.pauses += next.pauses;
        self.held_up += next.held_up;
    }

    /// The nearest-rank median, by bisection: the smallest gap that half of all do not exceed.
    fn median_gap(&self) -> Time {
        let (mut low, mut high) = (0, self.longest_gap);
        while low < high {
            let middle = low.midpoint(high);
            if 2 * self.gaps.iter().filter(|gap| **gap <= middle).count() >= self.gaps.len() {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }

    pub fn describe(&self, streamed_tokens: Option<f64>, sample: &mut Sample) {
        if self.gap_count == 0 {
            return;
        }
        sample.set_duration(Number::ItlMs, Some(self.median_gap()));
        sample.set_duration(Number::StallMs, Some(self.longest_gap));
        let events = self.gap_count + 1;
        if self.held_up * 2 >= events {
            return;
        }
        let are_lumps_full = events >= (self.pauses + 1) * EVENTS_IN_A_BUFFER;
        if self.pauses == 0 || are_lumps_full && self.span >= self.pauses as Time * BUFFER_INTERVAL
        {
            return sample.set_flag(Flag::Buffered, (events >= EVENTS_IN_A_LUMP).then_some(true));
        }
        sample.set_flag(Flag::Buffered, Some(false));
        let per_token = (streamed_tokens.filter(|count| *count > 1.0))
            .map(|count| milliseconds(self.span) / (count - 1.0));
        sample.facts.set_number(Number::TpotMs, per_token);
        sample.facts.set_number(Number::TokensPerS, per_token.map(|per_token| 1000.0 / per_token));
    }
}
