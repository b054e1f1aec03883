use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use jiff::{Timestamp, ToSpan};
use serde_json::json;
use ttft_question::{Question, Selection};
use ttft_sample::{Field, Number};
use ttft_store::{Error, Store, testing};

use crate::{TestStore, days_ago, sample, selection};

const IN_BLOCKS: &str = "SELECT coalesce(sum(samples), 0) FROM blocks";

impl TestStore {
    /// Each sample's `ttft_ms` is its id.
    pub async fn write_numbered(
        &self,
        ids: impl Iterator<Item = u64>,
        time: impl Fn(u64) -> Timestamp,
    ) {
        let numbered =
            |id: u64| sample(id.into(), time(id), json!({"ttft_ms": id, "turn": id % 10}));
        self.store.write(self.site, ids.map(numbered).collect()).await.unwrap();
    }

    pub async fn seal(&self) {
        self.store.seal(Duration::ZERO).await.unwrap();
    }

    /// The ids that a report counts, each as often as it does.
    pub async fn reported(&self) -> Vec<u64> {
        let question = Question::new(Selection::all_of(self.site), Number::TtftMs);
        let steps = self.store.summarize(&question).await.unwrap().total.whole.values.steps();
        steps.iter().flat_map(|step| vec![step.low as u64; step.count as usize]).collect()
    }

    pub async fn count(&self, sql: &str) -> i64 {
        testing::count(&self.database, sql).await
    }
}

#[tokio::test]
async fn each_sample_counts_once_while_two_collectors_write_seal_and_delete() {
    const ROUNDS: u64 = 40;
    let first = TestStore::new().await;
    let store = Store::open(first.database.clone()).await.unwrap();
    let second =
        TestStore { store, database: first.database.clone(), site: first.site, shards: Vec::new() };
    let (now, acknowledged) = (days_ago(0), AtomicU64::new(0));
    let is_kept = |id: &u64| !id.is_multiple_of(10);

    let write = async {
        for round in 0..ROUNDS {
            // Both get every sample, as after a retry, and some come a day late.
            let ids = || 20 * round..20 * (round + 1);
            let time = |id: u64| now - (id as i64 % 7 * 5).hours();
            tokio::join!(first.write_numbered(ids(), time), second.write_numbered(ids(), time));
            if round % 8 == 7 {
                second.store.delete_samples(&selection(first.site, &["turn:0"])).await.unwrap();
            }
            acknowledged.store(round + 1, SeqCst);
        }
    };
    let seal = async |test: &TestStore| {
        while acknowledged.load(SeqCst) < ROUNDS {
            let sealed = test.store.seal(Duration::ZERO).await;
            assert!(matches!(sealed, Ok(()) | Err(Error::Unavailable(_))), "{sealed:?}");
        }
    };
    let report = async |test: &TestStore| {
        while let rounds @ ..ROUNDS = acknowledged.load(SeqCst) {
            let ids = test.reported().await;
            assert!(ids.is_sorted_by(|a, b| a < b), "a sample was counted twice");
            assert!(
                (0..20 * rounds).filter(is_kept).all(|id| ids.contains(&id)),
                "a sample was missed"
            );
            assert!(
                ids.iter().all(|id| is_kept(id) || *id >= 160 * (rounds / 8)),
                "a deleted sample is back"
            );
        }
    };
    tokio::join!(write, seal(&first), seal(&second), report(&first), report(&second));

    first.seal().await;
    assert_eq!(second.reported().await, Vec::from_iter((0..20 * ROUNDS).filter(is_kept)));
    assert_eq!(first.count(IN_BLOCKS).await, 18 * ROUNDS as i64);
    assert_eq!(first.count("SELECT count(*) FROM unsealed").await, 0);
}

