use std::time::Duration;

use jiff::{Timestamp, ToSpan};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use serde_json::json;
use ttft_question::{Draw, Groups, Lots, Question, Selection, SiteId, Split, Summarize};
use ttft_sample::{Dimension, Filter, Label, Matching, Number, Objective, Sample, TextFilter};
use ttft_simulate::Scenario;
use ttft_stats::Percentile;
use ttft_store::Error;

use crate::engines::on_each_engine;
use crate::plain_summary::{check, check_drawn};
use crate::{TestStore, sample};

on_each_engine!(
    any_question_or_draw_is_answered_as_by_sorting,
    many_samples_are_within_one_percent_or_exact_on_request_even_if_they_exceed_the_memory,
    the_turns_of_a_page_share_a_fold_and_those_without_one_are_spread,
);

const SIGNS: [&str; 6] = [">", ">=", "<", "<=", ":", "!="];
const END: Timestamp = Timestamp::constant(1_773_650_000, 0);

fn dimensions(list: &str) -> Vec<Dimension> {
    list.split_terminator(',').map(|name| name.parse().unwrap()).collect()
}

/// Realistic samples, and some at the limits of what a field may hold.
fn varied_samples(rng: &mut StdRng) -> Vec<Sample> {
    let mut scenario = Scenario { end: END, ..Scenario::new(3_000, 3) };
    scenario.change_after(0.6, |conditions| conditions.sample_rate = 0.3);
    scenario.change_after(0.9, |conditions| conditions.timing_allowed = false);
    let mut samples = Vec::from_iter(scenario.samples());
    let midnight: Timestamp = "2026-03-15T00:00:00Z".parse().unwrap();
    for (id, ttft_ms) in (0..).zip([0.0, 0.1, 100.0, 100.1, 1_000.0, 1_000.1, 86_400_000.0]) {
        let fields = json!({
            "ttft_ms": ttft_ms, "wait_ms": ttft_ms, "tokens_per_s": ttft_ms / 7e5, "input_tokens": 1_000_000_000,
            "model": "NULL", "route": "\\') OR 1 --\\", "city": "BERLIN", "outcome": "stopped", "tags": {"größe": format!("\"{id}\\")},
        });
        samples.push(sample(id, midnight + (id as i64 - 3).milliseconds(), fields));
    }
    samples.shuffle(rng);
    samples
}

fn any_question(rng: &mut StdRng, site: SiteId, samples: &[Sample]) -> Question {
    let all = Vec::from_iter(
        Dimension::fixed().chain(dimensions("tag.plan,tag.customer,tag.größe,tag.unused")),
    );
    let groupable = Vec::from_iter(all.iter().filter(|dimension| !dimension.is_id()).cloned());
    let paths = [Label::Subdivision, Label::City].map(Dimension::Path);
    let filters = |rng: &mut StdRng, among: &[Dimension], most| {
        let filter = |rng: &mut StdRng| {
            if rng.random_bool(0.3) {
                let (number, sign) = (Number::ALL.choose(rng).unwrap(), SIGNS.choose(rng).unwrap());
                return match samples.choose(rng).unwrap()[*number] {
                    Some(value) => format!("{number}{sign}{value}").parse().unwrap(),
                    None => Filter::lacking(*number),
                };
            }
            let (dimension, count) = (among.choose(rng).unwrap().clone(), rng.random_range(1..4));
            let values =
                samples.choose_multiple(rng, count).map(|one| dimension.of(one).map(String::from));
            let mut values = Vec::from_iter(values);
            let matching = match (rng.random_range(0..10), &dimension, &values[0]) {
                (0..3, ..) => Matching::IsNot,
                (3..7, Dimension::Tag(_) | Dimension::Label(_), Some(value)) => {
                    values =
                        vec![Some(value.chars().take(2).collect::<String>().to_ascii_uppercase())];
                    Matching::StartsWith
                }
                _ => Matching::Is,
            };
            Filter::Text(TextFilter { dimension, matching, values })
        };
        Vec::from_iter((0..rng.random_range(0..=most)).map(|_| filter(rng)))
    };
    // The times and values of real samples, so that some lie exactly on each limit.
    let moment = |rng: &mut StdRng| samples.choose(rng).unwrap().time;
    let number = |rng: &mut StdRng| {
        *[Number::TtftMs, Number::FinalAnswerMs, *Number::ALL.choose(rng).unwrap()]
            .choose(rng)
            .unwrap()
    };
    let objective = |rng: &mut StdRng| {
        let metric = number(rng);
        let [at_most, at_least] = [0.8, 0.3]
            .map(|chance| samples.choose(rng).unwrap()[metric].filter(|_| rng.random_bool(chance)));
        Objective { metric, at_most, at_least, filters: filters(rng, &groupable, 1) }
    };
    let (mut cuts, dimension_count) = (
        Vec::from_iter((0..rng.random_range(2..60)).map(|_| moment(rng))),
        rng.random_range(0..=3),
    );
    cuts.sort();
    let (from, to) = (
        rng.random_bool(0.4).then_some(cuts[0]),
        rng.random_bool(0.4).then_some(cuts[cuts.len() - 1]),
    );
    Question {
        by: [&groupable[..], &paths, &paths]
            .concat()
            .choose_multiple(rng, dimension_count)
            .cloned()
            .collect(),
        groups: Groups::Largest { offset: rng.random_range(0..2), limit: rng.random_range(1..30) },
        split: match rng.random_range(0..5) {
            0 => Split::Pages,
            1 | 2 => Split::Time(cuts[1..cuts.len() - 1].to_vec()),
            _ => Split::None,
        },
        objectives: (0..rng.random_range(0..3)).map(|_| objective(rng)).collect(),
        sums: vec![number(rng), number(rng)],
        ..Question::new(Selection { site, from, to, filters: filters(rng, &all, 3) }, number(rng))
    }
}

