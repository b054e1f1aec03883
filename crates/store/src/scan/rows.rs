//! Picks the rows of a block that a selection means, a chunk at a time.

use ttft_sample::Filter;

use crate::Selection;
use crate::blocks::{Block, CHUNK, Chunk, Column, Source};

/// Some rows of one chunk.
pub struct Rows {
    chunk: usize,
    count: usize,
    /// Their places in the chunk, in order.
    places: [u8; CHUNK],
}

impl Rows {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rows' one code, if the chunk has no other.
    #[inline]
    pub fn constant(&self, column: &Column) -> Option<u32> {
        column.codes.constant(self.chunk)
    }

    /// A code for each row.
    #[inline]
    pub fn read<'a>(&self, column: &Column, buffer: &'a mut Chunk) -> &'a mut [u32] {
        column.codes.unpack(self.chunk, buffer);
        let has_gaps = usize::from(self.places[self.count - 1]) >= self.count;
        if has_gaps && self.constant(column).is_none() {
            for (at, &place) in self.places[..self.count].iter().enumerate() {
                buffer[at] = buffer[usize::from(place)];
            }
        }
        &mut buffer[..self.count]
    }

    #[inline]
    fn keep(&mut self, column: &Column, buffer: &mut Chunk, passes: impl Fn(u32) -> bool) {
        if self.count == 0 || self.constant(column).is_some() {
            return;
        }
        column.codes.unpack(self.chunk, buffer);
        let mut kept = 0;
        // Without a branch, which would be guessed wrong half the time.
        for at in 0..self.count {
            let place = self.places[at % CHUNK];
            self.places[kept % CHUNK] = place;
            kept += usize::from(passes(buffer[usize::from(place)]));
        }
        self.count = kept;
    }
}

/// A filter, worked out for each code of one block's column.
pub struct Test<'a> {
    pub column: &'a Column,
    passing: Vec<bool>,
}

impl<'a> Test<'a> {
    pub fn new(block: &'a Block, filter: &Filter) -> Self {
        let column = block.column(&Source::Dimension(filter.dimension.clone()));
        let passing = (0..column.text_codes()).map(|code| filter.accepts(column.text(code)));
        Self { column, passing: passing.collect() }
    }

    #[inline]
    pub fn passes(&self, code: u32) -> bool {
        self.passing[code as usize]
    }
}

/// Calls `visit` for each chunk in which any rows are selected.
pub fn for_each_chunk<E>(
    block: &Block,
    selection: &Selection,
    mut visit: impl FnMut(&Rows) -> Result<(), E>,
) -> Result<(), E> {
    // With a filter on an id, Postgres has picked the rows.
    let filters = selection.filters.iter().filter(|filter| !filter.dimension.is_id());
    let mut tests = Vec::from_iter(filters.map(|filter| Test::new(block, filter)));
    if tests.iter().any(|test| !test.passing.contains(&true)) {
        return Ok(());
    }
    tests.retain(|test| test.passing.contains(&false));
    let extent = block.extent;
    let is_cut = selection.from.into_iter().chain(selection.to).any(|at| extent.is_cut_by(at));
    let period = is_cut.then(|| {
        let from = selection.from.map_or(0, |from| extent.time_code(from));
        (
            block.column(&Source::Time),
            from..selection.to.map_or(u32::MAX, |to| extent.time_code(to)),
        )
    });

    let (mut buffer, places) = ([0; CHUNK], std::array::from_fn(|place| place as u8));
    for chunk in 0..extent.samples.div_ceil(CHUNK) {
        let fails_whole = |column: &Column, passes: &dyn Fn(u32) -> bool| {
            column.codes.constant(chunk).is_some_and(|code| !passes(code))
        };
        if tests.iter().any(|test| fails_whole(test.column, &|code| test.passes(code)))
            || period.iter().any(|(time, codes)| fails_whole(time, &|code| codes.contains(&code)))
        {
            continue;
        }
        let mut rows = Rows { chunk, count: CHUNK.min(extent.samples - chunk * CHUNK), places };
        if let Some((time, codes)) = &period {
            rows.keep(time, &mut buffer, |code| codes.contains(&code));
        }
        for test in &tests {
            rows.keep(test.column, &mut buffer, |code| test.passes(code));
        }
        if rows.count > 0 {
            visit(&rows)?;
        }
    }
    Ok(())
}
