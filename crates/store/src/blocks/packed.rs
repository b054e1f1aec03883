//! Integers in chunks, each chunk in as few bits as its range needs. The same in memory as stored.

use std::ops::{Deref, DerefMut};

use bitpacking::{BitPacker, BitPacker8x};
use multiversion::multiversion;

pub const CHUNK: usize = BitPacker8x::BLOCK_LEN;

/// Aligned, so that no vector of its values lies across two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Chunk([u32; CHUNK]);

impl Chunk {
    pub const fn of(value: u32) -> Self {
        Self([value; CHUNK])
    }
}

impl Deref for Chunk {
    type Target = [u32; CHUNK];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Chunk {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A chunk's least value, little-endian, and the bits that each value takes above it.
const HEAD_BYTES: usize = 5;

pub struct Packed {
    heads: Vec<Head>,
    /// All the heads, and then all the chunks.
    bytes: Vec<u8>,
    packer: BitPacker8x,
}

#[derive(Clone, Copy, Default)]
struct Head {
    least: u32,
    bits: u8,
    start: u32,
}

impl Packed {
    pub fn new(values: &[u32]) -> Self {
        let packer = BitPacker8x::new();
        let mut bytes = vec![0; values.len().div_ceil(CHUNK) * HEAD_BYTES];
        for (at, values) in values.chunks(CHUNK).enumerate() {
            let least = values.iter().copied().min().unwrap_or_default();
            let mut chunk = [0; CHUNK];
            chunk.iter_mut().zip(values).for_each(|(above, value)| *above = value - least);
            let (bits, start) = (packer.num_bits(&chunk), bytes.len());
            bytes[at * HEAD_BYTES..][..4].copy_from_slice(&least.to_le_bytes());
            bytes[at * HEAD_BYTES + 4] = bits;
            bytes.resize(start + BitPacker8x::compressed_block_size(bits), 0);
            packer.compress(&chunk, &mut bytes[start..], bits);
        }
        bytes.shrink_to_fit();
        Self::from_bytes(bytes, values.len()).expect("it was just packed")
    }

    pub fn zeros(count: usize) -> Self {
        Self::from_bytes(vec![0; count.div_ceil(CHUNK) * HEAD_BYTES], count).expect("no bits")
    }

    /// `None` unless the bytes are `count` packed values.
    pub fn from_bytes(bytes: Vec<u8>, count: usize) -> Option<Self> {
        let mut end = count.div_ceil(CHUNK) * HEAD_BYTES;
        let heads = bytes.get(..end)?.as_chunks::<HEAD_BYTES>().0.iter();
        let heads = Vec::from_iter(heads.map(|&[least @ .., bits]| {
            let start = end as u32;
            end += BitPacker8x::compressed_block_size(bits);
            Head { least: u32::from_le_bytes(least), bits, start }
        }));
        let is_sound = end == bytes.len() && heads.iter().all(|head| head.bits <= 32);
        is_sound.then(|| Self { heads, bytes, packer: BitPacker8x::new() })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn memory(&self) -> usize {
        self.bytes.len() + size_of_val(self.heads.as_slice())
    }

    pub fn is_all_zero(&self) -> bool {
        self.heads.iter().all(|head| head.least == 0 && head.bits == 0)
    }

    /// The chunk's one value, if it has no other.
    #[inline]
    pub fn constant(&self, chunk: usize) -> Option<u32> {
        let head = self.heads[chunk];
        (head.bits == 0).then_some(head.least)
    }

    /// The last chunk is filled up with its least value.
    #[inline]
    pub fn unpack(&self, chunk: usize, values: &mut Chunk) {
        let least = self.unpack_above_least(chunk, values);
        if least > 0 {
            add_to_each(values, least);
        }
    }

    /// Gives the chunk's least value, which is still to be added to each.
    #[inline]
    pub fn unpack_above_least(&self, chunk: usize, values: &mut Chunk) -> u32 {
        let Head { least, bits, start } = self.heads[chunk];
        self.packer.decompress(&self.bytes[start as usize..], &mut values.0, bits);
        least
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_to_each(values: &mut Chunk, least: u32) {
    values.iter_mut().for_each(|value| *value = value.wrapping_add(least));
}
