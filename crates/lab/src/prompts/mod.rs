//! What a sweep asks.

mod filler;
mod json;
mod table;

use std::io::Read;
use std::path::Path;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde_json::{Value, json};
use ttft_sample::{Invalid, Sample};

use self::filler::Filler;

const LARGEST_FILE_MB: u64 = 64;
/// It draws a long answer from any model.
const DEFAULT_PROMPT: &str = "Explain in detail how a bicycle works.";

/// The `messages` of a request.
type Messages = Vec<Value>;

pub struct Prompts(Source);

enum Source {
    Listed(Vec<Messages>),
    Sized(Filler),
}

impl Default for Prompts {
    fn default() -> Self {
        Self(Source::Listed(vec![from_user(DEFAULT_PROMPT)]))
    }
}

impl Prompts {
    /// A prompt to a line, or JSON, or a table with a `prompt` column.
    pub fn from_file(path: &Path) -> Result<Self, Invalid> {
        let mut bytes = Vec::new();
        let read =
            |file: std::fs::File| file.take((LARGEST_FILE_MB << 20) + 1).read_to_end(&mut bytes);
        std::fs::File::open(path).and_then(read).map_err(|error| Invalid(error.to_string()))?;
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut prompts = parse(&bytes, &ending)?;
        // A step may use only the first few, and files are often sorted.
        prompts.shuffle(&mut StdRng::seed_from_u64(0));
        Ok(Self(Source::Listed(prompts)))
    }

    /// Made-up prompts with the sizes of these samples' prompts. `None` if no sample tells a size.
    pub fn sized_like(samples: &[Sample]) -> Option<Self> {
        Filler::new(samples).map(|filler| Self(Source::Sized(filler)))
    }

    /// How many prompts or sizes there are to draw from.
    pub fn count(&self) -> usize {
        match &self.0 {
            Source::Listed(prompts) => prompts.len(),
            Source::Sized(filler) => filler.count(),
        }
    }

    /// The same index gives the same prompt, so that steps can be compared. Only a random mark at its
    /// very start differs, which leaves a prefix cache nothing to reuse.
    pub(crate) fn unique(&self, index: usize) -> Messages {
        let mut messages = match &self.0 {
            Source::Listed(prompts) => prompts[index % prompts.len()].clone(),
            Source::Sized(filler) => from_user(&filler.prompt(index)),
        };
        let mark = format!("{:012x}", rand::random::<u64>() >> 16);
        match &mut messages[0]["content"] {
            Value::Array(parts) => parts.insert(0, json!({ "type": "text", "text": mark })),
            content => *content = format!("{mark}\n{}", content.as_str().unwrap_or("")).into(),
        }
        messages
    }
}

fn from_user(text: &str) -> Messages {
    vec![json!({ "role": "user", "content": text.trim().replace("\r\n", "\n") })]
}

/// Whether a column or key of this name holds prompts.
fn names_prompts(name: &str) -> bool {
    matches!(&*name.trim().to_lowercase(), "prompt" | "prompts")
}

fn parse(bytes: &[u8], ending: &str) -> Result<Vec<Messages>, Invalid> {
    if bytes.len() as u64 > LARGEST_FILE_MB << 20 {
        return Err(Invalid(format!("it is larger than {LARGEST_FILE_MB} MiB")));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Invalid("it is not UTF-8 text; save it as UTF-8".into()));
    }
    let prompts = match ending {
        "csv" | "tsv" => table::read(&text)?,
        "json" | "jsonl" | "ndjson" => json::read(&text)?,
        _ if json::begins(&text) => json::read(&text)?,
        _ => text.split(['\n', '\r']).filter(|line| is_prompt(line)).map(from_user).collect(),
    };
    if prompts.is_empty() { Err(Invalid("it has no prompts".into())) } else { Ok(prompts) }
}

/// Blanks, headers and the fences around pasted text are not.
fn is_prompt(text: &str) -> bool {
    let text = text.trim();
    let is_fence = text.strip_prefix("```").is_some_and(|tag| tag.chars().all(char::is_alphabetic));
    !(text.is_empty() || is_fence || names_prompts(text))
}

#[cfg(test)]
mod tests;
