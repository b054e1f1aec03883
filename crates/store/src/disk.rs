//! Remembers that the database's disk is full. A write of nothing works on one, and so may a small one.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nix::sys::statvfs::statvfs;

use crate::{Error, PATIENCE, Store};

/// Postgres stops when it cannot make one more file of its log, which takes 16 MiB.
const LEAST_FREE_BYTES: u64 = 20 << 20;
/// Takes some 8 MB, and gives them back.
const TRY_ROOM: &str =
    "CREATE UNLOGGED TABLE ttft_room AS SELECT repeat('x', 1000) FROM generate_series(1, 8000)";

#[derive(Default)]
pub struct Disk {
    is_full: AtomicBool,
    /// Known for the private Postgres, which cannot say why once it has stopped.
    folder: OnceLock<PathBuf>,
}

impl Disk {
    pub fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    /// Whether a full disk is why a write failed.
    pub fn explains(&self, error: &Error) -> bool {
        let explains = matches!(error, Error::DiskFull) || self.is_short_of_room();
        if explains && !self.is_full.swap(true, Relaxed) {
            tracing::error!("samples cannot be written: {}", Error::DiskFull);
        }
        explains
    }

    #[allow(clippy::useless_conversion, reason = "the counts are narrower on some systems")]
    fn is_short_of_room(&self) -> bool {
        let disk = self.folder.get().and_then(|folder| statvfs(folder).ok());
        disk.is_some_and(|disk| {
            u64::from(disk.blocks_available()) * u64::from(disk.fragment_size()) < LEAST_FREE_BYTES
        })
    }
}

impl Store {
    /// Names the folder that Postgres keeps its data in, if that is on this machine.
    pub fn watch_disk(&self, folder: PathBuf) {
        let _ = self.disk.folder.set(folder);
    }

    /// Call it every few seconds. It does nothing unless the disk was full.
    pub async fn look_for_room(&self) {
        let try_room = async {
            let mut transaction = self.pool.begin().await?;
            sqlx::raw_sql(TRY_ROOM).execute(&mut *transaction).await?;
            transaction.rollback().await
        };
        if self.disk.is_full()
            && !self.disk.is_short_of_room()
            && matches!(tokio::time::timeout(PATIENCE, try_room).await, Ok(Ok(())))
        {
            self.disk.is_full.store(false, Relaxed);
            tracing::info!("the database's disk has room again");
        }
    }
}
