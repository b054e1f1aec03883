//! Takes an exported file back in, as a stream.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::time::Duration;

use axum::body::Body;
use futures_util::TryStreamExt;
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use tokio::io::AsyncReadExt;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::io::{StreamReader, SyncIoBridge};
use tower_http::timeout::TimeoutBody;
use ttft_api::Imported;
use ttft_sample::countries::continent_of;
use ttft_sample::{Invalid, Label, Sample};
use ttft_store::{HISTORY_STARTS_WITH, Site, Store, Written, day_of};
use ttft_transfer::{ReadError, Row, Spelling, UnknownColumns};

use super::history::import_history;
use super::privacy::minimize;
use crate::problem::Problem;

const BATCH_ROWS: usize = 2_000;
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
    let (mut file, mut start) = (StreamReader::new(bytes), Vec::new());
    let mut head = (&mut file).take(HISTORY_STARTS_WITH.len() as u64);
    head.read_to_end(&mut start).await.map_err(Problem::bad_request)?;
    let is_history = start == HISTORY_STARTS_WITH;
    let mut file = AsyncReadExt::chain(io::Cursor::new(start), file);

    let mut result = Imported::default();
    let outcome = if is_history {
        let outcome = import_history(store, site, &mut file, &mut result).await;
        let _ = tokio::io::copy(&mut file, &mut tokio::io::sink()).await;
        outcome
    } else {
        let (recalled_days, is_history) = Default::default();
        let import = Import { store, site, recalled_days, is_history, result: &mut result };
        import.run(SyncIoBridge::new(file), spelling).await
    };
    match outcome {
        Ok(()) => Ok(result),
        Err(mut problem) => {
            if let stored @ 1.. = result.accepted {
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
) -> Result<UnknownColumns, ReadError> {
    let (mut batch, mut unknown) = (Vec::new(), UnknownColumns::default());
    let outcome = ttft_transfer::read(&mut file, spelling, &mut unknown).and_then(|rows| {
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
    outcome.map(|()| unknown)
}

struct Import<'a> {
    store: &'a Store,
    site: Site,
    recalled_days: HashSet<Date>,
    is_history: HashMap<Date, bool>,
    result: &'a mut Imported,
}

impl Import<'_> {
    async fn run(
        mut self,
        file: impl Read + Send + 'static,
        spelling: Spelling,
    ) -> Result<(), Problem> {
        let (sender, mut batches) = mpsc::channel(1);
        let reading = tokio::task::spawn_blocking(move || read_batches(file, spelling, &sender));
        while let Some(rows) = batches.recv().await {
            self.write(rows).await?;
        }
        let read = reading.await.expect("the reader does not panic");
        self.result.unknown_columns = read.map_err(Problem::bad_request)?.names();
        Ok(())
    }

    async fn write(&mut self, rows: Vec<Row>) -> Result<(), ttft_store::Error> {
        let now = Timestamp::now();
        let (mut lines, mut samples) = (Vec::new(), Vec::with_capacity(rows.len()));
        for Row { line, sample } in rows {
            match sample.and_then(|sample| self.prepare(sample, now)) {
                Ok(sample) if self.is_in_history(line, sample.time).await? => {}
                Ok(sample) => {
                    self.recall_ids_around(sample.time).await?;
                    lines.push(line);
                    samples.push(sample);
                }
                Err(invalid) => self.result.reject(line, invalid.0),
            }
        }
        for (line, written) in
            lines.into_iter().zip(self.store.write_patiently(self.site.id, samples).await?)
        {
            match written {
                Written::Stored => self.result.accepted += 1,
                Written::Duplicate => self.result.duplicates += 1,
                Written::Refused(reason) => self.result.reject(line, reason),
            }
        }
        Ok(())
    }

    fn prepare(&self, mut sample: Sample, now: Timestamp) -> Result<Sample, Invalid> {
        if sample.time < self.oldest_taken(now) {
            let days = now.duration_since(self.oldest_taken(now)).as_hours() / 24;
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

    /// Rows within the site's history become part of it at the next round of retention.
    fn oldest_taken(&self, now: Timestamp) -> Timestamp {
        match self.store.is_on_clickhouse() {
            true => self.site.oldest_kept(now),
            false => self.site.oldest_reported(now),
        }
    }

    /// If so the row is refused, and the first of its day says why.
    async fn is_in_history(
        &mut self,
        line: u64,
        time: Timestamp,
    ) -> Result<bool, ttft_store::Error> {
        let day = day_of(time);
        if let Some(&is_history) = self.is_history.get(&day) {
            self.result.rejected_count += u64::from(is_history);
            return Ok(is_history);
        }
        let is_history = self.store.has_history_of(self.site.id, day).await?;
        if is_history {
            let problem = "is history, which has no ids to tell a repeat by, so its rows were left out; they may be in it already";
            self.result.reject(line, format!("{day} {problem}"));
        }
        self.is_history.insert(day, is_history);
        Ok(is_history)
    }

    /// The days on either side count too, in case a spreadsheet has rounded or shifted the time.
    async fn recall_ids_around(&mut self, time: Timestamp) -> Result<(), ttft_store::Error> {
        for hours in [-24, 0, 24] {
            let day = day_of(time + hours.hours());
            if self.recalled_days.insert(day) {
                self.store.recall_ids(self.site.id, day).await?;
            }
        }
        Ok(())
    }
}
