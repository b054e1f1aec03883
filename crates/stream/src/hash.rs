//! Hashes stand in for names, so that the probe carries four bytes for each and compares integers.

use core::num::NonZeroU32;

/// 32-bit FNV-1a, which can be extended as bytes arrive. It is never zero, so that an `Option` of it
/// takes no more room in the tables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hash(NonZeroU32);

impl Hash {
    pub const EMPTY: Self = Self(NonZeroU32::new(0x811c_9dc5).unwrap());

    pub const fn of(text: &str) -> Self {
        Self::EMPTY.and(text.as_bytes())
    }

    /// The hash of a path from an event's root, such as `delta.text`.
    pub const fn of_path(path: &str) -> Self {
        Self::EMPTY.child(path.as_bytes())
    }

    pub const fn get(self) -> u32 {
        self.0.get()
    }

    /// Extends a path by a key.
    pub const fn child(self, key: &[u8]) -> Self {
        self.and(b".").and(key)
    }

    pub const fn and(self, mut bytes: &[u8]) -> Self {
        let mut hash = self.get();
        while let [byte, rest @ ..] = bytes {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            bytes = rest;
        }
        match NonZeroU32::new(hash) {
            Some(hash) => Self(hash),
            None => Self(NonZeroU32::MAX),
        }
    }
}

impl Default for Hash {
    fn default() -> Self {
        Self::EMPTY
    }
}
