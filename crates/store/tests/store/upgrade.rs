//! What a release has stored, under today's code.

use std::time::Duration;

use serde_json::json;
use sqlx::{Connection, PgConnection};
use ttft_question::Question;
use ttft_sample::Number;
use ttft_store::{Store, testing};

use crate::{sample, selection};

const RELEASED: &str = include_str!("../../../../tests/released/0.1.0/database.sql");
const RELEASED_MIGRATIONS: i64 = 5;

/// Each group as its values and its count, in order. An absent value is a dash.
async fn groups(store: &Store, by: &str, filters: &[&str]) -> Vec<String> {
    let site = store.site("shop").await.unwrap().unwrap().id;
    let question = Question {
        by: by.split(',').map(|name| name.parse().unwrap()).collect(),
        ..Question::new(selection(site, filters), Number::TtftMs)
    };
    let groups = store.summarize(&question).await.unwrap().groups;
    let mut lines = Vec::from_iter(groups.iter().map(|group| {
        let key = Vec::from_iter(group.key.iter().map(|value| value.as_deref().unwrap_or("-")));
        format!("{}: {}", key.join(" "), group.whole.samples)
    }));
    lines.sort();
    lines
}

#[tokio::test]
async fn released_rows_and_blocks_are_grouped_by_fields_that_they_lack() {
    let database = testing::database().await;
    let mut connection = PgConnection::connect_with(&database).await.unwrap();
    sqlx::migrate!("../../migrations").run_to(RELEASED_MIGRATIONS, &mut connection).await.unwrap();
    testing::execute(&database, RELEASED).await;

    let store = Store::open(database.clone()).await.unwrap();
    assert_eq!(groups(&store, "transport,found_by,finish", &[]).await, ["- - -: 2"]);

    let site = store.site("shop").await.unwrap().unwrap().id;
    let time = "2026-12-29T11:00:00Z".parse().unwrap();
    let served = json!({"transport": "xhr", "found_by": "text", "status": 200, "finish": "length"});
    let failed = json!({"outcome": "error", "error_kind": "status", "status": 429});
    store.write(site, vec![sample(3, time, served), sample(4, time, failed)]).await.unwrap();
    // Beside the released block, and then merged with it.
    for in_blocks in [2, 4] {
        assert_eq!(
            testing::count(&database, "SELECT max(samples)::bigint FROM blocks").await,
            in_blocks
        );
        assert_eq!(
            groups(&store, "transport,found_by,finish", &[]).await,
            ["- - -: 3", "xhr text length: 1"]
        );
        assert_eq!(
            groups(&store, "error_kind,status,tag.status", &[]).await,
            ["- - -: 1", "- - gold: 1", "- 200 -: 1", "status 429 -: 1"]
        );
        assert_eq!(groups(&store, "model", &["status:"]).await, ["large: 1", "small: 1"]);
        assert_eq!(groups(&store, "outcome", &["status!=429"]).await, ["error: 1", "ok: 2"]);
        store.seal(Duration::ZERO).await.unwrap();
    }
    let in_view = "SELECT count(*) FROM ttft_samples WHERE status = '429' OR finish = 'length'";
    assert_eq!(testing::count(&database, in_view).await, 2);
}
