//! Keeps apart the messages of a stream that carries several: the model's, a tool's, the user's.

use crate::hash::Hash;
use alloc::vec::Vec;

/// More than a run has open at once. Beyond it, the oldest are forgotten.
const MOST_REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Messages {
    /// The message that the current event belongs to.
    current: Hash,
    muted: Vec<Hash>,
    /// How far each value of a cumulative message had come.
    amounts: Vec<(Hash, f64)>,
}

impl Messages {
    pub fn begin_event(&mut self) {
        self.current = Hash::EMPTY;
    }

    pub fn extend_id(&mut self, part: &[u8]) {
        self.current = self.current.and(part);
    }

    pub fn is_muted(&self) -> bool {
        self.muted.contains(&self.current)
    }

    pub fn set_muted(&mut self, is_muted: bool) {
        self.muted.retain(|id| *id != self.current);
        if is_muted {
            remember(&mut self.muted, self.current);
        }
    }

    /// Notes the length or count that the message's `nth` value at `path` has reached, and gives the
    /// one that it had before.
    pub fn advance(&mut self, path: Hash, nth: usize, amount: f64) -> f64 {
        let value = self.current.and(&path.get().to_le_bytes()).and(&nth.to_le_bytes());
        match self.amounts.iter_mut().find(|(known, _)| *known == value) {
            Some((_, before)) => core::mem::replace(before, amount),
            None => {
                remember(&mut self.amounts, (value, amount));
                0.0
            }
        }
    }
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MOST_REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}
