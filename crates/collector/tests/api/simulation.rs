//! Questions about seeded traffic in which the truth is known.

use serde_json::Value;
use ttft_api::SiteSettings;
use ttft_simulate::{Conditions, Scenario};
use ttft_store::Store;

use crate::app::TestApp;

/// The second of each scenario's two weeks.
const WEEK: &str = "from=2026-06-08&to=2026-06-15";

pub fn scenario(samples: u64, from_share: f64, change: impl Fn(&mut Conditions)) -> Scenario {
    let mut scenario =
        Scenario { end: "2026-06-15T00:00:00Z".parse().unwrap(), ..Scenario::healthy(samples, 14) };
    scenario.change_after(from_share, change);
    scenario
}

/// `route` may have a query.
pub async fn ask(scenario: &Scenario, route: &str) -> Value {
    let app = TestApp::new().await;
    let store = Store::open(app.database.clone()).await.unwrap();
    let settings = SiteSettings { retention_days: 3650, ..SiteSettings::default() };
    let site = store.add_site("trial", &settings, true).await.unwrap().unwrap();
    for batch in Vec::from_iter(scenario.samples()).chunks(2_000) {
        store.write_patiently(site.id, batch.to_vec()).await.unwrap();
    }
    let (route, query) = route.split_once('?').unwrap_or((route, ""));
    let answer = app.get(&format!("/v1/sites/trial/{route}?{WEEK}&{query}")).await;
    assert_eq!(answer["simulated"], true);
    // A test makes many of these, and their connections would use up the shared cluster's.
    app.collector.stop().await;
    store.close().await;
    answer
}
