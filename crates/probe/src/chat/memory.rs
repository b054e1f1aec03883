//! What has been proved on this page: which fields, routes and looks are a chat's.

use alloc::string::String;
use alloc::vec::Vec;

use crate::Id;
use crate::evidence::by_growth::Form;
use crate::exchange::{Exchange, Purpose, Way};
use crate::sample::Sample;
use crate::turn::Turn;

/// Of fields, of routes, of looks, and of failures that wait for proof.
const REMEMBERED: usize = 16;

struct Route {
    name: String,
    brought: Brought,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brought {
    Reply,
    /// The reply came another way.
    Job,
    /// It succeeded with no reply to be found, so that its failures alone would be counted.
    Nothing,
}

struct Failure {
    field: Option<Id>,
    /// Of the request that failed.
    route: Option<String>,
    sample: Sample,
}

#[derive(Default)]
pub struct Chats {
    pub trusts_page_alone: bool,
    /// How replies have looked.
    pub looks: Vec<Id>,
    /// The latest reply came by a way that cannot be seen, so a click may bring one with no request.
    pub has_unseen_replies: bool,
    /// A reply has been seen to come in parts, so that text in one piece is unusual.
    pub has_streamed: bool,
    fields: Vec<Id>,
    routes: Vec<Route>,
    unproved_failures: Vec<Failure>,
}

impl Chats {
    pub(super) fn brought(&self, route: &str) -> Option<Brought> {
        self.routes.iter().rev().find(|known| known.name == route).map(|known| known.brought)
    }

    pub fn has_seen_reply(&self) -> bool {
        !self.looks.is_empty()
    }

    /// Whether the user has sent a message from a field that has had a reply.
    pub fn is_from_chat_field(&self, turn: &Turn) -> bool {
        turn.message_field().is_some_and(|field| self.fields.contains(&field))
    }

    /// Remembers the field and routes of a turn that has had a reply. Gives the failures that this proves.
    pub fn learn(&mut self, turn: &Turn) -> Vec<Sample> {
        let source = turn.source().map(|source| source.id);
        let steps = turn.steps();
        let has_grown = turn.reply.is_some_and(|reply| reply.form == Form::Grown);
        self.has_streamed |=
            has_grown || turn.source().is_some_and(|it| it.has_tokens() && it.is_stream());
        // A route that is polled brings nothing most of the time.
        let is_polled = |step: &Exchange| has_grown && Some(step.id) == source && !step.is_stream();
        for step in steps.iter().filter(|step| step.way != Way::Channel && !is_polled(step)) {
            self.note(step, if Some(step.id) == source { Brought::Reply } else { Brought::Job });
        }
        self.has_unseen_replies = source.is_none();
        let look = turn.answer_paint().and_then(|paint| paint.look);
        if let Some(look) = look.filter(|look| !self.looks.contains(look)) {
            remember(&mut self.looks, look);
        }
        let field = turn.message_field();
        if let Some(field) = field.filter(|field| !self.fields.contains(field)) {
            remember(&mut self.fields, field);
        }
        let is_proved = |failure: &mut Failure| match &failure.route {
            Some(route) => steps.iter().any(|step| step.route == *route),
            None => field.is_some() && failure.field == field,
        };
        self.unproved_failures.extract_if(.., is_proved).map(|failure| failure.sample).collect()
    }

    /// Remembers the routes of requests to a model that succeeded and were not measured.
    pub fn learn_silence(&mut self, turn: &Turn) {
        for exchange in &turn.exchanges {
            let has_succeeded = exchange.status().is_some() && !exchange.has_failed();
            let is_new = self.brought(&exchange.route).is_none();
            if exchange.purpose == Purpose::AsksModel && has_succeeded && is_new {
                self.note(exchange, Brought::Nothing);
            }
        }
    }

    pub fn hold(&mut self, turn: &Turn, sample: Sample) {
        let route = turn.refused().map(|request| request.route.clone());
        remember(
            &mut self.unproved_failures,
            Failure { field: turn.message_field(), route, sample },
        );
    }

    fn note(&mut self, exchange: &Exchange, brought: Brought) {
        if self.brought(&exchange.route) != Some(brought) {
            remember(&mut self.routes, Route { name: exchange.route.clone(), brought });
        }
    }
}

fn remember<Item>(list: &mut Vec<Item>, item: Item) {
    if list.len() == REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}
