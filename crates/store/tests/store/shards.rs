//! What only ClickHouse can get wrong.

use std::ops::Range;

use jiff::{SignedDuration, Timestamp, ToSpan};
use serde_json::json;
use ttft_question::{Question, Selection};
use ttft_sample::{Number, Sample};
use ttft_stats::Percentile;
use ttft_store::Written::{Duplicate, Stored};
use ttft_store::{Error, Order, Ranking, Store, testing};

use crate::engines::{addresses, chdb, clickhouse};
use crate::relay::{Fault, Relay};
use crate::{TestStore, days_ago, sample};

fn numbered(ids: Range<u128>, time: Timestamp) -> Vec<Sample> {
    ids.map(|id| sample(id, time, json!({"ttft_ms": id as f64}))).collect()
}

impl TestStore {
    /// The second shard is behind the relay.
    async fn relayed() -> (Self, Relay) {
        let shards = clickhouse();
        let relay = Relay::to(&shards[1]).await;
        (Self::on(vec![shards[0].clone(), relay.url.clone()]).await, relay)
    }

    async fn reopen(&self, shards: &[String]) -> Result<Store, Error> {
        Store::open(self.database.clone()).await?.with_clickhouse(&addresses(shards)).await
    }

    /// Runs SQL behind the store's back. `SAMPLES` stands for that shard's table.
    async fn on_shard(&self, position: usize, sql: &str) -> String {
        let suffix = format!(
            "SELECT ('x' || right(name, 8))::bit(32)::bigint FROM clickhouse_shards WHERE position = {position}"
        );
        let table =
            format!("rum.samples_{position}_{:08x}", testing::count(&self.database, &suffix).await);
        let url = reqwest::Url::parse(&self.shards[position]).unwrap().join("/").unwrap();
        let request = ttft_outgoing::client_builder(&url).build().unwrap().post(url);
        let response = request.body(sql.replace("SAMPLES", &table)).send().await.unwrap();
        response.error_for_status().unwrap().text().await.unwrap().trim().to_owned()
    }

