//! Turns that have said that they are open, until their end comes or they fall silent.
//!
//! They are in Postgres whichever engine holds the samples, so that all collectors share them.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use sqlx::types::{Json, Uuid};
use ttft_question::{Selection, SiteId};
use ttft_sample::limits::{OPEN_AFTER_MS, OPEN_AGAIN_MS};
use ttft_sample::{Ending, Number, Sample, SampleId};

use crate::json_rows::read_all;
use crate::{Error, Store};

/// A turn that misses two of its reports is not counted as waiting.
const STILL_THERE: SignedDuration = SignedDuration::from_millis(2 * OPEN_AGAIN_MS as i64 + 5_000);
/// A hidden tab's timers may run only once a minute, and a beacon is tried again as seldom.
const SILENT: SignedDuration = SignedDuration::from_mins(4);
/// A restart takes less. Few turns both end and lose their page in so short a time.
const OUTAGE: SignedDuration = SignedDuration::from_mins(1);
const SILENT_AT_ONCE: i32 = 1_000;
/// Of one site.
const MOST_READ: i32 = 100_000;

#[derive(Deserialize)]
pub struct SilentTurn {
    pub site: SiteId,
    pub sample: Sample,
    /// It fell silent during an outage of ours, so its end may have been sent.
    pub is_doubted: bool,
}

fn moment(time: Timestamp) -> jiff_sqlx::Timestamp {
    time.into()
}

impl Store {
    /// Each sample is what its turn would be if the user left now.
    pub async fn note_open_turns(
        &self,
        site: SiteId,
        samples: &[Sample],
        now: Timestamp,
    ) -> Result<(), Error> {
        let open_ms = |sample: &Sample| now.duration_since(sample.time).as_millis_f64();
        let is_waiting = |sample: &Sample| {
            Ending::of(sample).is_unanswered()
                && sample[Number::FinalAnswerMs].is_none()
                && open_ms(sample) >= OPEN_AFTER_MS.into()
        };
        let upsert = sqlx::query(
            "INSERT INTO open_turns (site_id, id, sample, open_ms, is_waiting, heard_at)
             SELECT DISTINCT ON (id) $1, id, sample::json, open_ms, is_waiting, $6
             FROM unnest($2::uuid[], $3::text[], $4::float8[], $5::bool[]) AS new (id, sample, open_ms, is_waiting)
             WHERE $1 IN (SELECT id FROM sites) ORDER BY id, open_ms DESC
             ON CONFLICT (site_id, id) DO UPDATE
             SET (sample, open_ms, is_waiting, heard_at, doubted_at) =
                 (excluded.sample, excluded.open_ms, excluded.is_waiting, excluded.heard_at, NULL)
             WHERE excluded.open_ms >= open_turns.open_ms",
        );
        let json = |sample| serde_json::to_string(sample).expect("a sample is always JSON");
        (upsert.bind(site))
            .bind(Vec::from_iter(samples.iter().map(|sample| Uuid::from_u128(sample.id.0))))
            .bind(Vec::from_iter(samples.iter().map(json)))
            .bind(Vec::from_iter(samples.iter().map(open_ms)))
            .bind(Vec::from_iter(samples.iter().map(is_waiting)))
            .bind(moment(now))
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn forget_open_turns(&self, site: SiteId, ids: &[SampleId]) -> Result<(), Error> {
        let ids = Vec::from_iter(ids.iter().map(|id| Uuid::from_u128(id.0)));
        let close = sqlx::query(
            "INSERT INTO open_turns (site_id, id, open_ms, is_waiting, heard_at)
             SELECT DISTINCT $1, id, 'infinity'::float8, false, now() FROM unnest($2::uuid[]) AS id
             WHERE $1 IN (SELECT id FROM sites) ORDER BY id
             ON CONFLICT (site_id, id) DO UPDATE SET (sample, open_ms, is_waiting, heard_at) =
                 (NULL, excluded.open_ms, false, excluded.heard_at)",
        );
        close.bind(site).bind(ids).execute(&self.pool).await?;
        Ok(())
    }

    /// Otherwise what has been deleted could come back minutes later.
    pub(crate) async fn forget_open_turns_of(&self, selection: &Selection) -> Result<(), Error> {
        let select = sqlx::query_scalar(
            "SELECT sample FROM open_turns WHERE site_id = $1 AND sample IS NOT NULL",
        );
        let open: Vec<Sample> = read_all(&self.pool, select.bind(selection.site)).await?;
        let picked = open.iter().filter(|sample| selection.picks(sample));
        self.forget_open_turns(selection.site, &Vec::from_iter(picked.map(|it| it.id))).await
    }

    pub(crate) async fn waiting(&self, site: SiteId) -> Result<Vec<Sample>, Error> {
        let select = sqlx::query_scalar(
            "SELECT sample FROM open_turns WHERE site_id = $1 AND is_waiting AND heard_at > $2 LIMIT $3",
        );
        let select = select.bind(site).bind(moment(Timestamp::now() - STILL_THERE));
        read_all(&self.pool, select.bind(MOST_READ)).await
    }

    /// For each site's name.
    pub async fn count_waiting(&self) -> Result<Vec<(String, i64)>, Error> {
        let select = sqlx::query_as(
            "SELECT name, count(site_id) FROM sites
             LEFT JOIN open_turns ON site_id = sites.id AND is_waiting AND heard_at > $1 GROUP BY name",
        );
        let counts = select.bind(moment(Timestamp::now() - STILL_THERE)).fetch_all(&self.pool);
        Ok(tokio::time::timeout(crate::PATIENCE, counts)
            .await
            .map_err(|_| Error::timed_out())??)
    }

    /// Some of the turns that have been silent for too long. They stay until they are forgotten.
    ///
    /// Call it every few seconds: a long pause between calls is taken for an outage.
    pub async fn silent_turns(&self, now: Timestamp) -> Result<Vec<SilentTurn>, Error> {
        let any = sqlx::query_scalar::<_, bool>("SELECT EXISTS (TABLE open_turns)");
        if any.fetch_one(&self.pool).await? && self.readiness().await.is_err() {
            return Ok(Vec::new());
        }
        let listen = sqlx::query(
            "WITH before AS (SELECT at FROM last_listened FOR UPDATE),
             listened AS (UPDATE last_listened SET at = greatest(before.at, $1) FROM before),
             closed AS (DELETE FROM open_turns WHERE sample IS NULL AND heard_at < $4)
             UPDATE open_turns SET doubted_at = $1 FROM before
             WHERE before.at < $2 AND sample IS NOT NULL
                 AND (doubted_at IS NOT NULL OR heard_at > before.at - make_interval(secs => $3))",
        );
        let listen = listen.bind(moment(now)).bind(moment(now - OUTAGE));
        listen
            .bind(STILL_THERE.as_secs_f64())
            .bind(moment(now - SILENT))
            .execute(&self.pool)
            .await?;

        let select = sqlx::query_scalar::<_, Json<_>>(
            "SELECT json_build_object('site', site_id, 'sample', sample, 'is_doubted', doubted_at IS NOT NULL)
             FROM open_turns WHERE sample IS NOT NULL AND greatest(heard_at, doubted_at) < $1 LIMIT $2",
        );
        read_all(&self.pool, select.bind(moment(now - SILENT)).bind(SILENT_AT_ONCE)).await
    }
}
