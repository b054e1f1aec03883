//! What the app says about a turn: fields of the sample, and tags of its own.

use crate::json::Json;
use bytemuck::Zeroable;
use ttft_sample::limits;
use ttft_stream::Facts;
use ttft_stream::text::Buffer;

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
struct Tag {
    name: Buffer,
    /// Empty while the place is free.
    text: Buffer,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Labels {
    pub facts: Facts,
    tags: [Tag; limits::TAGS],
}

impl Labels {
    /// Sets the field of this name, or else a tag. Empty `text` removes it.
    pub fn set(&mut self, name: &[u8], text: &[u8], is_tag: bool) {
        let is_allowed =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
        let is_field = !is_tag && self.facts.tell(Facts::NAMED.and(name), text);
        if is_field
            || !(1..=limits::TAG_NAME_BYTES).contains(&name.len())
            || !name.iter().all(is_allowed)
        {
            return;
        }
        for tag in self.tags.iter_mut().filter(|tag| tag.name.bytes() == name) {
            tag.text.clear();
        }
        if let Some(free) = self.tags.iter_mut().find(|tag| tag.text.is_empty()) {
            free.name.set(name);
            free.text.set(text);
        }
    }

    pub fn write_tags(&self, json: &mut Json) {
        if self.tags.iter().any(|tag| !tag.text.is_empty()) {
            json.raw("\"tags\":{");
            self.tags.iter().for_each(|tag| json.text(tag.name.bytes(), tag.text.bytes()));
            json.close("},");
        }
    }
}