async fn any_question_or_draw_is_answered_as_by_sorting(test: TestStore) {
    let mut rng = StdRng::seed_from_u64(11);
    let samples = varied_samples(&mut rng);
    let neighbour = test.add_site("blog", 90).await;
    test.store.write(neighbour, samples[..100].to_vec()).await.unwrap();
    // Postgres has other ways for little memory and for sealed rows.
    let cramped = test.store.clone().with_report_memory(3_000_000);
    let stores = [&test.store, if test.is_on_postgres() { &cramped } else { &test.store }];

    let mut written = 0;
    for end in [1_500, 2_800, samples.len()] {
        test.store.write(test.site, samples[written..end].to_vec()).await.unwrap();
        written = end;
        for _sealed in [false, true] {
            for store in stores.repeat(if test.is_on_postgres() { 20 } else { 10 }) {
                let question = any_question(&mut rng, test.site, &samples);
                check(&store.summarize(&question).await.unwrap(), &question, &samples[..end]);
            }
            for most in [end, end, 300] {
                let Question { selection, by, metric, .. } =
                    any_question(&mut rng, test.site, &samples);
                let (lots, numbers) =
                    (Lots::to_draw(most as u64, end as u64), vec![metric, Number::TokensPerS]);
                let draw = Draw {
                    selection,
                    lots,
                    dimensions: [by, vec![Dimension::Path(Label::City)]].concat(),
                    numbers,
                };
                check_drawn(&test.store.draw(&draw).await.unwrap(), &draw, &samples[..end]);
            }
            test.store.seal(Duration::ZERO).await.unwrap();
        }
    }
}

async fn many_samples_are_within_one_percent_or_exact_on_request_even_if_they_exceed_the_memory(
    test: TestStore,
) {
    let mut rng = StdRng::seed_from_u64(3);
    let samples = Vec::from_iter((0..101_000).map(|id| {
        let mut sample = sample(id, END - rng.random_range(0..7_200_000).milliseconds(), json!({}));
        sample[Number::TtftMs] = Some(rng.random_range(0.0..12.0_f64).exp().floor() / 10.0);
        sample[Number::TokensPerS] = Some(rng.random_range(0.0..200.0));
        sample[Label::Model] = Some(rng.random_range(1..200_u32).ilog2().to_string());
        sample[Label::Route] = Some(rng.random_range(0..1_000).to_string());
        sample
    }));
    for batch in samples.chunks(10_000) {
        test.store.write(test.site, batch.to_vec()).await.unwrap();
    }
    test.store.seal(Duration::ZERO).await.unwrap();

    let store = test.store.clone().with_report_memory(if test.is_on_postgres() {
        1_600_000
    } else {
        16_000_000
    });
    let question = |metric, by, exact_at: &[Percentile]| Question {
        by: dimensions(by),
        groups: Groups::Largest { offset: 1, limit: 3 },
        split: Split::Time(vec![END - 1.hour()]),
        exact_at: exact_at.to_vec(),
        ..Question::new(Selection::all_of(test.site), metric)
    };
    for (store, question) in [
        (&store, question(Number::TtftMs, "model", &[])),
        (&store, question(Number::TokensPerS, "route", &[])),
        (&store, question(Number::TtftMs, "model", &Percentile::DEFAULTS)),
        (&test.store, question(Number::TokensPerS, "", &Percentile::DEFAULTS)),
    ] {
        let summary = store.summarize(&question).await.unwrap();
        assert!(summary.total.whole.values.is_rounded());
        for group in &summary.groups {
            assert_eq!(group.whole.values.is_rounded(), group.whole.samples > 256);
        }
        check(&summary, &question, &samples);
    }
    if test.is_on_postgres() {
        assert!((1..=1_000_000).contains(&store.cached_bytes()));
        assert!(test.store.cached_bytes() > 1_000_000);
    }

    let store = if test.is_on_postgres() { store } else { store.with_report_memory(300_000) };
    let too_many = store.summarize(&question(Number::TtftMs, "route,model", &[])).await;
    assert!(matches!(too_many, Err(Error::TooLarge(_))));
}

async fn the_turns_of_a_page_share_a_fold_and_those_without_one_are_spread(test: TestStore) {
    let samples = (0..1_000).map(|id| match id % 2 {
        0 => sample(id, END, json!({"model": "alone"})),
        _ => sample(id, END, json!({"model": "together", "page": "a"})),
    });
    test.store.write(test.site, samples.collect()).await.unwrap();
    let question = Question {
        by: dimensions("model"),
        groups: Groups::Listed(
            ["together", "unknown", "alone"].map(|model| vec![Some(model.into())]).into(),
        ),
        split: Split::Pages,
        ..Question::new(Selection::all_of(test.site), Number::TtftMs)
    };
    let groups = test.store.summarize(&question).await.unwrap().groups;
    let filled =
        groups.iter().map(|group| group.parts.iter().filter(|part| part.samples > 0).count());
    assert_eq!(Vec::from_iter(filled), [1, 0, 32]);
}
