mod blocks;
mod plain_summary;
mod removal;
mod rows;
mod summaries;
mod writes;

use jiff::{Timestamp, ToSpan};
use serde_json::Value;
use ttft_sample::{Field, Label, Sample, SampleId};
use ttft_store::{Order, PgConnectOptions, Selection, SiteId, SiteSettings, Store, testing};

pub struct TestStore {
    pub store: Store,
    pub database: PgConnectOptions,
    pub site: SiteId,
}

impl TestStore {
    pub async fn new() -> Self {
        let database = testing::database().await;
        let store = Store::open(database.clone()).await.unwrap();
        let site =
            store.add_site("shop", &SiteSettings::default(), false).await.unwrap().unwrap().id;
        Self { store, database, site }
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
