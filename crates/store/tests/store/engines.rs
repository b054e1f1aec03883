//! The places that samples can be kept in. Each server is started once, and ends with the test program.
//! Tests that need ClickHouse are ignored, but for `scripts/test`, which sets it up and asks for them.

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
            use $crate::{TestStore, engines};

            #[tokio::test(flavor = "multi_thread")]
            async fn postgres() {
                super::$test(TestStore::new().await).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs ClickHouse"]
            async fn clickhouse() {
                super::$test(TestStore::on(engines::clickhouse()).await).await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs ClickHouse"]
            async fn chdb() {
                super::$test(TestStore::on(engines::chdb()).await).await;
            }
        }
    )+};
}
pub(crate) use on_each_engine;

/// Two servers of their own.
pub fn clickhouse() -> Vec<String> {
    static SERVERS: LazyLock<[Server; 2]> = LazyLock::new(|| {
        let program = which::which("clickhouse-server").expect("scripts/test installs it");
        let command = r#"cp "$2/clickhouse.xml" . && exec "$1" -C "$PWD/clickhouse.xml" -- --http_port=$PORT --path="$PWD/data/""#;
        [(); 2].map(|()| Server::start(program.as_ref(), command))
    });
    SERVERS.iter().map(|server| format!("http://127.0.0.1:{}/rum", server.port)).collect()
}

/// Two databases of one engine, the current one.
pub fn chdb() -> Vec<String> {
    static SERVER: LazyLock<Server> = LazyLock::new(|| {
        let python = std::env::var_os("CHDB_PYTHON").expect("scripts/test sets CHDB_PYTHON");
        Server::start(&python, r#"exec "$1" "$2/clickhouse_chdb.py" $PORT "$PWD""#)
    });
    ["east", "west"].map(|database| format!("http://127.0.0.1:{}/{database}", SERVER.port)).into()
}

pub fn addresses(urls: &[String]) -> Vec<ShardAddress> {
    urls.iter().map(|url| url.parse().unwrap()).collect()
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
