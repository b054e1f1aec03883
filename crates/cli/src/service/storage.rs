//! Opens the databases that the flags of `ttft serve` name.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ttft_store::{Cluster, Error, ShardAddress, Store};

use super::flags::Serve;
use crate::usage::Usage;

/// Long enough for a database that was started at the same moment.
const WAIT_FOR_DATABASE: Duration = Duration::from_secs(10);

/// Also gives the private Postgres, if it started one.
pub async fn open(options: &Serve) -> Result<(Option<Cluster>, Store)> {
    let shard_urls = Vec::from_iter(
        options.clickhouse_url.iter().map(|url| url.trim()).filter(|url| !url.is_empty()),
    );
    let shards = read_shards(&shard_urls)?;
    let (cluster, database) = options.database.start().await?;
    patiently(|| Store::reach(&database)).await.with_context(|| {
        format!("cannot use Postgres at {}:{}", database.get_host(), database.get_port())
    })?;
    let mut store = Store::open(database).await?.with_report_memory(options.report_memory);
    if cluster.is_some() {
        store.watch_disk(options.database.needed_folder()?.join("postgres"));
    }

    if !shards.is_empty() {
        store = patiently(|| store.clone().with_clickhouse(&shards)).await?;
        for site in store.sites_with_samples_in_postgres().await? {
            tracing::warn!(
                "{site} has samples in Postgres, which reports leave out; see \"Moving a site\" in docs/scaling.md"
            );
        }
        for site in store.sites().await?.iter().filter(|it| it.settings.history_days.is_some()) {
            tracing::warn!(
                "{} has history_days, but ClickHouse keeps no history: its samples go at retention_days",
                site.name
            );
        }
    } else if shard_urls.is_empty() && store.has_shards().await? {
        bail!(
            "this database's samples are in ClickHouse, so give --clickhouse-url; \
             --clickhouse-url none reaches those that were left in Postgres"
        );
    }
    Ok((cluster, store))
}

async fn patiently<T, F: Future<Output = Result<T, Error>>>(
    attempt: impl Fn() -> F,
) -> Result<T, Error> {
    let began = Instant::now();
    loop {
        match attempt().await {
            Err(Error::Unavailable(_)) if began.elapsed() < WAIT_FOR_DATABASE => {}
            outcome => return outcome,
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

fn read_shards(urls: &[&str]) -> Result<Vec<ShardAddress>, Usage> {
    match urls {
        [only] if only.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        _ => (urls.iter().map(|url| url.parse()).collect::<Result<_, _>>())
            .map_err(|problem| Usage(format!("--clickhouse-url {problem}"))),
    }
}
