//! Notices the two signs of a proxy that the collector has not been told to trust.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

/// Beacons in each window that is judged.
const WINDOW: u32 = 200;
/// Fewer located beacons than this prove nothing: some people do travel, or use a VPN.
const FEWEST_COMPARED: u32 = 50;

const ONE_ADDRESS: &str = "Nearly all samples come from one address. If that is a proxy or a CDN, name it with \
                           --trusted-proxy and check that it passes the client's address on.";
const OTHER_COUNTRY: &str = "For most samples, the address and the browser's time zone name different countries. \
                             The addresses may be a proxy's or a CDN's; see --trusted-proxy and --cdn.";

#[derive(Default)]
pub struct Audit(Mutex<(Window, Vec<&'static str>)>);

#[derive(Default)]
struct Window {
    beacons: u32,
    by_address: HashMap<IpAddr, u32>,
    compared: u32,
    disagreed: u32,
}

impl Window {
    fn warnings(&self) -> Vec<&'static str> {
        let one_address = self.by_address.values().any(|&beacons| beacons * 10 >= self.beacons * 9);
        let other_country = self.compared >= FEWEST_COMPARED && self.disagreed * 2 > self.compared;
        one_address
            .then_some(ONE_ADDRESS)
            .into_iter()
            .chain(other_country.then_some(OTHER_COUNTRY))
            .collect()
    }
}

impl Audit {
    /// `countries` holds the address's and the time zone's, where both are known.
    pub fn observe(&self, client: IpAddr, countries: Option<(&str, &str)>) {
        let (window, warnings) = &mut *self.0.lock().expect("no holder panics");
        window.beacons += 1;
        *window.by_address.entry(client).or_default() += 1;
        window.compared += u32::from(countries.is_some());
        window.disagreed +=
            u32::from(countries.is_some_and(|(by_address, by_clock)| by_address != by_clock));
        if window.beacons == WINDOW {
            let earlier = std::mem::replace(warnings, std::mem::take(window).warnings());
            warnings
                .iter()
                .filter(|warning| !earlier.contains(warning))
                .for_each(|warning| tracing::warn!("{warning}"));
        }
    }

    pub fn warnings(&self) -> Vec<&'static str> {
        self.0.lock().expect("no holder panics").1.clone()
    }
}
