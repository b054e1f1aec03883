use reqwest::Method;
use serde_json::{Value, json};
use ttft_store::{Store, testing};

use crate::app::{Expect, TestApp, pick, sample, until};

const COUNTS: [&str; 6] = ["samples", "measured", "errors", "abandoned", "stopped", "hidden"];

fn values(group: &Value) -> Value {
    group["percentiles"]
        .as_object()
        .unwrap()
        .values()
        .map(|percentile| percentile["value"].clone())
        .collect()
}

#[tokio::test]
async fn percentiles_are_nearest_rank_by_country_with_the_unmeasured_counted_beside_them() {
    let app = TestApp::new().await;
    let berlin = |mut fields: Value| {
        fields["timezone"] = json!("Europe/Berlin");
        sample(fields)
    };
    app.beacon("shop", (1..=100).map(|ms| berlin(json!({"ttft_ms": ms * 37 % 101}))))
        .expect(200)
        .await;
    let others = [
        berlin(json!({"outcome": "error"})),
        berlin(json!({"outcome": "abandoned"})),
        berlin(json!({"outcome": "stopped", "hidden": true})),
        sample(json!({"outcome": "error"})),
    ];
    app.beacon("shop", others).expect(200).await;

    let report = app.get("/v1/sites/shop/report").await;
    let [germany, unknown] = &report["groups"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (&germany["key"], &unknown["key"]),
        (&json!({"country": "DE"}), &json!({"country": null}))
    );
    assert_eq!(values(germany), json!([50.0, 75.0, 90.0, 95.0, 99.0]));
    assert_eq!(pick(germany, &COUNTS), json!([103, 100, 1, 1, 1, 1]));
    assert_eq!(values(unknown), json!([null, null, null, null, null]));
    assert_eq!(pick(&report["total"], &COUNTS), json!([104, 100, 2, 1, 1, 1]));
    assert_eq!(
        values(&app.get("/v1/sites/shop/report?percentiles=0,p7,99.9").await["total"]),
        json!([1.0, 7.0, 100.0])
    );
}

#[tokio::test]
async fn whole_replies_are_timed_over_ok_turns_unless_a_filter_says_otherwise() {
    let app = TestApp::new().await;
    let samples =
        [sample(json!({"e2e_ms": 900})), sample(json!({"e2e_ms": 5, "outcome": "error"}))];
    app.beacon("shop", samples).expect(200).await;
    let total = async |query| {
        app.get(&format!("/v1/sites/shop/report?metric=E2E&percentiles=0{query}")).await["total"]
            .take()
    };
    assert_eq!(values(&total("").await), json!([900.0]));
    assert_eq!(values(&total("&where=outcome:error").await), json!([5.0]));
}

#[tokio::test]
async fn a_period_is_read_as_people_type_it() {
    let app = TestApp::new().await;
    app.beacon("shop", [0, 7_200_000].map(|age_ms| sample(json!({"age_ms": age_ms}))))
        .expect(200)
        .await;
    for (query, samples) in
        [("", 2), ("since=1H", 1), ("since=2 days", 2), ("to=1h", 1), ("from=2020-01-01&to=now", 2)]
    {
        assert_eq!(
            app.get(&format!("/v1/sites/shop/report?{query}")).await["total"]["samples"],
            samples,
            "{query}"
        );
    }
    let report =
        app.get("/v1/sites/shop/report?from=2026-12-01&to=2026-12-02T10:00:00+02:00").await;
    assert_eq!(
        pick(&report, &["from", "to"]),
        json!(["2026-12-01T00:00:00Z", "2026-12-02T08:00:00Z"])
    );
}

