//! The rhythm in which tokens arrive.

use crate::{MS, Time, keep_first, set_duration};
use bytemuck::Zeroable;
use ttft_sample::Number;
use ttft_stream::Facts;

/// The median of a longer reply is that of its latest gaps.
const GAPS: usize = 2048;
/// Events closer than this came in one delivery.
const SAME_LUMP: Time = 3 * MS;
/// Fewer events than this can share a packet with no proxy to blame.
const EVENTS_IN_A_LUMP: usize = 4;
/// A proxy with a small buffer lets a long reply go in several lumps, each full and far apart.
const EVENTS_IN_A_BUFFER: usize = 8;
const BUFFER_INTERVAL: Time = 100 * MS;

#[derive(Zeroable)]
#[repr(C)]
pub struct Pace {
    first: Time,
    last: Time,
    longest_gap: Time,
    events: usize,
    /// Gaps between lumps.
    pauses: usize,
    /// Events that piled up in the browser while the page was busy.
    held_up: usize,
    gaps: [u32; GAPS],
}

impl Pace {
    pub fn token_event(&mut self, time: Time, page_was_stalled: bool) {
        if self.events > 0 {
            let gap = time - self.last;
            self.gaps[(self.events - 1) % GAPS] = gap as u32;
            self.pauses += usize::from(gap > SAME_LUMP);
            self.held_up += usize::from(gap <= SAME_LUMP && page_was_stalled);
            self.longest_gap = self.longest_gap.max(gap);
        }
        keep_first(&mut self.first, time);
        self.last = time;
        self.events += 1;
    }

    /// The nearest-rank median, found a bit at a time, which takes less code than sorting.
    fn median_gap(&self) -> u32 {
        let gaps = &self.gaps[..(self.events - 1).min(GAPS)];
        (0..30).rev().fold(0, |median, bit| {
            let guess = median | 1 << bit;
            if gaps.iter().filter(|gap| **gap < guess).count() * 2 < gaps.len() {
                guess
            } else {
                median
            }
        })
    }

    /// Sets the pace of a reply of `streamed_tokens`, which may be NaN. Says whether it was buffered, if that is known.
    pub fn describe(&self, streamed_tokens: f64, facts: &mut Facts) -> Option<bool> {
        if self.events < 2 {
            return None;
        }
        set_duration(facts, Number::ItlMs, self.median_gap().into());
        set_duration(facts, Number::StallMs, self.longest_gap);
        if self.held_up * 2 >= self.events {
            return None;
        }
        let span = self.last - self.first;
        let are_lumps_full = self.events >= (self.pauses + 1) * EVENTS_IN_A_BUFFER;
        if self.pauses == 0 || are_lumps_full && span >= self.pauses as Time * BUFFER_INTERVAL {
            return (self.events >= EVENTS_IN_A_LUMP).then_some(true);
        }
        if streamed_tokens > 1.0 {
            let per_token = span as f64 / MS as f64 / (streamed_tokens - 1.0);
            facts.set_number(Number::TpotMs, per_token);
            facts.set_number(Number::TokensPerS, 1000.0 / per_token);
        }
        Some(false)
    }
}
