//! What a request says about itself.

use alloc::string::String;

use super::memory::{Brought, Chats};
use crate::exchange::{Exchange, Purpose, Way};
use crate::fact::{Request, Transport};
use crate::input::Input;
use crate::words::{contains, contains_any};

impl Chats {
    /// Sets what a request is for, by its body and by what is known of its route.
    pub fn classify(&self, exchange: &mut Exchange, body: &[u8], input: Option<&Input>) {
        let brought = self.brought(&exchange.route).filter(|_| exchange.way != Way::Channel);
        exchange.is_reply_expected = brought == Some(Brought::Reply);
        exchange.purpose = exchange.purpose.max(match brought {
            _ if exchange.way == Way::Post && asks_model(&exchange.route, body) => {
                Purpose::AsksModel
            }
            Some(Brought::Reply | Brought::Job) => Purpose::KnownRoute,
            _ if input.is_some_and(|input| input.is_sent_in(body)) => Purpose::CarriesMessage,
            _ => Purpose::Unknown,
        });
    }
}

fn asks_model(route: &str, body: &[u8]) -> bool {
    let json = String::from_iter(
        body.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte)),
    );
    let asks_for_stream = [
        "\"stream\":true",
        "\"stream_mode\":",
        "\"trigger\":\"submit-",
        "\"trigger\":\"regenerate-",
    ];
    let is_streaming_route = contains_any(route, &["stream", "Stream"]);
    let is_chat_route = route.ends_with("/chat") || route.ends_with("/completions");
    contains_any(&json, &asks_for_stream)
        || is_streaming_route && contains_any(&json, &["\"messages\":", "\"prompt\":", "\"contents\":"])
        // People who chat with each other send one `message`, and have no roles.
        || is_chat_route && contains_any(&json, &["\"role\":\"user\"", "\"messages\":[", "\"prompt\":"])
}

/// Whether a request only takes up a stream that exists already, as after a reload. Its first token
/// then answers no send of this page.
pub fn picks_up(request: &Request, route: &str, follows_input: bool) -> bool {
    let (has_id, names_stream) = (contains(route, ":id"), contains(route, "stream"));
    let has_prompt =
        contains_any(request.url, &["?q=", "query=", "prompt=", "message=", "question="]);
    let says_so = contains_any(request.url, &["/resume", "reconnect", "_after="]);
    match (request.is_get, follows_input) {
        _ if has_prompt => false,
        (false, _) => !follows_input && (says_so || route.ends_with("/events")),
        (true, true) => says_so || has_id && names_stream,
        (true, false) => {
            let is_subscription = request.transport != Transport::Fetch && !request.is_matched;
            says_so || has_id || names_stream || is_subscription
        }
    }
}
