//! Raw samples: listed, imported and deleted.

use serde::{Deserialize, Serialize};
use ttft_sample::Sample;
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListParams {
    /// `json` gives a page, newest first. `csv` and `jsonl` stream all the samples, oldest first.
    pub format: Option<String>,
    /// The size of a page: 100 by default, and at most 1,000.
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// For pages: a metric, whose greatest values then come first, or with `:asc` its least.
    pub order: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SamplePage {
    pub simulated: bool,
    pub samples: Vec<Sample>,
    /// `null` on the last page.
    pub next: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct OneSample {
    pub simulated: bool,
    pub sample: Sample,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Slowest {
    pub metric: String,
    pub simulated: bool,
    pub samples: Vec<Sample>,
}

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DeleteParams {
    /// Needed to delete with no filter and no period.
    pub all: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Deleted {
    pub deleted: u64,
}

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportParams {
    /// `dmy` or `mdy`, for dates such as 01/02/2026.
    pub dates: Option<String>,
    /// `point` or `comma`, for numbers such as 1,234.
    pub decimal: Option<String>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub accepted: u64,
    pub duplicates: u64,
    pub rejected_count: u64,
    /// The first 100.
    pub rejected: Vec<RejectedLine>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RejectedLine {
    pub line: u64,
    pub reason: String,
}
