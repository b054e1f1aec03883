//! A format that no table knows. Any string may be the reply; the page settles it by showing one.

use crate::event::Event;
use crate::text::Hash;
use crate::{Found, Sink};

/// Keys whose values a page may well show, though no model wrote them.
const METADATA: [Hash; 9] = [
    Hash::of("id"),
    Hash::of("type"),
    Hash::of("event"),
    Hash::of("role"),
    Hash::of("model"),
    Hash::of("status"),
    Hash::of("error"),
    Hash::of("created_at"),
    Hash::of("timestamp"),
];
/// Marks of an object that echoes the user's message or reports progress.
const NOT_THE_REPLY: [Hash; 4] = [
    Hash::of("role=user"),
    Hash::of("type=human"),
    Hash::of("type=status"),
    Hash::of("type=error"),
];

pub fn report(event: &Event, sink: Sink) {
    for leaf in event.leaves() {
        let is_metadata = METADATA.contains(&leaf.key)
            || NOT_THE_REPLY.iter().any(|mark| event.has_beside(leaf, *mark));
        if leaf.is_string && !is_metadata {
            sink(Found::Unknown { source: leaf.path.0, text: event.text(leaf) });
        }
    }
}
