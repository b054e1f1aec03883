//! Removes a site. It is gone at once, so that no writer waits, and then its samples follow.

use sqlx::PgPool;
use ttft_question::{Selection, SiteId};

use super::days_with_samples;
use super::disk_space::delete_day;
use crate::blocks::marks;
use crate::selection::days_of;
use crate::{Error, Store, history};

impl Store {
    /// Takes the site's samples, history, tokens, alerts and drop counts with it.
    pub async fn remove_site(&self, site: SiteId) -> Result<(), Error> {
        if let Some(shards) = &self.shards {
            shards.delete_samples(&Selection::all_of(site)).await?;
        }
        let remove = sqlx::query(
            "WITH gone AS (DELETE FROM sites WHERE id = $1 RETURNING id) INSERT INTO removed_sites TABLE gone",
        );
        remove.bind(site).execute(&self.pool).await?;
        // Nobody could ask for it again, so it goes on if the caller leaves.
        let pool = self.scanner.pool.clone();
        let clearing = tokio::spawn(async move {
            clear_away(&pool, site).await?;
            sqlx::query("DELETE FROM recent_ids WHERE abs(site_id) = $1")
                .bind(site)
                .execute(&pool)
                .await?;
            Ok(())
        });
        clearing.await.map_err(|stopped| Error::Unavailable(stopped.to_string()))?
    }
}

/// Retention repeats it for every removed site, in case it was cut short.
pub async fn clear_away(pool: &PgPool, site: SiteId) -> Result<(), Error> {
    for day in days_with_samples(pool, site, days_of(&Selection::all_of(site))).await? {
        let mut transaction = pool.begin().await?;
        marks::lock_day(&mut transaction, site, day).await?;
        marks::forget_day(&mut transaction, site, day).await?;
        delete_day(&mut transaction, site, day).await?;
        history::forget_day(&mut transaction, site, day).await?;
        transaction.commit().await?;
    }
    Ok(())
}
