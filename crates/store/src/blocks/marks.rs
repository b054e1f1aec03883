//! What writing and removing samples must leave behind, in the same transaction, for blocks to follow.

use std::collections::BTreeMap;

use jiff::Timestamp;
use sqlx::PgConnection;
use ttft_question::SiteId;

use crate::Error;

/// Voids the blocks of each day that has a row in `gone`, a table with `site_id` and `time`.
pub const VOID_DAYS_OF_GONE: &str = "INSERT INTO unsealed (site_id, day)
    SELECT DISTINCT site_id, (time AT TIME ZONE 'UTC')::date FROM gone";

/// Voids every site's blocks of a day whose partition is dropped.
pub fn void_day(day: jiff::civil::Date) -> String {
    format!(
        "INSERT INTO unsealed (site_id, day) SELECT DISTINCT site_id, day FROM blocks WHERE day = '{day}'"
    )
}

/// The columns of `unsealed` for the rows of one batch. They are marked by the hour, so that a late
/// sample does not have reports search all the rows between it and the others. A mark may also stand
/// for rows that turn out to be duplicates.
pub struct Marks {
    pub sites: Vec<SiteId>,
    pub earliest: Vec<jiff_sqlx::Timestamp>,
    pub latest: Vec<jiff_sqlx::Timestamp>,
    pub samples: Vec<i32>,
}

impl Marks {
    pub fn of(rows: impl Iterator<Item = (SiteId, Timestamp)>) -> Self {
        let mut marks = BTreeMap::new();
        for (site, time) in rows {
            let (earliest, latest, samples) =
                marks.entry((site, time.as_second().div_euclid(3_600))).or_insert((time, time, 0));
            (*earliest, *latest, *samples) = (time.min(*earliest), time.max(*latest), *samples + 1);
        }
        Self {
            sites: marks.keys().map(|(site, _)| *site).collect(),
            earliest: marks.values().map(|mark| mark.0.into()).collect(),
            latest: marks.values().map(|mark| mark.1.into()).collect(),
            samples: marks.values().map(|mark| mark.2).collect(),
        }
    }
}

/// The marks go first: that waits for whoever is sealing them, whose blocks can then be seen.
pub async fn forget_site(connection: &mut PgConnection, site: SiteId) -> Result<(), Error> {
    for sql in ["DELETE FROM unsealed WHERE site_id = $1", "DELETE FROM blocks WHERE site_id = $1"]
    {
        sqlx::query(sql).bind(site).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Sealing would drop them too, a moment later. It is always safe, since no report reads them.
pub async fn drop_void_blocks(connection: &mut PgConnection, site: SiteId) -> Result<(), Error> {
    let delete = sqlx::query(
        "DELETE FROM blocks WHERE (site_id, day) IN
             (SELECT site_id, day FROM unsealed WHERE site_id = $1 AND batch IS NULL FOR UPDATE)",
    );
    delete.bind(site).execute(connection).await?;
    Ok(())
}
