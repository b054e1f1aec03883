//! A fact crosses into wasm as one line of fields between tabs, and a payload. The line starts with
//! the fact's name and time. An empty field is an absent value.

use core::str::Split;

use ttft_stream::Kind;
use ttft_stream::text::number;

use super::{Ending, Fact, Place, Request, Response, Role, Span, Timing, Transport};
use crate::{Id, Time, time_of};

struct Fields<'a>(Split<'a, char>);

impl<'a> Fields<'a> {
    fn text(&mut self) -> &'a str {
        self.0.next().unwrap_or_default()
    }

    fn flag(&mut self) -> bool {
        self.text() == "true"
    }

    fn number(&mut self) -> Option<f64> {
        number(self.text().as_bytes())
    }

    fn whole(&mut self) -> Option<u32> {
        self.number().map(|number| number as u32)
    }

    fn time(&mut self) -> Option<Time> {
        self.number().map(time_of)
    }

    /// Browsers give 0 for a moment that they hide.
    fn moment(&mut self) -> Option<Time> {
        self.time().filter(|time| *time > 0)
    }

    fn span(&mut self) -> Option<Span> {
        // What juts out on the left has a negative edge.
        let left = self.whole().unwrap_or(0);
        Some(Span { left, right: self.whole()? })
    }

    fn transport(&mut self) -> Option<Transport> {
        let name = self.text();
        Transport::ALL.into_iter().find(|transport| transport.name() == name)
    }

    fn ending(&mut self) -> Ending {
        match self.text() {
            "done" => Ending::Done,
            "closed" => Ending::Closed,
            "aborted" => Ending::Aborted,
            "failed" => Ending::Failed,
            "timeout" => Ending::TimedOut,
            _ => Ending::Unseen,
        }
    }

    fn token(&mut self, text: &'a [u8]) -> Option<Fact<'a>> {
        let (turn, name) = (self.whole()?, self.text());
        let kind = Kind::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or(Kind::Answer);
        Some(match name {
            "call" | "result" => Fact::Tool { turn, is_result: name == "result", name: text },
            _ => Fact::Token { turn, kind, text },
        })
    }

    fn place(&mut self) -> Option<Place> {
        Some(Place {
            block: self.whole()?,
            container: self.whole()?,
            look: self
                .text()
                .bytes()
                .fold(0, |hash, byte| Id::wrapping_mul(hash, 31) ^ Id::from(byte)),
            role: match self.text() {
                "heading" => Role::Heading,
                "control" => Role::Control,
                "status" => Role::Status,
                "alert" => Role::Alert,
                "outside" => Role::Outside,
                _ => Role::Content,
            },
            span: self.span().unwrap_or(Span { left: 0, right: 0 }),
        })
    }

    fn timing(&mut self) -> Option<Timing> {
        Some(Timing {
            start: self.time()?,
            worker_start: self.moment(),
            lookup_start: self.moment(),
            lookup_end: self.moment(),
            connect_start: self.moment(),
            secure_start: self.moment(),
            connect_end: self.moment(),
            request_start: self.moment(),
            response_start: self.moment(),
            final_response_start: self.moment(),
        })
    }
}

impl<'a> Fact<'a> {
    pub fn parse(line: &'a str, payload: &'a [u8]) -> Option<(Time, Self)> {
        let mut fields = Fields(line.split('\t'));
        let (name, time) = (fields.text(), fields.time()?);
        if name == "chunk" {
            let (id, transport) = (fields.whole()?, fields.transport()?);
            return Some((time, Self::Chunk { id, transport, bytes: payload }));
        }
        let text = str::from_utf8(payload).unwrap_or_default();
        let fact = match name {
            "start" => Self::Start {
                sample_rate: fields.number()?,
                trusts_page_alone: fields.flag(),
                timezone: fields.text(),
                site: text,
            },
            "input" => Self::Input {
                id: fields.whole()?,
                lag: fields.time().unwrap_or(0),
                field: fields.whole(),
                column: fields.span(),
                text,
            },
            "emptied" => Self::Emptied,
            "request" => Self::Request(Request {
                id: fields.whole()?,
                transport: fields.transport()?,
                is_get: fields.flag(),
                is_matched: fields.flag(),
                is_cross_origin: fields.flag(),
                body_bytes: fields.whole(),
                path: fields.text(),
                url: fields.text(),
                body: text,
            }),
            "body" => Self::Body { id: fields.whole()?, text },
            "model" => Self::Model { id: fields.whole()?, name: text },
            "response" => Self::Response(Response {
                id: fields.whole()?,
                status: fields.whole()?,
                is_late: fields.flag(),
                has_length: fields.flag(),
                has_stream_type: fields.flag(),
                is_read: fields.flag(),
                retry_after: fields.time(),
            }),
            "metrics" => Self::Metrics { id: fields.whole()?, text },
            "sent" => Self::Sent { id: fields.whole()?, path: fields.text(), bytes: payload },
            "end" => Self::End { id: fields.whole()?, ending: fields.ending() },
            "timing" => Self::Timing {
                timing: fields.timing()?,
                protocol: fields.text(),
                url: fields.text(),
                metrics: text,
            },
            "text" => Self::Text { place: fields.place()?, text },
            "frame" => Self::Frame,
            "feedback" => Self::Feedback { turn: fields.whole() },
            "turn" => Self::Turn { id: fields.whole()? },
            "token" => fields.token(payload)?,
            "rendered" => Self::Rendered { turn: fields.whole()? },
            "close" => Self::Close { turn: fields.whole()?, ending: fields.ending() },
            "label" => Self::Label {
                turn: fields.whole(),
                is_tag: fields.flag(),
                name: fields.text(),
                text,
            },
            "visibility" => Self::Visibility { is_hidden: fields.flag() },
            "gap" => Self::Gap { length: fields.time()? },
            "unloading" => Self::Unloading,
            "leave" => Self::Leave,
            "stop" => Self::Stop,
            "answered" => Self::Answered {
                beacon: fields.whole()?,
                status: fields.whole(),
                retry_after: fields.time(),
            },
            _ => return None,
        };
        Some((time, fact))
    }
}
