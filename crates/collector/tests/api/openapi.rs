//! The API's description, held against what the API answers.

use serde_json::{Value, json};
use ttft_api::SiteSettings;
use ttft_simulate::Scenario;
use ttft_store::Store;

use crate::app::TestApp;

/// The schema with all that it refers to or is made of.
fn parts<'a>(document: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().map(|path| document.pointer(&path[1..]).expect(path));
    let lists = ["allOf", "oneOf"].map(|key| schema[key].as_array());
    let inner = lists.into_iter().flatten().flatten().chain(referred);
    inner.flat_map(|one| parts(document, one)).chain([schema]).collect()
}

fn assert_describes(document: &Value, schema: &Value, answer: &Value, place: &str) {
    let parts = parts(document, schema);
    let find = |pointer: &str| parts.iter().find_map(|part| part.pointer(pointer));
    let members = match answer {
        Value::Array(items) => Vec::from_iter(items.iter().map(|item| ("/items".into(), item))),
        Value::Object(fields) if find("/properties").is_some() => {
            fields.iter().map(|(name, value)| (format!("/properties/{name}"), value)).collect()
        }
        _ => Vec::new(),
    };
    for (pointer, member) in members {
        let place = format!("{place}{pointer}");
        let schema = find(&pointer).unwrap_or_else(|| panic!("{place} is not described"));
        assert_describes(document, schema, member, &place);
    }
}

#[tokio::test]
async fn every_answer_has_only_the_fields_that_are_described() {
    let app = TestApp::new().await;
    let store = Store::open(app.database.clone()).await.unwrap();
    let site = store.add_site("trial", &SiteSettings::default(), true).await.unwrap().unwrap();
    let samples = Vec::from_iter(Scenario::new(1_000, 1).samples());
    let id = samples[0].id.to_string();
    store.write_patiently(site.id, samples).await.unwrap();
    app.add_token(json!({"role": "read"})).await;

    let document = app.get("/openapi.json").await;
    let mut marked = Vec::new();
    for (template, operations) in document["paths"].as_object().unwrap() {
        let schema =
            &operations["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        if schema.is_null() {
            continue;
        }
        let name = template.rsplit('/').next().unwrap();
        let query = match name {
            "report" => "?interval=6h&histogram=true",
            "compare" => "?a=cache:miss&b=cache:prefix",
            "preview" | "backtest" => "?when=silence",
            _ => "",
        };
        let answer =
            app.get(&(template.replace("{site}", "trial").replace("{id}", &id) + query)).await;
        assert_describes(&document, schema, &answer, template);
        marked.extend((answer["simulated"] == true).then_some(name));
    }
    marked.sort_unstable();
    assert_eq!(
        marked.join(" "),
        "alerts backtest budget compare explain insights load patience preview report samples slowest summary tags waiting {id} {site}"
    );
}
