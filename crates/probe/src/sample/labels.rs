//! What the app says about a turn: fields of the sample, and tags of its own.

use alloc::string::String;
use alloc::vec::Vec;

use ttft_sample::limits;
use ttft_stream::Facts;

use crate::words::head;

pub type Tags = Vec<(String, String)>;

#[derive(Clone, Default)]
pub struct Labels {
    pub facts: Facts,
    pub tags: Tags,
}

impl Labels {
    /// Sets the field of this name, or else a tag. Empty `text` removes it. Says whether that could be done.
    pub fn set(&mut self, name: &str, text: &str, is_tag: bool) -> bool {
        let text = head(text, limits::LABEL_BYTES);
        if !is_tag && self.facts.tell(name, text) {
            return true;
        }
        self.tags.retain(|(other, _)| other != name);
        let fits = is_tag_name(name) && self.tags.len() < limits::TAGS;
        if fits && !text.is_empty() {
            self.tags.push((name.into(), text.into()));
        }
        fits || text.is_empty()
    }
}

fn is_tag_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    (1..=limits::TAG_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_allowed)
}
