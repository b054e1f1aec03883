//! Finds the reply when no tokens were decoded. Names, statuses, clocks and footers all come around a
//! reply, but only the reply grows and stays.

use alloc::vec::Vec;

use ttft_stream::Kind;

use super::Paint;
use crate::fact::{Place, Role, Span};
use crate::input::Input;
use crate::page::{Page, Passage, Version};
use crate::wire::Arrival;
use crate::words::{fold, has_phrase};
use crate::{Id, MS, SECOND, Time};

/// No status is typed out to this many letters.
const CONVINCING_LETTERS: usize = 32;
/// A chat's text field may be narrower than its messages by this much on either side.
const COLUMN_MARGIN: u32 = 100;
/// A name before a colon is no longer than this.
const LABEL_LETTERS: usize = 16;
/// How long before the text that grew a heading may have come, if the wire does not vouch for it.
const HEADING_LEAD: Time = 1500 * MS;
/// Names and statuses come this soon after the message.
const WITH_THE_MESSAGE: Time = 200 * MS;
/// Some apps show an error as ordinary text, and nothing on the wire marks it.
const FAILURE_WORDS: [&str; 3] = ["error ", "failed ", "went wrong "];

/// What a turn knows that bears on the search.
pub struct Search<'a> {
    pub page: &'a Page,
    pub send: Time,
    pub input: Option<&'a Input>,
    /// The requests and sockets that the turn has read.
    pub streams: &'a [Id],
    /// Of the page's earlier replies.
    pub known_looks: &'a [Id],
}

/// What the page's text says about a turn.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// The page has shown the user's message.
    pub has_echo: bool,
    pub reply: Option<Reply>,
    /// Some text has come well after the message, and stayed.
    pub has_late_text: bool,
    /// When an alert came up.
    pub alert: Option<Time>,
    /// When a line came up that is worded as an error would be, and is still there.
    pub complaint: Option<Time>,
}

#[derive(Clone, Copy)]
pub struct Reply {
    pub paint: Paint,
    pub form: Form,
    /// Where its body stands.
    pub place: Place,
    /// It has grown too far to be anything else.
    pub is_convincing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Grown,
    /// In one piece, and looking like an earlier reply.
    Familiar,
    /// In one piece, with only the wire to speak for it. It may be a status.
    Lone,
}

/// When the reply last went on, and how long a pause would be unusual for it.
#[derive(Clone, Copy)]
pub struct Activity {
    pub last: Time,
    pub pause: Time,
}

/// A line that is new since the send, less any label at its start.
struct Line<'a> {
    passage: &'a Passage,
    painted: Time,
    arrival: Option<Arrival>,
    growths: u32,
    /// The wire has its second piece too.
    grew_by_wire: bool,
    is_in_column: bool,
}

impl Line<'_> {
    fn is_convincing(&self) -> bool {
        self.growths >= 3 && self.passage.letters() >= CONVINCING_LETTERS
    }

    fn has_grown(&self) -> bool {
        let needed = match self.passage.place.role {
            Role::Content | Role::Heading if self.grew_by_wire => 1,
            Role::Content | Role::Heading => 2,
            _ => 4,
        };
        // Reasoning may be folded away once it has been read.
        self.growths >= needed
            && self.growths > self.passage.rewrites
            && (self.passage.gone.is_none() || self.is_convincing())
    }

    fn is_lasting_content(&self) -> bool {
        self.is_in_column
            && self.passage.gone.is_none()
            && matches!(self.passage.place.role, Role::Content | Role::Heading)
    }

    fn reply(&self, form: Form, is_settled: bool) -> Reply {
        let (time, arrival, place) = (self.painted, self.arrival, self.passage.place);
        let paint = Paint {
            time,
            kind: Kind::Answer,
            arrival,
            is_settled,
            settles_at: None,
            look: Some(place.look),
        };

        Reply { paint, form, place, is_convincing: is_settled || self.is_convincing() }
    }
}

