use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::Arc;

use axum::http::StatusCode;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use quick_cache::sync::Cache;

use super::drops::{Reason, Refusal};
use crate::problem::Problem;

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// The busiest addresses are the ones that stay in the cache.
const ADDRESSES: usize = 20_000;

pub struct RateLimit {
    per_second: Option<NonZeroU32>,
    limiters: Cache<IpAddr, Arc<DefaultDirectRateLimiter>>,
}

impl RateLimit {
    pub fn new(per_second: u32) -> Self {
        Self {
            per_second: NonZeroU32::new(per_second.min(1_000_000)),
            limiters: Cache::new(ADDRESSES),
        }
    }

    pub fn check(&self, address: IpAddr) -> Result<(), Refusal> {
        let Some(rate) = self.per_second else { return Ok(()) };
        let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
        let create = || Ok::<_, std::convert::Infallible>(Arc::new(RateLimiter::direct(quota)));
        let Ok(limiter) = self.limiters.get_or_insert_with(&subscriber(address), create);
        limiter.check().map_err(|_| {
            let detail = format!("one address sent more than {rate} requests a second");
            Refusal(Reason::RateLimited, Problem::new(StatusCode::TOO_MANY_REQUESTS, detail))
        })
    }
}

/// One IPv6 subscriber has a whole /64 to pick addresses from.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
