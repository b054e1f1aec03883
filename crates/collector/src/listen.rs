//! Accepts connections, with the limits on slow and idle ones that `axum::serve` lacks.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

const CONNECTIONS: usize = 4_096;
const HEADER_BYTES: usize = 32 * 1024;
/// Also how long a connection may idle between requests.
const HEADERS_WITHIN: Duration = Duration::from_secs(10);
const STALLED_READER: Duration = Duration::from_secs(60);
/// Longer than any beacon can take; only an export or an import is cut off.
const DRAIN_WITHIN: Duration = Duration::from_secs(25);

/// Serves until `stopping`, then finishes the requests that have begun.
pub async fn listen(mut listener: TcpListener, router: Router, stopping: CancellationToken) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADERS_WITHIN).max_header_size(HEADER_BYTES);
    let (room, connections) = (Arc::new(Semaphore::new(CONNECTIONS)), GracefulShutdown::new());

    while let Some(Ok(place)) = stopping.run_until_cancelled(room.clone().acquire_owned()).await
        && let Some((socket, peer)) =
            stopping.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        // Small writes, such as the demo's tokens, must not wait for each other.
        let _ = socket.set_nodelay(true);
        let mut socket = TimeoutStream::new(socket);
        socket.set_write_timeout(Some(STALLED_READER));
        let router = router.clone();
        let service = hyper::service::service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            router.clone().oneshot(request)
        });
        let connection =
            connections.watch(http.serve_connection(TokioIo::new(Box::pin(socket)), service));
        tokio::spawn(async move {
            // A failure is the client's doing, and is not worth a line in the log.
            let _ = connection.await;
            drop(place);
        });
    }
    drop(listener);
    if tokio::time::timeout(DRAIN_WITHIN, connections.shutdown()).await.is_err() {
        tracing::warn!("some requests were still running after {DRAIN_WITHIN:?} and were cut off");
    }
}
