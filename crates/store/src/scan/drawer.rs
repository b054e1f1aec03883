//! The pass that answers a [`Draw`]: copies out the rows whose lot is drawn.

use std::sync::Arc;

use ttft_question::{Draw, Drawn};

use super::rows::for_each_chunk;
use super::{Full, Visitor, code_filter};
use crate::blocks::{Block, Chunk, Column, Source};
use crate::classes::EndingCode;
use crate::selection::start_of;

const UNSEEN: u32 = u32::MAX;

pub struct Drawer {
    draw: Arc<Draw>,
    drawn: Drawn,
}

impl Drawer {
    pub fn new(draw: &Arc<Draw>) -> Self {
        Self { draw: draw.clone(), drawn: Drawn::empty(draw) }
    }

    pub fn merge(drawers: Vec<Self>) -> Drawn {
        let mut all = Drawn::empty(&drawers[0].draw);
        drawers.into_iter().for_each(|drawer| all.append(drawer.drawn));
        all.sorted()
    }
}

pub fn sources_of(draw: &Draw) -> Vec<Source> {
    (draw.selection.filters.iter().filter_map(code_filter::source_of))
        .chain(draw.dimensions.iter().cloned().map(Source::Dimension))
        .chain(draw.numbers.iter().copied().map(Source::Number))
        .chain([Source::Ending, Source::Fold, Source::Time])
        .collect()
}

impl Visitor for Drawer {
    fn visit(&mut self, block: &Block) -> Result<(), Full> {
        let Self { draw, drawn } = self;
        let before_midnight = start_of(block.extent.day).as_millisecond() - 1;
        let (times, mut buffer) = (block.column(&Source::Time), Chunk::of(0));
        // Each a chunk, and a place in it.
        let mut taken = Vec::new();
        for_each_chunk(block, &draw.selection, |rows| {
            rows.read_chunk(times, &mut buffer);
            for (chunk, place) in rows.places() {
                let time = before_midnight + i64::from(buffer[place]);
                if draw.lots.take(time) {
                    drawn.times.push(time);
                    taken.push((chunk, place));
                }
            }
            Ok(())
        })?;

        let codes = |source| codes_at(block.column(&source), &taken);
        drawn.endings.extend(codes(Source::Ending).into_iter().map(|it| EndingCode(it).ending()));
        drawn.folds.extend(codes(Source::Fold).into_iter().map(|code| code as u8 - 1));
        for (values, &number) in drawn.numbers.iter_mut().zip(&draw.numbers) {
            let column = block.column(&Source::Number(number));
            let value = |code| if code == 0 { f32::NAN } else { column.number(code) as f32 };
            values.extend(codes_at(column, &taken).into_iter().map(value));
        }
        for (texts, dimension) in drawn.dimensions.iter_mut().zip(&draw.dimensions) {
            let column = block.column(&Source::Dimension(dimension.clone()));
            let mut new_codes = vec![UNSEEN; column.text_codes() as usize];
            for code in codes_at(column, &taken) {
                if new_codes[code as usize] == UNSEEN {
                    new_codes[code as usize] = texts.code_of(column.text(code));
                }
                texts.codes.push(new_codes[code as usize]);
            }
        }
        Ok(())
    }
}

fn codes_at(column: &Column, rows: &[(usize, usize)]) -> Vec<u32> {
    let (mut codes, mut buffer) = (Vec::with_capacity(rows.len()), Chunk::of(0));
    for rows in rows.chunk_by(|a, b| a.0 == b.0) {
        let least = column.codes.unpack_above_least(rows[0].0, &mut buffer);
        codes.extend(rows.iter().map(|&(_, place)| least + buffer[place]));
    }
    codes
}
