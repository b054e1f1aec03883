//! Every way that data leaves: deletion by filter, a site's removal, and retention.

mod deletion;
mod disk_space;
mod retention;
mod site;

pub use deletion::DeletionStep;
pub use disk_space::{partition_of, partitions};
use jiff::civil::Date;
use jiff_sqlx::ToSqlx;
pub use retention::DAYS_IDS_ARE_KEPT;
use sqlx::PgPool;
use ttft_question::SiteId;

use crate::Error;

/// Those days from `first` to `last` on which a site has samples in Postgres, in order.
async fn days_with_samples(
    pool: &PgPool,
    site: SiteId,
    (first, last): (Date, Date),
) -> Result<Vec<Date>, Error> {
    let select = sqlx::query_scalar::<_, jiff_sqlx::Date>(
        "SELECT DISTINCT day FROM (
             SELECT site_id, day FROM blocks UNION ALL SELECT site_id, day FROM unsealed
             UNION ALL SELECT site_id, day FROM history_blocks
         ) AS held WHERE site_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day",
    );
    let days = select.bind(site).bind(first.to_sqlx()).bind(last.to_sqlx()).fetch_all(pool).await?;
    Ok(days.into_iter().map(jiff_sqlx::Date::to_jiff).collect())
}
