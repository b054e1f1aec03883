//! What can be asked of the samples, which are in Postgres or on shards of ClickHouse.

use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use sqlx::postgres::PgConnectOptions;
use tokio::time::timeout;
use ttft_question::{
    Answering, Draw, Drawn, MOST_TALLIES, Question, Selection, SiteId, Summarize, Summary,
};
use ttft_sample::Sample;

use crate::clickhouse::{Inserter, ShardAddress, Shards};
use crate::queue::{READERS_PLACES, Turn};
use crate::scan::Scanner;
use crate::write::{self, Writer};
use crate::{Cursor, Error, Order, Ranking, Store, rows};

pub const DEFAULT_REPORT_MEMORY: usize = 512_000_000;
/// On Postgres. ClickHouse is slower, and has its own.
const LONGEST_QUESTION: Duration = Duration::from_mins(1);

impl Store {
    /// Keeps samples on these shards from now on. Those in Postgres stay there, out of sight.
    pub async fn with_clickhouse(self, addresses: &[ShardAddress]) -> Result<Self, Error> {
        let shards = Arc::new(Shards::open(&self.pool, addresses).await?);
        let inserter = Inserter::new(shards.clone(), self.connect_options());
        let writer = Writer::start([inserter], &self.disk);
        Ok(Self { shards: Some(shards), writer, ..self })
    }

    pub fn is_on_clickhouse(&self) -> bool {
        self.shards.is_some()
    }

    /// Whether any collector of this database has been given shards.
    pub async fn has_shards(&self) -> Result<bool, Error> {
        let exists = sqlx::query_scalar("SELECT EXISTS (TABLE clickhouse_shards)");
        Ok(exists.fetch_one(&self.pool).await?)
    }

    pub async fn sites_with_samples_in_postgres(&self) -> Result<Vec<String>, Error> {
        let names = sqlx::query_scalar(
            "SELECT name FROM sites, LATERAL (SELECT FROM samples WHERE site_id = sites.id
                 UNION ALL SELECT FROM history_blocks WHERE site_id = sites.id LIMIT 1) one ORDER BY name",
        );
        Ok(names.fetch_all(&self.pool).await?)
    }

    /// Caps the memory for columns and tallies, which is [`DEFAULT_REPORT_MEMORY`] otherwise.
    pub fn with_report_memory(self, bytes: usize) -> Self {
        let scanner = Arc::new(Scanner::new(self.connect_options(), bytes));
        Self { scanner, report_memory: bytes, ..self }
    }

    pub(crate) fn connect_options(&self) -> PgConnectOptions {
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
        if let Some(shards) = &self.shards {
            let _turn = self.turn(1).await?;
            return shards.summarize(question, self.memory_of_a_place()).await;
        }
        let turn = self.turn(self.scanner.places_for(question)).await?;
        let summary = in_time(self.scanner.summarize(question, turn.places)).await;
        drop(turn);
        if !matches!(summary, Err(Error::TooLarge(_))) {
            return summary;
        }
        let turn = self.turn_alone().await?;
        in_time(self.scanner.summarize_sparingly(question, turn.places)).await
    }

    fn memory_of_a_place(&self) -> usize {
        self.report_memory / READERS_PLACES as usize
    }

    /// It reads every row selected.
    pub(crate) async fn first_by(
        &self,
        selection: &Selection,
        ranking: Ranking,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<Sample>, Error> {
        let turn = self.turn(1).await?;
        if let Some(shards) = &self.shards {
            return shards.first_by(selection, ranking, after, limit).await;
        }
        let (pool, selection) = (self.scanner.pool.clone(), selection.clone());
        to_its_end(
            turn,
            async move { rows::first_by(&pool, &selection, ranking, after, limit).await },
        )
        .await
    }

    pub async fn samples(
        &self,
        selection: &Selection,
        order: Order,
        after: Option<Cursor>,
        limit: u32,
    ) -> Result<Vec<Sample>, Error> {
        let turn = self.turn(1).await?;
        if let Some(shards) = &self.shards {
            return shards.samples(selection, order, after, limit as usize).await;
        }
        let (pool, selection) = (self.scanner.pool.clone(), selection.clone());
        to_its_end(turn, async move { rows::samples(&pool, &selection, order, after, limit).await })
            .await
    }

    /// Makes the ids of one UTC day count as recent again, so that an import skips them.
    pub async fn recall_ids(&self, site: SiteId, day: Date) -> Result<(), Error> {
        match &self.shards {
            Some(shards) => shards.recall_ids(site, day).await,
            None => write::recall_ids(&self.pool, site, day).await,
        }
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    timeout(LONGEST_QUESTION, work).await.map_err(|_| Error::TooSlow(LONGEST_QUESTION))?
}

/// Postgres goes on with a query whose asker has left, so the turn lasts as long as that does.
async fn to_its_end<T: Send + 'static>(
    turn: Turn,
    query: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T, Error> {
    let work = tokio::spawn(async move { (query.await, turn).0 });
    work.await.map_err(|stopped| Error::Unavailable(stopped.to_string()))?
}

impl Summarize for Store {
    fn answer<'a>(&'a self, question: &'a Question) -> Answering<'a, Summary> {
        Box::pin(async { Ok(self.summarize(question).await?) })
    }

    fn draw<'a>(&'a self, draw: &'a Draw) -> Answering<'a, Drawn> {
        Box::pin(async {
            let _turn = self.turn(1).await?;
            Ok(match &self.shards {
                Some(shards) => shards.draw(draw, self.memory_of_a_place()).await?,
                None => in_time(self.scanner.draw(draw)).await?,
            })
        })
    }

    fn room_to_explain(&self) -> Answering<'_, Box<dyn Send>> {
        Box::pin(async { Ok(Box::new(self.turn_to_explain().await?) as _) })
    }

    fn waiting_turns(&self, site: SiteId) -> Answering<'_, Vec<Sample>> {
        Box::pin(async move { Ok(self.waiting(site).await?) })
    }
}
