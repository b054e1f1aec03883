//! Samples on several ClickHouse servers, each of which holds those of a share of the ids.
//!
//! The servers know nothing of each other. Every question goes to all of them and needs every answer,
//! so a shard that is away can only cause an error.

mod address;
mod columns;
mod draw;
mod membership;
mod removal;
mod rows;
mod schema;
mod server;
mod sql;
mod summary;
mod write;

pub use address::ShardAddress;
use futures_util::future::try_join_all;
use serde::de::DeserializeOwned;
use ttft_question::off_the_runtime;
pub use write::Inserter;

use self::schema::Tables;
use self::server::Server;
use crate::Error;

pub struct Shards {
    /// In the order that ids are shared out by.
    shards: Vec<Shard>,
}

struct Shard {
    server: Server,
    tables: Tables,
}

impl Shards {
    fn new(shards: Vec<Shard>) -> Self {
        Self { shards }
    }

    async fn on_each<'a, T, F: Future<Output = Result<T, Error>>>(
        &'a self,
        work: impl Fn(&'a Shard) -> F,
    ) -> Result<Vec<T>, Error> {
        try_join_all(self.shards.iter().map(work)).await
    }

    /// The rows that all shards give, for queries that limit how many those are.
    async fn gather<T: DeserializeOwned>(
        &self,
        sql: impl Fn(&Tables) -> String,
    ) -> Result<Vec<T>, Error> {
        let answers = self.on_each(|shard| shard.server.rows(sql(&shard.tables))).await?;
        Ok(answers.into_iter().flatten().collect())
    }

    /// Adds each shard's rows to `sum`. They all work at once, but one answer at a time is in memory.
    async fn fold<S: Send + 'static, T: DeserializeOwned + 'static>(
        &self,
        sql: impl Fn(&Tables) -> String,
        most_bytes: usize,
        mut sum: S,
        add: fn(&mut S, T),
    ) -> Result<S, Error> {
        for answer in self.on_each(|shard| shard.server.ask(sql(&shard.tables))).await? {
            let body = answer.read(most_bytes).await?;
            let added = off_the_runtime(move || {
                body.rows()?.into_iter().for_each(|row| add(&mut sum, row));
                Ok::<_, Error>(sum)
            });
            sum = added.await?;
        }
        Ok(sum)
    }
}
