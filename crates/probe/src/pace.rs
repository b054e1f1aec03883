//! The rhythm in which tokens arrive.

use crate::sample::Sample;
use crate::{Time, UNKNOWN, keep_first};
use ttft_sample::{Flag, Number};

/// The median is exact up to this many gaps. Past that it comes from an even sample of them.
const GAPS: usize = 4096;
/// Events closer than this came in one delivery.
const SAME_LUMP: Time = 3.0;
/// Fewer events than this can share a packet with no proxy to blame.
const EVENTS_IN_A_LUMP: u32 = 4;
/// A proxy with a small buffer lets a long reply go in several lumps, each full and far apart.
const EVENTS_IN_A_BUFFER: u32 = 8;
const BUFFER_INTERVAL: Time = 100.0;

pub struct Pace {
    first: Time,
    last: Time,
    longest_gap: Time,
    events: u32,
    lumps: u32,
    /// Events that waited in the browser while the page was busy.
    held_up: u32,
    /// Sorted, in tenths of a millisecond.
    gaps: Vec<u32>,
    halvings: u32,
}

impl Pace {
    pub const fn new() -> Self {
        let time = UNKNOWN;
        Self {
            first: time,
            last: time,
            longest_gap: time,
            events: 0,
            lumps: 1,
            held_up: 0,
            gaps: Vec::new(),
            halvings: 0,
        }
    }

    pub fn token_event(&mut self, time: Time, page_was_stalled: bool) {
        let gap = time - self.last;
        keep_first(&mut self.first, time);
        self.last = time;
        self.events += 1;
        self.held_up += u32::from(page_was_stalled);
        self.lumps += u32::from(gap > SAME_LUMP);
        self.longest_gap = self.longest_gap.max(gap);
        if gap >= 0.0 && self.events.trailing_zeros() >= self.halvings {
            self.keep_gap((gap * 10.0 + 0.5) as u32);
        }
    }

    fn keep_gap(&mut self, gap: u32) {
        let place = self.gaps.iter().position(|other| *other >= gap).unwrap_or(self.gaps.len());
        self.gaps.insert(place, gap);
        if self.gaps.len() > GAPS {
            let mut keep = true;
            self.gaps.retain(|_| {
                keep = !keep;
                keep
            });
            self.halvings += 1;
        }
    }

    /// Writes the pace of a reply of `streamed_tokens`, which may be unknown.
    pub fn describe(&self, streamed_tokens: f64, sample: &mut Sample) {
        let Some(median) = self.gaps.get(self.gaps.len().wrapping_sub(1) / 2) else { return };
        sample.number(Number::ItlMs, f64::from(*median) / 10.0);
        sample.number(Number::StallMs, self.longest_gap);

        let span = self.last - self.first;
        let is_lumpy = self.lumps == 1
            || self.events >= self.lumps * EVENTS_IN_A_BUFFER
                && span >= f64::from(self.lumps - 1) * BUFFER_INTERVAL;
        if !is_lumpy {
            sample.flag(Flag::Buffered, false);
            if streamed_tokens > 1.0 {
                sample.number(Number::TpotMs, span / (streamed_tokens - 1.0));
                sample.number(Number::TokensPerS, 1000.0 * (streamed_tokens - 1.0) / span);
            }
        } else if self.events >= EVENTS_IN_A_LUMP && self.held_up * 2 < self.events {
            sample.flag(Flag::Buffered, true);
        }
    }
}
