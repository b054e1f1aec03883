//! The files that the binary serves: the probe, the dashboard and the demo page.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::sync::{LazyLock, OnceLock};

use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::bufread::GzEncoder;
use include_dir::{Dir, include_dir};

static PROBE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/loader/generated");
static DASHBOARD_FILES: Dir = include_dir!("$OUT_DIR/web/dist/dashboard");
static DEMO_FILES: Dir = include_dir!("$OUT_DIR/web/dist/demo");

pub type Folder = LazyLock<HashMap<&'static str, Asset>>;

pub static PROBE: Folder = LazyLock::new(|| index(&PROBE_FILES));
pub static DASHBOARD: Folder = LazyLock::new(|| index(&DASHBOARD_FILES));
pub static DEMO: Folder = LazyLock::new(|| index(&DEMO_FILES));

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
    gzipped: OnceLock<Vec<u8>>,
}

fn index(folder: &'static Dir) -> HashMap<&'static str, Asset> {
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
                gzipped: OnceLock::new(),
            },
        )
    };
    folder.files().filter_map(|file| Some(asset(file.path().to_str()?, file.contents()))).collect()
}

impl Asset {
    pub fn text(&self) -> std::borrow::Cow<'static, str> {
        String::from_utf8_lossy(self.bytes)
    }

    pub fn respond(&'static self, request: &HeaderMap, cache_control: &str) -> Response {
        let lists = |header: HeaderName, wanted: &str| {
            let items = request
                .get_all(header)
                .into_iter()
                .flat_map(|value| value.to_str())
                .flat_map(|list| list.split(','));
            items.map(str::trim).any(|item| item == wanted)
        };
        let headers = [
            (CONTENT_TYPE, self.content_type.as_str()),
            (CACHE_CONTROL, cache_control),
            (ETAG, self.etag.as_str()),
            (VARY, "accept-encoding"),
        ];
        if lists(IF_NONE_MATCH, &self.etag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if lists(ACCEPT_ENCODING, "gzip") {
            (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped()).into_response()
        } else {
            (headers, self.bytes).into_response()
        }
    }

    fn gzipped(&self) -> &[u8] {
        self.gzipped.get_or_init(|| {
            let mut gzipped = Vec::new();
            GzEncoder::new(self.bytes, Compression::best())
                .read_to_end(&mut gzipped)
                .expect("memory is readable");
            gzipped
        })
    }
}
