//! The addresses here are only ever text in a header.

use serde_json::{Value, json};
use ttft_collector::{Config, LocationConfig};

use crate::app::{Expect, TestApp, pick, sample};

const PLACE: [&str; 5] = ["country", "subdivision", "city", "network", "geo_source"];
/// In blocks that have long been registered in Germany and Japan.
const GERMAN: &str = "129.187.255.1";
const JAPANESE: &str = "2001:200::1";

pub async fn behind_proxy(location: LocationConfig) -> TestApp {
    let location =
        LocationConfig { trusted_proxies: vec!["127.0.0.0/8".parse().unwrap()], ..location };
    TestApp::with(Config { location, ..Config::default() }).await
}

pub async fn place(app: &TestApp, headers: &[(&str, &str)]) -> Value {
    pick(&app.stored(json!({"timezone": "America/Sao_Paulo"}), headers).await, &PLACE)
}

fn only(country: &str, source: &str) -> Value {
    json!([country, null, null, null, source])
}

#[tokio::test]
async fn the_address_gives_the_country_and_the_time_zone_stands_in_for_a_private_one() {
    let app = behind_proxy(LocationConfig::default()).await;
    assert_eq!(place(&app, &[("x-forwarded-for", GERMAN)]).await, only("DE", "ip"));
    assert_eq!(
        place(&app, &[("x-forwarded-for", GERMAN), ("x-forwarded-for", JAPANESE)]).await,
        only("JP", "ip")
    );
    assert_eq!(
        place(&app, &[("x-forwarded-for", "192.168.1.5"), ("cf-ipcountry", "FR")]).await,
        only("BR", "timezone")
    );
    assert_eq!(
        pick(&app.stored(json!({"timezone": "UTC"}), &[]).await, &["country", "geo_source"]),
        json!([null, null])
    );
}

#[tokio::test]
async fn no_header_counts_from_a_peer_that_is_not_trusted() {
    let location = LocationConfig {
        trusted_proxies: vec!["10.0.0.0/8".parse().unwrap()],
        cdn: Some("cloudflare".parse().unwrap()),
        ..LocationConfig::default()
    };
    let app = TestApp::with(Config { location, ..Config::default() }).await;
    let forged =
        [("x-forwarded-for", GERMAN), ("cf-connecting-ip", GERMAN), ("cf-ipcountry", "FR")];
    assert_eq!(place(&app, &forged).await, only("BR", "timezone"));
}

#[tokio::test]
async fn the_operator_can_name_the_headers() {
    let app = behind_proxy(LocationConfig {
        address_header: Some("X-Real-IP".parse().unwrap()),
        location_headers: vec!["country=X-Land".parse().unwrap()],
        ..LocationConfig::default()
    })
    .await;
    assert_eq!(
        place(&app, &[("x-real-ip", JAPANESE), ("x-forwarded-for", GERMAN)]).await,
        only("JP", "ip")
    );
    assert_eq!(place(&app, &[("x-forwarded-for", GERMAN)]).await, only("BR", "timezone"));
    assert_eq!(
        place(&app, &[("x-real-ip", JAPANESE), ("x-land", "fr")]).await,
        only("FR", "header")
    );
}

#[tokio::test]
async fn each_cdn_preset_reads_its_own_headers_and_no_others() {
    let with_port = format!("{GERMAN}:46532");
    let addresses = [
        ("cf-connecting-ip", GERMAN),
        ("cloudfront-viewer-address", &with_port),
        ("fastly-client-ip", GERMAN),
        ("x-vercel-forwarded-for", GERMAN),
    ];
    let all = [
        ("cf-ipcountry", "CH"),
        ("cf-region", "Zurich"),
        ("cf-ipcity", "Zürich"),
        ("cloudfront-viewer-country", "SE"),
        ("cloudfront-viewer-country-region-name", "Sk%C3%A5ne"),
        ("cloudfront-viewer-city", "Malm%C3%B6"),
        ("cloudfront-viewer-asn", "3301"),
        ("fastly-geo-country", "FR"),
        ("fastly-geo-city", "Paris"),
        ("x-vercel-ip-country", "US"),
        ("x-vercel-ip-country-region", "CA"),
        ("x-vercel-ip-city", "San%20Jose"),
    ];
    let expected = [
        ("Cloudflare", json!(["CH", "Zurich", "Zürich", null, "header"])),
        ("cloudfront", json!(["SE", "Skåne", "Malmö", "AS3301", "header"])),
        ("fastly", json!(["FR", null, "Paris", null, "header"])),
        ("vercel", json!(["US", "CA", "San Jose", null, "header"])),
    ];
    for ((cdn, expected), address) in expected.into_iter().zip(addresses) {
        let app = behind_proxy(LocationConfig {
            cdn: Some(cdn.parse().unwrap()),
            ..LocationConfig::default()
        })
        .await;
        assert_eq!(place(&app, &all).await, expected);
        assert_eq!(
            place(&app, &[address, ("cf-ipcountry", "XX"), ("cf-ipcity", "Nowhere")]).await,
            only("DE", "ip"),
            "{cdn}"
        );
    }
}

#[tokio::test]
async fn the_operator_is_warned_while_traffic_looks_like_a_proxys() {
    let app = behind_proxy(LocationConfig::default()).await;
    let warnings_after = async |address: fn(u8) -> String, timezone| {
        let beacons = (0..200).map(|at| {
            app.beacon("shop", [sample(json!({"timezone": timezone}))])
                .header("x-forwarded-for", address(at))
        });
        futures_util::future::join_all(beacons.map(|beacon| beacon.expect(200))).await;
        let warnings = app.get("/v1/status").await["warnings"].take();
        Vec::from_iter(
            warnings
                .as_array()
                .unwrap()
                .iter()
                .map(|warning| warning.as_str().unwrap()[..16].to_owned()),
        )
    };
    assert_eq!(warnings_after(|_| GERMAN.into(), "Europe/Berlin").await, ["Nearly all sampl"]);
    assert_eq!(
        warnings_after(|at| format!("129.187.1.{at}"), "Asia/Tokyo").await,
        ["For most samples"]
    );
    assert!(warnings_after(|at| format!("129.187.1.{at}"), "Europe/Berlin").await.is_empty());
}

#[tokio::test]
async fn behind_a_known_relay_the_time_zone_gives_the_country() {
    let app = behind_proxy(LocationConfig::default()).await;
    for relay in ["172.224.226.1", "104.28.40.170", "146.75.168.84", "2a02:26f7:e2c0:4000::1"] {
        let stored =
            app.stored(json!({"timezone": "Europe/London"}), &[("x-forwarded-for", relay)]).await;
        assert_eq!(pick(&stored, &PLACE), only("GB", "timezone"), "{relay}");
    }
}

#[tokio::test]
async fn a_cdns_words_for_nowhere_are_no_place() {
    let app =
        behind_proxy(LocationConfig { cdn: "fastly".parse().ok(), ..Default::default() }).await;
    for (region, city) in [("NO REGION", "?"), ("***", "reserved")] {
        let headers = [
            ("fastly-geo-country", "SG"),
            ("fastly-geo-region", region),
            ("fastly-geo-city", city),
            ("fastly-geo-asn", "0"),
        ];
        assert_eq!(place(&app, &headers).await, only("SG", "header"));
    }
}
