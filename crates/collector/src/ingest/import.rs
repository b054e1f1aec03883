//! Takes an exported file back in, as a stream.

use std::collections::HashSet;
use std::io::{self, Read};
use std::time::Duration;

use axum::body::Body;
use futures_util::TryStreamExt;
use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use tokio::sync::{Semaphore, mpsc};
use tokio_util::io::{StreamReader, SyncIoBridge};
use tower_http::timeout::TimeoutBody;
use ttft_api::{Imported, RejectedLine};
use ttft_sample::countries::continent_of;
use ttft_sample::{Invalid, Label, Sample};
use ttft_store::{Site, Store, Written};
use ttft_transfer::{ReadError, Row, Spelling};

use super::privacy::minimize;
use crate::problem::Problem;

const BATCH_ROWS: usize = 2_000;
const REJECTIONS_LISTED: usize = 100;
const SILENT_SENDER: Duration = Duration::from_secs(60);
/// More imports than this would take the write queue from the beacons.
static RUNNING: Semaphore = Semaphore::const_new(4);

pub async fn import(
    store: &Store,
    site: Site,
    spelling: Spelling,
    body: Body,
) -> Result<Imported, Problem> {
    let _turn = RUNNING.acquire().await;
    let bytes = Body::new(TimeoutBody::new(SILENT_SENDER, body))
        .into_data_stream()
        .map_err(io::Error::other);
    let file = SyncIoBridge::new(StreamReader::new(bytes));
    let (sender, mut batches) = mpsc::channel(1);
    let reading = tokio::task::spawn_blocking(move || read_batches(file, spelling, &sender));

    let mut import =
        Import { store, site, recalled_days: HashSet::new(), result: Imported::default() };
    let outcome = async {
        while let Some(rows) = batches.recv().await {
            import.write(rows).await?;
        }
        reading.await.expect("the reader does not panic").map_err(Problem::bad_request)
    };
    match outcome.await {
        Ok(()) => Ok(import.result),
        Err(mut problem) => {
            if let stored @ 1.. = import.result.accepted {
                problem.detail += &format!(
                    ". {stored} samples were stored before that, and the import is safe to repeat"
                );
            }
            Err(problem)
        }
    }
}

fn read_batches(
    mut file: impl Read,
    spelling: Spelling,
    batches: &mpsc::Sender<Vec<Row>>,
) -> Result<(), ReadError> {
    let mut batch = Vec::new();
    let outcome = ttft_transfer::read(&mut file, spelling).and_then(|rows| {
        for row in rows {
            batch.push(row?);
            if batch.len() == BATCH_ROWS
                && batches.blocking_send(std::mem::take(&mut batch)).is_err()
            {
                break;
            }
        }
        Ok(())
    });
    let _ = batches.blocking_send(batch);
    // A client that is still sending would see a broken connection instead of the answer.
    let _ = io::copy(&mut file, &mut io::sink());
    outcome
}

struct Import<'a> {
    store: &'a Store,
    site: Site,
    recalled_days: HashSet<Date>,
    result: Imported,
}

impl Import<'_> {
    async fn write(&mut self, rows: Vec<Row>) -> Result<(), ttft_store::Error> {
        let now = Timestamp::now();
        let (mut lines, mut samples) = (Vec::new(), Vec::with_capacity(rows.len()));
        for Row { line, sample } in rows {
            match sample.and_then(|sample| self.prepare(sample, now)) {
                Ok(sample) => {
                    self.recall_ids_around(sample.time).await?;
                    lines.push(line);
                    samples.push(sample);
                }
                Err(invalid) => self.reject(line, invalid.0),
            }
        }
        for (line, written) in
            lines.into_iter().zip(self.store.write_patiently(self.site.id, samples).await?)
        {
            match written {
                Written::Stored => self.result.accepted += 1,
                Written::Duplicate => self.result.duplicates += 1,
                Written::Refused(reason) => self.reject(line, reason),
            }
        }
        Ok(())
    }

    fn prepare(&self, mut sample: Sample, now: Timestamp) -> Result<Sample, Invalid> {
        if sample.time < self.site.oldest_kept(now) {
            let days = self.site.settings.retention_days;
            return Err(Invalid(format!(
                "time is past the site's retention of {days} days; raise that and import again"
            )));
        }
        if sample.time > now + 24.hours() {
            return Err(Invalid::new("time", "is in the future"));
        }
        if sample[Label::Continent].is_none() {
            sample[Label::Continent] =
                sample[Label::Country].as_deref().and_then(continent_of).map(String::from);
        }
        minimize(&mut sample, &self.site.settings);
        Ok(sample)
    }

    /// The days on either side count too, in case a spreadsheet has rounded or shifted the time.
    async fn recall_ids_around(&mut self, time: Timestamp) -> Result<(), ttft_store::Error> {
        for hours in [-24, 0, 24] {
            let day = Offset::UTC.to_datetime(time + hours.hours()).date();
            if self.recalled_days.insert(day) {
                self.store.recall_ids(self.site.id, day).await?;
            }
        }
        Ok(())
    }

    fn reject(&mut self, line: u64, reason: String) {
        self.result.rejected_count += 1;
        if self.result.rejected.len() < REJECTIONS_LISTED {
            self.result.rejected.push(RejectedLine { line, reason });
        }
    }
}
