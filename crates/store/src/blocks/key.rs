//! A short hash of an id, a trace or a page, as blocks hold it.

use ttft_sample::{Dimension, Filter, Label, Matching};

/// Of a sample that was sealed before blocks had keys, and so may be any.
pub const UNKNOWN: u32 = 0;
const ABSENT: u32 = 1;
/// Among ten million samples, less than one matches by chance.
const HASHES: u32 = (1 << 24) - 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Id,
    Label(Label),
}

impl Key {
    pub const ALL: [Self; 3] = [Self::Id, Self::Label(Label::TraceId), Self::Label(Label::Page)];

    pub fn column(self) -> &'static str {
        if let Self::Label(label) = self { label.name() } else { "id" }
    }

    /// From the value's bytes as Postgres sends them.
    pub fn code(value: Option<&[u8]>) -> u32 {
        value.map_or(ABSENT, |bytes| 2 + crc32fast::hash(bytes) % HASHES)
    }

    /// The key that a filter asks for, and the codes that may pass it.
    pub fn wanted_by(filter: &Filter) -> Option<(Self, Vec<u32>)> {
        match (filter, filter.dimension()) {
            (Filter::Id(id), _) => Some((Self::Id, vec![Self::code(Some(&id.0.to_be_bytes()))])),
            (Filter::Text(text), Some(&Dimension::Label(label)))
                if filter.is_on_id() && text.matching == Matching::Is =>
            {
                let code = |value: &Option<String>| Self::code(value.as_deref().map(str::as_bytes));
                Some((Self::Label(label), text.values.iter().map(code).collect()))
            }
            _ => None,
        }
    }
}
