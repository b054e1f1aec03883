//! One transaction: claim the ids, then copy the rows whose ids were new.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use jiff::civil::Date;
use sqlx::postgres::PgConnectOptions;
use sqlx::types::Uuid;
use sqlx::{Connection, PgConnection, PgPool};
use ttft_question::SiteId;
use ttft_sample::Sample;

use super::{Committer, Encoded, Written};
use crate::Error;
use crate::blocks::marks::Marks;
use crate::columns::{self, COPY_STATEMENT, copy_data};
use crate::selection::{day_of, start_of};

/// If the link is cut mid-transaction, Postgres must let go of the ids so that a retry can have them.
/// Planning [`CLAIM`] anew would take longer than running it.
const BEGIN: &str = "BEGIN;
    SET LOCAL idle_in_transaction_session_timeout = '10s';
    SET LOCAL plan_cache_mode = force_generic_plan";

/// One statement, since a small commit's time goes into its round trips. It locks the sites that still
/// exist, so that removing one waits for this commit and finds its rows. It claims their ids, waiting
/// for any claim that is not yet committed elsewhere. And it marks the rows as unsealed.
fn claim_statement(on_conflict: &str) -> String {
    format!(
        "WITH living AS (SELECT id FROM sites WHERE id = ANY($4) FOR KEY SHARE),
         claimed AS (
             INSERT INTO recent_ids (id, site_id)
             SELECT * FROM unnest($1::uuid[], $2::int[]) AS given (id, site_id)
             WHERE site_id = ANY(ARRAY(TABLE living)) {on_conflict} RETURNING id, site_id
         ),
         marked AS (
             INSERT INTO unsealed (batch, day, site_id, earliest, latest, samples)
             SELECT $3, (earliest AT TIME ZONE 'UTC')::date, *
             FROM unnest($4::int[], $5::timestamptz[], $6::timestamptz[], $7::int[])
                 AS mark (site_id, earliest, latest, samples)
             WHERE site_id = ANY(ARRAY(TABLE living)) AND EXISTS (TABLE claimed)
         )
         SELECT ARRAY(TABLE living), coalesce(array_agg(id), '{{}}'), coalesce(array_agg(site_id), '{{}}')
         FROM claimed"
    )
}

static CLAIM: LazyLock<String> = LazyLock::new(|| claim_statement("ON CONFLICT DO NOTHING"));
/// Takes half the time, but one duplicate fails it.
static CLAIM_ALL: LazyLock<String> = LazyLock::new(|| claim_statement(""));
/// With fewer, the time goes into round trips either way.
const MANY_ROWS: usize = 200;
/// Duplicates come in bouts, and each failure is a line in Postgres's log.
const WARY_FOR: Duration = Duration::from_mins(1);
const UNIQUE_VIOLATION: &str = "23505";

pub struct Copier {
    options: PgConnectOptions,
    /// Its own connection, so that reports cannot keep it waiting for one.
    session: Option<Session>,
}

impl Copier {
    /// One can copy while the other waits for the disk.
    pub fn pair(options: &PgConnectOptions) -> [Self; 2] {
        [(); 2].map(|()| Self { options: options.clone(), session: None })
    }
}

impl Committer for Copier {
    const PAUSE_AFTER_FEW: Duration = Duration::ZERO;

    fn encode(site: SiteId, sample: &Sample) -> Vec<u8> {
        columns::encode(site, sample)
    }

    /// After any failure the session is dropped, since its state is unknown.
    async fn commit(&mut self, rows: &[&Encoded]) -> Result<Vec<Written>, Error> {
        // An old session may predate a restart or a dropped partition, so its failure proves nothing.
        if let Some(mut session) = self.session.take()
            && let Ok(written) = session.commit(rows).await
        {
            self.session = Some(session);
            return Ok(written);
        }
        let mut session = Session::open(&self.options).await?;
        let written = session.commit(rows).await?;
        self.session = Some(session);
        Ok(written)
    }
}

struct Session {
    connection: PgConnection,
    days_with_partitions: HashSet<Date>,
    last_duplicate: Option<Instant>,
}

impl Session {
    async fn open(options: &PgConnectOptions) -> Result<Self, Error> {
        let connection = PgConnection::connect_with(options).await?;
        Ok(Self { connection, days_with_partitions: HashSet::default(), last_duplicate: None })
    }

