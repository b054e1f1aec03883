//! Finds which change to the page shows a token, and when it was painted.

mod likeness;

pub use likeness::split_character;

use crate::{Time, UNKNOWN, is_known, keep_first};
use ttft_stream::Kind;
use ttft_stream::text::is_blank;

/// The loader's name for a text node.
pub type Node = u32;

/// A reply is told by its beginning. This leaves room for markup ahead of the first word.
const BEGINNING_BYTES: usize = 200;
/// In an unknown format any string may be where the reply begins. The first and latest are kept.
const FIRST_TRACKS: usize = 24;
const TRACKS: usize = 40;
const CANDIDATES: usize = 8;

/// The beginning of some text that the page may show.
pub struct Track {
    /// `None` for a string of an unknown format, which counts as the answer only if it is shown.
    pub kind: Option<Kind>,
    pub arrived: Time,
    pub painted: Time,
    source: u32,
    text: Vec<u8>,
    /// Nodes that hold this text and have not been visible yet.
    candidates: Vec<Node>,
}

impl Track {
    pub fn shown_kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Answer)
    }

    /// How well `shown` fits, with 0 for not at all. Among equals, an answer comes first and then a
    /// track that has no candidate.
    pub fn fit(&self, shown: &[u8], is_control: bool) -> usize {
        let likeness = match self.kind {
            _ if is_known(self.painted) => 0,
            Some(Kind::Tool) => likeness::mention(shown, &self.text),
            // The "Thinking" on a toggle is not the "Thinking about…" that it hides.
            Some(Kind::Reasoning) if is_control => 0,
            _ => likeness::beginning(shown, &self.text),
        };
        let preference = usize::from(self.kind == Some(Kind::Answer)) * 2
            + usize::from(self.candidates.is_empty());
        if likeness > 0 { likeness * 4 + preference } else { 0 }
    }

    pub fn add_candidate(&mut self, node: Node) {
        if self.candidates.len() == CANDIDATES {
            self.candidates.swap_remove(0);
        }
        self.candidates.push(node);
    }

    /// Says whether `node` was a candidate.
    pub fn take_candidate(&mut self, node: Node) -> bool {
        let before = self.candidates.len();
        self.candidates.retain(|candidate| *candidate != node);
        self.candidates.len() < before
    }
}

/// The tracks of one turn, in the order in which they began to arrive.
#[derive(Default)]
pub struct Tracks(pub Vec<Track>);

impl Tracks {
    pub fn add(&mut self, kind: Option<Kind>, source: u32, text: &[u8], time: Time) {
        let mut is_new = !is_blank(text);
        for track in self.0.iter_mut().filter(|track| track.kind == kind && track.source == source)
        {
            is_new &= kind.is_none();
            // A tool is shown by its name, which comes first.
            let room =
                if kind == Some(Kind::Tool) { 0 } else { BEGINNING_BYTES - track.text.len() };
            track.text.extend_from_slice(text.get(..room).unwrap_or(text));
        }
        if !is_new {
            return;
        }
        if kind.is_some() {
            // The format is known after all, so guesses are only noise.
            self.0.retain(|track| track.kind.is_some() || is_known(track.painted));
        } else if self.0.len() == TRACKS {
            self.0.remove(FIRST_TRACKS);
        }
        let text = text.trim_ascii_start();
        let text = text.get(..BEGINNING_BYTES).unwrap_or(text).to_vec();
        self.0.push(Track {
            kind,
            arrived: time,
            painted: UNKNOWN,
            source,
            text,
            candidates: Vec::new(),
        });
    }

    pub fn answer_was_reasoning(&mut self) {
        for track in self.0.iter_mut().filter(|track| track.kind == Some(Kind::Answer)) {
            track.kind = Some(Kind::Reasoning);
        }
    }

    pub fn node_painted(&mut self, node: Node, time: Time) {
        for track in &mut self.0 {
            if track.take_candidate(node) {
                keep_first(&mut track.painted, time);
            }
        }
    }

    /// The app says that it has drawn the reply: the answer if that has begun, or else what there is.
    pub fn app_painted(&mut self, time: Time) {
        let answer = self.0.iter().position(|track| track.kind == Some(Kind::Answer));
        if let Some(track) = self.0.get_mut(answer.unwrap_or(0)) {
            keep_first(&mut track.painted, time);
        }
    }

    /// The track that was painted first, among those that pass `filter`.
    pub fn first_painted(&self, filter: fn(&Track) -> bool) -> Option<&Track> {
        let painted = self.0.iter().filter(|track| is_known(track.painted) && filter(track));
        painted.reduce(|first, track| if track.painted < first.painted { track } else { first })
    }

    pub fn first_shown(&self) -> Option<&Track> {
        self.first_painted(|_| true)
    }

    pub fn shown_answer(&self) -> Option<&Track> {
        self.first_painted(|track| track.shown_kind() == Kind::Answer)
    }

    /// Whether a token has arrived, or unknown text has proved to be one.
    pub fn has_token(&self) -> bool {
        self.tokens().next().is_some()
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Track> {
        self.0.iter().filter(|track| track.kind.is_some() || is_known(track.painted))
    }
}

/// Text that left the page in the current batch of changes and resembled a token.
///
/// When the same text comes back, or comes back longer, it was only rendered again: the user's own
/// "Hello", or another turn's reply. It is no sign of this turn's token.
#[derive(Default)]
pub struct Departed(Vec<Vec<u8>>);

impl Departed {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, text: &[u8]) {
        self.0.push(text.to_vec());
    }

    /// Says whether `shown` is such a return. Each departure explains one.
    pub fn explains(&mut self, shown: &[u8]) -> bool {
        let earlier = self.0.iter_mut().find(|earlier| likeness::aligned(earlier, shown) > 0);
        earlier.map(Vec::clear).is_some()
    }
}
