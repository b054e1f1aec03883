//! The core, driven by facts alone.

mod agents;
mod any_order;
mod formats;
mod no_chat;
mod open_turns;
mod recorded;
mod sends;
mod support;
mod unknown;
