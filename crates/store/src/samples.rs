//! What can be asked of the samples, which are in Postgres or on shards of ClickHouse.

use std::sync::Arc;

use jiff::civil::Date;
use sqlx::postgres::PgConnectOptions;
use ttft_question::{
    Answering, Draw, Drawn, MOST_TALLIES, Question, Selection, SiteId, Summarize, Summary,
};
use ttft_sample::Sample;

use crate::clickhouse::{Inserter, ShardAddress, Shards};
use crate::scan::Scanner;
use crate::write::{self, Writer};
use crate::{Cursor, Error, Order, Ranking, Store, removal, rows};

pub const DEFAULT_REPORT_MEMORY: usize = 512_000_000;

impl Store {
    /// Keeps samples on these shards from now on. Those in Postgres stay there, out of sight.
    pub async fn with_clickhouse(self, addresses: &[ShardAddress]) -> Result<Self, Error> {
        let shards = Arc::new(Shards::open(&self.pool, addresses).await?);
        let writer = Writer::start([Inserter::new(shards.clone(), self.connect_options())]);
        Ok(Self { shards: Some(shards), writer, ..self })
    }

    /// Whether any collector of this database has been given shards.
    pub async fn has_shards(&self) -> Result<bool, Error> {
        let exists = sqlx::query_scalar("SELECT EXISTS (TABLE clickhouse_shards)");
        Ok(exists.fetch_one(&self.pool).await?)
    }

    pub async fn sites_with_samples_in_postgres(&self) -> Result<Vec<String>, Error> {
        let names = sqlx::query_scalar(
            "SELECT name FROM sites, LATERAL (SELECT FROM samples WHERE site_id = sites.id LIMIT 1) one ORDER BY name",
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// Caps the memory for columns and tallies, which is [`DEFAULT_REPORT_MEMORY`] otherwise.
    pub fn with_report_memory(self, bytes: usize) -> Self {
        let scanner = Arc::new(Scanner::new(self.connect_options(), bytes));
        Self { scanner, report_memory: bytes, ..self }
    }

    fn connect_options(&self) -> PgConnectOptions {
        PgConnectOptions::clone(&self.pool.connect_options())
    }

    /// The bytes of columns that are in memory.
    pub fn cached_bytes(&self) -> usize {
        self.scanner.cached_bytes()
    }

    pub async fn summarize(&self, question: &Question) -> Result<Summary, Error> {
        if question.tallies() > MOST_TALLIES {
            return Err(Error::TooLarge("it has too many groups and intervals"));
        }
        match &self.shards {
            Some(shards) => shards.summarize(question, self.report_memory).await,
            None => self.scanner.summarize(question).await,
        }
    }

    /// It reads every row selected.
    pub(crate) async fn first_by(
        &self,
        selection: &Selection,
        ranking: Ranking,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        match &self.shards {
            Some(shards) => shards.first_by(selection, ranking, after, limit).await,
            None => rows::first_by(&self.pool, selection, ranking, after, limit).await,
        }
    }

    pub async fn samples(
        &self,
        selection: &Selection,
        order: Order,
        after: Option<Cursor>,
        limit: u32,
    ) -> Result<Vec<Sample>, Error> {
        match &self.shards {
            Some(shards) => shards.samples(selection, order, after, limit as usize).await,
            None => rows::samples(&self.pool, selection, order, after, limit).await,
        }
    }

    /// Makes the ids of one UTC day count as recent again, so that an import skips them.
    pub async fn recall_ids(&self, site: SiteId, day: Date) -> Result<(), Error> {
        match &self.shards {
            Some(shards) => shards.recall_ids(site, day).await,
            None => write::recall_ids(&self.pool, site, day).await,
        }
    }

    /// Returns how many were deleted. Their ids go too, so that they can be imported again.
    pub async fn delete_samples(&self, selection: &Selection) -> Result<u64, Error> {
        self.forget_open_turns_of(selection).await?;
        match &self.shards {
            Some(shards) => shards.delete_samples(selection).await,
            None => removal::delete(&mut *self.pool.acquire().await?, selection).await,
        }
    }
}

impl Summarize for Store {
    fn answer<'a>(&'a self, question: &'a Question) -> Answering<'a, Summary> {
        Box::pin(async { Ok(self.summarize(question).await?) })
    }

    fn draw<'a>(&'a self, draw: &'a Draw) -> Answering<'a, Drawn> {
        Box::pin(async {
            Ok(match &self.shards {
                Some(shards) => shards.draw(draw, self.report_memory).await?,
                None => self.scanner.draw(draw).await?,
            })
        })
    }

    fn waiting_turns(&self, site: SiteId) -> Answering<'_, Vec<Sample>> {
        Box::pin(async move { Ok(self.waiting(site).await?) })
    }
}
