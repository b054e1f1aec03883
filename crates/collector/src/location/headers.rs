//! Location that a CDN or proxy has already worked out. Only the headers the operator names count.

use std::str::FromStr;

use axum::http::{HeaderMap, HeaderName};
use percent_encoding::percent_decode;
use ttft_sample::{Invalid, plain_name};

use super::place::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Country,
    Subdivision,
    City,
    Asn,
}

/// Parsed from `country=X-Country`.
#[derive(Clone, Debug)]
pub struct LocationHeader(Part, HeaderName);

impl FromStr for LocationHeader {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let invalid =
            || Invalid("give country, subdivision, city or asn, then = and a header's name".into());
        let (part, header) = typed.split_once(['=', ':']).ok_or_else(invalid)?;
        let part = match plain_name(part).as_str() {
            "country" => Part::Country,
            "subdivision" => Part::Subdivision,
            "city" => Part::City,
            "asn" => Part::Asn,
            _ => return Err(invalid()),
        };
        Ok(Self(part, header.trim().parse().map_err(|_| invalid())?))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cdn {
    name: &'static str,
    address: &'static str,
    location: &'static [(Part, &'static str)],
}

const CDNS: [Cdn; 4] = [
    Cdn {
        name: "cloudflare",
        address: "cf-connecting-ip",
        location: &[
            (Part::Country, "cf-ipcountry"),
            (Part::Subdivision, "cf-region"),
            (Part::City, "cf-ipcity"),
        ],
    },
    Cdn {
        name: "cloudfront",
        address: "cloudfront-viewer-address",
        location: &[
            (Part::Country, "cloudfront-viewer-country"),
            (Part::Subdivision, "cloudfront-viewer-country-region-name"),
            (Part::City, "cloudfront-viewer-city"),
            (Part::Asn, "cloudfront-viewer-asn"),
        ],
    },
    // Fastly adds no location by itself; docs/location.md has the VCL that sets these.
    Cdn {
        name: "fastly",
        address: "fastly-client-ip",
        location: &[
            (Part::Country, "fastly-geo-country"),
            (Part::Subdivision, "fastly-geo-region"),
            (Part::City, "fastly-geo-city"),
            (Part::Asn, "fastly-geo-asn"),
        ],
    },
    Cdn {
        name: "vercel",
        address: "x-vercel-forwarded-for",
        location: &[
            (Part::Country, "x-vercel-ip-country"),
            (Part::Subdivision, "x-vercel-ip-country-region"),
            (Part::City, "x-vercel-ip-city"),
        ],
    },
];

impl FromStr for Cdn {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let cdn = CDNS.into_iter().find(|cdn| cdn.name == plain_name(typed));
        cdn.ok_or_else(|| Invalid(format!("known: {}", CDNS.map(|cdn| cdn.name).join(", "))))
    }
}

impl Cdn {
    pub(super) fn address_header(self) -> HeaderName {
        HeaderName::from_static(self.address)
    }

    pub(super) fn location_headers(self) -> impl Iterator<Item = LocationHeader> {
        self.location
            .iter()
            .map(|(part, name)| LocationHeader(*part, HeaderName::from_static(name)))
    }
}

/// What is sent in place of a name that is not known. `(null)` is a variable that VCL never set.
const NOTHING: [&str; 9] =
    ["", "-", "?", "***", "(null)", "no region", "private", "reserved", "unknown"];

/// Of two headers named for one part, the later counts. Of two lines, the nearest proxy's does.
pub fn read(named: &[LocationHeader], headers: &HeaderMap) -> Place {
    let text = |wanted: Part| {
        let LocationHeader(_, name) =
            named.iter().rfind(|LocationHeader(part, _)| *part == wanted)?;
        // CloudFront and Vercel percent-encode what is not ASCII.
        let text = percent_decode(headers.get_all(name).iter().next_back()?.as_bytes())
            .decode_utf8()
            .ok()?;
        Some(text.trim().to_owned()).filter(|text| !NOTHING.contains(&&*text.to_lowercase()))
    };
    Place {
        country: text(Part::Country),
        subdivision: text(Part::Subdivision),
        city: text(Part::City),
        as_number: text(Part::Asn)
            .and_then(|asn| asn.trim_start_matches("AS").parse().ok())
            .filter(|&asn| asn > 0),
        ..Place::default()
    }
}
