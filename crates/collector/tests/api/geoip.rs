//! MMDB files in each publisher's layout. The real DB-IP files are in the end-to-end tests.

use std::path::PathBuf;

use maxminddb_writer::paths::IpAddrWithMask;
use serde::Serialize;
use serde_json::{Value, json};
use ttft_collector::{Collector, Config, LocationConfig};
use ttft_store::{Store, testing};

use crate::app::{TestApp, until};
use crate::location::{behind_proxy, place};

/// A file whose one record covers 192.0.2.0/24.
fn write_mmdb(path: PathBuf, database_type: &str, record: impl Serialize) -> PathBuf {
    let mut database = maxminddb_writer::Database::default();
    database.metadata.database_type = database_type.into();
    database.metadata.binary_format_major_version = 2;
    let data = database.insert_value(record).unwrap();
    database.insert_node("192.0.2.0/24".parse::<IpAddrWithMask>().unwrap(), data);
    std::fs::write(&path, database.write_to(Vec::new()).unwrap()).unwrap();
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
