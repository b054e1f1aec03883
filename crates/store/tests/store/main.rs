mod backup;
mod blocks;
mod engines;
mod history;
mod lookups;
mod plain_summary;
mod relay;
mod removal;
mod rows;
mod shards;
mod summaries;
mod writes;

use jiff::{Timestamp, ToSpan};
use serde_json::Value;
use ttft_api::SiteSettings;
use ttft_question::{Selection, SiteId};
use ttft_sample::{Field, Label, Sample, SampleId};
use ttft_store::{Order, PgConnectOptions, Store, testing};

pub struct TestStore {
    pub store: Store,
    pub database: PgConnectOptions,
    pub site: SiteId,
    /// With none, samples are in Postgres.
    pub shards: Vec<String>,
}

impl TestStore {
    pub async fn new() -> Self {
        Self::on(Vec::new()).await
    }

    pub async fn on(shards: Vec<String>) -> Self {
        let database = testing::database().await;
        let store = open(&database, &shards).await;
        let site =
            store.add_site("shop", &SiteSettings::default(), false).await.unwrap().unwrap().id;
        Self { store, database, site, shards }
    }

    pub async fn another_collector(&self) -> Store {
        open(&self.database, &self.shards).await
    }

    pub fn is_on_postgres(&self) -> bool {
        self.shards.is_empty()
    }

    pub async fn add_site(&self, name: &str, retention_days: i32) -> SiteId {
        let settings = SiteSettings { retention_days, ..SiteSettings::default() };
        self.store.add_site(name, &settings, false).await.unwrap().unwrap().id
    }

    /// The ids of a site's samples, oldest first.
    pub async fn ids(&self, site: SiteId, filters: &[&str]) -> Vec<u128> {
        let samples = self
            .store
            .samples(&selection(site, filters), Order::OldestFirst, None, 100_000)
            .await
            .unwrap();
        samples.iter().map(|sample| sample.id.0).collect()
    }
}

async fn open(database: &PgConnectOptions, shards: &[String]) -> Store {
    let store = Store::open(database.clone()).await.unwrap();
    match shards {
        [] => store,
        _ => store.with_clickhouse(&engines::addresses(shards)).await.unwrap(),
    }
}

pub fn selection(site: SiteId, filters: &[&str]) -> Selection {
    Selection {
        filters: filters.iter().map(|filter| filter.parse().unwrap()).collect(),
        ..Selection::all_of(site)
    }
}

pub fn days_ago(days: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() - (24 * days).hours()
}

pub fn sample(id: u128, time: Timestamp, fields: Value) -> Sample {
    let mut sample = Sample::new(SampleId(id), time);
    sample[Label::Outcome] = Some("ok".into());
    for (name, value) in fields.as_object().into_iter().flatten() {
        sample.set(Field::from_name(name).unwrap(), value.clone()).unwrap();
    }
    sample
}
