//! The columns that are kept in memory.

use std::collections::HashMap;
use std::sync::Arc;

use quick_cache::Weighter;
use sqlx::PgConnection;
use sqlx::types::Uuid;

use super::stored::{Stored, load};
use super::{Block, Column, Source};
use crate::Error;

#[derive(Clone)]
struct ByBytes;

impl Weighter<(Uuid, Source), Arc<Column>> for ByBytes {
    fn weight(&self, _: &(Uuid, Source), column: &Arc<Column>) -> u64 {
        column.bytes() as u64
    }
}

/// A block never changes and its id is never used again, so nothing here goes stale.
pub struct Cache(quick_cache::sync::Cache<(Uuid, Source), Arc<Column>, ByBytes>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        const USUAL_COLUMN_BYTES: usize = 32 * 1024;
        let columns = bytes / USUAL_COLUMN_BYTES + 1;
        Self(quick_cache::sync::Cache::with_weighter(columns, bytes as u64, ByBytes))
    }

    pub fn bytes(&self) -> usize {
        self.0.weight() as usize
    }

    pub fn has(&self, stored: Stored, sources: &[Source]) -> bool {
        sources.iter().all(|source| self.0.contains_key(&(stored.id, source.clone())))
    }

    /// The block with these columns, from memory as far as they are there.
    pub async fn load(
        &self,
        connection: &mut PgConnection,
        stored: Stored,
        sources: &[Source],
    ) -> Result<Block, Error> {
        let (mut columns, mut missing) = (HashMap::new(), Vec::new());
        for source in sources {
            match self.0.get(&(stored.id, source.clone())) {
                Some(column) => drop(columns.insert(source.clone(), column)),
                None => missing.push(source.clone()),
            }
        }
        if !missing.is_empty() {
            for (source, column) in load(connection, stored, &missing).await?.columns {
                self.0.insert((stored.id, source.clone()), column.clone());
                columns.insert(source, column);
            }
        }
        Ok(Block { extent: stored.extent, columns })
    }
}
