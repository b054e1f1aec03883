use jiff::ToSpan;
use serde_json::{Value, json};
use ttft_question::Selection;
use ttft_sample::{Field, Filter, Number, Text, Unit};
use ttft_store::{Cursor, Order, Ranking};

use crate::engines::on_each_engine;
use crate::{TestStore, days_ago, sample, selection};

on_each_engine!(
    every_declared_field_has_a_column_and_comes_back_as_it_was_written,
    sql_picks_the_samples_that_a_filter_accepts,
    pages_skip_and_repeat_nothing_when_times_are_equal,
    pages_in_the_order_of_a_number_are_those_that_sorting_gives,
    pages_of_a_rare_or_a_common_value_are_those_that_reading_every_row_gives,
);

async fn every_declared_field_has_a_column_and_comes_back_as_it_was_written(test: TestStore) {
    let fields = Field::all().zip(1..).map(|(field, at): (_, u32)| {
        let value = match field {
            Field::Number(number) if number.unit() == Unit::Probability => json!(0.001),
            Field::Number(number) if number.unit() == Unit::Count => json!(1_000_000_000 - at),
            Field::Number(_) => json!(86_399_000.1 + f64::from(at)),
            Field::Label(label) => match label.text() {
                Text::OneOf(choices) => json!(choices[1]),
                Text::Code => json!("SA"),
                _ => json!(format!("'; -- \\ 字 {at}")),
            },
            Field::Flag(_) => json!(at % 2 == 0),
            Field::Tags => json!({"plan": "\"pro\""}),
            Field::Timeline => {
                json!([{"kind": "tool", "name": "'\"\\ 字", "start_ms": 0.1, "end_ms": 86_399_000.1}])
            }
        };
        (field.name(), value)
    });
    let written = vec![
        sample(u128::MAX, days_ago(1), Value::from_iter(fields)),
        sample(1, days_ago(0), json!({})),
    ];
    test.store.write(test.site, written.clone()).await.unwrap();
    assert_eq!(
        test.store
            .samples(&Selection::all_of(test.site), Order::OldestFirst, None, 9)
            .await
            .unwrap(),
        written
    );
}

async fn sql_picks_the_samples_that_a_filter_accepts(test: TestStore) {
    let noon = "2026-07-01T12:00:00Z".parse().unwrap();
    let samples = vec![
        sample(
            1,
            noon,
            json!({"model": "a", "browser": "Chrome", "hidden": true, "input_tokens": 250, "turn": 1}),
        ),
        sample(
            2,
            noon,
            json!({"model": "A", "hidden": false, "prompt_bytes": 999, "timezone": "Europe/Berlin"}),
        ),
        sample(
            3,
            noon,
            json!({"model": "' OR 1=1 --", "tags": {"plan": "pro"}, "input_tokens": 64000, "prompt_bytes": 1}),
        ),
        sample(4, noon, json!({"timezone": "Mars/Olympus"})),
    ];
    test.store.write(test.site, samples.clone()).await.unwrap();
    for (typed, ids) in [
        ("model:a", vec![1]),
        ("model!=a", vec![2, 3, 4]),
        ("model:A,", vec![2, 4]),
        ("model:' OR 1=1 --", vec![3]),
        ("browser:CHROME", vec![1]),
        ("hidden:false", vec![2]),
        ("tag.plan:pro", vec![3]),
        ("prompt_size:0-250", vec![2]),
        ("prompt_size:250-1k,64k+", vec![1, 3]),
        ("turn:1", vec![1]),
        ("hour:14", vec![2]),
        ("input_tokens>250", vec![3]),
        ("input_tokens>=249.5", vec![1, 3]),
        ("input_tokens<64000", vec![1]),
        ("input_tokens!=250", vec![2, 3, 4]),
        ("input_tokens:", vec![2, 4]),
        ("model^=A", vec![1, 2]),
        ("model^=%", vec![]),
        ("tag.plan^=_r", vec![]),
        ("tag.plan^=PR", vec![3]),
        ("id:00000000000000000000000000000004", vec![4]),
    ] {
        let filter: Filter = typed.parse().unwrap();
        let accepted = samples.iter().filter(|sample| filter.passes(sample));
        assert_eq!(Vec::from_iter(accepted.map(|sample| sample.id.0)), ids, "{typed} in Rust");
        assert_eq!(test.ids(test.site, &[typed]).await, ids, "{typed} in SQL");
    }
}

