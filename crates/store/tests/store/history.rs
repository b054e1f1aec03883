use futures_util::TryStreamExt;
use jiff::{Timestamp, ToSpan};
use serde_json::json;
use ttft_api::SiteSettings;
use ttft_question::{Question, Selection, SiteId};
use ttft_sample::{Field, Label, Number};
use ttft_store::ImportedDay::{AlreadyThere, Refused, Stored};
use ttft_store::{Error, ImportedDay, Site, testing};

use crate::{TestStore, days_ago, sample, selection};

const IN_HISTORY: &str = "SELECT coalesce(sum(samples), 0) FROM history_blocks";

pub fn midnight(days: i64) -> Timestamp {
    Timestamp::from_second(days_ago(days).as_second() / 86_400 * 86_400).unwrap()
}

impl TestStore {
    /// Ten samples on each of four days, of which the last two are history. Each one's `ttft_ms` is its id.
    pub async fn with_history() -> Self {
        let test = Self::new().await;
        let samples = (0..40).map(|id| {
            let tags = json!({"plan": (["free", "pro"][id % 2]), "user": format!("secret{id}")});
            let fields = json!({"ttft_ms": id, "tags": tags, "trace_id": "secret", "page": "secret", "city": "Oslo"});
            sample(id as u128, midnight([2, 3, 20, 30][id / 10]) + (id as i64).minutes(), fields)
        });
        test.store.write(test.site, samples.collect()).await.unwrap();
        test.set(|it| (it.retention_days, it.history_days) = (10, Some(100))).await;
        test.set(|it| it.history_tags = vec!["plan".into()]).await;
        test.expire().await;
        test
    }

    async fn shop(&self) -> Site {
        self.store.site("shop").await.unwrap().unwrap()
    }

    async fn set(&self, change: impl Fn(&mut SiteSettings)) {
        let site = self.shop().await;
        let mut settings = site.settings.clone();
        change(&mut settings);
        self.store.change_site(&site, &settings).await.unwrap();
    }

    async fn expire(&self) {
        self.store.expire(Timestamp::now()).await.unwrap();
    }

    async fn picked(&self, site: SiteId, filters: &[&str]) -> Result<u64, Error> {
        let question = Question::new(selection(site, filters), Number::TtftMs);
        Ok(self.store.summarize(&question).await?.total.whole.samples)
    }

    async fn mentions(&self, text: &str) -> i64 {
        self.count(&format!(
            "SELECT count(*) FROM history_columns WHERE texts::text LIKE '%{text}%'"
        ))
        .await
    }

    async fn exported(&self) -> Vec<Vec<u8>> {
        let lines = self.store.export_history(&Selection::all_of(self.site), false).await;
        lines.unwrap().try_collect().await.unwrap()
    }

    async fn import(&self, lines: &[Vec<u8>], discarded: &[Field]) -> Vec<ImportedDay> {
        let (mut import, mut days) =
            (self.store.import_history(self.shop().await, discarded.into()), Vec::new());
        for line in lines {
            days.extend(import.add_line(line.clone()).await.unwrap());
        }
        days.into_iter().chain(import.unfinished_day()).collect()
    }
}

#[tokio::test]
async fn rows_go_and_reports_stay_through_a_rebuild_until_history_ends() {
    let test = TestStore::with_history().await;
    assert_eq!((test.ids(test.site, &[]).await.len(), test.count(IN_HISTORY).await), (20, 20));
    testing::execute(&test.database, "SELECT ttft_rebuild_blocks()").await;
    test.seal().await;
    test.expire().await;
    assert_eq!(test.reported().await, Vec::from_iter(0..40));

    test.set(|it| it.history_days = Some(25)).await;
    test.expire().await;
    assert_eq!(test.reported().await, Vec::from_iter(0..30));
    test.set(|it| it.history_days = None).await;
    test.expire().await;
    assert_eq!(
        (test.reported().await.len(), test.count("SELECT count(*) FROM history_columns").await),
        (20, 0)
    );
}

