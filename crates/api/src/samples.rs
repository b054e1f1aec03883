//! Raw samples: listed, imported and deleted.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ttft_sample::Sample;
use utoipa::{IntoParams, ToSchema};

#[derive(Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListParams {
    /// `json` gives a page, newest first. `csv` and `jsonl` stream all the samples, oldest first.
    /// `history` streams the days that are past retention, for an import to take back.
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
    /// Only count them.
    pub dry_run: Option<bool>,
    /// Delete only the oldest few, which takes about a second, and answer with a `next`.
    pub in_steps: Option<bool>,
    /// The `next` of the step before.
    pub after: Option<Timestamp>,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Deleted {
    /// 0 in a dry run.
    pub deleted: u64,
    /// Only in a dry run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub would_delete: Option<u64>,
    /// In a dry run: what history lacks to tell its samples by, so that it keeps them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history_problems: Vec<String>,
    /// Set after a step that may have left some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<Timestamp>,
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
    /// The file's columns that are no field of a sample, and were not stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_columns: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct RejectedLine {
    pub line: u64,
    pub reason: String,
}

impl Imported {
    pub fn reject(&mut self, line: u64, reason: String) {
        self.rejected_count += 1;
        if self.rejected.len() < 100 {
            self.rejected.push(RejectedLine { line, reason });
        }
    }
}
