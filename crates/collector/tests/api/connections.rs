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

async fn is_healthy(socket: &mut TcpStream) -> bool {
    socket.write_all(b"GET /healthz HTTP/1.1\r\nHost: ttft\r\n\r\n").await.unwrap();
    let mut answer = Vec::new();
    while !answer.ends_with(b"ok\n") && socket.read_buf(&mut answer).await.unwrap() > 0 {}
    answer.starts_with(b"HTTP/1.1 200")
}

#[tokio::test]
async fn slow_and_oversized_connections_are_closed_and_an_idle_one_stays() {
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
    ];
    let connect = async || TcpStream::connect(app.address).await.unwrap();
    let (mut idle, mut slow_later) = (connect().await, connect().await);
    assert!(is_healthy(&mut idle).await && is_healthy(&mut slow_later).await);
    slow_later.write_all(b"GET /he").await.unwrap();

    let answers =
        futures_util::future::join_all(cases.iter().map(|(text, _)| stall_after(&app, text))).await;
    let hang_up = tokio::time::timeout(Duration::from_secs(60), slow_later.read_u8()).await;
    assert!(hang_up.unwrap().is_err());
    assert!(is_healthy(&mut idle).await);
    for ((text, status), answer) in cases.iter().zip(answers) {
        assert_eq!(answer.get(..12).unwrap_or_default(), *status, "{text:.80}");
    }
}