impl<'a> Search<'a> {
    pub fn read(&self) -> Reading {
        let new = || self.page.passages.iter().filter(|passage| passage.first_painted >= self.send);
        let echoes = || new().filter(|passage| self.is_echo(passage));
        let echo = echoes().find(|passage| self.is_in_column(passage)).or_else(|| echoes().next());
        let lines = Vec::from_iter(new().filter_map(|passage| self.line(passage, echo)));
        let alert = new().find(|it| it.place.role == Role::Alert && !it.words.is_empty());
        let echoed = echo.map_or(self.send, |echo| echo.first_painted);
        Reading {
            has_echo: echo.is_some() || self.input.is_some_and(|input| !input.has_words()),
            reply: grown(&lines, echo).or_else(|| self.in_one_piece(&lines, echoed)),
            has_late_text: lines
                .iter()
                .any(|line| line.is_lasting_content() && line.painted > echoed + WITH_THE_MESSAGE),
            alert: alert.map(|alert| alert.first_painted),
            complaint: lines.iter().find(|line| self.is_complaint(line)).map(|line| line.painted),
        }
    }

    /// Whether a line from before the send has grown since, so that new text is likely that reply's too.
    pub fn interrupts_a_reply(&self) -> bool {
        let mut earlier = self.page.passages.iter().filter(|it| it.first_painted < self.send);
        earlier.any(|passage| passage.growths > 1 && passage.last_growth > self.send + 100 * MS)
    }

    pub fn activity(&self, reply: &Reply) -> Activity {
        let mut activity = Activity { last: reply.paint.time, pause: 150 * MS };
        for passage in self.lines_of(reply) {
            activity.last = activity.last.max(passage.last_growth);
            if let Some(first) = passage.versions.last().filter(|_| passage.growths > 0) {
                let before = passage.versions.iter().rev().nth(1).unwrap_or(first);
                activity.pause = (3 * (first.painted - before.painted)).clamp(150 * MS, 2 * SECOND);
            }
        }
        activity
    }

    /// When the reply began and grew: each line's first times, and its last.
    pub fn paints(&self, reply: &Reply) -> Vec<Time> {
        let mut times = Vec::from([reply.paint.time]);
        for passage in self.lines_of(reply) {
            let versions = passage.versions.iter().map(|version| version.painted);
            times.extend(versions.chain([passage.last_growth]));
        }
        times.retain(|time| *time >= reply.paint.time);
        times
    }

    fn lines_of(&self, reply: &Reply) -> impl Iterator<Item = &Passage> {
        self.page.passages.iter().filter(|passage| {
            let is_alike = passage.place.is_like(&reply.place)
                || passage.growths > 1 && self.is_in_column(passage);
            is_alike
                && passage.last_growth >= reply.paint.time
                && passage.place.role != Role::Outside
        })
    }

    /// Someone who asks about an error gets replies that speak of one.
    fn is_complaint(&self, line: &Line) -> bool {
        let is_said = |word: &&str| {
            has_phrase(&line.passage.words, word)
                && self.input.is_none_or(|input| !has_phrase(&input.words, word))
        };
        line.is_lasting_content() && line.growths == 0 && FAILURE_WORDS.iter().any(is_said)
    }

    /// A reply may quote the message, but grows into that. A message may gain a "Delivered".
    fn is_echo(&self, passage: &Passage) -> bool {
        let first = passage.versions.iter().find(|version| version.letters > 0);
        self.input.zip(first).is_some_and(|(input, first)| {
            let is_short = passage.words.len() < input.words.len() + CONVINCING_LETTERS;
            let was_whole =
                passage.growths < 2 || is_short && input.is_quoted_in(&fold(&first.text));
            was_whole && input.is_quoted_in(&passage.words)
        })
    }

    fn is_in_column(&self, passage: &Passage) -> bool {
        let Span { left, right } = passage.place.span;
        self.input.and_then(|input| input.column).is_none_or(|column| {
            left <= column.right.saturating_add(COLUMN_MARGIN)
                && column.left <= right.saturating_add(COLUMN_MARGIN)
        })
    }

