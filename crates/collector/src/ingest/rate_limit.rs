//! What one address may send: so many requests, so many bytes, and so many bodies at once.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::http::StatusCode;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use quick_cache::sync::Cache;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::drops::{Reason, Refusal};
use crate::location::subscriber;
use crate::problem::Problem;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// For each request that is allowed. A beacon with one sample takes less.
const KILOBYTES: NonZeroU32 = NonZeroU32::new(2).unwrap();
/// Long, since a program that sends full beacons does so in bouts.
const BYTES_BURST_SECONDS: NonZeroU32 = NonZeroU32::new(60).unwrap();
/// Each may hold memory for ten seconds. A browser's arrives in a moment.
const UNFINISHED_BODIES: usize = 256;
/// The busiest addresses are the ones that stay in the cache.
const ADDRESSES: usize = 20_000;

pub struct RateLimit {
    per_second: Option<NonZeroU32>,
    allowances: Cache<IpAddr, Arc<Allowance>>,
}

pub struct Allowance {
    per_second: NonZeroU32,
    requests: DefaultDirectRateLimiter,
    kilobytes: DefaultDirectRateLimiter,
    bodies: Semaphore,
}

impl RateLimit {
    pub fn new(per_second: u32) -> Self {
        Self {
            per_second: NonZeroU32::new(per_second.min(1_000_000)),
            allowances: Cache::new(ADDRESSES),
        }
    }

    /// `None` if there is no limit.
    pub fn allowance_of(&self, address: IpAddr) -> Option<Arc<Allowance>> {
        let per_second = self.per_second?;
        let limiter = |rate: NonZeroU32, seconds| {
            RateLimiter::direct(Quota::per_second(rate).allow_burst(rate.saturating_mul(seconds)))
        };
        let create = || {
            Ok::<_, std::convert::Infallible>(Arc::new(Allowance {
                per_second,
                requests: limiter(per_second, BURST_SECONDS),
                kilobytes: limiter(per_second.saturating_mul(KILOBYTES), BYTES_BURST_SECONDS),
                bodies: Semaphore::new(UNFINISHED_BODIES),
            }))
        };
        self.allowances.get_or_insert_with(&subscriber(address), create).ok()
    }
}

impl Allowance {
    /// To be held while the body is read.
    pub fn begin_body(&self) -> Result<SemaphorePermit<'_>, Refusal> {
        (self.bodies.try_acquire())
            .map_err(|_| too_much(format!("{UNFINISHED_BODIES} bodies at once")))
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Refusal> {
        let rate = self.per_second;
        self.requests.check().map_err(|_| too_much(format!("{rate} requests a second")))?;
        let kilobytes = NonZeroU32::new(bytes.div_ceil(1_000) as u32).unwrap_or(NonZeroU32::MIN);
        match self.kilobytes.check_n(kilobytes) {
            Ok(Ok(())) => Ok(()),
            _ => Err(too_much(format!("{} kB a second", rate.saturating_mul(KILOBYTES)))),
        }
    }
}

fn too_much(limit: String) -> Refusal {
    let detail = format!("one address sent more than {limit}");
    Refusal(Reason::RateLimited, Problem::new(StatusCode::TOO_MANY_REQUESTS, detail))
}
