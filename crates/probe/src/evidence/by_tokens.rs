//! Finds the paint of tokens that were decoded: the line that goes on to match them best.

use ttft_stream::Kind;

use super::Paint;
use super::likeness::{CONVINCING, beginning, best_start, mention};
use crate::exchange::Opening;
use crate::fact::Role;
use crate::input::Input;
use crate::page::{Page, Passage};
use crate::words::{head, is_letter};
use crate::{MS, Time};

/// A reply begins within this much of its line.
const LINE_START: usize = 300;
/// Fewer letters than this may be an avatar's.
const WORD: usize = 3;
/// How long a page that has shown the first word may take to show a better match.
const SECOND_THOUGHTS: Time = 500 * MS;

struct Fit<'a> {
    passage: &'a Passage,
    /// How many characters of the tokens it has come to show, and when it showed the first.
    shared: usize,
    painted: Time,
    /// It may be the user's message, or another turn's reply that began alike.
    is_suspect: bool,
}

impl Fit<'_> {
    fn rank(&self) -> (usize, bool, Time) {
        (self.shared, !self.is_suspect, -self.painted)
    }
}

/// `is_whole` says that no more of `opening` will come.
pub fn find(
    page: &Page,
    opening: &Opening,
    is_whole: bool,
    input: Option<&Input>,
) -> Option<Paint> {
    let streamed = opening.text();
    let (required, has_whole_line) = first_line(streamed);
    let mut best: Option<Fit> = None;
    for fit in page.passages.iter().filter_map(|passage| fit(passage, opening, input)) {
        // A page may lag behind the stream. But a status can also begin as hidden reasoning does.
        let is_lagging = fit.passage.growths > 0
            || opening.kind == Kind::Answer && fit.shared >= WORD && fit.passage.gone.is_none();
        if (fit.shared >= required || is_lagging)
            && best.as_ref().is_none_or(|it| fit.rank() > it.rank())
        {
            best = Some(fit);
        }
    }
    let Fit { passage, shared, painted, is_suspect } = best?;
    let is_complete = shared >= required && (is_whole || has_whole_line);
    Some(Paint {
        time: painted,
        kind: opening.kind,
        arrival: Some(opening.arrival),
        is_settled: shared >= CONVINCING || is_complete,
        settles_at: (shared > WORD && !is_suspect).then_some(painted + SECOND_THOUGHTS),
        look: Some(passage.place.look),
    })
}

/// How many characters a page must show of the reply's first line, and whether all of that line has come.
fn first_line(streamed: &str) -> (usize, bool) {
    let mut letters = 0;
    for character in streamed.chars() {
        if character == '\n' && letters >= WORD {
            return (letters.min(CONVINCING), true);
        }
        letters += usize::from(is_letter(character));
    }
    (letters.clamp(1, CONVINCING), false)
}

fn fit<'a>(passage: &'a Passage, opening: &Opening, input: Option<&Input>) -> Option<Fit<'a>> {
    let (shown, streamed) = (head(&passage.text, LINE_START), opening.text());
    let (shared, start) = match (opening.kind, passage.place.role) {
        // The "Thinking" on a toggle is not the "Thinking about…" that it hides.
        (_, Role::Outside) | (Kind::Reasoning, Role::Control) => return None,
        (Kind::Tool, _) => (mention(shown, streamed), 0),
        _ => best_start(shown, streamed),
    };
    // What a line showed before the tokens came was not theirs.
    let mut before = 0;
    for version in passage.versions.iter().filter(|_| shared > 0) {
        let text = version.text.get(start..).unwrap_or_default();
        let then = match opening.kind {
            Kind::Tool => mention(text, streamed),
            _ => beginning(text, streamed),
        };
        if version.painted < opening.arrival.time {
            before = then;
        } else if then > before {
            let is_suspect = before > 0 || input.is_some_and(|input| input.words == passage.words);
            return Some(Fit { passage, shared, painted: version.painted, is_suspect });
        }
    }
    None
}
