//! Alert rules, their history and mutes, and the destinations of their notices.

mod destinations;
mod history;
mod mutes;
mod rules;

use crate::app::Routes;

pub fn routes() -> Routes {
    rules::routes().merge(history::routes()).merge(mutes::routes()).merge(destinations::routes())
}
