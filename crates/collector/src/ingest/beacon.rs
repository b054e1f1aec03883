//! Reads a beacon, but for its samples, which are read one by one.

use axum::http::StatusCode;
use ttft_api::{Beacon, site_name};
use ttft_sample::limits::{BEACON_SAMPLES, WIRE_VERSION};

use super::drops::{Reason, Refusal};
use crate::problem::Problem;

pub fn parse(body: &[u8]) -> Result<Beacon<'_>, Refusal> {
    let mut beacon: Beacon = serde_json::from_slice(body).map_err(|error| {
        // The detail is stored, and serde's message for a wrong type would quote the sender's text.
        let cause = match error.to_string() {
            quoting
                if quoting.starts_with("invalid type") || quoting.starts_with("invalid value") =>
            {
                format!(
                    "a value has the wrong type at line {} column {}",
                    error.line(),
                    error.column()
                )
            }
            cause => cause,
        };
        let detail = format!(
            r#"the body must be JSON like {{"v": 1, "site": "shop", "samples": []}}: {cause}"#
        );
        Refusal(Reason::Malformed, Problem::bad_request(detail))
    })?;
    beacon.site = site_name(&beacon.site);
    Ok(beacon)
}

pub fn check(beacon: &Beacon) -> Result<(), Refusal> {
    if beacon.v != WIRE_VERSION {
        let detail = format!("v is {}, and this collector reads {WIRE_VERSION}", beacon.v);
        return Err(Refusal(Reason::Malformed, Problem::bad_request(detail)));
    }
    let samples = beacon.closed.len().max(beacon.samples.len() + beacon.open.len());
    if samples > BEACON_SAMPLES {
        let detail =
            format!("a request may hold {BEACON_SAMPLES} samples, and this one has {samples}");
        return Err(Refusal(Reason::TooLarge, Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)));
    }
    Ok(())
}