    async fn rows_on_shard(&self, position: usize) -> usize {
        self.on_shard(position, "SELECT count() FROM SAMPLES").await.parse().unwrap()
    }
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn samples_are_shared_out_evenly_and_none_is_in_postgres() {
    let shards = clickhouse();
    let test = TestStore::on(shards).await;
    test.store.write(test.site, numbered(0..1_000, days_ago(0))).await.unwrap();
    let shares = [test.rows_on_shard(0).await, test.rows_on_shard(1).await];
    assert!(shares[0] + shares[1] == 1_000 && shares[0].abs_diff(shares[1]) < 100, "{shares:?}");
    let in_postgres = "SELECT (SELECT count(*) FROM samples) + (SELECT count(*) FROM recent_ids)";
    assert_eq!(testing::count(&test.database, in_postgres).await, 0);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn while_a_shard_is_down_all_fails_and_nothing_is_partly_answered_or_deleted() {
    let (test, relay) = TestStore::relayed().await;
    let (store, all) = (&test.store, Selection::all_of(test.site));
    store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();

    relay.set(Fault::Down);
    for outcome in [
        store.summarize(&Question::new(all.clone(), Number::TtftMs)).await.map(drop),
        store.samples(&all, Order::OldestFirst, None, 5).await.map(drop),
        store
            .ranked(&all, Ranking { number: Number::TtftMs, is_greatest_first: true }, None, 5)
            .await
            .map(drop),
        store.delete_samples(&all).await.map(drop),
        store.remove_site(test.site).await,
        store.write(test.site, numbered(20..40, days_ago(0))).await.map(drop),
        test.reopen(&test.shards).await.map(drop),
    ] {
        let address = test.shards[1].as_str();
        assert!(
            matches!(&outcome, Err(Error::Unavailable(cause)) if cause.contains(address)),
            "{outcome:?}"
        );
    }
    assert!(store.readiness().await.is_err());

    relay.set(Fault::None);
    assert!(store.readiness().await.is_ok());
    store.write(test.site, numbered(20..40, days_ago(0) + 1.second())).await.unwrap();
    let mut ids = test.ids(test.site, &[]).await;
    ids.sort_unstable();
    assert_eq!(ids, Vec::from_iter(0..40));
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn a_write_that_is_cut_off_at_any_step_or_arrives_late_stores_each_id_once() {
    let (test, relay) = TestStore::relayed().await;
    let other_collector = test.another_collector().await;
    let faults = (0..3).flat_map(|step| [Fault::LoseAnswer(step), Fault::Delay(step)]);
    for (fault, first) in faults.zip((0..).step_by(20)) {
        let ids = first..first + 20;
        relay.set(fault);
        let written = test.store.write(test.site, numbered(ids.clone(), days_ago(0))).await;
        assert_eq!(written.unwrap(), vec![Stored; 20], "{fault:?}");
        assert_eq!(relay.release().await, usize::from(matches!(fault, Fault::Delay(_))));
        let retried = other_collector.write(test.site, numbered(ids.clone(), days_ago(1))).await;
        assert_eq!(retried.unwrap(), vec![Duplicate; 20], "{fault:?}");
        assert_eq!(test.ids(test.site, &[]).await.len() as u128, ids.end, "{fault:?}");
    }
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn a_profile_that_cuts_answers_short_gives_an_error_instead() {
    let shards = clickhouse();
    let test =
        TestStore::on(shards.iter().map(|url| url.replace("//", "//hasty@")).collect()).await;
    test.store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();
    let question = Question::new(Selection::all_of(test.site), Number::TtftMs);
    let outcome = test.store.summarize(&question).await;
    assert!(
        matches!(&outcome, Err(Error::Shard { cause, .. }) if cause.contains("GROUP BY")),
        "{outcome:?}"
    );
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn one_write_may_span_more_days_than_the_current_engine_allows_by_default() {
    let shards = chdb();
    let test = TestStore::on(shards[..1].to_vec()).await;
    let samples = (0..101).map(|id| sample(id, days_ago(id as i64), json!({})));
    assert_eq!(test.store.write(test.site, samples.collect()).await.unwrap(), vec![Stored; 101]);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn a_collector_starts_only_with_all_the_shards_but_in_any_order() {
    let shards = clickhouse();
    let test = TestStore::on(shards.clone()).await;
    test.store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();
    let (first, second) = (shards[0].clone(), shards[1].clone());

    let fewer = test.reopen(&shards[..1]).await.map(drop);
    assert!(matches!(fewer, Err(Error::ShardCount { listed: 2, given: 1 })), "{fewer:?}");
    let one_twice = test.reopen(&[first.clone(), first.clone()]).await.map(drop);
    assert!(matches!(&one_twice, Err(Error::ShardMissing(name)) if name.starts_with("1_")));
    let swapped = test.reopen(&[second, first]).await.unwrap();
    let retried = swapped.write(test.site, numbered(0..20, days_ago(1))).await;
    assert_eq!(retried.unwrap(), vec![Duplicate; 20]);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn an_emptied_shard_is_an_error_until_it_is_given_up() {
    let shards = clickhouse();
    let test = TestStore::on(shards.clone()).await;
    test.store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();
    test.on_shard(0, "DROP TABLE SAMPLES").await;

    let question = Question::new(Selection::all_of(test.site), Number::TtftMs);
    assert!(matches!(test.store.summarize(&question).await, Err(Error::Unavailable(_))));
    assert!(matches!(test.reopen(&shards).await, Err(Error::ShardMissing(_))));

    testing::execute(&test.database, "DELETE FROM clickhouse_shards WHERE position = 0").await;
    let store = test.reopen(&shards).await.unwrap();
    let left = store.summarize(&question).await.unwrap().total.whole.samples as usize;
    assert!(left == test.rows_on_shard(1).await && left > 0);
    let written = store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();
    assert_eq!(written.iter().filter(|written| **written == Duplicate).count(), left);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn a_table_from_before_a_field_gets_its_column_and_old_samples_lack_the_field() {
    let shards = clickhouse();
    let test = TestStore::on(shards.clone()).await;
    let written = numbered(0..20, days_ago(0));
    test.store.write(test.site, written.clone()).await.unwrap();
    for column in ["queue_ms", "tokens_per_s", "city", "streamed", "transport", "status", "finish"]
    {
        test.on_shard(0, &format!("ALTER TABLE SAMPLES DROP COLUMN {column}")).await;
    }
    let (store, all) = (test.reopen(&shards).await.unwrap(), Selection::all_of(test.site));
    assert_eq!(store.samples(&all, Order::OldestFirst, None, 99).await.unwrap(), written);

    let fields = json!({"transport": "xhr", "status": 200, "finish": "tool"});
    let later = Vec::from_iter((20..40).map(|id| sample(id, days_ago(0), fields.clone())));
    store.write(test.site, later.clone()).await.unwrap();
    let with_status = crate::selection(test.site, &["status:200"]);
    assert_eq!(store.samples(&with_status, Order::OldestFirst, None, 99).await.unwrap(), later);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn a_collector_without_the_shards_judges_no_alert_and_its_removals_reach_them() {
    let shards = clickhouse();
    let test = TestStore::on(shards).await;
    test.store.write(test.site, numbered(0..20, days_ago(0))).await.unwrap();
    let without = Store::open(test.database.clone()).await.unwrap();

    let rule = serde_json::from_value(json!({"when": "p95 ttft_ms > 2s"})).unwrap();
    without.set_alert_rule((test.site, "slow"), &rule, None, Timestamp::now()).await.unwrap();
    let (later, pause) = (Timestamp::now() + 1.hour(), SignedDuration::from_mins(1));
    assert!(without.claim_alert_check(later, pause).await.unwrap().is_none());
    assert!(test.store.claim_alert_check(later, pause).await.unwrap().is_some());

    without.remove_site(test.site).await.unwrap();
    test.store.expire(Timestamp::now()).await.unwrap();
    assert_eq!(test.rows_on_shard(0).await + test.rows_on_shard(1).await, 0);
}

#[tokio::test]
#[ignore = "needs ClickHouse"]
async fn after_postgres_goes_back_to_a_backup_a_new_site_starts_empty() {
    let shards = clickhouse();
    let test = TestStore::on(shards.clone()).await;
    let forgotten = test.add_site("forgotten", 90).await;
    test.store.write(forgotten, numbered(0..20, days_ago(0))).await.unwrap();
    let go_back = "DELETE FROM sites WHERE name = 'forgotten'; SELECT setval('sites_id_seq', 1)";
    testing::execute(&test.database, go_back).await;
    test.reopen(&shards).await.unwrap();
    assert_eq!(test.ids(test.add_site("new", 90).await, &[]).await, [0; 0]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs ClickHouse"]
async fn exact_percentiles_are_those_of_one_moment_while_samples_arrive() {
    let shards = clickhouse();
    let test = TestStore::on(shards).await;
    // Arrivals of 0 push every rank down, so the count alone says what each percentile must be.
    for first in (1..=110_000).step_by(10_000) {
        test.store.write(test.site, numbered(first..first + 10_000, days_ago(0))).await.unwrap();
    }
    let (store, site) = (test.store.clone(), test.site);
    let arrivals = tokio::spawn(async move {
        for first in (200_000..).step_by(1_000) {
            let zeros =
                (first..first + 1_000).map(|id| sample(id, days_ago(0), json!({"ttft_ms": 0})));
            store.write(site, zeros.collect()).await.unwrap();
        }
    });
    let question = Question {
        exact_at: Percentile::DEFAULTS.into(),
        ..Question::new(Selection::all_of(site), Number::TtftMs)
    };
    let mut counts = std::collections::BTreeSet::new();
    while counts.len() < 3 {
        let values = test.store.summarize(&question).await.unwrap().total.whole.values;
        let zeros = values.count() - 110_000;
        for (estimate, wanted) in
            values.estimates(&question.exact_at).iter().zip(&question.exact_at)
        {
            assert_eq!(
                estimate.value,
                Some(wanted.rank(values.count()).saturating_sub(zeros) as f64)
            );
        }
        assert!(!arrivals.is_finished());
        counts.insert(zeros);
    }
    arrivals.abort();
}

#[tokio::test]
async fn an_error_in_json_is_read_and_a_lack_of_memory_passes() {
    for (code, passes) in [(241, true), (62, false)] {
        let refuse = async move || {
            let body = format!(
                "{{\n\"data\": [],\n\"exception\": \"Code: {code}. DB::Exception: no\"\n}}"
            );
            (
                axum::http::StatusCode::INTERNAL_SERVER_ERROR,
                [("x-clickhouse-exception-code", code.to_string())],
                body,
            )
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/ttft", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(refuse)).into_future());
        let store = TestStore::new().await.store;
        let error = store.with_clickhouse(&[url.parse().unwrap()]).await.err().unwrap();
        assert_eq!(matches!(error, Error::Unavailable(_)), passes, "{error}");
        assert!(error.to_string().contains("DB::Exception: no"), "{error}");
    }
}