    fn line(&self, passage: &'a Passage, echo: Option<&Passage>) -> Option<Line<'a>> {
        // The message may take several lines, and a page may show it twice while it is saved.
        let is_message = echo.zip(self.input).is_some_and(|(echo, input)| {
            core::ptr::eq(echo, passage)
                || passage.first_painted == echo.first_painted
                    && has_phrase(&input.words, &passage.words)
                || passage.words == echo.words && passage.place.look == echo.place.look
        });
        if is_message || passage.place.role == Role::Outside {
            return None;
        }
        let arrival = |version: &Version| version.arrival.filter(|it| it.time >= self.send);
        let mut versions = passage.versions.iter().filter(|version| version.letters > 0);
        let (mut first, mut second) = (versions.next()?, versions.next());
        let mut growths = passage.growths;
        let ends_in_colon =
            matches!(first.text.chars().rev().find(|it| *it > ' '), Some(':' | '：'));
        let is_label = first.letters <= LABEL_LETTERS
            && (ends_in_colon || arrival(first).is_none() && second.and_then(arrival).is_some());
        if is_label {
            (first, second, growths) = (second?, versions.next(), growths.saturating_sub(1));
        }
        // What another turn's stream brought is not this one's.
        let own = arrival(first);
        own.is_none_or(|it| self.streams.contains(&it.stream)).then(|| Line {
            passage,
            painted: first.painted,
            arrival: own,
            growths,
            is_in_column: self.is_in_column(passage),
            grew_by_wire: own.is_some() && second.and_then(arrival).is_some(),
        })
    }

    fn in_one_piece(&self, lines: &[Line], echoed: Time) -> Option<Reply> {
        let lasting = || lines.iter().filter(|it| it.is_lasting_content() && it.painted >= echoed);
        let is_familiar = |line: &&Line| self.known_looks.contains(&line.passage.place.look);
        let is_sent = |line: &&Line| line.arrival.is_some();
        let familiar = likeliest(&Vec::from_iter(lasting().filter(is_familiar).filter(is_sent)))
            .or_else(|| lasting().filter(is_familiar).find(|line| line.painted > echoed));
        let lone = || likeliest(&Vec::from_iter(lasting().filter(is_sent)));
        (familiar.map(|line| line.reply(Form::Familiar, false)))
            .or_else(|| lone().map(|line| line.reply(Form::Lone, false)))
    }
}

/// The first line that grew, or the heading before it. One that the wire confirms is preferred.
fn grown(lines: &[Line], echo: Option<&Passage>) -> Option<Reply> {
    let all = || lines.iter().filter(|line| line.is_in_column && line.has_grown());
    // Beside the column, text that grows is more often a title than a reply.
    let beside =
        || lines.iter().find(|it| it.has_grown() && it.is_convincing() && it.arrival.is_some());
    let body =
        all().find(|line| line.arrival.is_some()).or_else(|| all().next()).or_else(beside)?;
    let place = body.passage.place;
    // Where all messages are paragraphs of one list, a neighbour is another message.
    let is_flat = echo.is_some_and(|echo| echo.place.is_like(&place));
    let is_heading = |line: &&Line| {
        let is_vouched_for = match body.arrival {
            Some(_) => line.arrival.is_some(),
            None => body.painted - line.painted < HEADING_LEAD,
        };
        let other = line.passage.place;
        let is_part = other.block == place.block
            || other.role == Role::Heading
                && (other.container == place.container
                    || line.arrival.is_some_and(|it| it.has_heading))
            || other.is_like(&place) && !is_flat;
        is_part
            && line.is_lasting_content()
            && line.painted < body.painted
            && echo.is_none_or(|echo| line.painted > echo.first_painted)
            && is_vouched_for
    };
    let mut reply = body.reply(Form::Grown, all().any(Line::is_convincing));
    if let Some(heading) = lines.iter().find(is_heading) {
        (reply.paint.time, reply.paint.arrival) = (heading.painted, heading.arrival);
    }
    Some(reply)
}

/// Statuses come before a reply and footers are short, so this is the last of the longer lines. Of a
/// reply with several, it is the first that was painted.
fn likeliest<'a>(lines: &[&'a Line<'a>]) -> Option<&'a Line<'a>> {
    let longest = lines.iter().map(|line| line.passage.letters()).max()?;
    lines.iter().rev().find(|line| 2 * line.passage.letters() >= longest).copied()
}
