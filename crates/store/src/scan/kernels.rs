//! The loops that run for every row. Each is also compiled for AVX2, which halves its time.
//!
//! A mask has all bits set for a row that is in, and none for one that is out.

use std::ops::Range;

use multiversion::multiversion;

#[inline]
pub fn mask_of(is_in: bool) -> u32 {
    u32::from(is_in).wrapping_neg()
}

/// Of the codes that are in: the sum of each less one, and how many are not 0.
#[multiversion(targets("x86_64+avx2"))]
pub fn sum(codes: &[u32], mask: &[u32]) -> (u64, u64) {
    // Halves cannot overflow in a chunk, and twice as many of them fit in a register.
    let (mut low, mut high, mut present) = (0_u32, 0_u32, 0_u32);
    for (code, mask) in codes.iter().zip(mask) {
        let code = code & mask;
        low += code & 0xffff;
        high += code >> 16;
        present += u32::from(code > 0);
    }
    ((u64::from(high) << 16) + u64::from(low) - u64::from(present), present.into())
}

/// Leaves in the rows whose code, which is below 32, has its bit set in `passing`.
#[multiversion(targets("x86_64+avx2"))]
pub fn keep_listed(mask: &mut [u32], codes: &[u32], passing: u32) {
    for (mask, &code) in mask.iter_mut().zip(codes) {
        *mask &= mask_of(passing.wrapping_shr(code) & 1 == 1);
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub fn keep_within(mask: &mut [u32], codes: &[u32], passing: Range<u32>) {
    for (mask, &code) in mask.iter_mut().zip(codes) {
        *mask &= mask_of((code >= passing.start) & (code < passing.end));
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
