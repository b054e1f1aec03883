//! The endpoint, and what every request to it carries.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Method, Request, Uri};
use rustls_platform_verifier::ConfigVerifierExt;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;
use ttft_sample::Invalid;
use url::{Position, Url};

use crate::secrets::Secrets;

/// Any other header that the user gives may be a credential, unless its value is too short to be one.
const PUBLIC_HEADERS: [HeaderName; 5] =
    [header::ACCEPT, header::CONTENT_TYPE, header::HOST, header::ORIGIN, header::REFERER];
const SHORTEST_CREDENTIAL: usize = 6;

pub struct Target {
    pub(crate) url: Url,
    path: Uri,
    /// The one that first answered. Many lookups at once are slow, and would thin out the load.
    pub(crate) address: OnceLock<SocketAddr>,
    pub(crate) headers: HeaderMap,
    pub(crate) secrets: Secrets,
    pub(crate) tls: Option<TlsConnector>,
    /// For opening a connection, and again for a whole reply.
    pub(crate) timeout: Duration,
}

impl Target {
    /// Each of `headers` is `Name: value`. No error quotes a value, since it may be a secret.
    pub fn new(
        url: Url,
        key: Option<&str>,
        headers: &[String],
        timeout: Duration,
    ) -> Result<Self, Invalid> {
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Invalid::new("the URL", "has a user or password; pass --header instead"));
        }
        let path = url[Position::BeforePath..Position::AfterQuery].parse();
        let path = path.map_err(|error| Invalid::new("the URL cannot be sent:", error))?;
        let (mut secrets, mut all) = (Secrets::default(), HeaderMap::new());
        for line in headers {
            let (name, value) = read_header(line)?;
            if !PUBLIC_HEADERS.contains(&name) {
                add_credentials(&mut secrets, &String::from_utf8_lossy(value.as_bytes()));
            }
            all.append(name, value);
        }
        url.query_pairs().for_each(|(_, value)| add_credentials(&mut secrets, &value));
        if let Some(key) = key {
            let bearer = HeaderValue::try_from(format!("Bearer {key}"))
                .map_err(|_| Invalid::new("the API key", "has a control character in it"))?;
            all.entry(header::AUTHORIZATION).or_insert(bearer);
            secrets.add(key);
        }
        all.entry(header::CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
        let tls = (url.scheme() == "https").then(tls_connector).transpose()?;
        Ok(Self { url, path, address: OnceLock::new(), headers: all, secrets, tls, timeout })
    }

    /// Without the query, which may hold a key.
    pub fn name(&self) -> &str {
        &self.url[..Position::AfterPath]
    }

    /// A POST with the user's headers, and with those of `defaults` that the user has not set.
    pub(crate) fn post(&self, mut defaults: HeaderMap, body: Bytes) -> Request<Full<Bytes>> {
        defaults.extend(self.headers.clone());
        self.request(Method::POST, defaults, body)
    }

    pub(crate) fn request(
        &self,
        method: Method,
        mut headers: HeaderMap,
        body: Bytes,
    ) -> Request<Full<Bytes>> {
        let host = HeaderValue::from_str(&self.url[Position::BeforeHost..Position::AfterPort]);
        headers.entry(header::HOST).or_insert(host.expect("a parsed host is ASCII"));
        let mut request = Request::new(Full::new(body));
        (*request.method_mut(), *request.uri_mut()) = (method, self.path.clone());
        *request.headers_mut() = headers;
        request
    }
}

fn add_credentials(secrets: &mut Secrets, value: &str) {
    let words = value.split([' ', ';']).filter(|word| !word.eq_ignore_ascii_case("bearer"));
    words.filter(|word| word.len() >= SHORTEST_CREDENTIAL).for_each(|word| secrets.add(word));
}

fn read_header(line: &str) -> Result<(HeaderName, HeaderValue), Invalid> {
    let header = line.split_once(':').and_then(|(name, value)| {
        Some((name.trim().parse().ok()?, HeaderValue::from_bytes(value.trim().as_bytes()).ok()?))
    });
    match header {
        None => Err(Invalid::new("--header", "must be one line such as 'X-Team: search'")),
        Some((name @ (header::CONTENT_LENGTH | header::TRANSFER_ENCODING), _)) => {
            Err(Invalid(format!("--header cannot set {name}, which follows from the body")))
        }
        Some(header) => Ok(header),
    }
}

/// Made once, since loading the root certificates takes longer than a handshake.
fn tls_connector() -> Result<TlsConnector, Invalid> {
    let mut config = ClientConfig::with_platform_verifier()
        .map_err(|error| Invalid::new("the root certificates cannot be loaded:", error))?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}
