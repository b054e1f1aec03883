use serde_json::json;
use ttft_api::Role;
use ttft_store::{
    BackupError, Error, PgConnectOptions, Store, TokenHash, Written, back_up, restore, testing,
};

use crate::{TestStore, days_ago, sample};

const TABLES: &str = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'";

async fn backup_of(database: &PgConnectOptions) -> Vec<u8> {
    let mut file = Vec::new();
    back_up(database.clone(), &mut file).await.unwrap();
    file
}

/// Without the line that says when it was made.
fn contents(backup: &[u8]) -> &str {
    str::from_utf8(backup).unwrap().split_once('\n').unwrap().1
}

#[tokio::test]
async fn every_table_comes_back_whole_and_no_id_is_given_out_twice() {
    let test = TestStore::with_history().await;
    let odd = || {
        vec![sample(
            99,
            days_ago(0),
            json!({"model": r"\.", "tokens_per_s": 0.1 + 0.2, "ttft_ms": 40}),
        )]
    };
    test.store.write(test.site, odd()).await.unwrap();
    let (_, token) = test.store.add_token(Role::Read, Some(test.site), None, None).await.unwrap();
    let removed = test.add_site("gone", 1).await;
    test.store.remove_site(removed).await.unwrap();
    let backup = backup_of(&test.database).await;

    let listed = str::from_utf8(&backup).unwrap().lines().filter(|it| it.starts_with(r#"{"rows""#));
    // Each partition has a section, and their parent and the list of migrations have none.
    assert_eq!(listed.count() as i64, test.count(TABLES).await - 2);
    // The second has been started on, and has no sites.
    for database in [testing::database().await, TestStore::without_sites().await] {
        restore(database.clone(), &backup[..]).await.unwrap();
        assert_eq!(contents(&backup_of(&database).await), contents(&backup));
        let store = Store::open(database.clone()).await.unwrap();
        let new = TestStore { store, database, site: test.site, shards: Vec::new() };
        assert_eq!(new.reported().await, Vec::from_iter(0..=40));
        assert_eq!(new.store.write(new.site, odd()).await.unwrap(), [Written::Duplicate]);
        assert!(new.store.session(TokenHash::of(&token)).await.unwrap().is_some());
        assert!(new.add_site("next", 1).await > removed);
    }
}

impl TestStore {
    async fn without_sites() -> PgConnectOptions {
        let database = testing::database().await;
        Store::open(database.clone()).await.unwrap().add_first_token().await.unwrap();
        database
    }
}

#[tokio::test]
async fn a_restore_that_cannot_be_whole_changes_nothing() {
    let test = TestStore::with_history().await;
    let (backup, empty) = (backup_of(&test.database).await, testing::database().await);
    assert!(matches!(restore(test.database.clone(), &backup[..]).await, Err(BackupError::InUse)));
    for length in [backup.len() / 2, backup.len() - 10] {
        let cut = restore(empty.clone(), &backup[..length]).await;
        assert!(matches!(cut, Err(BackupError::Damaged)), "{cut:?}");
    }
    assert!(matches!(restore(empty.clone(), &b"PGDMP"[..]).await, Err(BackupError::NotABackup)));
    assert!(matches!(back_up(empty.clone(), Vec::new()).await, Err(BackupError::Unused)));
    assert_eq!(testing::count(&empty, TABLES).await, 0);
}

#[tokio::test]
async fn another_programs_tables_are_left_alone_and_a_schema_of_our_own_works_beside_them() {
    for theirs in
        ["tokens (id int)", "alerts (id int)", "_sqlx_migrations (version bigint, checksum bytea)"]
    {
        let database = testing::database().await;
        testing::execute(&database, &format!("CREATE TABLE {theirs}; CREATE SCHEMA ttft_own"))
            .await;
        let Err(Error::NotOurs(cause)) = Store::open(database.clone()).await else {
            panic!("{theirs}")
        };
        assert!(cause.contains(theirs.split(' ').next().unwrap()), "{cause}");

        let own = database.clone().options([("search_path", "ttft_own")]);
        let store = Store::open(own.clone()).await.unwrap();
        let site = store.add_site("shop", &Default::default(), false).await.unwrap().unwrap().id;
        let samples = vec![sample(1, days_ago(0), json!({})), sample(2, days_ago(100), json!({}))];
        store.write(site, samples).await.unwrap();
        store.expire(days_ago(0)).await.unwrap();
        let elsewhere = testing::database().await;
        restore(elsewhere.clone(), &backup_of(&own).await[..]).await.unwrap();
        assert_eq!(testing::count(&elsewhere, "SELECT count(*) FROM samples").await, 1);
        assert_eq!(testing::count(&database, TABLES).await, 1);
        store.close().await;
    }
}
