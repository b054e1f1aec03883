//! A cache that is hit less often than in the period before.

use ttft_question::Selection;
use ttft_stats::Confidence;

use super::finding::Found;
use super::study::Study;
use crate::error::Error;

const NOTABLE_FALL: f64 = 0.1;
/// Turns of one page are alike, so a share is only as sure as if there were this many times fewer.
const TURNS_PER_PAGE: f64 = 8.0;

struct Hits {
    turns: f64,
    share: f64,
    /// Means, which are 0 where there is no such turn.
    hit_wait: f64,
    miss_wait: f64,
}

async fn hits(study: &Study<'_>, period: &Selection) -> Result<Option<Hits>, Error> {
    let groups = study.by(period, "cache").await?;
    let of = |is_hit: bool| {
        let alike = groups
            .iter()
            .filter(|(cache, _)| cache.as_ref().is_some_and(|cache| (cache != "miss") == is_hit));
        let (turns, waited) = alike.fold((0.0, 0.0), |sum, (_, turns)| {
            (sum.0 + turns.count(), sum.1 + turns.count() * turns.mean_wait())
        });
        (turns, waited / f64::max(turns, 1.0))
    };
    let ((hits, hit_wait), (misses, miss_wait)) = (of(true), of(false));
    let turns = hits + misses;
    Ok((turns > 0.0).then(|| Hits { turns, share: hits / turns, hit_wait, miss_wait }))
}

pub async fn fewer_hits(study: &Study<'_>) -> Result<Option<Found>, Error> {
    let Some((before, after)) =
        hits(study, &study.before).await?.zip(hits(study, &study.after).await?)
    else {
        return Ok(None);
    };
    let bounds =
        |hits: &Hits| Confidence::USUAL.around_share(hits.share, hits.turns / TURNS_PER_PAGE);
    let fall = before.share - after.share;
    Ok((fall >= NOTABLE_FALL && bounds(&after).1 < bounds(&before).0).then(|| {
        let sentence = format!(
            "Cache hits fell from {:.0}% to {:.0}% of turns.",
            100.0 * before.share,
            100.0 * after.share
        );
        // Since the share fell, there were hits before and there are misses now.
        let cost =
            after.miss_wait - if after.share > 0.0 { after.hit_wait } else { before.hit_wait };
        let evidence = match cost > 0.0 {
            true => format!("A miss waits {cost:.0} ms longer than a hit, on average."),
            false => "So far, a miss waits no longer than a hit.".into(),
        };
        let link = study.link(&study.after, &[("view", "breakdowns"), ("by", "cache")]);
        Found::new("cache", fall * after.turns * cost, sentence, evidence, link)
    }))
}
