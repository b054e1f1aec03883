//! What the loader can report. `web/loader/src/facts.ts` is the other side.

mod parse;

use ttft_stream::Kind;

use crate::{Id, Time};

#[derive(Clone, Copy, Debug)]
pub enum Fact<'a> {
    /// Measuring begins, or begins again.
    Start {
        sample_rate: f64,
        trusts_page_alone: bool,
        timezone: &'a str,
        site: &'a str,
    },
    /// A click or an Enter key. It happened `lag` before the page got to handle it.
    Input {
        id: Id,
        lag: Time,
        field: Option<Id>,
        column: Option<Span>,
        text: &'a str,
    },
    /// The field of the latest input has lost its text.
    Emptied,

    Request(Request<'a>),
    /// The body of a request that could not be read at once.
    Body {
        id: Id,
        text: &'a str,
    },
    /// The model that a request names.
    Model {
        id: Id,
        name: &'a str,
    },
    Response(Response),
    /// Metrics in the syntax of `Server-Timing`.
    Metrics {
        id: Id,
        text: &'a str,
    },
    /// The page wrote to a socket.
    Sent {
        id: Id,
        path: &'a str,
        bytes: &'a [u8],
    },
    /// A part of a body, a message, or what the app passed to `feed()`.
    Chunk {
        id: Id,
        transport: Transport,
        bytes: &'a [u8],
    },
    End {
        id: Id,
        ending: Ending,
    },
    /// The browser's own record of a request to `url`.
    Timing {
        timing: Timing,
        protocol: &'a str,
        url: &'a str,
        metrics: &'a str,
    },

    /// What a block of the page shows from the coming [`Fact::Frame`] on.
    Text {
        place: Place,
        text: &'a str,
    },
    /// A frame has been painted.
    Frame,
    /// The sign of work was painted, for this turn or else for the latest.
    Feedback {
        turn: Option<Id>,
    },

    /// The app calls `startTurn()`.
    Turn {
        id: Id,
    },
    Token {
        turn: Id,
        kind: Kind,
        text: &'a [u8],
    },
    /// The app says that a tool was called, or has given its result.
    Tool {
        turn: Id,
        is_result: bool,
        name: &'a [u8],
    },
    Rendered {
        turn: Id,
    },
    /// The app ends its turn.
    Close {
        turn: Id,
        ending: Ending,
    },
    /// For this turn, or else for all later ones.
    Label {
        turn: Option<Id>,
        is_tag: bool,
        name: &'a str,
        text: &'a str,
    },

    Visibility {
        is_hidden: bool,
    },
    /// The page did not run for this long: it was busy, or the device slept.
    Gap {
        length: Time,
    },
    /// The page may be about to go.
    Unloading,
    /// The page is going, for good or into the back/forward cache.
    Leave,
    /// The app calls `stop()`.
    Stop,
    /// The collector answered a beacon, or with no status could not be reached.
    Answered {
        beacon: Id,
        status: Option<u32>,
        retry_after: Option<Time>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub id: Id,
    pub transport: Transport,
    pub is_get: bool,
    /// The site has named the URL in `match`.
    pub is_matched: bool,
    pub is_cross_origin: bool,
    pub body_bytes: Option<u32>,
    pub path: &'a str,
    pub url: &'a str,
    /// Of a long body, its two ends.
    pub body: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub struct Response {
    pub id: Id,
    pub status: u32,
    /// The headers came earlier: the browser kept them until the body began, or the page was busy.
    pub is_late: bool,
    pub has_length: bool,
    /// Its type is that of a stream of events.
    pub has_stream_type: bool,
    /// Its chunks will be reported.
    pub is_read: bool,
    pub retry_after: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Fetch,
    Xhr,
    EventSource,
    WebSocket,
    /// The app passes the reply on itself.
    App,
}

impl Transport {
    const ALL: [Self; 5] = [Self::Fetch, Self::Xhr, Self::EventSource, Self::WebSocket, Self::App];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fetch => "fetch",
            Self::Xhr => "xhr",
            Self::EventSource => "eventsource",
            Self::WebSocket => "websocket",
            Self::App => "app",
        }
    }
}

/// A `PerformanceResourceTiming`. Without `Timing-Allow-Origin`, only its start is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub start: Time,
    pub worker_start: Option<Time>,
    pub lookup_start: Option<Time>,
    pub lookup_end: Option<Time>,
    pub connect_start: Option<Time>,
    pub secure_start: Option<Time>,
    pub connect_end: Option<Time>,
    pub request_start: Option<Time>,
    /// It may be that of Early Hints.
    pub response_start: Option<Time>,
    /// Not every browser tells it.
    pub final_response_start: Option<Time>,
}

/// How a request, a socket or the app's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// The page closed it in answer to an event, which it took for the last.
    Closed,
    Aborted,
    Failed,
    TimedOut,
    /// Another wrapper has used the body.
    Unseen,
}

/// Where a block of text stands.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub block: Id,
    /// The element that holds it along with its neighbouring paragraphs, headings and lists.
    pub container: Id,
    /// The same for blocks that are styled alike.
    pub look: Id,
    pub role: Role,
    pub span: Span,
}

impl Place {
    /// Whether the two are neighbours of one style, as a reply's paragraphs are.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.container == other.container && self.look == other.look
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Content,
    Heading,
    Control,
    Status,
    Alert,
    /// It is not within the site's `target`.
    Outside,
}

/// From left to right, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub left: u32,
    pub right: u32,
}
