//! Hashes stand in for names, so that the probe carries four bytes for each and compares integers.

/// 32-bit FNV-1a, which can be extended as bytes arrive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hash(u32);

impl Hash {
    pub const EMPTY: Self = Self(0x811c_9dc5);

    pub const fn of(text: &str) -> Self {
        Self::EMPTY.and(text.as_bytes())
    }

    /// The hash of a path from an event's root, such as `delta.text`.
    pub const fn of_path(path: &str) -> Self {
        Self::EMPTY.child(path.as_bytes())
    }

    /// Extends a path by a key.
    pub const fn child(self, key: &[u8]) -> Self {
        self.and(b".").and(key)
    }

    pub const fn and_hash(self, other: Self) -> Self {
        self.and(&other.0.to_le_bytes())
    }

    pub const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ *byte as u32).wrapping_mul(0x0100_0193);
            bytes = rest;
        }
        self
    }
}

impl Default for Hash {
    fn default() -> Self {
        Self::EMPTY
    }
}
