//! One run of the Postgres server.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::process::Stdio;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::{Connection, PgConnection};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};

use super::ClusterError;
use super::home::{Home, PORT, ROLE};
use super::installation::Installation;

const POLL: Duration = Duration::from_millis(25);
/// How long the processes of a killed server are given to notice and leave.
const LEFTOVER_PATIENCE: Duration = Duration::from_secs(20);

/// Passed at every start, so that no file can turn durability off or open a port.
const FIXED_SETTINGS: [&str; 4] =
    ["fsync=on", "synchronous_commit=on", "full_page_writes=on", "listen_addresses="];

/// Written to `postgresql.conf` once, where the operator can change them.
const TUNING: &str = "
shared_buffers = 256MB
max_wal_size = 2GB
jit = off
max_locks_per_transaction = 256 # a partition a day
log_checkpoints = off
log_error_verbosity = terse # details quote rows
";

pub async fn initialize(home: &Home, installation: &Installation) -> Result<(), ClusterError> {
    // Built aside, so that a kill halfway leaves nothing that looks like a cluster.
    let draft = home.path.join("data.new");
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    let mut initdb = home.command(installation.folder.join("initdb"));
    initdb
        .args(["--encoding=UTF8", "--locale=C", "--auth=trust", "--username", ROLE, "--pgdata"])
        .arg(&draft);
    let output = initdb.output().await.map_err(|error| failed("initdb", error))?;
    if !output.status.success() {
        return Err(failed("initdb", String::from_utf8_lossy(&output.stderr)));
    }
    let configuration = draft.join("postgresql.conf");
    fs::write(&configuration, fs::read_to_string(&configuration)? + TUNING)?;
    File::open(configuration)?.sync_all()?;
    fs::rename(draft, home.data())?;
    Ok(File::open(&home.path)?.sync_all()?)
}

pub struct Server {
    postgres: Child,
    /// Waits on a pipe from this process, and stops Postgres when that closes, even by SIGKILL.
    watchdog: Child,
}

impl Server {
    pub async fn start(home: &Home, installation: &Installation) -> Result<Self, ClusterError> {
        let began = Instant::now();
        loop {
            clear_leftovers(home).await?;
            let mut log = File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(home.path.join("postgres.log"))?;
            let log_start = log.seek(SeekFrom::End(0))?;
            let mut server =
                Self::spawn(home, installation, &log).map_err(|error| failed("postgres", error))?;
            tokio::select! {
                () = until_ready(home) => return Ok(server),
                () = server.exited() => {}
            }
            let mut output = Vec::new();
            log.seek(SeekFrom::Start(log_start))?;
            log.read_to_end(&mut output)?;
            let output = String::from_utf8_lossy(&output);
            if !output.contains("shared memory block") || began.elapsed() > LEFTOVER_PATIENCE {
                return Err(failed("postgres", output));
            }
            tokio::time::sleep(POLL * 10).await;
        }
    }

    fn spawn(home: &Home, installation: &Installation, log: &File) -> std::io::Result<Self> {
        let sockets = home.path.display().to_string().replace('"', "\"\"");
        let postgres =
            (home.command(installation.folder.join("postgres")).arg("-D").arg(home.data()))
                .args(["-p", &PORT.to_string(), "-k", &format!("\"{sockets}\"")])
                .args(FIXED_SETTINGS.iter().flat_map(|setting| ["-c", setting]))
                .stdout(log.try_clone()?)
                .stderr(log.try_clone()?)
                .spawn()?;
        let watchdog =
            (Command::new("/bin/sh").args(["-c", r#"read _; kill -INT "$1""#, "ttft-watchdog"]))
                .args(postgres.id().map(|pid| pid.to_string()))
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn()?;
        Ok(Self { postgres, watchdog })
    }

    pub async fn exited(&mut self) {
        let _ = self.postgres.wait().await;
        // The process id is free now, and must not be signalled later.
        let _ = self.watchdog.kill().await;
    }

    pub async fn stop(mut self) {
        if let Some(pid) = self.postgres.id() {
            shut_down(pid as i32);
        }
        self.exited().await;
    }
}

/// Recovery after a crash takes as long as it takes, so there is no deadline.
async fn until_ready(home: &Home) {
    loop {
        if let Ok(connection) = PgConnection::connect_with(&home.connect_options()).await {
            let _ = connection.close().await;
            return;
        }
        tokio::time::sleep(POLL).await;
    }
}

/// Stops a server that outlived its collector, and frees the locks of one that was killed.
async fn clear_leftovers(home: &Home) -> std::io::Result<()> {
    while let Ok(socket) = UnixStream::connect(home.socket()).await {
        if let Some(pid) = socket.peer_cred()?.pid().filter(|&pid| pid > 0) {
            shut_down(pid);
        }
        tokio::time::sleep(POLL * 4).await;
    }
    // The old process id may be another program's by now, which Postgres would take for a live server.
    // The file itself stays: it names the shared memory by which Postgres finds surviving backends.
    for lock in [home.data().join("postmaster.pid"), home.socket().with_added_extension("lock")] {
        match fs::read_to_string(&lock).as_deref().map(|text| text.split_once('\n')) {
            Ok(Some((_, rest))) => fs::write(lock, format!("{}\n{rest}", i32::MAX))?,
            Ok(None) => fs::remove_file(lock)?,
            Err(_) => {}
        }
    }
    Ok(())
}

/// Postgres's "fast" shutdown: it ends its sessions and writes a checkpoint.
fn shut_down(pid: i32) {
    let _ = kill(Pid::from_raw(pid), Signal::SIGINT);
}

fn failed(program: &'static str, output: impl ToString) -> ClusterError {
    ClusterError::Failed { program, output: output.to_string().trim().to_owned() }
}
