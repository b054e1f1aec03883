//! The parameters that pick samples, shared by reports, listings and deletion.

use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

#[derive(Clone, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SelectionParams {
    /// Repeatable: `model:gpt-4o`, `country:de,fr`, `cache!=miss`, `ttft_ms>2000`, `tag.customer^=ac`,
    /// or `release:` for samples without one.
    #[serde(default, rename = "where")]
    #[param(required = false)]
    pub filters: Vec<String>,
    /// How far back from `to`, such as `24h` or `7d`.
    pub since: Option<String>,
    /// The start, included. A time without a zone is in UTC.
    pub from: Option<String>,
    /// The end, not included.
    pub to: Option<String>,
}

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MetricParam {
    /// Any duration; `ttft_ms` by default.
    pub metric: Option<String>,
}

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WaitParam {
    /// A wait, such as `answer_ms` or `final_answer_ms`; `ttft_ms` by default.
    pub metric: Option<String>,
}
