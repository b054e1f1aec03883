//! Verdicts on a whole period: findings, patience and excess waits.

use ttft_api::{Group, InsightParams, ReportParams, SelectionParams, WaitParam};
use ttft_sample::{Label, Number, Sample};

use crate::memory::{Memory, between, page_hash, wait_for};
use crate::worlds::{DAY, HealthySite, World, lengthen};

fn whole(site: &HealthySite) -> SelectionParams {
    between(site.end - 2 * DAY, site.end)
}

#[test]
fn one_frozen_page_makes_no_finding() {
    let mut site = World::Restless.site(200, 1, 1);
    let is_german = |it: &&mut Sample| {
        it[Label::Country].as_deref() == Some("DE") && it[Number::TtftMs].is_some()
    };
    let frozen = site.samples.iter_mut().find(is_german).unwrap();
    lengthen(frozen, Number::RenderMs, 300_000.0);
    lengthen(frozen, Number::TlsMs, 30_000.0);
    let answer = wait_for(ttft_analysis::insights(
        Memory::of(&site.samples).site(),
        &whole(&site),
        &InsightParams::default(),
    ));
    let sentences = Vec::from_iter(answer.findings.iter().map(|it| &it.sentence));
    assert!(
        !answer.too_few
            && sentences.iter().all(|it| !it.contains("Rendering") && !it.contains("Germany")),
        "{sentences:?}"
    );
}

#[test]
fn patience_is_told_only_from_enough_people_who_left() {
    let summary = |turns: usize, left: usize| {
        let mut site = World::Restless.site(400, 1, 1);
        site.samples.truncate(turns);
        for (at, sample) in site.samples.iter_mut().enumerate() {
            // The last to be served waits a little longer than anyone who left.
            let wait = if at == left { 1_900.0 } else { 300.0 };
            sample[Label::Outcome] = Some(if at < left { "abandoned" } else { "ok" }.into());
            (sample[Number::TtftMs], sample[Number::E2eMs]) =
                ((at >= left).then_some(wait), Some(if at < left { 1_500.0 } else { wait }));
            sample[Number::TtftMs].iter_mut().filter(|_| at % 10 == 9).for_each(|it| *it = 1_200.0);
        }
        let answer = wait_for(ttft_analysis::patience(
            Memory::of(&site.samples).site(),
            &whole(&site),
            &WaitParam::default(),
        ));
        assert_eq!(answer.too_few, answer.points.iter().all(|it| it.given_up.value < Some(0.5)));
        answer.summary
    };
    assert_eq!(
        summary(601, 1),
        "Too few to tell how long people will wait: 1 of 601 turns was given up."
    );
    assert!(summary(0, 0).starts_with("Too few to tell"));
    assert_eq!(summary(601, 60), "About half give up within 2 s. 60 of 601 turns were given up.");
}

/// All countries are as near, but Japan has only the large model, and Brazil is far by so much.
fn excesses(turns: u64, seed: u64, far_ms: f64) -> Vec<Group> {
    let mut site = World::Restless.site(turns / 2, 1, seed);
    for sample in &mut site.samples {
        let is_large = sample[Label::Model].as_deref() == Some("large");
        let country = ["DE", "US", "BR", if is_large { "JP" } else { "DE" }]
            [(page_hash(sample) >> 32) as usize % 4];
        sample[Label::Country] = Some(country.into());
        if country == "BR" && sample[Number::TtftMs].is_some() {
            lengthen(sample, Number::TransitMs, far_ms);
        }
    }
    let params = ReportParams { order: Some("Excess".into()), ..Default::default() };
    wait_for(ttft_analysis::report(Memory::of(&site.samples).site(), &whole(&site), &params)).groups
}

#[test]
fn a_far_country_has_an_excess_and_one_that_favours_the_large_model_has_none() {
    let groups = excesses(4_000, 1, 200.0);
    let of = |country: &str| {
        groups.iter().find(|it| it.key["country"].as_deref() == Some(country)).unwrap()
    };
    let (brazil, japan) = (groups[0].excess.as_ref().unwrap(), of("JP").excess.as_ref().unwrap());
    assert_eq!(
        (groups[0].key["country"].as_deref(), brazil.mostly_in.as_deref()),
        (Some("BR"), Some("transit_ms"))
    );
    assert!(
        brazil.ms.low < Some(200.0) && brazil.ms.high > Some(200.0) && brazil.ms.low > Some(150.0)
    );
    assert!((brazil.phases.values().sum::<f64>() - brazil.ms.value.unwrap()).abs() < 0.5);
    assert!((brazil.total_seconds / groups[0].figures.measured as f64 - 0.2).abs() < 0.03);
    assert!(of("JP").figures.percentiles["p50"].value > of("BR").figures.percentiles["p50"].value);
    assert!(japan.ms.low < Some(0.0) && japan.mostly_in.is_none());
}

#[test]
fn with_no_far_country_few_are_said_to_have_an_excess() {
    let groups = Vec::from_iter((0..40).flat_map(|seed| excesses(20 + 30 * seed, seed, 0.0)));
    let claims =
        groups.iter().filter(|it| it.excess.as_ref().is_some_and(|it| it.mostly_in.is_some()));
    assert!(20 * claims.count() <= groups.len());
}
