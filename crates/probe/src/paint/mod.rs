//! Finds which text on the page is a token.

mod likeness;

use crate::{Time, keep_first};
use bytemuck::Zeroable;
use ttft_stream::Kind;
use ttft_stream::text::{Buffer, is_blank};

/// There is a track for each kind of token, at the kind's own index. The rest are guesses: in an
/// unknown format, any string may be where the reply begins.
pub const TRACKS: usize = 32;
const KINDS: usize = 3;
/// The first guesses are kept for good, and the other places go round.
const LASTING_GUESSES: usize = TRACKS - KINDS - 16;
const ANSWER: usize = Kind::Answer as usize;
const REASONING: usize = Kind::Reasoning as usize;
const TOOL: usize = Kind::Tool as usize;

/// The beginning of some text that the page may show.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Track {
    pub arrived: Time,
    pub painted: Time,
    /// Some node of the page holds this text.
    pub has_candidate: bool,
    source: u32,
    text: Buffer,
}

#[derive(Zeroable)]
#[repr(C)]
pub struct Tracks {
    /// When the first token arrived, and its kind.
    pub first_token: Time,
    pub first_kind: Kind,
    /// When the first token was painted, and its kind.
    pub first_paint: Time,
    pub shown_kind: Kind,
    guesses: usize,
    pub all: [Track; TRACKS],
}

impl Tracks {
    pub fn answer(&self) -> &Track {
        &self.all[ANSWER]
    }

    pub fn has_token(&self) -> bool {
        self.first_token != 0
    }

    pub fn has_text(&self) -> bool {
        self.has_token() || self.guesses > 0
    }

    /// Takes generated text, and says whether it is a token.
    pub fn add(&mut self, kind: Kind, text: &[u8], time: Time) -> bool {
        let (is_token, track) = (!is_blank(text), &mut self.all[kind as usize]);
        // A tool is shown by its name, which comes first.
        if if track.arrived == 0 { is_token } else { kind != Kind::Tool } {
            track.text.extend(text);
            keep_first(&mut track.arrived, time);
            if self.first_token == 0 {
                (self.first_token, self.first_kind) = (time, kind);
            }
        }
        is_token
    }

    /// Takes text of an unknown format. It may go on from earlier text of its `source`, or begin the reply.
    pub fn guess(&mut self, source: u32, text: &[u8], time: Time) {
        if !is_blank(text) {
            let round =
                self.guesses.wrapping_sub(LASTING_GUESSES) % (TRACKS - KINDS - LASTING_GUESSES);
            let track = &mut self.all[KINDS + self.guesses.min(LASTING_GUESSES + round)];
            (track.arrived, track.source) = (time, source);
            track.text.clear();
            self.guesses += 1;
        }
        for track in self.all[KINDS..]
            .iter_mut()
            .filter(|track| track.source == source && track.arrived != 0)
        {
            track.text.extend(text);
        }
    }

    pub fn answer_was_reasoning(&mut self) {
        self.all[REASONING] = self.all[ANSWER];
        self.all[ANSWER] = Track::zeroed();
        (self.first_kind, self.shown_kind) = (Kind::Reasoning, Kind::Reasoning);
    }

    /// How well `shown` fits a track, with 0 for not at all. Among equals, an answer comes first and
    /// then a track that has no candidate.
    pub fn fit(&self, index: usize, shown: &[u8], is_control: bool) -> usize {
        let track = &self.all[index];
        let likeness = match index {
            _ if track.arrived == 0 || track.painted != 0 => 0,
            // The "Thinking" on a toggle is not the "Thinking about…" that it hides.
            REASONING if is_control => 0,
            KINDS.. if self.has_token() => 0,
            TOOL => likeness::mention(shown, track.text.bytes()),
            _ => likeness::beginning(shown, track.text.bytes()),
        };
        if likeness > 0 {
            likeness * 4 + usize::from(index == ANSWER) * 2 + usize::from(!track.has_candidate)
        } else {
            0
        }
    }

    /// The text of a track has been painted. A guess has then proved to be the answer.
    pub fn painted(&mut self, index: usize, time: Time) {
        let kind = Kind::ALL.get(index).copied().unwrap_or(Kind::Answer);
        let arrived = self.all[index].arrived;
        if arrived != 0 {
            let track = &mut self.all[kind as usize];
            keep_first(&mut track.arrived, arrived);
            keep_first(&mut track.painted, time);
            keep_first(&mut self.first_token, arrived);
            if self.first_paint == 0 {
                (self.first_paint, self.shown_kind) = (time, kind);
            }
        }
    }

    /// The app says that it has drawn the reply: the answer if that has begun, or else what there is.
    pub fn app_painted(&mut self, time: Time) {
        self.painted(
            if self.answer().arrived != 0 { ANSWER } else { self.first_kind as usize },
            time,
        );
    }
}

/// Text that left the page in the current batch of changes and resembled a token.
///
/// When the same text comes back, or comes back longer, it was only rendered again: the user's own
/// "Hello", or another turn's reply. It is no sign of this turn's token.
#[derive(Zeroable)]
#[repr(C)]
pub struct Departed([Buffer; 8]);

impl Departed {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Buffer::clear);
    }

    pub fn add(&mut self, text: &[u8]) {
        if let Some(free) = self.0.iter_mut().find(|earlier| earlier.is_empty()) {
            free.set(text);
        }
    }

    /// What is new in `shown`: nothing if it is such a return, but for a line added to a transcript.
    /// Each departure explains one return.
    pub fn news<'a>(&mut self, shown: &'a [u8]) -> &'a [u8] {
        let Some(earlier) =
            self.0.iter_mut().find(|earlier| likeness::aligned(earlier.bytes(), shown) > 0)
        else {
            return shown;
        };
        let added = shown.get(earlier.len() - 1..).unwrap_or_default();
        earlier.clear();
        if added.iter().any(|byte| matches!(byte, b'\n' | b'\r')) { added } else { &[] }
    }
}
