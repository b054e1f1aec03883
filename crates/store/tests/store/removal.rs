use jiff::{Timestamp, ToSpan};
use serde_json::json;
use ttft_api::Role;
use ttft_store::Written::{Duplicate, Refused, Stored};
use ttft_store::{TokenHash, testing};

use crate::engines::on_each_engine;
use crate::{TestStore, days_ago, sample, selection};

on_each_engine!(
    each_site_keeps_samples_for_its_own_retention_and_empty_days_are_dropped,
    an_id_is_remembered_for_48_hours_even_past_its_samples_retention,
    deleting_by_filter_spares_other_samples_and_other_sites,
    removing_a_site_leaves_nothing_of_it,
);

async fn each_site_keeps_samples_for_its_own_retention_and_empty_days_are_dropped(test: TestStore) {
    let brief = test.add_site("brief", 7).await;
    let samples = || {
        Vec::from_iter([100, 89, 8, 6].map(|days| sample(days as u128, days_ago(days), json!({}))))
    };
    for site in [test.site, brief] {
        test.store.write(site, samples()).await.unwrap();
    }
    test.store.expire(Timestamp::now()).await.unwrap();
    assert_eq!(test.ids(test.site, &[]).await, [89, 8, 6]);
    assert_eq!(test.ids(brief, &[]).await, [6]);

    let again = vec![sample(7, days_ago(100), json!({}))];
    assert_eq!(test.store.write(test.site, again).await.unwrap(), [Stored]);
    test.store.expire(Timestamp::now() + (24 * 200).hours()).await.unwrap();
    assert_eq!(test.ids(test.site, &[]).await, [0; 0]);
    let partitions = "SELECT count(*) FROM pg_inherits WHERE inhparent = 'samples'::regclass";
    assert_eq!(testing::count(&test.database, partitions).await, 0);
}

async fn an_id_is_remembered_for_48_hours_even_past_its_samples_retention(test: TestStore) {
    let site = test.add_site("brief", 1).await;
    let write =
        async || test.store.write(site, vec![sample(1, days_ago(0), json!({}))]).await.unwrap();
    let began = Timestamp::now();
    write().await;
    test.store.expire(began + 48.hours()).await.unwrap();
    assert_eq!(write().await, [Duplicate]);
    test.store.expire(Timestamp::now() + 72.hours()).await.unwrap();
    assert_eq!(write().await, [Stored]);
}

async fn deleting_by_filter_spares_other_samples_and_other_sites(test: TestStore) {
    let blog = test.add_site("blog", 90).await;
    let samples =
        vec![sample(1, days_ago(1), json!({"release": "test"})), sample(2, days_ago(0), json!({}))];
    for site in [test.site, blog] {
        test.store.write(site, samples.clone()).await.unwrap();
    }
    assert_eq!(
        test.store.delete_samples(&selection(test.site, &["release:test"])).await.unwrap(),
        1
    );
    assert_eq!((test.ids(test.site, &[]).await, test.ids(blog, &[]).await), (vec![2], vec![1, 2]));
    assert_eq!(test.store.write(test.site, samples).await.unwrap(), [Stored, Duplicate]);
}

async fn removing_a_site_leaves_nothing_of_it(test: TestStore) {
    let (_, secret) = test.store.add_token(Role::Admin, Some(test.site), None, None).await.unwrap();
    test.store.write(test.site, vec![sample(1, days_ago(0), json!({}))]).await.unwrap();
    test.store.remove_site(test.site).await.unwrap();

    let late = test.store.write(test.site, vec![sample(2, days_ago(0), json!({}))]).await.unwrap();
    assert_eq!(late, [Refused("the site has been removed".into())]);
    assert_eq!(test.ids(test.site, &[]).await, [0; 0]);
    assert_eq!(test.store.session(TokenHash::of(&secret)).await.unwrap(), None);
    let tables = "SELECT string_agg(format('SELECT site_id FROM %I', table_name), ' UNION ALL ') INTO rows \
                  FROM information_schema.columns WHERE column_name = 'site_id' AND table_schema = 'public'";
    let gather = format!(
        "DO $$ DECLARE rows text; BEGIN {tables}; EXECUTE 'CREATE TABLE remains AS ' || rows; END $$"
    );
    testing::execute(&test.database, &gather).await;
    assert_eq!(testing::count(&test.database, "SELECT count(*) FROM remains").await, 0);
}