#[tokio::test]
async fn many_blocks_are_fetched_as_of_one_moment_while_all_are_being_replaced() {
    let test = TestStore::new().await;
    test.write_numbered(0..200, |id| days_ago(id as i64 / 10)).await;
    test.seal().await;
    let deletions = AtomicU64::new(0);
    let replace = async {
        for turn in 0..5 {
            let doomed = selection(test.site, &[&format!("turn:{turn}")]);
            test.store.delete_samples(&doomed).await.unwrap();
            test.seal().await;
            deletions.store(turn + 1, SeqCst);
        }
    };
    let report = async {
        loop {
            let done = deletions.load(SeqCst);
            // It has no column in memory yet.
            let store = test.store.clone().with_report_memory(1 << 25);
            let ids = TestStore {
                store,
                database: test.database.clone(),
                site: test.site,
                shards: Vec::new(),
            }
            .reported()
            .await;
            assert!(ids[0] >= done);
            // A deletion goes from day to day, from the highest id down.
            let reached = *ids.iter().rfind(|id| *id % 10 == ids[0]).unwrap();
            let is_left = |id: &u64| id % 10 >= ids[0] + u64::from(*id > reached);
            assert_eq!(ids, Vec::from_iter((0..200).filter(is_left)));
            if done == 5 {
                break;
            }
        }
    };
    tokio::join!(replace, report);
}

#[tokio::test]
async fn deletion_retention_and_removing_a_site_reach_the_blocks() {
    let test = TestStore::new().await;
    let ages = [0, 0, 50, 89, 100];
    test.write_numbered(0..5, |id| days_ago(ages[id as usize])).await;
    test.seal().await;
    let expect = async |ids: &[u64]| {
        assert_eq!(test.reported().await, ids);
        test.seal().await;
        assert_eq!(
            (test.reported().await, test.count(IN_BLOCKS).await),
            (ids.to_vec(), ids.len() as i64)
        );
    };
    expect(&[0, 1, 2, 3, 4]).await;
    test.store.delete_samples(&selection(test.site, &["turn:1"])).await.unwrap();
    expect(&[0, 2, 3, 4]).await;
    test.store.expire(Timestamp::now()).await.unwrap();
    expect(&[0, 2, 3]).await;
    // Another site keeps the days' partitions from being dropped.
    test.add_site("archive", 3_650).await;
    test.store.expire(Timestamp::now() + 48.hours()).await.unwrap();
    expect(&[0, 2]).await;
    test.write_numbered(1..2, |_| days_ago(0)).await;
    expect(&[0, 1, 2]).await;

    test.store.remove_site(test.site).await.unwrap();
    let remains = "SELECT (SELECT count(*) FROM block_columns) + (SELECT count(*) FROM unsealed)";
    assert_eq!(test.count(remains).await, 0);
}

#[tokio::test]
async fn a_trickle_waits_to_be_sealed_and_then_makes_few_blocks() {
    let (test, now) = (TestStore::new().await, days_ago(0));
    for id in 0..10 {
        test.write_numbered(id..id + 1, |_| now).await;
        test.store.seal(Duration::from_hours(1)).await.unwrap();
        assert_eq!(test.count(IN_BLOCKS).await, id as i64);
        test.seal().await;
    }
    assert_eq!(test.count("SELECT count(*) FROM blocks").await, 1);
}

#[tokio::test]
async fn damaged_blocks_are_named_and_can_be_rebuilt_from_the_rows() {
    let test = TestStore::new().await;
    test.write_numbered(0..3, |_| days_ago(0)).await;
    test.seal().await;
    testing::execute(&test.database, "UPDATE block_columns SET codes = ''").await;
    let question = Question::new(Selection::all_of(test.site), Number::TtftMs);
    assert!(matches!(test.store.summarize(&question).await, Err(Error::DamagedBlock)));

    let by_hand = "UPDATE samples SET ttft_ms = ttft_ms + 10; SELECT ttft_rebuild_blocks()";
    testing::execute(&test.database, by_hand).await;
    test.seal().await;
    assert_eq!(test.reported().await, [10, 11, 12]);
}

