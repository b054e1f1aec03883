//! The bodies that each kind of destination takes.

pub mod alertmanager;
pub mod pagerduty;
pub mod slack;
pub mod webhook;
