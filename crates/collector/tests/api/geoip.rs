//! MMDB files in each publisher's layout. The real DB-IP files are in the end-to-end tests.

use std::path::PathBuf;

use maxminddb_writer::paths::IpAddrWithMask;
use serde::Serialize;
use serde_json::{Value, json};
use ttft_collector::{Collector, Config, LocationConfig};
use ttft_store::{Store, testing};

use crate::app::{TestApp, serve_plainly, until};
use crate::location::{behind_proxy, place};

/// A file whose one record covers 192.0.2.0/24.
fn database_of(database_type: &str, record: impl Serialize) -> maxminddb_writer::Database {
    let mut database = maxminddb_writer::Database::default();
    database.metadata.database_type = database_type.into();
    database.metadata.binary_format_major_version = 2;
    let data = database.insert_value(record).unwrap();
    database.insert_node("192.0.2.0/24".parse::<IpAddrWithMask>().unwrap(), data);
    database
}

fn write_mmdb(path: PathBuf, database_type: &str, record: impl Serialize) -> PathBuf {
    std::fs::write(&path, database_of(database_type, record).write_to(Vec::new()).unwrap())
        .unwrap();
    path
}

async fn with_files(geoip_files: Vec<PathBuf>) -> TestApp {
    behind_proxy(LocationConfig { geoip_files, ..LocationConfig::default() }).await
}

async fn located(app: &TestApp) -> Value {
    place(app, &[("x-forwarded-for", "192.0.2.7")]).await
}

#[tokio::test]
async fn nested_files_add_up_to_one_place_and_are_credited() {
    #[derive(Serialize)]
    struct Network {
        autonomous_system_number: u32,
        autonomous_system_organization: &'static str,
    }
    let folder = tempfile::tempdir().unwrap();
    let city = json!({"country": {"iso_code": "GB"}, "subdivisions": [{"names": {"en": "Wales"}}], "city": {"names": {"en": "Cardiff"}}});
    let network =
        Network { autonomous_system_number: 64500, autonomous_system_organization: "Example Net" };
    let app = with_files(vec![
        write_mmdb(folder.path().join("a"), "GeoLite2-ASN", network),
        write_mmdb(folder.path().join("b"), "DBIP-City-Lite", city),
    ])
    .await;
    assert_eq!(located(&app).await, json!(["GB", "Wales", "Cardiff", "AS64500 Example Net", "ip"]));
    let credits = app.get("/v1/status").await["credits"].to_string();
    assert!(credits.contains("db-ip.com") && credits.contains("maxmind.com"), "{credits}");
}

#[tokio::test]
async fn a_city_is_never_taken_from_a_file_that_names_another_country() {
    let folder = tempfile::tempdir().unwrap();
    let flat =
        json!({"country": "France", "country_code": "FR", "asn": "AS64501", "as_name": "Exemple"});
    let app = with_files(vec![
        write_mmdb(folder.path().join("a"), "flat", flat),
        write_mmdb(folder.path().join("b"), "flat", json!({"country_code": "BE", "city": "Ghent"})),
    ])
    .await;
    assert_eq!(located(&app).await, json!(["FR", null, null, "AS64501 Exemple", "ip"]));
}

#[tokio::test]
async fn a_changed_file_is_reloaded_and_a_broken_one_leaves_the_last_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, country| {
        write_mmdb(folder.path().join(name), "flat", json!({"country_code": country}))
    };
    let app = with_files(vec![write("first", "NZ"), write("second", "AU")]).await;
    std::fs::write(folder.path().join("first"), "half a download").unwrap();
    write_mmdb(folder.path().join("second"), "flat", json!({"asn": "AS64502"}));
    until("the reload", async || located(&app).await[3] == "AS64502").await;
    assert_eq!(located(&app).await[0], "NZ");
}

#[tokio::test]
async fn a_file_that_yields_nothing_is_an_error_at_start() {
    let (folder, store) =
        (tempfile::tempdir().unwrap(), Store::open(testing::database().await).await.unwrap());
    std::fs::write(folder.path().join("packed"), b"\x1f\x8b").unwrap();
    for (file, cause) in [
        (
            write_mmdb(folder.path().join("other"), "Domains", json!({"domain": "example.com"})),
            "hold no country",
        ),
        (folder.path().join("packed"), "not an unpacked MMDB file"),
        (folder.path().join("missing"), "No such file"),
    ] {
        let location = LocationConfig { geoip_files: vec![file], ..LocationConfig::default() };
        let error = Collector::start(store.clone(), Config { location, ..Config::default() })
            .err()
            .unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_url_is_fetched_and_comes_before_the_file_after_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, country| {
        write_mmdb(folder.path().join(name), "", json!({"country_code": country}))
    };
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, &std::fs::read(file("new", "NZ")).unwrap()).unwrap();
    let packed = packed.finish().unwrap();
    let this_month = jiff::Timestamp::now().strftime("/dbip-%Y-%m.mmdb.gz").to_string();
    let server =
        serve_plainly(axum::Router::new().route(&this_month, axum::routing::get(async || packed)))
            .await;

    let url = |name: &str| PathBuf::from(format!("http://{server}/{name}?key=secret"));
    let app =
        with_files(vec![url("missing.mmdb"), url("dbip-{month}.mmdb.gz"), file("old", "AU")]).await;
    until("the download", async || located(&app).await[0] == "NZ").await;
    let status = app.get("/v1/status").await.to_string();
    assert!(status.contains("DB-IP") && !status.contains("secret"), "{status}");
}

#[tokio::test]
async fn an_old_file_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    for (days, warnings) in [(30, 0), (200, 1)] {
        let mut database = database_of("", json!({"country_code": "AU"}));
        database.metadata.build_epoch = (jiff::Timestamp::now().as_second() - days * 86_400) as u64;
        let path = folder.path().join("countries.mmdb");
        std::fs::write(&path, database.write_to(Vec::new()).unwrap()).unwrap();
        let status = with_files(vec![path]).await.get("/v1/status").await;
        assert_eq!(status["warnings"].as_array().unwrap().len(), warnings, "{status}");
    }
}
