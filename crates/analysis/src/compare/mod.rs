//! Two slices of a site's samples, side by side.

mod answer;
mod mix;
mod request;
mod words;

use indexmap::IndexSet;
use ttft_api::{CompareParams, Comparison, SelectionParams, Verdict};
use ttft_question::{Groups, Question, Selection, Split, off_the_runtime};
use ttft_sample::Number;

use self::answer::answer;
use self::mix::Mix;
pub use self::request::Request;
use crate::error::Error;
use crate::history::find_history_problems;
use crate::parameters::parts;
use crate::site::Site;
use crate::unattributed::unattributed;

/// Whether slice b is faster or slower than slice a, and whether it fails more.
pub async fn compare(
    site: Site<'_>,
    both: &SelectionParams,
    params: &CompareParams,
) -> Result<Comparison, Error> {
    let request = Request::read(params, both, site.id)?;
    let (mut comparison, of_a, of_b) = tokio::try_join!(
        compare_slices(site, request.clone()),
        unattributed(site, &request.a),
        unattributed(site, &request.b),
    )?;
    (comparison.a.unattributed, comparison.b.unattributed) = (of_a, of_b);
    // Turns that fail take their slow waits with them.
    if comparison.b.may_hide_failures() && comparison.verdict == Verdict::Faster {
        (comparison.verdict, comparison.explained_by) = (Verdict::CannotTell, None);
    }
    comparison.summary = words::summary(&comparison, request.metric);
    let mut problems = find_history_problems(site, &request.a, &request.hold).await?;
    problems.extend(find_history_problems(site, &request.b, &request.hold).await?);
    comparison.summary.extend(IndexSet::<_>::from_iter(problems).iter().map(|it| format!(" {it}")));
    Ok(comparison)
}

pub async fn compare_slices(site: Site<'_>, request: Request) -> Result<Comparison, Error> {
    let strata = mix::shared_strata(site, &request).await?;
    let question = |selection: &Selection| Question {
        by: request.hold.clone(),
        groups: Groups::Listed(strata.clone()),
        split: Split::Pages,
        objectives: site.objectives.into(),
        sums: Number::PHASES.into_iter().chain(parts(request.metric)).collect(),
        ..Question::new(selection.clone(), request.metric)
    };
    let (a, b) = (question(&request.a), question(&request.b));
    let (a, b) = tokio::try_join!(site.ask(&a), site.ask(&b))?;
    let simulated = site.simulated;
    let judge = move || answer(&request, simulated, Mix::equal(&a, &b, &request));
    Ok(off_the_runtime(judge).await)
}
