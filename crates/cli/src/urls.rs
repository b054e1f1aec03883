//! URLs as people type them in flags.

use ttft_outgoing::is_loopback;
use url::Url;

/// Takes a bare `host:port` as plain HTTP only if the host is this machine, since a token goes there.
pub fn read_url(typed: &str) -> Result<Url, String> {
    let typed = typed.trim();
    let with_scheme = |scheme| Url::parse(&format!("{scheme}://{typed}"));
    let url = match with_scheme("http") {
        _ if typed.contains("://") => Url::parse(typed),
        Ok(url) if is_loopback(&url) => Ok(url),
        _ => with_scheme("https"),
    };
    url.ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| "give an http or https URL".into())
}

pub fn read_public_url(typed: &str) -> Result<String, String> {
    let url = read_url(typed)?;
    Ok(format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')))
}
