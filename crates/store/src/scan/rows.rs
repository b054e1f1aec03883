//! Picks the rows of a block that a selection means, a chunk at a time.

use std::ops::Range;

use ttft_question::Selection;

use super::code_filter::{CodeFilter, source_of};
use super::kernels::{self, mask_of};
use crate::blocks::{Block, CHUNK, Chunk, Column, Source};

/// Some rows of one chunk.
pub struct Rows {
    chunk: usize,
    count: usize,
    /// Their places in the chunk, in order. What follows them means nothing.
    places: [u8; CHUNK + 8],
    /// For each place in the chunk.
    pub mask: Chunk,
}

impl Rows {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each row's chunk, and its place there.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.places[..self.count].iter().map(|&place| (self.chunk, place.into()))
    }

    /// The rows' one code, if the chunk has no other.
    #[inline]
    pub fn constant(&self, column: &Column) -> Option<u32> {
        column.codes.constant(self.chunk)
    }

    /// A code for each row.
    #[inline]
    pub fn read<'a>(&self, column: &Column, buffer: &'a mut Chunk) -> &'a mut [u32] {
        self.read_chunk(column, buffer);
        if self.has_gaps() && self.constant(column).is_none() {
            for (at, &place) in self.places[..self.count].iter().enumerate() {
                buffer[at] = buffer[usize::from(place)];
            }
        }
        &mut buffer[..self.count]
    }

    /// A code for each place in the chunk, whether or not its row is among these.
    #[inline]
    pub fn read_chunk(&self, column: &Column, buffer: &mut Chunk) {
        column.codes.unpack(self.chunk, buffer);
    }

    /// The same, less the number that it gives.
    #[inline]
    pub fn read_chunk_above(&self, column: &Column, buffer: &mut Chunk) -> u32 {
        column.codes.unpack_above_least(self.chunk, buffer)
    }

    /// The stretch of the chunk that these of the rows are in.
    #[inline]
    pub fn span(&self, rows: &Range<usize>) -> Range<usize> {
        usize::from(self.places[rows.start])..usize::from(self.places[rows.end - 1]) + 1
    }

    /// Like [`Self::mask`], but without the rows whose code is 0. `codes` has one for each row.
    pub fn mask_present(&self, codes: &[u32], mask: &mut Chunk) {
        if self.has_gaps() {
            mask.fill(0);
            let places = self.places.iter().map(|&place| usize::from(place));
            places.zip(codes).for_each(|(place, &code)| mask[place] = mask_of(code > 0));
        } else {
            mask.iter_mut().zip(codes).for_each(|(mask, &code)| *mask = mask_of(code > 0));
        }
    }

    fn has_gaps(&self) -> bool {
        usize::from(self.places[self.count - 1]) >= self.count
    }

    fn select_all(&mut self, chunk: usize, count: usize) {
        (self.chunk, self.count) = (chunk, count);
        self.mask[..count].fill(u32::MAX);
        self.mask[count..].fill(0);
        self.places = std::array::from_fn(|place| place as u8);
    }

    fn follow_mask(&mut self) {
        self.count = kernels::list_places(&self.mask, &mut self.places);
    }
}

/// Calls `visit` for each chunk in which any rows are selected.
pub fn for_each_chunk<E>(
    block: &Block,
    selection: &Selection,
    mut visit: impl FnMut(&Rows) -> Result<(), E>,
) -> Result<(), E> {
    let filters = selection.filters.iter();
    let mut tests = Vec::from_iter(filters.filter_map(|filter| CodeFilter::new(block, filter)));
    if tests.iter().any(|test| test.verdict_on_all() == Some(false)) {
        return Ok(());
    }
    tests.retain(|test| test.verdict_on_all().is_none());
    let extent = block.extent;
    if extent.is_cut_by_period_of(selection) {
        let from = selection.from.map_or(0, |from| extent.time_code(from));
        let to = selection.to.map_or(u32::MAX, |to| extent.time_code(to));
        tests.push(CodeFilter::within(block.column(&Source::Time), from..to));
    }

    let mut buffer = Chunk::of(0);
    let mut rows = Rows { chunk: 0, count: 0, places: [0; _], mask: Chunk::of(0) };
    for chunk in 0..extent.samples.div_ceil(CHUNK) {
        let fails_whole = |test: &CodeFilter| {
            test.column.codes.constant(chunk).is_some_and(|code| !test.passes(code))
        };
        if tests.iter().any(fails_whole) {
            continue;
        }
        rows.select_all(chunk, CHUNK.min(extent.samples - chunk * CHUNK));
        let mut is_mixed = false;
        for test in tests.iter().filter(|test| test.column.codes.constant(chunk).is_none()) {
            rows.read_chunk(test.column, &mut buffer);
            test.apply(&mut *rows.mask, &*buffer);
            is_mixed = true;
        }
        if is_mixed {
            rows.follow_mask();
        }
        if rows.count > 0 {
            visit(&rows)?;
        }
    }
    Ok(())
}

/// The columns that [`unpicked`] needs.
pub fn sources_to_pick(selection: &Selection) -> Vec<Source> {
    [Source::Time].into_iter().chain(selection.filters.iter().filter_map(source_of)).collect()
}

/// The places of the rows that a selection does not mean.
pub fn unpicked(block: &Block, selection: &Selection) -> Vec<usize> {
    let mut is_picked = vec![false; block.extent.samples];
    let Ok(()) = for_each_chunk(block, selection, |rows| {
        rows.places().for_each(|(chunk, place)| is_picked[chunk * CHUNK + place] = true);
        Ok::<_, std::convert::Infallible>(())
    });
    (0..is_picked.len()).filter(|&row| !is_picked[row]).collect()
}
