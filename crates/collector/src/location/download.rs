//! Fetches an MMDB file that the operator has named by its URL. That may hold a licence key, so it is in no message.

use std::io::Read;
use std::time::Duration;

use flate2::read::GzDecoder;
use jiff::Timestamp;
use ttft_outgoing::{client_builder, root_cause};
use url::Url;

/// Packed or not. The largest free file of cities takes a quarter of this.
const MOST_BYTES: usize = 512 << 20;
const WITHIN: Duration = Duration::from_mins(10);

/// `{month}` stands for one such as 2026-12, by which DB-IP names its files.
pub async fn download(pattern: &str) -> Result<Vec<u8>, String> {
    let month = Timestamp::now().strftime("%Y-%m").to_string();
    let url = Url::parse(&pattern.replace("{month}", &month)).map_err(|error| error.to_string())?;
    let failed = |error: reqwest::Error| root_cause(&error.without_url());
    let client = client_builder(&url).redirect(reqwest::redirect::Policy::limited(5));
    let request = client.build().map_err(failed)?.get(url.clone()).timeout(WITHIN);
    let mut response = request.send().await.and_then(|it| it.error_for_status()).map_err(failed)?;
    let mut bytes = Vec::new();
    while let Some(piece) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&piece);
        if bytes.len() > MOST_BYTES {
            return Err(format!("it is larger than {MOST_BYTES} bytes"));
        }
    }
    if !url.path().ends_with(".gz") {
        return Ok(bytes);
    }
    let unpack = move || {
        let mut unpacked = Vec::new();
        GzDecoder::new(&bytes[..])
            .take(MOST_BYTES as u64)
            .read_to_end(&mut unpacked)
            .map(|_| unpacked)
    };
    ttft_question::off_the_runtime(unpack).await.map_err(|error| error.to_string())
}
