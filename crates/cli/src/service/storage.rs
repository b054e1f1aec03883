//! Opens the databases that the flags of `ttft serve` name.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ttft_store::{Cluster, Error, PgConnectOptions, ShardAddress, Store};

use super::flags::Serve;
use crate::usage::Usage;

/// Long enough for a database that was started at the same moment.
const WAIT_FOR_DATABASE: Duration = Duration::from_secs(10);

/// Also gives the private Postgres, if it started one.
pub async fn open(options: &Serve, data_dir: Option<&Path>) -> Result<(Option<Cluster>, Store)> {
    let shard_urls = Vec::from_iter(
        options.clickhouse_url.iter().map(|url| url.trim()).filter(|url| !url.is_empty()),
    );
    let shards = read_shards(&shard_urls)?;
    let (cluster, database) = match &options.database_url {
        Some(url) => (None, read_database_url(url)?),
        None => {
            let data_dir = data_dir.context("there is no home folder; pass --data-dir")?;
            tracing::info!("starting a private Postgres in {}", data_dir.display());
            let cluster = Cluster::start(data_dir, options.postgres_bin.as_deref()).await?;
            let database = cluster.connect_options();
            (Some(cluster), database)
        }
    };
    patiently(|| Store::reach(&database)).await.with_context(|| {
        format!("cannot use Postgres at {}:{}", database.get_host(), database.get_port())
    })?;
    let mut store = Store::open(database).await?.with_report_memory(options.report_memory);

    if !shards.is_empty() {
        store = patiently(|| store.clone().with_clickhouse(&shards)).await?;
        for site in store.sites_with_samples_in_postgres().await? {
            tracing::warn!(
                "{site} has samples in Postgres, which reports leave out; see \"Moving a site\" in docs/scaling.md"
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

/// The URL may hold a password, so no message quotes it.
fn read_database_url(url: &str) -> Result<PgConnectOptions, Usage> {
    let options =
        Some(url.trim()).filter(|url| url.starts_with("postgres")).and_then(|url| url.parse().ok());
    options.ok_or_else(|| {
        Usage("--database-url must be like postgres://USER:PASSWORD@HOST/DATABASE".into())
    })
}

fn read_shards(urls: &[&str]) -> Result<Vec<ShardAddress>, Usage> {
    match urls {
        [only] if only.eq_ignore_ascii_case("none") => Ok(Vec::new()),
        _ => (urls.iter().map(|url| url.parse()).collect::<Result<_, _>>())
            .map_err(|problem| Usage(format!("--clickhouse-url {problem}"))),
    }
}