#[tokio::test]
async fn a_block_of_a_later_format_is_refused_and_not_misread() {
    let test = TestStore::new().await;
    test.write_numbered(0..3, |_| days_ago(0)).await;
    test.seal().await;
    testing::execute(&test.database, "UPDATE blocks SET format = 99").await;
    let question = Question::new(Selection::all_of(test.site), Number::TtftMs);
    assert!(matches!(test.store.summarize(&question).await, Err(Error::LaterBlockFormat(99))));
}

#[tokio::test]
async fn the_sql_view_has_every_field_under_its_own_name() {
    let test = TestStore::new().await;
    test.write_numbered(7..8, |_| days_ago(0)).await;
    let fields = Vec::from_iter(Field::all().map(Field::name)).join(", ");
    let select = format!(
        "SELECT ttft_ms::bigint FROM (SELECT site, simulated, time, id, hour, {fields} FROM ttft_samples) AS turns
         WHERE site = 'shop' AND NOT simulated"
    );
    assert_eq!(test.count(&select).await, 7);
}

#[tokio::test]
async fn labels_that_are_all_long_and_different_make_smaller_blocks() {
    let (test, now) = (TestStore::new().await, days_ago(0));
    let samples = (0..4_200).map(|id| {
        let tags = (0..8).map(|name| (name.to_string(), json!(format!("{id:0200}"))));
        sample(id, now, json!({"ttft_ms": id, "tags": serde_json::Map::from_iter(tags)}))
    });
    test.store.write(test.site, samples.collect()).await.unwrap();
    test.seal().await;
    assert_eq!(test.count("SELECT count(*) FROM blocks").await, 2);
    assert_eq!(test.reported().await, Vec::from_iter(0..4_200));
}

#[tokio::test]
async fn a_deletion_can_stop_after_any_step_and_leaves_no_day_to_be_read_from_rows() {
    let (test, start) = (TestStore::new().await, crate::history::midnight(3));
    // Three to a millisecond, and the last few not yet sealed.
    for first in (0..25_000).step_by(5_000) {
        test.seal().await;
        test.write_numbered(first..first + 5_000, |id| start + (id as i64 / 3).milliseconds())
            .await;
    }
    let doomed = selection(test.site, &["turn!=4"]);
    let first = test.store.delete_some(&doomed).await.unwrap();
    assert_eq!(first.deleted, 20_000);
    let mut rows = Vec::from_iter(test.ids(test.site, &[]).await.into_iter().map(|id| id as u64));
    rows.sort_unstable();
    assert_eq!(test.reported().await, rows);
    assert_eq!(test.count("SELECT count(*) FROM recent_ids").await, 5_000);
    assert_eq!(test.count("SELECT count(*) FROM unsealed WHERE batch IS NULL").await, 0);

    let last = test.store.delete_some(&Selection { from: first.next, ..doomed }).await.unwrap();
    assert_eq!((last.deleted, last.next), (2_500, None));
    test.seal().await;
    assert_eq!(test.reported().await, Vec::from_iter((4..25_000).step_by(10)));
}

#[tokio::test]
async fn a_deleted_value_leaves_the_blocks_even_if_they_are_damaged() {
    let test = TestStore::new().await;
    let tagged = |id| {
        sample(id, days_ago(0), json!({"ttft_ms": id, "tags": {"user": format!("person{id}")}}))
    };
    test.store.write(test.site, (0..3).map(tagged).collect()).await.unwrap();
    test.seal().await;
    for (id, damage) in [(0, "SELECT"), (1, "UPDATE block_columns SET codes = ''")] {
        testing::execute(&test.database, damage).await;
        let person = selection(test.site, &[&format!("tag.user:person{id}")]);
        assert_eq!(test.store.delete_samples(&person).await.unwrap(), 1);
        let traces =
            format!("SELECT count(*) FROM block_columns WHERE texts::text LIKE '%person{id}%'");
        assert_eq!(
            (test.count(&traces).await, test.reported().await),
            (0, Vec::from_iter(id + 1..3))
        );
    }
}