#[tokio::test]
async fn history_names_nobody_and_takes_no_side_on_a_tag_that_it_lacks() {
    let test = TestStore::with_history().await;
    assert_eq!((test.mentions("secret").await, test.mentions("pro").await), (0, 2));
    assert_eq!(test.count("SELECT count(*) FROM history_columns WHERE name LIKE 'key%'").await, 0);
    for (filter, samples) in [
        ("tag.plan:pro", 20),
        ("tag.user:secret39", 0),
        ("tag.user!=secret39", 20),
        ("page:secret", 20),
        ("page!=x", 20),
    ] {
        assert_eq!(test.picked(test.site, &[filter]).await.unwrap(), samples, "{filter}");
    }
    test.set(|it| it.history_tags = vec!["user".into()]).await;
    test.expire().await;
    assert_eq!((test.mentions("pro").await, test.count(IN_HISTORY).await), (0, 20));
    assert_eq!(test.picked(test.site, &["tag.user!=x"]).await.unwrap(), 20);
}

#[tokio::test]
async fn deletion_and_removal_reach_history() {
    let test = TestStore::with_history().await;
    let delete = async |selection| test.store.delete_samples(&selection).await.unwrap();
    assert_eq!(delete(selection(test.site, &["tag.user!=x", "ttft_ms>=19"])).await, 1);
    assert_eq!(delete(selection(test.site, &["tag.plan:pro"])).await, 19);
    assert_eq!(test.mentions("pro").await, 0);
    let to = Some(midnight(30) + 35.minutes());
    assert_eq!(delete(Selection { to, ..Selection::all_of(test.site) }).await, 3);
    assert_eq!(test.reported().await, Vec::from_iter((0..30).chain(36..40).step_by(2)));

    test.store.remove_site(test.site).await.unwrap();
    assert_eq!(test.count("SELECT count(*) FROM history_columns").await, 0);
}

#[tokio::test]
async fn any_damage_gives_an_error_that_names_the_day_which_can_then_be_deleted() {
    for damage in [
        "UPDATE history_columns SET codes = set_bit(codes, 50, 1 - get_bit(codes, 50)) WHERE name = 'ttft_ms'",
        "UPDATE history_columns SET texts = '{Bergen}' WHERE name = 'by city'",
        "DELETE FROM history_columns WHERE name = 'ttft_ms'",
        "UPDATE history_blocks SET samples = 9",
    ] {
        let test = TestStore::with_history().await;
        testing::execute(&test.database, damage).await;
        let error = test.picked(test.site, &["city:Oslo"]).await;
        assert!(matches!(error, Err(Error::DamagedHistory(_))), "{damage}: {error:?}");
        let lines = test.store.export_history(&Selection::all_of(test.site), false).await;
        assert!(lines.unwrap().try_collect::<Vec<_>>().await.is_err(), "{damage}");

        let old = Selection { to: Some(midnight(19)), ..Selection::all_of(test.site) };
        test.store.delete_samples(&old).await.unwrap();
        assert_eq!(test.reported().await, Vec::from_iter(0..20));
        test.store.close().await;
    }
}

#[tokio::test]
async fn an_export_goes_in_once_under_the_new_sites_own_settings() {
    let (lines, new) = (TestStore::with_history().await.exported().await, TestStore::new().await);
    new.set(|it| it.retention_days = 25).await;
    let days = new.import(&lines, &[]).await;
    assert!(
        matches!(&days[..], [Refused(why), Stored(10)] if why.contains("history_days")),
        "{days:?}"
    );
    new.set(|it| it.history_days = Some(100)).await;
    assert_eq!(
        new.import(&lines, &[Field::Label(Label::City)]).await,
        [Stored(10), AlreadyThere(10)]
    );
    assert_eq!(new.import(&lines, &[]).await, [AlreadyThere(10), AlreadyThere(10)]);
    assert_eq!(new.reported().await, Vec::from_iter(20..40));
    assert_eq!((new.mentions("Oslo").await, new.mentions("pro").await), (1, 0));

    new.store.delete_samples(&selection(new.site, &["ttft_ms:20"])).await.unwrap();
    let days = new.import(&lines, &[]).await;
    assert!(matches!(&days[1], Refused(why) if why.contains("delete that day first")), "{days:?}");
    assert_eq!(new.reported().await, Vec::from_iter(21..40));
}

