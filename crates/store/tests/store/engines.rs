//! The places that samples can be kept in. Each server is started once, and ends with the test program.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ttft_store::ShardAddress;

const SUPPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/support");

/// Runs each `async fn(TestStore)` as three tests.
macro_rules! on_each_engine {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            $crate::engines::on_each_engine!(@on $test postgres Some(Vec::new()));
            $crate::engines::on_each_engine!(@on $test clickhouse $crate::engines::clickhouse());
            $crate::engines::on_each_engine!(@on $test chdb $crate::engines::chdb());
        }
    )+};
    (@on $test:ident $engine:ident $shards:expr) => {
        #[tokio::test(flavor = "multi_thread")]
        async fn $engine() {
            if let Some(shards) = $shards {
                super::$test($crate::TestStore::on(shards).await).await;
            }
        }
    };
}
pub(crate) use on_each_engine;

/// Two servers of their own.
pub fn clickhouse() -> Option<Vec<String>> {
    static SERVERS: LazyLock<Option<[Server; 2]>> = LazyLock::new(|| {
        let program = which::which("clickhouse-server").ok()?;
        let command = r#"cp "$2/clickhouse.xml" . && exec "$1" -C "$PWD/clickhouse.xml" -- --http_port=$PORT --path="$PWD/data/""#;
        Some([(); 2].map(|()| Server::start(program.as_ref(), command)))
    });
    let servers = installed(SERVERS.as_ref(), "clickhouse-server")?;
    Some(servers.iter().map(|server| format!("http://127.0.0.1:{}/rum", server.port)).collect())
}

/// Two databases of one engine, the current one.
pub fn chdb() -> Option<Vec<String>> {
    static SERVER: LazyLock<Option<Server>> = LazyLock::new(|| {
        let command = r#"exec "$1" "$2/clickhouse_chdb.py" $PORT "$PWD""#;
        Some(Server::start(&std::env::var_os("CHDB_PYTHON")?, command))
    });
    let port = installed(SERVER.as_ref(), "CHDB_PYTHON")?.port;
    Some(["east", "west"].map(|database| format!("http://127.0.0.1:{port}/{database}")).into())
}

pub fn addresses(urls: &[String]) -> Vec<ShardAddress> {
    urls.iter().map(|url| url.parse().unwrap()).collect()
}

fn installed<T>(servers: Option<T>, what: &str) -> Option<T> {
    if servers.is_none() {
        assert!(std::env::var_os("CI").is_none(), "there is no {what}");
        // Unlike `eprintln`, this shows for a test that passes.
        let mut stderr = std::io::stderr();
        writeln!(stderr, "SKIPPED: there is no {what}; scripts/test sets it up").unwrap();
    }
    servers
}

struct Server {
    port: u16,
    _janitor: Child,
}

impl Server {
    fn start(program: &std::ffi::OsStr, command: &str) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        // Statics are never dropped, so the shell cleans up once this program's end closes its input.
        let script = format!(
            r#"folder=$(mktemp -d) && cd "$folder" || exit; ({command}) & read _; kill -9 $!; wait; rm -rf "$folder""#
        );
        let janitor = (Command::new("/bin/sh").args(["-c", &script, "janitor"]))
            .args([program, SUPPORT.as_ref()])
            .env("PORT", port.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let began = Instant::now();
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(began.elapsed() < Duration::from_secs(60), "{program:?} did not start");
            std::thread::sleep(Duration::from_millis(50));
        }
        Self { port, _janitor: janitor }
    }
}
