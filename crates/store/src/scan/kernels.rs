//! The loops that run for every row. Each is also compiled for AVX2, which halves its time.
//!
//! A mask has all bits set for a row that is in, and none for one that is out.

use std::ops::Range;

use multiversion::multiversion;

use crate::blocks::{CHUNK, Chunk};

#[inline]
pub fn mask_of(is_in: bool) -> u32 {
    u32::from(is_in).wrapping_neg()
}

/// Of the codes that are in, each `least` more than given: the sum of each less one, and how many are not 0.
#[multiversion(targets("x86_64+avx2"))]
pub fn sum(codes: &[u32], least: u32, mask: &[u32]) -> (u64, u64) {
    // Halves cannot overflow in a chunk, and twice as many of them fit in a register.
    let (mut low, mut high, mut present) = (0_u32, 0_u32, 0_u32);
    for (code, mask) in codes.iter().zip(mask) {
        let code = (code + least) & mask;
        low += code & 0xffff;
        high += code >> 16;
        present += u32::from(code > 0);
    }
    ((u64::from(high) << 16) + u64::from(low) - u64::from(present), present.into())
}

/// How many rows are in.
#[multiversion(targets("x86_64+avx2"))]
pub fn count(mask: &[u32]) -> u64 {
    mask.iter().map(|mask| mask & 1).sum::<u32>().into()
}

/// Lists the places of the rows that are in, eight at a time, and says how many there are.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn list_places(mask: &Chunk, places: &mut [u8; CHUNK + 8]) -> usize {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let mut count = 0;
    for (group, mask) in (0..).zip(mask.as_chunks::<32>().0) {
        let bits = mask.iter().zip(0..32).fold(0_u32, |bits, (mask, at)| bits | mask & 1 << at);
        for (at, byte) in (4 * group..).zip(bits.to_le_bytes()) {
            let listed = PLACES_OF_BITS[usize::from(byte)] + 8 * at * EACH_BYTE;
            places[count..count + 8].copy_from_slice(&listed.to_le_bytes());
            count += byte.count_ones() as usize;
        }
    }
    count
}

/// For each byte, the places of its set bits, from the lowest byte up.
static PLACES_OF_BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1_usize);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// Leaves in the rows whose code, which is below 32, has its bit set in `passing`.
#[multiversion(targets("x86_64+avx2"))]
pub fn keep_listed(mask: &mut [u32], codes: &[u32], passing: u32) {
    keep(mask, codes, |code| passing.wrapping_shr(code) & 1 == 1);
}

#[multiversion(targets("x86_64+avx2"))]
pub fn keep_within(mask: &mut [u32], codes: &[u32], passing: Range<u32>) {
    keep(mask, codes, |code| (code >= passing.start) & (code < passing.end));
}

#[multiversion(targets("x86_64+avx2"))]
pub fn keep_outside(mask: &mut [u32], codes: &[u32], failing: Range<u32>) {
    keep(mask, codes, |code| (code < failing.start) | (code >= failing.end));
}

#[inline(always)]
fn keep(mask: &mut [u32], codes: &[u32], passes: impl Fn(u32) -> bool) {
    // If the compiler saw that some entries stay the same it would use masked stores, which AMD is slow at.
    let all_bits = std::hint::black_box(u32::MAX);
    for (mask, &code) in mask.iter_mut().zip(codes) {
        *mask &= all_bits & mask_of(passes(code));
    }
}

/// Multiplies each total by `base`, and adds `step` for each limit that its code is past.
#[multiversion(targets("x86_64+avx2"))]
pub fn add_ranks<const N: usize>(
    totals: &mut [u32],
    base: u32,
    codes: &[u32],
    limits: [u32; N],
    step: u32,
) {
    for (total, &code) in totals.iter_mut().zip(codes) {
        let past: u32 = limits.iter().map(|&limit| mask_of(code > limit) & step).sum();
        *total = *total * base + past;
    }
}

/// Turns each code into `if_absent` if it is 0, into `if_outside` if it is not in `range`, or else into 0.
#[multiversion(targets("x86_64+avx2"))]
pub fn flag_outside(codes: &mut [u32], range: Range<u32>, if_absent: u32, if_outside: u32) {
    for code in codes {
        let is_outside = (*code < range.start) | (*code >= range.end);
        *code = if *code == 0 { if_absent } else { mask_of(is_outside) & if_outside };
    }
}

/// Raises what is left of each total after dividing by `STEP` to at least its floor.
#[multiversion(targets("x86_64+avx2"))]
pub fn raise_remainders<const STEP: u32>(totals: &mut [u32], floors: &[u32]) {
    for (total, floor) in totals.iter_mut().zip(floors) {
        *total = (*total).max(*total / STEP * STEP + floor);
    }
}