async fn pages_skip_and_repeat_nothing_when_times_are_equal(test: TestStore) {
    let times = [days_ago(9), days_ago(1), days_ago(0)];
    let wide = |id: u128| ((id / 2) << 125) | ((id % 2) << 63);
    test.store
        .write(
            test.site,
            (0..12).map(|id| sample(wide(id), times[id as usize / 4], json!({}))).collect(),
        )
        .await
        .unwrap();
    for (order, expected) in [
        (Order::OldestFirst, Vec::from_iter((0..12).map(wide))),
        (Order::NewestFirst, (0..12).rev().map(wide).collect()),
    ] {
        let (mut ids, mut after) = (Vec::new(), None);
        while let page @ [.., last] =
            &test.store.samples(&Selection::all_of(test.site), order, after, 5).await.unwrap()[..]
        {
            ids.extend(page.iter().map(|sample| sample.id.0));
            after = Some(Cursor::after(last, None).to_string().parse().unwrap());
        }
        assert_eq!(ids, expected);
    }
}

async fn pages_in_the_order_of_a_number_are_those_that_sorting_gives(test: TestStore) {
    let samples = Vec::from_iter((0..40).map(|id| {
        let value = (id % 4 > 0).then_some((id * 7 % 9) as f64 / 10.0);
        let outcome = if id % 5 == 0 { "error" } else { "ok" };
        let fields = json!({"e2e_ms": value, "tokens_per_s": value, "outcome": outcome});
        sample(id, days_ago(id as i64 % 3), fields)
    }));
    test.store.write(test.site, samples.clone()).await.unwrap();
    for (number, is_greatest_first, limit) in
        [(Number::E2eMs, true, 7), (Number::TokensPerS, false, 10), (Number::E2eMs, false, 99)]
    {
        let mut expected = samples.clone();
        expected.sort_by_key(|sample| {
            let tenths = sample[number].map(|value| (value * 10.0).round() as i32);
            let rank = tenths.map_or(i32::MAX, |it| if is_greatest_first { -it } else { it });
            (rank, std::cmp::Reverse((sample.time, sample.id)))
        });
        let (all, ranking) = (Selection::all_of(test.site), Ranking { number, is_greatest_first });
        let (mut listed, mut after) = (Vec::new(), None);
        while let page @ [.., last] =
            &test.store.ranked(&all, ranking, after, limit).await.unwrap()[..]
        {
            listed.extend(page.iter().map(|sample| sample.id));
            after = Some(Cursor::after(last, Some(number)).to_string().parse().unwrap());
        }
        assert_eq!(listed, Vec::from_iter(expected.iter().map(|sample| sample.id)));
    }
}

async fn pages_of_a_rare_or_a_common_value_are_those_that_reading_every_row_gives(test: TestStore) {
    let start = days_ago(1);
    // In pairs, each on the edge of a slice of the periods below.
    let samples = (0..200).map(|id| {
        let fields = json!({"model": if id % 37 < 3 { "rare" } else { "common" }});
        sample(id, start + (id as i64 / 2 * 5).minutes(), fields)
    });
    test.store.write(test.site, samples.collect()).await.unwrap();
    for (filter, count) in [("model:rare", 18), ("model:common", 182), ("model:none", 0)] {
        for from in [
            None,
            Some(start),
            Some(start - 500.microseconds()),
            Some(start - 59_999_500.microseconds()),
        ] {
            let to = from.map(|from| from + 500.minutes());
            let picked = Selection { from, to, ..selection(test.site, &[filter]) };
            let (mut listed, mut after) = (Vec::new(), None);
            while let page @ [.., last] =
                &test.store.newest(&picked, after, count / 3 + 1).await.unwrap()[..]
            {
                listed.extend(page.iter().map(|sample| sample.id));
                after = Some(Cursor::after(last, None));
            }
            let all = test.store.samples(&picked, Order::NewestFirst, None, 999).await.unwrap();
            assert_eq!(all.len(), count as usize);
            assert_eq!(
                listed,
                Vec::from_iter(all.iter().map(|sample| sample.id)),
                "{filter} {from:?}"
            );
        }
    }
}
