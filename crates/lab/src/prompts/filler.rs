//! Made-up prompts as long as real ones. The collector knows their sizes, and never their text.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use ttft_sample::Sample;

/// Common enough to be one token each.
const WORDS: &str = "time year people way day man thing life child world school state family group \
    country problem hand part place case week company system program question work number night \
    point home water room mother area money story fact month book eye job word side kind head house";
const REQUEST: &str = "Write a long story with these words:";
/// About what the request above, the random mark and a chat template take.
const OTHER_TOKENS: usize = 25;
/// Anyone can send a sample, so its size must not decide how much memory is taken.
const MOST_TOKENS: usize = 1_000_000;
/// Multiples of the golden ratio spread evenly, so even a few prompts cover all sizes in proportion.
const STRIDE: f64 = 0.618_033_988_749_895;

pub struct Filler {
    /// In tokens, ascending.
    sizes: Vec<usize>,
    text: String,
    word_ends: Vec<usize>,
}

impl Filler {
    pub fn new(samples: &[Sample]) -> Option<Self> {
        let mut sizes = Vec::from_iter(samples.iter().filter_map(tokens));
        sizes.sort_unstable();
        let words = Vec::from_iter(WORDS.split_whitespace());
        let (mut text, mut dice) = (REQUEST.to_owned(), StdRng::seed_from_u64(0));
        let mut word_ends = Vec::new();
        for _ in 0..=*sizes.last()? {
            word_ends.push(text.len());
            text.extend([" ", words.choose(&mut dice)?]);
        }
        Some(Self { sizes, text, word_ends })
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    pub fn prompt(&self, index: usize) -> String {
        let share = (0.5 + index as f64 * STRIDE).fract();
        let size = self.sizes[(share * self.sizes.len() as f64) as usize];
        self.text[..self.word_ends[size.saturating_sub(OTHER_TOKENS)]].to_owned()
    }
}

fn tokens(sample: &Sample) -> Option<usize> {
    sample.prompt_tokens().map(|tokens| (tokens as usize).min(MOST_TOKENS))
}
