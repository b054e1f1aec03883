//! The cluster's folder, and the user who may enter it.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::unistd::{Uid, User};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::process::Command;

use super::ClusterError;

/// The superuser. Only those who can enter the folder reach the socket, so it has no password.
pub const ROLE: &str = "ttft";
pub const PORT: u16 = 5432;
/// A Unix socket's whole path must fit in about 100 bytes.
const LONGEST_SOCKET_FOLDER: usize = 80;

pub struct Home {
    /// The folder, spelled so that Postgres can reach it.
    pub path: PathBuf,
    owner: Option<User>,
    _handle: File,
    _lock: File,
}

impl Home {
    pub fn claim(data_dir: &Path) -> Result<Self, ClusterError> {
        let folder = std::path::absolute(data_dir.join("postgres"))?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let lock = File::create(data_dir.join("lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => ClusterError::InUse(data_dir.to_owned()),
            TryLockError::Error(error) => error.into(),
        })?;

        let owner = Uid::effective().is_root().then(|| unprivileged_owner(&folder)).transpose()?;
        let handle = File::open(&folder)?;
        // An inherited handle lets another user in without opening up the parents, such as /root,
        // and its path is short whatever the folder's is.
        let by_handle = cfg!(target_os = "linux")
            && (owner.is_some() || folder.as_os_str().len() > LONGEST_SOCKET_FOLDER);
        let path = if by_handle {
            fcntl(&handle, FcntlArg::F_SETFD(FdFlag::empty())).map_err(std::io::Error::from)?;
            path_of(&handle)
        } else {
            folder
        };
        Ok(Self { path, owner, _handle: handle, _lock: lock })
    }

    pub fn data(&self) -> PathBuf {
        self.path.join("data")
    }

    pub fn socket(&self) -> PathBuf {
        self.path.join(format!(".s.PGSQL.{PORT}"))
    }

    /// The major version that wrote the data, if there is any.
    pub fn version(&self) -> Option<u32> {
        fs::read_to_string(self.data().join("PG_VERSION")).ok()?.trim().parse().ok()
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        connect_options(&self.path)
    }

    /// Runs as the folder's owner, and in a group of its own so that Ctrl-C lets writes drain first.
    pub fn command(&self, program: PathBuf) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("LC_ALL", "C")
            .current_dir("/")
            .stdin(Stdio::null())
            .process_group(0);
        if let Some(owner) = &self.owner {
            command.uid(owner.uid.as_raw()).gid(owner.gid.as_raw());
        }
        command
    }
}

pub fn path_of(handle: &File) -> PathBuf {
    PathBuf::from(format!("/proc/self/fd/{}", handle.as_raw_fd()))
}

pub fn connect_options(folder: &Path) -> PgConnectOptions {
    (PgConnectOptions::new_without_pgpass().socket(folder).port(PORT))
        .ssl_mode(PgSslMode::Disable)
        .username(ROLE)
        .database("postgres")
}

/// Keeps the owner that the folder has, so that the data stays usable when users come and go.
fn unprivileged_owner(folder: &Path) -> Result<User, ClusterError> {
    let present = Uid::from_raw(fs::metadata(folder)?.uid());
    if let (false, Ok(Some(user))) = (present.is_root(), User::from_uid(present)) {
        return Ok(user);
    }
    let user = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok()?);
    let user = user.ok_or(ClusterError::NoUser)?;
    // All of it, since a copy restored by root belongs to root.
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry.map_err(std::io::Error::from)?;
        lchown(entry.path(), Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
    }
    Ok(user)
}
