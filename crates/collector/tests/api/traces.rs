//! What a receiver gets, decoded by OpenTelemetry's own definitions.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use axum::http::StatusCode;
use jiff::Timestamp;
use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTracePartialSuccess, ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use opentelemetry_proto::tonic::common::v1::any_value::Value as Any;
use opentelemetry_proto::tonic::trace::v1::span::SpanKind;
use opentelemetry_proto::tonic::trace::v1::{Span, status};
use prost::Message;
use reqwest::Method;
use serde_json::{Value, json};
use ttft_collector::{Config, TraceReceiver};
use ttft_store::testing;

use crate::app::{Expect, TestApp, pick, sample, serve_plainly, until};

type Spans = Arc<Mutex<Vec<Span>>>;

async fn sending_to(receiver: axum::routing::MethodRouter) -> TestApp {
    let address = serve_plainly(axum::Router::new().route("/otel/v1/traces", receiver)).await;
    let traces = TraceReceiver::at(format!("http://{address}/otel/").parse().ok()).unwrap();
    TestApp::with(Config { traces, ..Config::default() }).await
}

async fn with_a_receiver() -> (TestApp, Spans) {
    let spans = Spans::default();
    let shared = spans.clone();
    let take = async move |body: Bytes| {
        let request = ExportTraceServiceRequest::decode(body).unwrap();
        let scopes = request.resource_spans.into_iter().flat_map(|it| it.scope_spans);
        shared.lock().unwrap().extend(scopes.flat_map(|it| it.spans));
    };
    (sending_to(axum::routing::post(take)).await, spans)
}

/// Stopping sends what is waiting.
async fn sent_by(app: TestApp, spans: &Spans) -> Vec<Span> {
    app.collector.stop().await;
    spans.lock().unwrap().clone()
}

fn attributes(span: &Span) -> Value {
    fn plain(value: &Any) -> Value {
        match value {
            Any::StringValue(text) => json!(text),
            Any::BoolValue(flag) => json!(flag),
            Any::IntValue(count) => json!(count),
            Any::DoubleValue(number) => json!(number),
            Any::ArrayValue(all) => all.values.iter().flat_map(|it| &it.value).map(plain).collect(),
            other => panic!("{other:?}"),
        }
    }
    let pairs = span.attributes.iter().map(|it| (it.key.clone(), it.value.clone().unwrap().value));
    pairs.map(|(key, value)| (key, plain(&value.unwrap()))).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

async fn counted(app: &TestApp, series: &str) -> u64 {
    let text = app.get("/metrics").await;
    let name = format!("ttft_traces_{series} ");
    text.as_str().unwrap().lines().find_map(|it| it.strip_prefix(&name)).unwrap().parse().unwrap()
}

#[tokio::test]
async fn a_turn_is_a_span_with_its_phases_its_timeline_and_its_first_paint() {
    let (app, spans) = with_a_receiver().await;
    let timeline = json!([
        {"kind": "wait", "start_ms": 0, "end_ms": 380},
        {"kind": "tool", "name": "search", "start_ms": 380, "end_ms": 1500},
        {"kind": "answer", "start_ms": 1500, "end_ms": 2000},
    ]);
    let fields = json!({
        "ttft_ms": 400.5, "app_ms": 10, "dns_ms": 0, "tls_ms": 70, "wait_ms": 300, "render_ms": 20.5,
        "first_token_ms": 380, "final_answer_ms": 1510, "e2e_ms": 2000, "queue_ms": 100, "timeline": timeline,
        "requested_model": "big", "model": "big-1", "input_tokens": 12, "finish": "filter", "streamed": true,
        "timezone": "Asia/Tokyo", "tags": {"plan": "pro"},
    });
    let stored = app.stored(fields, &[]).await;
    let [turn, children @ ..] = &sent_by(app, &spans).await[..] else { panic!("no span") };

    let sent = stored["time"].as_str().unwrap().parse::<Timestamp>().unwrap().as_nanosecond();
    let since = |nanoseconds: u64| (i128::from(nanoseconds) - sent) as f64 / 1e6;
    let bar =
        |it: &Span| json!([it.name, since(it.start_time_unix_nano), since(it.end_time_unix_nano)]);
    assert_eq!(bar(turn), json!(["chat big", 0.0, 2000.0]));
    assert_eq!(
        Value::from_iter(children.iter().map(bar)),
        json!([
            ["phase app", 0.0, 10.0],
            ["phase tls", 10.0, 80.0],
            ["phase wait", 80.0, 380.0],
            ["phase render", 380.0, 400.5],
            ["wait", 0.0, 380.0],
            ["execute_tool search", 380.0, 1500.0],
            ["answer", 1500.0, 2000.0],
        ])
    );
    assert_eq!(
        Value::from_iter(turn.events.iter().map(|it| json!([it.name, since(it.time_unix_nano)]))),
        json!([["ttft.first_paint", 400.5], ["ttft.final_answer_paint", 1510.0]])
    );
    assert_eq!((json!(hex(&turn.trace_id)), turn.kind()), (stored["id"].clone(), SpanKind::Client));
    assert!(turn.parent_span_id.is_empty());
    assert!(
        children
            .iter()
            .all(|it| (&it.trace_id, &it.parent_span_id) == (&turn.trace_id, &turn.span_id))
    );

    let expected = json!({
        "gen_ai.operation.name": "chat", "gen_ai.provider.name": "shop", "gen_ai.request.model": "big",
        "gen_ai.response.model": "big-1", "gen_ai.usage.input_tokens": 12, "gen_ai.usage.output_tokens": null,
        "gen_ai.response.finish_reasons": ["content_filter"], "gen_ai.response.time_to_first_chunk": 0.38,
        "gen_ai.request.stream": true, "geo.country.iso_code": "JP", "error.type": null,
        "ttft.ttft_ms": 400.5, "ttft.queue_ms": 100.0, "ttft.tag.plan": "pro", "ttft.id": stored["id"],
    });
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&attributes(turn)[name], value, "{name}");
    }
    assert_eq!(attributes(&children[5])["gen_ai.tool.name"], "search");
}

