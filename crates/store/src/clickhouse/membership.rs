//! Which shards there are. Postgres keeps the list, so that no collector can start with only some.

use futures_util::future::try_join_all;
use sqlx::{PgConnection, PgPool};

use super::schema::Tables;
use super::server::Server;
use super::{Shard, ShardAddress, Shards};
use crate::Error;

#[derive(sqlx::FromRow)]
struct Listed {
    #[sqlx(try_from = "i32")]
    position: usize,
    #[sqlx(try_from = "i32")]
    out_of: usize,
    name: String,
}

impl Shards {
    /// Finds each listed shard at one of the addresses, in any order, or makes them if there are none.
    pub async fn open(postgres: &PgPool, addresses: &[ShardAddress]) -> Result<Self, Error> {
        let servers = try_join_all(addresses.iter().map(Server::connect)).await?;
        let mut transaction = postgres.begin().await?;
        sqlx::query("LOCK clickhouse_shards IN EXCLUSIVE MODE").execute(&mut *transaction).await?;
        let listed = sqlx::query_as("SELECT * FROM clickhouse_shards ORDER BY position");
        let listed: Vec<Listed> = listed.fetch_all(&mut *transaction).await?;
        if let Some(Listed { out_of, .. }) = listed.iter().find(|it| it.out_of != servers.len()) {
            return Err(Error::ShardCount { listed: *out_of, given: servers.len() });
        }

        let (found, spare) = find(&listed, servers).await?;
        let (mut spare, mut shards) = (spare.into_iter(), Vec::new());
        for (position, shard) in found.into_iter().enumerate() {
            let shard = match shard {
                Some(shard) => shard,
                None => {
                    let server = spare.next().expect("there is a server for each position");
                    enlist(&mut transaction, server, position, addresses.len()).await?
                }
            };
            shard.tables.update(&shard.server).await?;
            shards.push(shard);
        }
        let shards = Self::new(shards);
        shards.skip_used_site_ids(&mut transaction).await?;
        transaction.commit().await?;
        Ok(shards)
    }

    /// After Postgres has gone back to a backup, a new site must not get the samples of a forgotten one.
    async fn skip_used_site_ids(&self, postgres: &mut PgConnection) -> Result<(), Error> {
        let last = sqlx::query_scalar("SELECT coalesce(pg_sequence_last_value('sites_id_seq'), 0)");
        let last: i64 = last.fetch_one(&mut *postgres).await?;
        let used = self.gather(|Tables { samples, .. }| {
            format!("SELECT DISTINCT site_id FROM {samples} WHERE site_id > {last}")
        });
        if let Some((highest,)) = used.await?.into_iter().max() {
            let skip = "SELECT setval('sites_id_seq', greatest($1, nextval('sites_id_seq')))";
            sqlx::query(skip).bind::<i64>(highest).execute(postgres).await?;
        }
        Ok(())
    }
}

/// For each position its shard, if one is listed, and the servers that are left over.
async fn find(
    listed: &[Listed],
    servers: Vec<Server>,
) -> Result<(Vec<Option<Shard>>, Vec<Server>), Error> {
    let held = try_join_all(servers.iter().map(Tables::shards_on)).await?;
    let mut found = Vec::from_iter(servers.iter().map(|_| None));
    let mut spare = Vec::from_iter(servers.into_iter().zip(held));
    for Listed { position, name, .. } in listed {
        let at = spare.iter().position(|(_, held)| held.contains(name));
        let (server, _) = spare.remove(at.ok_or_else(|| Error::ShardMissing(name.clone()))?);
        found[*position] = Some(Shard { tables: Tables::of(&server, name), server });
    }
    Ok((found, spare.into_iter().map(|(server, _)| server).collect()))
}

async fn enlist(
    postgres: &mut PgConnection,
    server: Server,
    position: usize,
    out_of: usize,
) -> Result<Shard, Error> {
    let name = format!("{position}_{:08x}", rand::random::<u32>());
    let insert = sqlx::query("INSERT INTO clickhouse_shards VALUES ($1, $2, $3)");
    insert.bind(position as i32).bind(out_of as i32).bind(&name).execute(postgres).await?;
    tracing::info!("the new shard {name} is at {}", server.address);
    Ok(Shard { tables: Tables::of(&server, &name), server })
}
