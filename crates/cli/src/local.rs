//! How commands find a collector that the same user runs on this machine.
//!
//! A collector writes its URL and a token to a private file, and holds a lock on it. The token is
//! made for that run alone, so a file that outlives its collector opens nothing.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct LocalCollector {
    pub url: String,
    pub token: String,
    pub data_dir: Option<PathBuf>,
}

/// Withdrawn when dropped.
pub struct Announcement {
    path: PathBuf,
    _lock: File,
}

fn folder() -> io::Result<PathBuf> {
    let state = dirs::state_dir()
        .or_else(dirs::data_dir)
        .ok_or_else(|| io::Error::other("there is no home folder"))?;
    Ok(state.join("ttft/running"))
}

impl LocalCollector {
    pub fn announce(&self) -> io::Result<Announcement> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder()?)?;
        // It gets its final name only once it is locked and whole.
        let draft = folder()?.join(format!("{:016x}", rand::random::<u64>()));
        let file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
        file.lock()?;
        serde_json::to_writer(&file, self)?;
        let path = draft.with_extension("json");
        fs::rename(draft, &path)?;
        Ok(Announcement { path, _lock: file })
    }

    pub fn running() -> Vec<Self> {
        let paths = folder()
            .and_then(fs::read_dir)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let read = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            if file.try_lock_shared().is_ok() {
                let _ = fs::remove_file(path);
                return None;
            }
            serde_json::from_reader(io::BufReader::new(file)).ok()
        };
        paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "json"))
            .filter_map(read)
            .collect()
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
