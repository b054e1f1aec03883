//! Takes an export of history back in.

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use ttft_api::Imported;
use ttft_store::{ImportedDay, Site, Store};

use super::privacy::{discarded, keeps_tag};
use crate::problem::Problem;

/// A block with the most text that one may have takes half of this.
const LINE_BYTES: u64 = 64 << 20;

pub async fn import_history(
    store: &Store,
    mut site: Site,
    mut file: impl AsyncBufRead + Unpin,
    result: &mut Imported,
) -> Result<(), Problem> {
    if store.is_on_clickhouse() {
        return Err(Problem::bad_request(
            "this is an export of history, and ClickHouse keeps none",
        ));
    }
    let settings = site.settings.clone();
    site.settings.history_tags.retain(|tag| keeps_tag(&settings, tag));
    let mut import = store.import_history(site, discarded(&settings).collect());
    let mut count = |number, day| match day {
        ImportedDay::Stored(samples) => result.accepted += samples,
        ImportedDay::AlreadyThere(samples) => result.duplicates += samples,
        ImportedDay::Refused(reason) => result.reject(number, reason),
    };
    for number in 1.. {
        let mut line = Vec::new();
        let read = (&mut file).take(LINE_BYTES).read_until(b'\n', &mut line).await;
        match read.map_err(Problem::bad_request)? as u64 {
            0 => {
                import.unfinished_day().into_iter().for_each(|day| count(number, day));
                break;
            }
            LINE_BYTES => {
                return Err(Problem::bad_request(format!(
                    "line {number} is longer than {LINE_BYTES} bytes"
                )));
            }
            _ if line.trim_ascii().is_empty() => {}
            _ => import.add_line(line).await?.into_iter().for_each(|day| count(number, day)),
        }
    }
    Ok(())
}
