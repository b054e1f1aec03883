//! Where a user is. The address is used here and in the rate limit, and goes no further.

mod address;
mod audit;
mod download;
mod geoip;
mod headers;
mod place;
mod relays;

use std::net::IpAddr;
use std::path::PathBuf;

pub use address::subscriber;
use axum::http::{HeaderMap, HeaderName};
pub use geoip::GeoipError;
pub use headers::{Cdn, LocationHeader};
use ipnet::IpNet;
use place::Place;
use ttft_api::Credit;
use ttft_sample::{Label, Sample, countries};

#[derive(Default)]
pub struct LocationConfig {
    /// The peers whose headers are believed.
    pub trusted_proxies: Vec<IpNet>,
    /// Where they put the client's address, if not in the CDN's header or `X-Forwarded-For`.
    pub address_header: Option<HeaderName>,
    pub cdn: Option<Cdn>,
    pub location_headers: Vec<LocationHeader>,
    pub geoip_files: Vec<PathBuf>,
}

pub struct Locator {
    proxies: address::Proxies,
    location_headers: Vec<LocationHeader>,
    files: Vec<geoip::GeoipFile>,
    audit: audit::Audit,
}

impl Locator {
    pub fn new(config: LocationConfig) -> Result<Self, GeoipError> {
        let address_header = config.address_header.or(config.cdn.map(Cdn::address_header));
        Ok(Self {
            proxies: address::Proxies::new(config.trusted_proxies, address_header),
            location_headers: config
                .cdn
                .into_iter()
                .flat_map(Cdn::location_headers)
                .chain(config.location_headers)
                .collect(),
            files: config
                .geoip_files
                .into_iter()
                .map(geoip::GeoipFile::open)
                .collect::<Result<_, _>>()?,
            audit: audit::Audit::default(),
        })
    }

    pub fn trusts(&self, peer: IpAddr) -> bool {
        self.proxies.trusts(peer)
    }

    /// `None` if a trusted proxy did not say.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        self.proxies.client(peer, headers)
    }

    /// The first source that knows the country decides it; later ones add detail where they agree.
    pub fn locate(&self, peer: IpAddr, client: Option<IpAddr>, headers: &HeaderMap) -> Place {
        let mut place = Place::default();
        if self.proxies.trusts(peer) {
            place.add("header", headers::read(&self.location_headers, headers));
        }
        if let Some(client) = client.filter(|&client| !address::is_private(client)) {
            for file in &self.files {
                place.add("ip", file.look_up(client));
            }
            place.is_of_a_relay = relays::is_relay(client);
            if !place.is_of_a_relay {
                place.add("ip", Place::in_country(iptocc::country_code(client)));
            }
        }
        place
    }

    /// Notes one beacon, to notice a set-up that puts users in the wrong place.
    pub fn audit(&self, client: IpAddr, place: &Place, sample: &Sample) {
        let by_clock = sample[Label::Timezone].as_deref().and_then(countries::of_time_zone);
        self.audit.observe(client, place.country.as_deref().zip(by_clock));
    }

    pub fn warnings(&self) -> Vec<String> {
        // A file after one that is kept fresh only fills its gaps.
        let stale = self
            .files
            .iter()
            .take_while(|it| !it.is_downloaded())
            .filter_map(geoip::GeoipFile::staleness);
        self.audit.warnings().into_iter().map(String::from).chain(stale).collect()
    }

    pub fn credits(&self) -> Vec<Credit> {
        let mut credits: Vec<_> = self.files.iter().filter_map(geoip::GeoipFile::credit).collect();
        credits.sort();
        credits.dedup();
        credits
    }

    pub async fn download_due_files(&self) {
        for file in &self.files {
            file.download_if_due().await;
        }
    }

    pub fn reload_changed_files(&self) {
        self.files.iter().for_each(geoip::GeoipFile::reload_if_changed);
    }
}
