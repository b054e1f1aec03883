//! The compressed forms of a file, and which of them a request gets.

use std::io::Read;

use axum::http::HeaderMap;
use axum::http::header::ACCEPT_ENCODING;
use flate2::Compression;
use flate2::bufread::GzEncoder;

const BROTLI_QUALITY: u32 = 11;
/// 256 KiB holds any of the probe's files whole, and a larger window only costs memory.
const BROTLI_WINDOW_BITS: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    Brotli,
    Gzip,
}

impl Coding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Brotli => "br",
            Self::Gzip => "gzip",
        }
    }

    /// The one that the request likes most, and of equals the first. `None` is the file as it is.
    pub fn choose(offered: &[Self], request: &HeaderMap) -> Option<Self> {
        let accepted = Vec::from_iter(crate::items(request, ACCEPT_ENCODING).map(name_and_weight));
        let listed = |wanted: &str| {
            accepted.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|item| item.1)
        };
        let weight = |name| listed(name).or_else(|| listed("*")).unwrap_or(0.0);
        (offered.iter().map(|&coding| (coding, weight(coding.name()))))
            .filter(|&(_, own)| own > 0.0 && own >= weight("identity"))
            .min_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(coding, _)| coding)
    }

    pub fn compress(self, bytes: &[u8]) -> Vec<u8> {
        let mut encoder: Box<dyn Read> = match self {
            Self::Brotli => Box::new(brotli::CompressorReader::new(
                bytes,
                bytes.len(),
                BROTLI_QUALITY,
                BROTLI_WINDOW_BITS,
            )),
            Self::Gzip => Box::new(GzEncoder::new(bytes, Compression::best())),
        };
        let mut compressed = Vec::new();
        encoder.read_to_end(&mut compressed).expect("memory is readable");
        compressed
    }
}

/// Reads `br` or `br;q=0.5`. A weight that cannot be read is a refusal, which is the safe way to err.
fn name_and_weight(item: &str) -> (&str, f32) {
    let Some((name, parameter)) = item.split_once(';') else { return (item, 1.0) };
    let weight = parameter.trim().strip_prefix(['q', 'Q']).and_then(|rest| rest.strip_prefix('='));
    (name.trim(), weight.and_then(|weight| weight.parse().ok()).unwrap_or(0.0))
}

#[cfg(test)]
mod tests {
    use super::Coding::{Brotli, Gzip};
    use super::*;

    #[test]
    fn a_request_gets_the_coding_that_it_likes_most() {
        for (header, expected) in [
            ("gzip, deflate, br, zstd", Some(Brotli)),
            ("gzip, deflate", Some(Gzip)),
            ("br;q=0, gzip", Some(Gzip)),
            ("br;q=0.5, gzip;q=0.8", Some(Gzip)),
            ("gzip;q=0.5, BR ; Q=0.500", Some(Brotli)),
            ("br;q=much, gzip;q=0.1", Some(Gzip)),
            ("br;q=NaN", None),
            ("*", Some(Brotli)),
            ("*, br;q=0", Some(Gzip)),
            ("*;q=0", None),
            ("identity, br;q=0.5", None),
            ("brand, zstd", None),
            ("", None),
        ] {
            let request = HeaderMap::from_iter([(ACCEPT_ENCODING, header.parse().unwrap())]);
            assert_eq!(Coding::choose(&[Brotli, Gzip], &request), expected, "{header}");
        }
    }
}
