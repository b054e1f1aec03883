//! Exits of iCloud Private Relay. Registries list them where their operators are, mostly in the US.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;

/// The blocks of Akamai, Cloudflare and Fastly that hold the exits which Apple publishes.
const BLOCKS: [&str; 8] = [
    "172.224.0.0/12",
    "2a02:26f7::/32",
    "104.28.0.0/16",
    "2606:54c0::/30",
    "2a09:bac0::/29",
    "140.248.0.0/16",
    "146.75.128.0/17",
    "2a04:4e41::/32",
];

pub fn is_relay(address: IpAddr) -> bool {
    static RANGES: LazyLock<[IpNet; BLOCKS.len()]> =
        LazyLock::new(|| BLOCKS.map(|block| block.parse().expect("it is a range")));
    RANGES.iter().any(|range| range.contains(&address))
}
