//! One field of all the samples in a block.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexSet;
use ttft_sample::Dimension;

use super::packed::{CHUNK, Chunk, Packed};
use super::source::Coding;

pub struct Column {
    pub codes: Packed,
    pub(super) coding: Coding,
    /// What the codes from 1 up stand for, if they are places in a list.
    pub(super) texts: Vec<String>,
    pub(super) reals: Vec<f64>,
}

impl Column {
    pub(super) fn absent(coding: Coding, samples: usize) -> Self {
        Self { codes: Packed::zeros(samples), coding, texts: Vec::new(), reals: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        // The allocator hands out no less than this.
        let text_bytes = |text: &String| size_of::<String>() + (text.len() + 16).max(32);
        size_of::<Self>()
            + self.codes.memory()
            + size_of_val(self.reals.as_slice())
            + self.texts.iter().map(text_bytes).sum::<usize>()
    }

    /// How many codes a column of texts has, the absent one included.
    pub fn text_codes(&self) -> u32 {
        self.texts.len() as u32 + 1
    }

    pub fn text(&self, code: u32) -> Option<&str> {
        Some(&self.texts[code.checked_sub(1)? as usize])
    }

    /// Of any code but 0.
    #[inline]
    pub fn number(&self, code: u32) -> f64 {
        match self.coding {
            Coding::Scaled(scale) => f64::from(code - 1) / scale,
            _ => self.reals[code as usize - 1],
        }
    }

    /// What codes less one must be divided by, if that is all it takes to make them numbers.
    pub fn scale(&self) -> Option<f64> {
        if let Coding::Scaled(scale) = self.coding { Some(scale) } else { None }
    }

    /// The last code, or else 0, whose number passes a test that only smaller numbers pass.
    pub fn last_code(&self, is_small: impl Fn(f64) -> bool) -> u32 {
        let (mut passes, mut fails) =
            (0, if self.scale().is_some() { u32::MAX } else { self.reals.len() as u32 + 1 });
        while fails - passes > 1 {
            let middle = passes.midpoint(fails);
            *(if is_small(self.number(middle)) { &mut passes } else { &mut fails }) = middle;
        }
        passes
    }

    pub(super) fn unpacked(&self, samples: usize) -> Vec<u32> {
        let (mut codes, mut chunk) = (Vec::with_capacity(samples + CHUNK), Chunk::of(0));
        for at in 0..samples.div_ceil(CHUNK) {
            self.codes.unpack(at, &mut chunk);
            codes.extend(*chunk);
        }
        codes.truncate(samples);
        codes
    }

    /// The column of a path, from those of its parts.
    pub(super) fn joined(parts: &[Arc<Self>], samples: usize) -> Self {
        let codes_of_parts = Vec::from_iter(parts.iter().map(|part| part.unpacked(samples)));
        let (mut known, mut texts) = (foldhash::HashMap::<u64, u32>::default(), Vec::new());
        let codes = Vec::from_iter((0..samples).map(|row| {
            let own = parts.iter().zip(&codes_of_parts).map(|(part, codes)| (part, codes[row]));
            let combination = own.clone().fold(0, |so_far, (part, code)| {
                so_far * u64::from(part.text_codes()) + u64::from(code)
            });
            *known.entry(combination).or_insert_with(|| {
                let values = Vec::from_iter(own.map(|(part, code)| part.text(code)));
                Dimension::join(&values).map_or(0, |path| {
                    texts.push(path);
                    texts.len() as u32
                })
            })
        }));
        Self { codes: Packed::new(&codes), coding: Coding::Texts, texts, reals: Vec::new() }
    }

    /// The column of what `part` finds in each text.
    pub(super) fn recoded<'a>(
        &'a self,
        samples: usize,
        part: impl Fn(&'a str) -> Option<Cow<'a, str>>,
    ) -> Self {
        let mut known = IndexSet::<_, foldhash::fast::RandomState>::default();
        let mut code_of = |text| part(text).map_or(0, |part| known.insert_full(part).0 as u32 + 1);
        let new_codes =
            Vec::from_iter([0].into_iter().chain(self.texts.iter().map(|text| code_of(text))));
        let texts = known.into_iter().map(Cow::into_owned).collect();
        let codes =
            Vec::from_iter(self.unpacked(samples).iter().map(|&old| new_codes[old as usize]));
        Self { codes: Packed::new(&codes), coding: Coding::Texts, texts, reals: Vec::new() }
    }
}