#[tokio::test]
async fn a_day_that_is_cut_altered_or_simulated_is_left_out_whole() {
    let (lines, new) = (TestStore::with_history().await.exported().await, TestStore::new().await);
    let line = String::from_utf8(lines[0].clone()).unwrap();
    for (changed, cause) in [
        (line[..line.len() / 2].to_owned(), "cut short"),
        (line.replace("Oslo", "Osla"), "damaged"),
        (line.replace(r#""part":[1,1]"#, r#""part":[1,2]"#), "part 2 of"),
        (line.replace(r#""part":[1,1]"#, r#""part":[2,2]"#), "part 1 of"),
        (line.replace(r#""history":1"#, r#""history":2"#), "later ttft"),
        (line.replace(r#""simulated":false"#, r#""simulated":true"#), "is simulated"),
    ] {
        let days = new.import(&[changed.into()], &[]).await;
        assert!(matches!(&days[..], [Refused(why)] if why.contains(cause)), "{cause}: {days:?}");
    }
    assert_eq!(new.count(IN_HISTORY).await, 0);
}

#[tokio::test]
async fn a_day_that_another_site_still_needs_shrinks_and_the_last_day_is_left_alone() {
    let test = TestStore::new().await;
    let archive = test.add_site("archive", 3_650).await;
    test.store.write(archive, vec![sample(1, midnight(100), json!({}))]).await.unwrap();
    test.write_numbered(0..5_000, |_| midnight(100)).await;
    test.store.write(archive, vec![sample(2, midnight(100), json!({}))]).await.unwrap();
    test.write_numbered(5_000..5_002, |id| midnight(90) + (id as i64 % 2 * 23).hours()).await;
    test.seal().await;
    let bytes = "SELECT sum(pg_total_relation_size(inhrelid))::bigint FROM pg_inherits WHERE inhparent = 'samples'::regclass";
    let before = test.count(bytes).await;

    test.store.expire(midnight(0) + 12.hours()).await.unwrap();
    assert_eq!(
        (test.reported().await, test.ids(archive, &[]).await),
        (vec![5_000, 5_001], vec![1, 2])
    );
    assert_eq!(test.count("SELECT count(*) FROM unsealed").await, 0);
    assert!(test.count(bytes).await < before / 5);
}

#[tokio::test]
async fn reports_meet_each_sample_once_while_days_become_history() {
    let test = TestStore::new().await;
    test.write_numbered(0..200, |id| midnight(5 + id as i64 / 10)).await;
    test.set(|it| it.history_days = Some(100)).await;
    test.set(|it| it.retention_days = 1).await;
    let report = async {
        while test.count(IN_HISTORY).await < 200 {
            assert_eq!(test.reported().await, Vec::from_iter(0..200));
        }
    };
    tokio::join!(test.expire(), report);
    assert_eq!((test.reported().await.len(), test.ids(test.site, &[]).await), (200, vec![]));
}

/// The files are never made again: they stand for what people have stored.
#[tokio::test]
async fn history_of_the_first_format_is_read_from_an_export_and_from_a_backup() {
    let imported = TestStore::new().await;
    imported
        .set(|it| (it.history_days, it.history_tags) = (Some(30_000), vec!["plan".into()]))
        .await;
    let line = include_bytes!("../formats/history-1.jsonl");
    assert_eq!(imported.import(&[line.into()], &[]).await, [Stored(3)]);

    let database = testing::database().await;
    ttft_store::restore(database.clone(), &include_bytes!("../formats/backup-1.txt")[..])
        .await
        .unwrap();
    let store = ttft_store::Store::open(database.clone()).await.unwrap();
    for test in [imported, TestStore { store, database, site: SiteId(1), shards: Vec::new() }] {
        let first =
            ["ttft_ms:120.5", "tokens_per_s:41.25", "country:DE", "hidden:true", "tag.plan:pro"];
        assert_eq!(test.picked(test.site, &first).await.unwrap(), 1);
        let from = "2026-12-01T11:00:00Z".parse().ok();
        let question =
            Question::new(Selection { from, ..Selection::all_of(test.site) }, Number::TtftMs);
        let later = test.store.summarize(&question).await.unwrap().total.whole;
        assert_eq!((later.samples, later.errors, later.values.steps()[0].low), (2, 1, 900.0));
    }
}