    async fn commit(&mut self, rows: &[&Encoded]) -> Result<Vec<Written>, Error> {
        self.ensure_partitions(rows).await?;
        if rows.len() >= MANY_ROWS && self.last_duplicate.is_none_or(|it| it.elapsed() > WARY_FOR) {
            match self.write(&CLAIM_ALL, rows).await {
                Err(error) if error.sql_state().as_deref() == Some(UNIQUE_VIOLATION) => {}
                outcome => return outcome,
            }
        }
        let written = self.write(&CLAIM, rows).await?;
        if written.contains(&Written::Duplicate) {
            self.last_duplicate = Some(Instant::now());
        }
        Ok(written)
    }

    async fn write(
        &mut self,
        claiming: &'static str,
        rows: &[&Encoded],
    ) -> Result<Vec<Written>, Error> {
        let batch = rand::random();
        let mut transaction = self.connection.begin_with(BEGIN).await?;
        let written = claim(&mut transaction, claiming, batch, rows).await?;
        let new_rows =
            rows.iter().zip(&written).filter(|(_, written)| **written == Written::Stored);
        let new_rows = Vec::from_iter(new_rows.map(|(row, _)| *row));
        // A write of nothing asks whether rows would be taken.
        if !new_rows.is_empty() || rows.is_empty() {
            let mut copy = transaction.copy_in_raw(&COPY_STATEMENT).await?;
            copy.send(copy_data(batch, &new_rows)).await?;
            copy.finish().await?;
        }
        transaction.commit().await?;
        Ok(written)
    }

    async fn ensure_partitions(&mut self, rows: &[&Encoded]) -> Result<(), Error> {
        let days = BTreeSet::from_iter(rows.iter().map(|row| day_of(row.time)));
        for day in days {
            if self.days_with_partitions.insert(day) {
                let ensure = sqlx::query("SELECT ensure_samples_partition($1)")
                    .bind(jiff_sqlx::Date::from(day));
                ensure.execute(&mut self.connection).await?;
            }
        }
        Ok(())
    }
}

/// What is to become of each row.
async fn claim(
    connection: &mut PgConnection,
    statement: &'static str,
    batch: i64,
    rows: &[&Encoded],
) -> Result<Vec<Written>, Error> {
    let key_of = |row: &&Encoded| (Uuid::from_u128(row.id.0), row.site);
    let mut keys = Vec::from_iter(rows.iter().map(key_of));
    // All writers claim in one order, so none can deadlock.
    keys.sort_unstable();
    let (ids, sites): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
    let marks = Marks::of(rows.iter().map(|row| (row.site, row.time)));
    let (living, ids, sites): (Vec<SiteId>, Vec<Uuid>, Vec<SiteId>) =
        (sqlx::query_as(statement).bind(ids).bind(sites).bind(batch))
            .bind(marks.sites)
            .bind(marks.earliest)
            .bind(marks.latest)
            .bind(marks.samples)
            .fetch_one(connection)
            .await?;
    let mut claimed = HashSet::from_iter(ids.into_iter().zip(sites));
    let written = |row| Written::of(claimed.remove(&key_of(row)), living.contains(&row.site));
    Ok(rows.iter().map(written).collect())
}

/// Once a day is enough, since every later write adds its own id. The note that it was done is an id
/// of the site's negative, which no sender can write, and which expires with the others.
pub async fn recall_ids(pool: &PgPool, site: SiteId, day: Date) -> Result<(), Error> {
    let insert = sqlx::query(
        "WITH due AS (
             INSERT INTO recent_ids (id, site_id) VALUES ($3, -$1) ON CONFLICT (id, site_id)
             DO UPDATE SET seen_on = excluded.seen_on WHERE recent_ids.seen_on < excluded.seen_on RETURNING 1)
         INSERT INTO recent_ids (id, site_id)
         SELECT DISTINCT id, site_id FROM samples
         WHERE EXISTS (TABLE due) AND site_id = $1 AND time >= $2 AND time < $2 + interval '24 hours'
         ORDER BY id ON CONFLICT (id, site_id) DO UPDATE SET seen_on = excluded.seen_on
         WHERE recent_ids.seen_on < excluded.seen_on",
    );
    let (start, note) = (start_of(day), Uuid::from_u128(start_of(day).as_second() as u128));
    insert.bind(site).bind(jiff_sqlx::Timestamp::from(start)).bind(note).execute(pool).await?;
    Ok(())
}
