//! The client's address, as far as trusted proxies vouch for it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use axum::http::{HeaderMap, HeaderName};
use ipnet::{IpNet, Ipv4Net};

pub struct Proxies {
    ranges: Vec<IpNet>,
    header: HeaderName,
}

impl Proxies {
    pub fn new(ranges: Vec<IpNet>, header: Option<HeaderName>) -> Self {
        Self { ranges, header: header.unwrap_or(HeaderName::from_static("x-forwarded-for")) }
    }

    pub fn trusts(&self, address: IpAddr) -> bool {
        self.ranges
            .iter()
            .any(|range| range.contains(&address) || range.contains(&address.to_canonical()))
    }

    /// Each proxy appends its peer, so the list is read from the right: past the first address that
    /// is not a trusted proxy's, the client could have written anything.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        if !self.trusts(peer) {
            return Some(peer.to_canonical());
        }
        let hops = headers
            .get_all(&self.header)
            .into_iter()
            .flat_map(|line| line.as_bytes().split(|&byte| byte == b','));
        let mut client = None;
        for hop in hops.rev().map(<[u8]>::trim_ascii).filter(|hop| !hop.is_empty()) {
            client = parse_hop(str::from_utf8(hop).ok()?);
            if !client.is_some_and(|address| self.trusts(address)) {
                break;
            }
        }
        client
    }
}

/// An address, perhaps with a port, in brackets, or as the `for=` of a `Forwarded` element.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let mut pairs = hop.split(';').filter_map(|pair| pair.trim().split_once('='));
    let text = pairs
        .find(|(name, _)| name.eq_ignore_ascii_case("for"))
        .map_or(hop, |(_, value)| value)
        .trim_matches('"');
    let parse =
        |host: &str| host.trim_matches(['[', ']']).split('%').next()?.parse::<IpAddr>().ok();
    let without_port = || {
        text.rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .and_then(|(host, _)| parse(host))
    };
    parse(text).or_else(without_port).map(|address| address.to_canonical())
}

/// One IPv6 subscriber has a whole /64 to pick addresses from.
pub fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

pub fn is_private(address: IpAddr) -> bool {
    const CARRIER_NAT: Ipv4Net = Ipv4Net::new_assert(Ipv4Addr::new(100, 64, 0, 0), 10);
    address.is_loopback()
        || address.is_unspecified()
        || match address {
            IpAddr::V4(v4) => v4.is_private() || v4.is_link_local() || CARRIER_NAT.contains(&v4),
            IpAddr::V6(v6) => v6.is_unique_local() || v6.is_unicast_link_local(),
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, lines: &[&str]) -> Option<String> {
        let proxies =
            Proxies::new(vec!["10.0.0.0/8".parse().unwrap(), "fd00::/8".parse().unwrap()], None);
        let headers =
            lines.iter().map(|line| (proxies.header.clone(), line.parse().unwrap())).collect();
        proxies.client(peer.parse().unwrap(), &headers).map(|address| address.to_string())
    }

    #[test]
    fn the_header_is_ignored_from_an_untrusted_peer() {
        assert_eq!(client("192.0.2.9", &["198.51.100.1"]).unwrap(), "192.0.2.9");
        assert_eq!(client("::ffff:192.0.2.9", &["198.51.100.1"]).unwrap(), "192.0.2.9");
    }

    #[test]
    fn the_client_is_the_last_address_that_is_not_a_proxy() {
        assert_eq!(
            client("10.0.0.1", &["203.0.113.7, 198.51.100.1, 10.0.0.2"]).unwrap(),
            "198.51.100.1"
        );
        assert_eq!(
            client("::ffff:10.0.0.1", &["203.0.113.7", "198.51.100.1,", "::ffff:10.0.0.2"])
                .unwrap(),
            "198.51.100.1"
        );
        assert_eq!(client("fd00::1", &["10.0.0.3, 10.0.0.2"]).unwrap(), "10.0.0.3");
    }

    #[test]
    fn nothing_to_the_left_of_an_unreadable_hop_is_believed() {
        assert_eq!(client("10.0.0.1", &["198.51.100.1, unknown"]), None);
        assert_eq!(client("10.0.0.1", &["nonsense, 198.51.100.1"]).unwrap(), "198.51.100.1");
        assert_eq!(client("10.0.0.1", &[]), None);
    }

    #[test]
    fn addresses_are_read_in_every_form_that_proxies_write() {
        for (hop, address) in [
            ("192.0.2.1:4711", "192.0.2.1"),
            ("::ffff:192.0.2.1", "192.0.2.1"),
            ("[::ffff:c000:201]:80", "192.0.2.1"),
            ("[2001:db8::1]", "2001:db8::1"),
            ("[2001:DB8::1]:443", "2001:db8::1"),
            ("2001:db8:0:0:0:0:0:1:46532", "2001:db8::1"),
            ("fe80::1%eth0", "fe80::1"),
            (r#"proto=https;For="[2001:db8::1]:4711""#, "2001:db8::1"),
        ] {
            assert_eq!(client("10.0.0.1", &[hop]).as_deref(), Some(address), "{hop}");
        }
    }
}
