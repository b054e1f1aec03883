use futures_util::future::join_all;
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use serde_json::json;
use ttft_sample::Label;
use ttft_store::Written::{Duplicate, Refused, Stored};
use ttft_store::{Error, testing};

use crate::engines::on_each_engine;
use crate::{TestStore, days_ago, sample};

on_each_engine!(
    the_first_write_of_an_id_wins_across_midnight_and_across_collectors,
    collectors_that_race_for_the_same_ids_and_partitions_store_each_once,
    an_old_id_is_a_duplicate_again_once_its_day_is_recalled,
);

async fn the_first_write_of_an_id_wins_across_midnight_and_across_collectors(test: TestStore) {
    let at = |time: &str, model: &str| sample(1, time.parse().unwrap(), json!({ "model": model }));
    let twice = vec![at("2026-11-30T23:59:59.9Z", "first"), at("2026-11-30T23:59:59.9Z", "second")];
    assert_eq!(test.store.write(test.site, twice).await.unwrap(), [Stored, Duplicate]);

    let other_collector = test.another_collector().await;
    let retry = vec![at("2026-12-01T00:00:00.1Z", "third")];
    assert_eq!(other_collector.write(test.site, retry.clone()).await.unwrap(), [Duplicate]);
    assert_eq!(test.ids(test.site, &[]).await, [1]);
    assert_eq!(test.ids(test.site, &["model:first"]).await, [1]);

    assert_eq!(test.store.write(test.add_site("blog", 90).await, retry).await.unwrap(), [Stored]);
}

async fn collectors_that_race_for_the_same_ids_and_partitions_store_each_once(test: TestStore) {
    let stores = [test.store.clone(), test.another_collector().await];
    let writes = (0..60).map(|turn: u128| {
        let (store, site) = (stores[turn as usize % 2].clone(), test.site);
        let samples = (0..100)
            .map(|at| {
                sample((at * (2 * turn + 1) + turn) % 256, days_ago(at as i64 % 4), json!({}))
            })
            .collect();
        tokio::spawn(async move { store.write(site, samples).await.unwrap() })
    });
    let written = join_all(writes).await.into_iter().flat_map(Result::unwrap);
    assert_eq!(written.filter(|written| *written == Stored).count(), 256);
    assert_eq!(test.ids(test.site, &[]).await.len(), 256);
}

async fn an_old_id_is_a_duplicate_again_once_its_day_is_recalled(test: TestStore) {
    let (day, next_day) = (days_ago(9), days_ago(8));
    let samples = vec![sample(1, day, json!({})), sample(2, next_day, json!({}))];
    test.store.write(test.site, samples).await.unwrap();
    test.store.expire(Timestamp::now() + 96.hours()).await.unwrap();
    test.store.recall_ids(test.site, Offset::UTC.to_datetime(day).date()).await.unwrap();
    let again = Vec::from([1, 2].map(|id| sample(id, days_ago(0), json!({}))));
    assert_eq!(test.store.write(test.site, again).await.unwrap(), [Duplicate, Stored]);
}

#[tokio::test]
async fn writes_that_wait_together_share_a_commit() {
    let test = TestStore::new().await;
    join_all(
        (0..200).map(|id| test.store.write(test.site, vec![sample(id, days_ago(0), json!({}))])),
    )
    .await;
    assert_eq!(test.ids(test.site, &[]).await.len(), 200);
    let commits =
        testing::count(&test.database, "SELECT count(DISTINCT xmin::text) FROM samples").await;
    assert!(commits <= 10, "{commits}");
}

#[tokio::test]
async fn a_row_that_postgres_refuses_fails_alone() {
    let test = TestStore::new().await;
    let mut samples: Vec<_> = (0..6).map(|id| sample(id, days_ago(0), json!({}))).collect();
    samples[4][Label::Model] = Some("a\0b".into());
    let results =
        join_all(samples.chunks(3).map(|part| test.store.write(test.site, part.to_vec()))).await;
    let written: Vec<_> = results.into_iter().flat_map(Result::unwrap).collect();
    assert_eq!(
        written,
        [
            Stored,
            Stored,
            Stored,
            Stored,
            Refused("the database refused it (SQLSTATE 22021)".into()),
            Stored
        ]
    );
    assert_eq!(test.ids(test.site, &[]).await.len(), 5);
}

#[tokio::test]
async fn a_full_queue_refuses_at_once() {
    let test = TestStore::new().await;
    let batch =
        |first: u128| (first..first + 5_000).map(|id| sample(id, days_ago(0), json!({}))).collect();
    // On this one thread, all five are queued before the writer can run.
    let results = join_all((0..5).map(|at| test.store.write(test.site, batch(at * 5_000)))).await;
    assert_eq!(results.iter().position(|result| matches!(result, Err(Error::Busy))), Some(4));
}

#[tokio::test]
async fn a_database_that_takes_no_writes_is_not_ready() {
    let test = TestStore::new().await;
    assert!(test.store.readiness().await.is_ok());
    let read_only = format!(
        "ALTER DATABASE {} SET default_transaction_read_only = on",
        test.database.get_database().unwrap()
    );
    testing::execute(&test.database, &read_only).await;
    let cut = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'ttft'";
    testing::execute(&test.database, cut).await;
    assert!(test.store.readiness().await.is_err());
}

#[tokio::test]
async fn one_duplicate_among_many_rows_fails_none_of_them() {
    let test = TestStore::new().await;
    let write = async |ids: std::ops::Range<u128>| {
        let samples = ids.map(|id| sample(id, days_ago(0), json!({}))).collect();
        let written = test.store.write(test.site, samples).await.unwrap();
        written.iter().filter(|it| **it == ttft_store::Written::Stored).count()
    };
    assert_eq!([write(0..300).await, write(299..600).await, write(0..900).await], [300; 3]);
    assert_eq!(test.ids(test.site, &[]).await.len(), 900);
}

#[tokio::test]
async fn a_days_ids_are_recalled_once_a_day() {
    let (test, time) = (TestStore::new().await, days_ago(9));
    test.store.write(test.site, vec![sample(1, time, json!({}))]).await.unwrap();
    let day = time.to_zoned(jiff::tz::TimeZone::UTC).date();
    let recalled_after = async |change: &str| {
        testing::execute(
            &test.database,
            &format!("DELETE FROM recent_ids WHERE site_id > 0; {change}"),
        )
        .await;
        test.store.recall_ids(test.site, day).await.unwrap();
        test.count("SELECT count(*) FROM recent_ids WHERE site_id > 0").await
    };
    assert_eq!(recalled_after("").await, 1);
    assert_eq!(recalled_after("UPDATE recent_ids SET seen_on = seen_on + 1").await, 0);
    assert_eq!(recalled_after("UPDATE recent_ids SET seen_on = seen_on - 2").await, 1);
}
