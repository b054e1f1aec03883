//! Real Postgres for tests: one cluster for each test program, one database for each test.

use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::runtime::Runtime;

use crate::{Cluster, PgConnectOptions};

struct Shared {
    cluster: Cluster,
    /// Each test's own runtime ends with the test, so the supervisor needs another.
    _runtime: Runtime,
    _janitor: Child,
}

static SHARED: LazyLock<Shared> = LazyLock::new(|| {
    let start = || {
        let folder = tempfile::Builder::new()
            .prefix("ttft-test-")
            .tempdir()
            .expect("a temporary folder")
            .keep();
        // Statics are never dropped, so a child cleans up once this program's end closes its input.
        let janitor =
            (Command::new("/bin/sh").args(["-c", r#"read _; sleep 3; rm -rf "$1""#, "janitor"]))
                .arg(&folder)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .expect("a shell");
        let runtime = Runtime::new().expect("a runtime");
        let start =
            async || Cluster::start(&folder, None).await.unwrap_or_else(|error| panic!("{error}"));
        let cluster = runtime.block_on(async {
            // Every running test has a store of its own, and there is a test for every core.
            let first = start().await;
            execute(&first.connect_options(), "ALTER SYSTEM SET max_connections = 800").await;
            first.stop().await;
            start().await
        });
        Shared { cluster, _runtime: runtime, _janitor: janitor }
    };
    std::thread::spawn(start).join().expect("the test cluster starts")
});

/// An empty database.
pub async fn database() -> PgConnectOptions {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let name = format!("test_{}", NEXT.fetch_add(1, Ordering::Relaxed));
    let options = SHARED.cluster.connect_options();
    execute(&options, &format!("CREATE DATABASE {name}")).await;
    options.database(&name)
}

/// Runs SQL behind the store's back, to set a scene.
pub async fn execute(database: &PgConnectOptions, sql: &str) {
    let mut connection = PgConnection::connect_with(database).await.expect("a connection");
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.expect(sql);
}

/// The one `bigint` that a query gives.
pub async fn count(database: &PgConnectOptions, sql: &str) -> i64 {
    let mut connection = PgConnection::connect_with(database).await.expect("a connection");
    sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut connection).await.expect(sql)
}
