//! Releases that are worse than the one before.

use ttft_api::{Difference, Rates};
use ttft_question::{Groups, Question, Selection, Split};
use ttft_sample::{Dimension, Filter, Label};
use ttft_stats::Change;

use super::finding::Found;
use super::rise::{NOTABLE_RISE, NOTABLE_TAIL_RISE, extra_waiting_ms, sure_rise, waits_moved};
use super::study::Study;
use crate::error::Error;

const NOTABLE_FAILURE_RISE: f64 = 0.01;
const LATEST_RELEASES: usize = 4;

pub async fn regressions(study: &Study<'_>) -> Result<Vec<Found>, Error> {
    let span = Selection { from: study.before.from, ..study.period.clone() };
    let release = Dimension::Label(Label::Release);
    let (cuts, _) = span.equal_cuts(100);
    let first_of_period = cuts.partition_point(|cut| Some(*cut) <= study.period.from);
    let question = Question {
        by: vec![release.clone()],
        groups: Groups::Largest { offset: 0, limit: 50 },
        split: Split::Time(cuts),
        ..Question::new(span.clone(), study.metric)
    };
    let groups = study.site.ask(&question).await?.groups.into_iter();
    let mut releases: Vec<_> = groups
        .filter_map(|mut group| {
            Some((group.parts.iter().position(|part| part.samples > 0)?, group.key.remove(0)?))
        })
        .collect();
    releases.sort();

    let mut findings = Vec::new();
    for pair in releases[releases.len().saturating_sub(LATEST_RELEASES)..].windows(2) {
        let [(old_began, old), (began, new)] = pair else { continue };
        if *began < first_of_period || began == old_began {
            continue;
        }
        let filters =
            [old, new].map(|name| Filter::among(release.clone(), vec![Some(name.clone())]));
        let [a, b] = filters.clone().map(|filter| span.and([filter]));
        let comparison = study.compare(study.metric, [&a, &b], &["country"]).await?;
        let Rates { errors, abandoned, unanswered, .. } = &comparison.rates;
        let abandoned = if study.metric.awaits_answer() { unanswered } else { abandoned };
        let rose = |rate: &Difference| {
            rate.change == Change::Worse && rate.difference >= Some(NOTABLE_FAILURE_RISE)
        };
        let is_slower = sure_rise(&comparison, "p50") >= NOTABLE_RISE
            || sure_rise(&comparison, "p95") >= NOTABLE_TAIL_RISE;
        let loses_turns = rose(errors) || rose(abandoned);
        if is_slower || loses_turns {
            let sentence = format!(
                "Release {new} {} than {old}.",
                if is_slower { "is slower" } else { "loses more turns" }
            );
            let lost = |rates: [Option<f64>; 2]| 100.0 * rates.into_iter().flatten().sum::<f64>();
            let evidence = format!(
                "With the same mix of countries, {}; errors and abandoned turns from {:.1}% to {:.1}%.",
                waits_moved(&comparison),
                lost([errors.a, abandoned.a]),
                lost([errors.b, abandoned.b]),
            );
            let [a, b] = filters.map(|filter| filter.to_string());
            let link = study.link(
                &span,
                &[
                    ("view", "compare"),
                    ("metric", study.metric.name()),
                    ("a", &a),
                    ("b", &b),
                    ("hold", "country"),
                ],
            );
            let finding =
                Found::new("release", extra_waiting_ms(&comparison), sentence, evidence, link);
            findings.push(Found { loses_turns, ..finding });
        }
    }
    Ok(findings)
}
