//! Finds the Postgres programs, which packages often keep off `PATH`.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::ClusterError;

pub const OLDEST_VERSION: u32 = 14;

/// Where Debian, Red Hat, Alpine and Homebrew put each major version.
const PACKAGE_FOLDERS: [&str; 5] = [
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/usr/libexec/postgresql*",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
];

pub struct Installation {
    pub folder: PathBuf,
    version: u32,
}

impl Installation {
    /// The version that wrote the data, or else the newest.
    pub fn find(named: Option<&Path>, written_by: Option<u32>) -> Result<Self, ClusterError> {
        let folders =
            named.map_or_else(usual_folders, |folder| Vec::from_iter(folder.canonicalize()));
        let mut found: Vec<_> = folders.into_iter().filter_map(Self::at).collect();
        found.sort_by_key(|installation| installation.version);
        found.dedup_by_key(|installation| installation.version);
        let installed: Vec<_> =
            found.iter().map(|installation| installation.version.to_string()).collect();
        match written_by {
            Some(written_by) if !found.is_empty() => {
                (found.into_iter()).find(|installation| installation.version == written_by).ok_or(
                    ClusterError::OtherVersion { written_by, installed: installed.join(" and ") },
                )
            }
            _ => found.pop().ok_or(ClusterError::NotInstalled),
        }
    }

    fn at(folder: PathBuf) -> Option<Self> {
        // It prints "postgres (PostgreSQL) 15.8 (Debian 15.8-0+deb12u1)".
        let printed = Command::new(folder.join("postgres")).arg("--version").output().ok()?.stdout;
        let printed = String::from_utf8_lossy(&printed);
        let version =
            printed.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok())?;
        (version >= OLDEST_VERSION).then_some(Self { folder, version })
    }
}

fn usual_folders() -> Vec<PathBuf> {
    let on_path = which::which_all("initdb").into_iter().flatten();
    let packaged =
        PACKAGE_FOLDERS.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten();
    packaged
        .chain(on_path.filter_map(|initdb| Some(initdb.canonicalize().ok()?.parent()?.to_owned())))
        .collect()
}
