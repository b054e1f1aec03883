//! The core, driven by facts alone.

mod any_order;
mod formats;
mod no_chat;
mod recorded;
mod sends;
mod support;
mod unknown;
