//! The files that the binary serves: the probe, the dashboard and the demo page.

mod coding;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, OnceLock};

use axum::http::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use coding::Coding;
use include_dir::{Dir, include_dir};

static PROBE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/loader/generated");
/// The wasm of every release, which a cached script may still ask for.
static RELEASED_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/loader/released");
static PACKAGE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/loader/packages");
static DASHBOARD_FILES: Dir = include_dir!("$OUT_DIR/web/dist/dashboard");
static DEMO_FILES: Dir = include_dir!("$OUT_DIR/web/dist/demo");

pub type Folder = LazyLock<HashMap<&'static str, Asset>>;

pub static PROBE: Folder =
    LazyLock::new(|| index(&[&RELEASED_FILES, &PROBE_FILES], &[Coding::Brotli, Coding::Gzip]));
/// Every version of the npm package.
pub static PACKAGES: Folder = LazyLock::new(|| index(&[&PACKAGE_FILES], &[]));
pub const NEWEST_PACKAGE: &str = concat!("ttft-", env!("PACKAGE_VERSION"), ".tgz");
// These are many times the probe's size, and their first visitor would wait for Brotli.
pub static DASHBOARD: Folder = LazyLock::new(|| index(&[&DASHBOARD_FILES], &[Coding::Gzip]));
pub static DEMO: Folder = LazyLock::new(|| index(&[&DEMO_FILES], &[Coding::Gzip]));

/// The HTML that puts the probe in a page. Neither argument may need escaping.
pub fn snippet(collector_url: &str, site: &str) -> String {
    let stub = PROBE["stub.js"].text();
    format!(
        "<script>{}</script>\n<script async src=\"{collector_url}/ttft.js\" data-site=\"{site}\"></script>",
        stub.trim()
    )
}

pub struct Asset {
    bytes: &'static [u8],
    content_type: String,
    etag: String,
    codings: &'static [Coding],
    brotli: OnceLock<Vec<u8>>,
    gzip: OnceLock<Vec<u8>>,
}

/// Of two files with one name, the later folder's is kept.
fn index(folders: &[&'static Dir], codings: &'static [Coding]) -> HashMap<&'static str, Asset> {
    let asset = |name, bytes: &'static [u8]| {
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let kind = mime_guess::from_path(name).first_or_octet_stream();
        let content_type = if kind.type_() == "text" {
            format!("{kind}; charset=utf-8")
        } else {
            kind.to_string()
        };
        (
            name,
            Asset {
                bytes,
                content_type,
                etag: format!("W/\"{:x}\"", hasher.finish()),
                codings,
                brotli: OnceLock::new(),
                gzip: OnceLock::new(),
            },
        )
    };
    let files = folders.iter().flat_map(|folder| folder.files());
    files.filter_map(|file| Some(asset(file.path().to_str()?, file.contents()))).collect()
}

impl Asset {
    pub fn text(&self) -> std::borrow::Cow<'static, str> {
        String::from_utf8_lossy(self.bytes)
    }

    pub async fn respond(&'static self, request: &HeaderMap, cache_control: &str) -> Response {
        let headers = [
            (CONTENT_TYPE, self.content_type.as_str()),
            (CACHE_CONTROL, cache_control),
            (ETAG, self.etag.as_str()),
            (VARY, "accept-encoding"),
        ];
        if items(request, IF_NONE_MATCH).any(|etag| etag == self.etag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if let Some(coding) = Coding::choose(self.codings, request) {
            (headers, [(CONTENT_ENCODING, coding.name())], self.compressed(coding).await)
                .into_response()
        } else {
            (headers, self.bytes).into_response()
        }
    }

    /// Made once, and off the runtime's threads, where it would hold up ingest.
    async fn compressed(&'static self, coding: Coding) -> &'static [u8] {
        let kept = match coding {
            Coding::Brotli => &self.brotli,
            Coding::Gzip => &self.gzip,
        };
        if let Some(bytes) = kept.get() {
            return bytes;
        }
        let compress = move || kept.get_or_init(|| coding.compress(self.bytes));
        tokio::task::spawn_blocking(compress).await.expect("compressing does not panic")
    }
}

/// The items of a header that is a list.
fn items(request: &HeaderMap, header: HeaderName) -> impl Iterator<Item = &str> {
    let lists = request.get_all(header).into_iter().flat_map(|value| value.to_str());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}