#[tokio::test]
async fn a_turn_joins_the_apps_trace_and_is_the_parent_that_the_probe_named() {
    let (app, spans) = with_a_receiver().await;
    let (apps, probes) = ("4bf92f3577b34da6a3ce929d0e0e4736", "747466740badcafe0123456789abcdef");
    let turns = [
        json!({"trace_id": apps, "outcome": "error", "error_kind": "status", "status": 429}),
        json!({"trace_id": apps, "outcome": "abandoned", "e2e_ms": 900}),
        json!({"trace_id": probes}),
    ];
    app.beacon("shop", turns.map(sample)).expect(200).await;
    let [failed, left, started] = &sent_by(app, &spans).await[..] else { panic!("three spans") };
    assert_eq!([failed, left, started].map(|it| hex(&it.trace_id)), [apps, apps, probes]);
    assert_ne!(failed.span_id, left.span_id);
    assert_eq!(hex(&started.span_id), probes[16..]);
    let ending =
        |it: &Span| (it.status.clone().unwrap().code(), attributes(it)["error.type"].take());
    assert_eq!(ending(failed), (status::StatusCode::Error, json!("429")));
    assert_eq!(ending(left), (status::StatusCode::Unset, Value::Null));
}

#[tokio::test]
async fn only_what_a_beacon_newly_stored_goes_out() {
    let (app, spans) = with_a_receiver().await;
    let settings = json!({"dropped_fields": ["tag.email"], "location_precision": "none"});
    app.as_admin(Method::PATCH, "/v1/sites/shop").json(&settings).expect(200).await;
    let turn =
        sample(json!({"timezone": "Asia/Tokyo", "tags": {"email": "a@b.example", "plan": "pro"}}));
    app.beacon("shop", [turn.clone(), turn.clone(), json!(0)]).expect(200).await;
    app.beacon("shop", [turn]).expect(200).await;
    let line = sample(json!({"time": Timestamp::now()})).to_string();
    let imported = app.as_admin(Method::POST, "/v1/sites/shop/import").body(line).expect(200).await;
    assert_eq!(imported["accepted"], 1);
    let [one] = &sent_by(app, &spans).await[..] else { panic!("one span") };
    let names = ["ttft.tag.plan", "ttft.tag.email", "geo.country.iso_code", "ttft.timezone"];
    assert_eq!(pick(&attributes(one), &names), json!(["pro", null, null, null]));
}

#[tokio::test]
async fn a_receiver_that_hangs_holds_up_no_beacon_and_every_turn_is_accounted_for() {
    let (open, opened) = tokio::sync::watch::channel(false);
    let hang = async move || drop(opened.clone().wait_for(|is_open| *is_open).await);
    let app = sending_to(axum::routing::post(hang)).await;
    for _ in 0..120 {
        let receipt = app.beacon("shop", (0..100).map(|_| sample(json!({})))).expect(200).await;
        assert_eq!(receipt["accepted"], 100);
    }
    let without_room = counted(&app, r#"dropped_total{reason="queue_full"}"#).await;
    assert!((1_000..=2_000).contains(&without_room), "{without_room}");
    open.send_replace(true);
    until("the queue to drain", async || {
        let failed = counted(&app, r#"dropped_total{reason="failed"}"#).await;
        counted(&app, "sent_total").await + failed + without_room == 12_000
    })
    .await;
}

#[tokio::test]
async fn a_busy_receiver_is_tried_again_and_what_it_refuses_is_counted() {
    let partly = ExportTraceServiceResponse {
        partial_success: Some(ExportTracePartialSuccess {
            rejected_spans: 2,
            ..Default::default()
        }),
    };
    let answers = Arc::new(Mutex::new(vec![
        (StatusCode::UNAUTHORIZED, Vec::new()),
        (StatusCode::OK, partly.encode_to_vec()),
        (StatusCode::SERVICE_UNAVAILABLE, Vec::new()),
    ]));
    let app =
        sending_to(axum::routing::post(async move || answers.lock().unwrap().pop().unwrap())).await;
    for series in ["sent_total", r#"dropped_total{reason="failed"}"#] {
        app.beacon("shop", [sample(json!({"ttft_ms": 9, "wait_ms": 9}))]).expect(200).await;
        until(series, async || counted(&app, series).await == 1).await;
    }
    assert_eq!(counted(&app, "refused_spans_total").await, 2);
}

#[tokio::test]
async fn a_turn_whose_sender_hangs_up_during_the_commit_still_goes_out() {
    let (app, _) = with_a_receiver().await;
    app.beacon("shop", [sample(json!({}))]).expect(200).await;
    let database = app.database.clone();
    let stall = "BEGIN; LOCK recent_ids; SELECT pg_sleep(1.5); COMMIT";
    let stalled = tokio::spawn(async move { testing::execute(&database, stall).await });
    let sleepers = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
    until("the lock", async || {
        stalled.is_finished() || testing::count(&app.database, sleepers).await == 1
    })
    .await;
    let hasty = app.beacon("shop", [sample(json!({}))]).timeout(Duration::from_millis(700));
    let _ = hasty.send().await;
    stalled.await.unwrap();
    app.beacon("shop", [sample(json!({}))]).expect(200).await;
    let stored =
        async || testing::count(&app.database, "SELECT count(*) FROM samples").await as u64;
    until("every stored turn", async || counted(&app, "sent_total").await == stored().await).await;
}
