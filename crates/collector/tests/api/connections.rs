//! Clients that misbehave below the level of a request.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::app::TestApp;

/// Sends `text`, then nothing more, and returns all that came back before the collector hung up.
async fn stall_after(app: &TestApp, text: &str) -> String {
    let mut socket = TcpStream::connect(app.address).await.unwrap();
    socket.write_all(text.as_bytes()).await.unwrap();
    let mut answer = Vec::new();
    let _ = tokio::time::timeout(Duration::from_secs(60), socket.read_to_end(&mut answer))
        .await
        .expect("a hang-up");
    String::from_utf8(answer).unwrap()
}

#[tokio::test]
async fn slow_idle_and_oversized_connections_are_closed() {
    let app = TestApp::new().await;
    let post = |rest: &str| format!("POST /v1/samples HTTP/1.1\r\nHost: ttft\r\n{rest}");
    let cases = [
        (String::new(), ""),
        (post("Content-Le"), ""),
        (post("Content-Length: 50\r\n\r\n{"), "HTTP/1.1 408"),
        (post("Content-Length: 1000000000\r\n\r\n"), "HTTP/1.1 413"),
        (
            post(&format!("Transfer-Encoding: chunked\r\n\r\n10001\r\n{}", " ".repeat(0x10001))),
            "HTTP/1.1 413",
        ),
        (post(&format!("Cookie: {}", "a".repeat(33_000))), "HTTP/1.1 431"),
        ("GET /healthz HTTP/1.1\r\nHost: ttft\r\n\r\n".into(), "HTTP/1.1 200"),
    ];
    let answers =
        futures_util::future::join_all(cases.iter().map(|(text, _)| stall_after(&app, text))).await;
    for ((text, status), answer) in cases.iter().zip(answers) {
        assert_eq!(answer.get(..12).unwrap_or_default(), *status, "{text:.80}");
    }
}
