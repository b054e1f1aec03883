use jiff::ToSpan;
use serde_json::json;
use ttft_question::Question;
use ttft_sample::Number;
use ttft_store::{Order, testing};

use crate::{TestStore, days_ago, sample, selection};

#[tokio::test]
async fn an_id_a_trace_or_a_page_is_found_in_any_state_of_its_block() {
    let (test, start) = (TestStore::new().await, days_ago(5));
    let write = async |ids: std::ops::Range<u128>| {
        let turn = |id: u128| {
            let fields = json!({"trace_id": (!id.is_multiple_of(50)).then(|| format!("t{id}")), "page": format!("p{}", id % 3)});
            sample(id, start + (id as i64 * 10).minutes(), fields)
        };
        test.store.write(test.site, ids.map(turn).collect()).await.unwrap();
    };
    let check = async || {
        for (filter, expected) in [
            (format!("id:{:032x}", 7), vec![7]),
            ("trace_id:t7,t301,t599,none".into(), vec![7, 301, 599]),
            ("trace_id:".into(), (0..600).step_by(50).collect()),
            ("trace_id^=t59".into(), [59].into_iter().chain(590..600).collect()),
            ("page:p1".into(), (1..600).step_by(3).collect()),
        ] {
            assert_eq!(test.ids(test.site, &[&filter]).await, expected, "{filter}");
            let picked = selection(test.site, &[&filter]);
            let newest = test.store.samples(&picked, Order::NewestFirst, None, 1).await.unwrap();
            assert_eq!(Some(&newest[0].id.0), expected.last(), "{filter}");
            let summary = test.store.summarize(&Question::new(picked, Number::TtftMs)).await;
            assert_eq!(summary.unwrap().total.whole.samples, expected.len() as u64, "{filter}");
        }
    };
    write(0..300).await;
    test.seal().await;
    // As the first release sealed them.
    testing::execute(&test.database, "DELETE FROM block_columns WHERE name LIKE 'key %'").await;
    write(300..600).await;
    check().await;
    test.seal().await;
    check().await;
    testing::execute(&test.database, "SELECT ttft_rebuild_blocks()").await;
    check().await;
    test.seal().await;
    check().await;

    // Only the moments that the keys name are read.
    testing::execute(&test.database, "UPDATE samples SET trace_id = 't7'").await;
    assert_eq!(test.ids(test.site, &["trace_id:t7"]).await, [7]);
    assert_eq!(test.store.delete_samples(&selection(test.site, &["page:p2"])).await.unwrap(), 200);
}