#[tokio::test]
async fn a_mistake_in_the_question_is_named() {
    let app = TestApp::new().await;
    for (query, detail) in [
        ("metric=speed", "known: ttft_ms, first_byte_ms"),
        ("by=page", "page is an id"),
        ("by=os,city,model,turn", "up to 3"),
        ("percentiles=200", "not a percentile"),
        ("since=soon", "since must be like"),
        ("since=1M", "since must be like"),
        ("from=2026-12-01&to=2026-12-01", "from must be before to"),
        ("interval=1M", "interval must be like"),
        ("interval=0s", "interval must be like"),
        ("interval=1s", "more than 5000 intervals"),
        ("interval=1d&timezone=Berlin", "such as Europe/Berlin"),
        ("heatmap=true", "needs an interval"),
        ("interval=1m&limit=20", "limit must be 1 to 13 with 144"),
        ("offset=-1", "offset must be a whole number"),
        ("exact=maybe", "exact must be true or false"),
        ("format=xlsx", "json or csv"),
        ("filter=model:a", r#"unknown parameter "filter"; known: where, since"#),
    ] {
        let given =
            app.as_admin(Method::GET, &format!("/v1/sites/shop/report?{query}")).problem(400).await;
        assert!(given.contains(detail), "{query}: {given}");
    }
}

async fn import(app: &TestApp, times: &[&str]) {
    let lines =
        times.iter().map(|time| format!("{}\n", sample(json!({"time": time, "ttft_ms": 5}))));
    let site = json!({"retention_days": 3650});
    app.as_admin(Method::PATCH, "/v1/sites/shop").json(&site).expect(200).await;
    let import = app.as_admin(Method::POST, "/v1/sites/shop/import").body(String::from_iter(lines));
    assert_eq!(import.expect(200).await["accepted"], times.len());
}

#[tokio::test]
async fn a_group_has_intervals_goodput_bands_phases_and_volume() {
    let app = TestApp::new().await;
    let waits = [100.0, 100.1, 500.0, 1000.0, 1000.1, 10_000.0, 10_000.1, 20.0];
    let served = waits.map(|ms| sample(json!({"ttft_ms": ms, "wait_ms": ms - 8.0, "app_ms": 8})));
    let others = [
        json!({"ttft_ms": 300, "wait_ms": 210, "dns_ms": 90, "sample_rate": 0.1}),
        json!({"outcome": "abandoned", "app_ms": 5000}),
        json!({"hidden": true}),
    ];
    app.beacon("shop", served.into_iter().chain(others.map(sample))).expect(200).await;

    let report = app.get("/v1/sites/shop/report?by=&histogram=true").await;
    let total = &report["total"];
    assert_eq!(pick(&report, &["groups", "exact", "mixed_sample_rates"]), json!([[], true, true]));
    assert_eq!(
        total["percentiles"]["p50"],
        json!({"value": 500.0, "low": 100.0, "high": 10_000.0})
    );
    assert_eq!(total["percentiles"]["p99"]["high"], Value::Null);
    assert_eq!(pick(total, &["goodput", "unjudged", "estimated_turns"]), json!([0.6, 1, 20]));
    assert_eq!(
        total["bands"],
        json!({"instant": 0.2, "good": 0.3, "sluggish": 0.1, "slow": 0.2, "lost": 0.2})
    );
    assert_eq!(
        pick(&total["phases"], &["dns_ms", "tls_ms"]),
        json!([{"mean": 10.0, "measured": 1}, {"mean": null, "measured": 0}])
    );
    let phases = total["phases"].as_object().unwrap().values();
    let mean: f64 = phases.filter_map(|phase| phase["mean"].as_f64()).sum();
    assert!((mean - (waits.iter().sum::<f64>() + 300.0) / 9.0).abs() < 1e-5);
    assert_eq!(total["histogram"][0], json!({"low": 19.0, "high": 20.75, "count": 1}));

    let pace = app.get("/v1/sites/shop/report?metric=tokens_per_s").await;
    assert!(pace["total"]["percentiles"]["p5"].is_object() && pace["total"]["bands"].is_null());
}

#[tokio::test]
async fn groups_are_paged_and_the_rest_are_summed_as_other() {
    let app = TestApp::new().await;
    let models = ["a", "a", "a", "c", "c", "b", "b", "d"];
    let samples =
        (1..).zip(models).map(|(ms, model)| sample(json!({"ttft_ms": ms, "model": model})));
    app.beacon("shop", samples).expect(200).await;
    let page = app.get("/v1/sites/shop/report?by=model&offset=1&limit=2&percentiles=100").await;
    let groups = page["groups"].as_array().unwrap();
    assert_eq!(
        Value::from_iter(groups.iter().map(|group| group["key"]["model"].clone())),
        json!(["b", "c"])
    );
    assert_eq!((&page["group_count"], &page["other"]["samples"]), (&json!(4), &json!(4)));
    assert_eq!((values(&page["other"]), &page["total"]["samples"]), (json!([8.0]), &json!(8)));
}

#[tokio::test]
async fn a_series_follows_the_calendar_and_shows_its_empty_intervals() {
    let app = TestApp::new().await;
    import(&app, &["2025-03-29T22:59:59.999Z", "2025-03-29T23:00:00Z", "2025-03-30T22:00:00Z"])
        .await;
    let series = async |query: &str| {
        let report = app.get(&format!("/v1/sites/shop/report?{query}")).await;
        assert_eq!(report["groups"][0]["series"], report["total"]["series"]);
        let points = report["total"]["series"].as_array().unwrap().iter();
        Value::from_iter(points.map(|point| pick(point, &["time", "samples", "partial"])))
    };
    assert_eq!(
        series("from=2025-03-29T22:30Z&to=2025-03-30T01:00Z&interval=hour").await,
        json!([
            ["2025-03-29T22:00:00Z", 1, true],
            ["2025-03-29T23:00:00Z", 1, false],
            ["2025-03-30T00:00:00Z", 0, false]
        ])
    );
    // The clocks went forward on the 30th.
    assert_eq!(
        series("from=2025-03-29&to=2025-03-31&interval=1d&timezone=europe/berlin").await,
        json!([
            ["2025-03-28T23:00:00Z", 1, true],
            ["2025-03-29T23:00:00Z", 1, false],
            ["2025-03-30T22:00:00Z", 1, true]
        ])
    );
    assert_eq!(
        series("from=2025-03-26&to=2025-03-31&interval=1w").await,
        json!([["2025-03-24T00:00:00Z", 3, true]])
    );
    assert_eq!(
        series("from=2025-02-01&to=2025-04-01&interval=1mo").await,
        json!([["2025-02-01T00:00:00Z", 0, false], ["2025-03-01T00:00:00Z", 3, false]])
    );
}

#[tokio::test]
async fn a_late_sample_is_reported_at_once_and_at_its_own_time() {
    let app = TestApp::new().await;
    app.beacon("shop", [sample(json!({}))]).expect(200).await;
    let store = Store::open(app.database.clone()).await.unwrap();
    store.seal(std::time::Duration::ZERO).await.unwrap();
    app.beacon("shop", [sample(json!({"age_ms": 5 * 3_600_000}))]).expect(200).await;
    for (query, samples) in [("since=4h", 1), ("from=6h&to=4h", 1), ("since=6h", 2)] {
        let report = app.get(&format!("/v1/sites/shop/report?{query}")).await;
        assert_eq!(report["total"]["samples"], samples, "{query}");
    }
}

#[tokio::test]
async fn csv_keeps_text_as_text_and_tells_sums_from_groups() {
    let app = TestApp::new().await;
    let csv = async |query: &str, columns: &[&str]| {
        let text = app.get(&format!("/v1/sites/shop/report?by=model&format=CSV&{query}")).await;
        let mut reader = csv::Reader::from_reader(text.as_str().unwrap().as_bytes());
        let header = reader.headers().unwrap().clone();
        let at = Vec::from_iter(
            columns.iter().map(|name| header.iter().position(|h| h == *name).unwrap()),
        );
        let rows = reader.records().map(Result::unwrap);
        Vec::from_iter(rows.map(|row| Vec::from_iter(at.iter().map(|&at| &row[at])).join("|")))
    };
    assert_eq!(csv("histogram=true", &["model", "low", "count"]).await, [""; 0]);
    let samples = ["=a,\"b\"", "=a,\"b\"", "other"]
        .map(|model| sample(json!({"model": model, "ttft_ms": 8})));
    app.beacon("shop", samples).expect(200).await;
    assert_eq!(
        csv("limit=1", &["model", "row", "p50", "p50_low", "samples", "simulated"]).await,
        ["'=a,\"b\"|group|8||2|false", "|other|8||1|false", "|total|8||3|false"]
    );
    assert_eq!(
        csv("histogram=1&where=model:other", &["low", "high", "count"]).await,
        ["8|8.75|1"; 2]
    );
    let hours = csv("interval=1h&from=2025-01-01&to=2025-01-01T02:00Z", &["time", "samples"]).await;
    assert_eq!(hours, ["2025-01-01T00:00:00Z|0", "2025-01-01T01:00:00Z|0"]);
}

#[tokio::test]
async fn reports_that_take_forever_hold_up_neither_beacons_nor_the_rest_of_the_api() {
    let app = TestApp::new().await;
    let sessions = async |condition: &str| {
        let count = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()";
        testing::count(&app.database, &format!("{count} AND {condition}")).await
    };
    let hold_the_blocks = testing::execute(
        &app.database,
        "DO $$ BEGIN
             LOCK TABLE blocks;
             WHILE NOT EXISTS (SELECT FROM sites WHERE name = 'done') LOOP PERFORM pg_sleep(0.05); END LOOP;
         END $$",
    );
    let reports = async {
        until("the lock", async || sessions("wait_event = 'PgSleep'").await == 1).await;
        futures_util::future::join_all((0..20).map(|_| app.get("/v1/sites/shop/report"))).await
    };
    let other_work = async {
        until("reports to wait", async || {
            sessions("wait_event_type = 'Lock' AND query LIKE '%both_shelves%'").await >= 2
        })
        .await;
        app.beacon("shop", [sample(json!({}))]).expect(200).await;
        app.add_site(json!({"name": "done"})).await;
    };
    let ((), reports, ()) = tokio::join!(hold_the_blocks, reports, other_work);
    let counted = reports.iter().filter(|report| report["total"]["samples"] == 1);
    assert!(counted.count() >= 17, "those that waited their turn see the beacon");
}

#[tokio::test]
async fn days_start_at_midnight_in_a_zone_that_is_an_offset() {
    let app = TestApp::new().await;
    for (zone, midnight) in [
        ("%2B00:00", "2025-03-29T00:00:00Z"),
        ("+05:30", "2025-03-28T18:30:00Z"),
        ("-0300", "2025-03-29T03:00:00Z"),
        ("Asia/Calcutta", "2025-03-28T18:30:00Z"),
    ] {
        let query = format!("from=2025-03-29T12:00&to=2025-03-30&interval=1d&timezone={zone}");
        let report = app.get(&format!("/v1/sites/shop/report?{query}")).await;
        assert_eq!(report["total"]["series"][0]["time"], midnight, "{zone}");
    }
}

#[tokio::test]
async fn a_heatmap_has_each_turn_in_the_bin_of_its_value_and_its_time() {
    let app = TestApp::new().await;
    let turns = [(1_000, 300), (1_000, 300), (7_200_000, 8_000)];
    app.beacon("shop", turns.map(|(age, ms)| sample(json!({"age_ms": age, "ttft_ms": ms}))))
        .expect(200)
        .await;
    let report = app.get("/v1/sites/shop/report?interval=1h&heatmap=true").await;
    let points = report["total"]["series"].as_array().unwrap().iter();
    let bins = Vec::from_iter(points.flat_map(|point| point["histogram"].as_array().unwrap()));
    assert_eq!(bins.len(), 2);
    for (bin, (ms, count)) in bins.into_iter().zip([(8_000.0, 1), (300.0, 2)]) {
        assert!((bin["low"].as_f64()..bin["high"].as_f64()).contains(&Some(ms)), "{bin}");
        assert_eq!(bin["count"], count);
    }
    assert!(report["groups"][0]["series"][0].get("histogram").is_none());
}
