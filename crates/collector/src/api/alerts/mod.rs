//! Alert rules, their history, and the destinations of their notices.

mod destinations;
mod history;
mod rules;

use crate::app::Routes;

pub fn routes() -> Routes {
    rules::routes().merge(history::routes()).merge(destinations::routes())
}
