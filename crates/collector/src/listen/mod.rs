//! Accepts connections, with the limits on slow, idle and greedy ones that `axum::serve` lacks.

mod connections;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use nix::sys::resource::{Resource, getrlimit};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutStream;
use tokio_util::io::InspectReader;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use tower::ServiceExt;

use self::connections::{Connections, Phase};

const CONNECTIONS: usize = 4_096;
const HEADER_BYTES: usize = 32 * 1024;
/// For each connection, in each direction.
const BUFFER_BYTES: usize = 64 * 1024;
/// A load balancer must be the one to close, or it may send a request just as we do. Google's waits ten minutes.
const IDLE: Duration = Duration::from_secs(620);
const STALLED_READER: Duration = Duration::from_secs(60);
/// Longer than any beacon can take; only an export or an import is cut off.
const DRAIN_WITHIN: Duration = Duration::from_secs(25);

/// Out of files, nothing could be accepted, and so nobody could be made to give way. There may be two listeners.
fn room() -> usize {
    let files = getrlimit(Resource::RLIMIT_NOFILE).map_or(usize::MAX, |(soft, _)| soft as usize);
    CONNECTIONS.min(files / 5 * 2)
}

pub async fn listen(
    mut listener: TcpListener,
    router: Router,
    is_proxy: impl Fn(IpAddr) -> bool,
    stopping: CancellationToken,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE);
    http.max_header_size(HEADER_BYTES).max_buf_size(BUFFER_BYTES);
    let (open, draining) = (Connections::new(room()), GracefulShutdown::new());

    let accept = async {
        loop {
            let (socket, peer) = Listener::accept(&mut listener).await;
            let place = open.add(peer.ip(), is_proxy(peer.ip()));
            // Small writes, such as the demo's tokens, must not wait for each other.
            let _ = socket.set_nodelay(true);
            let mut socket = TimeoutStream::new(socket);
            socket.set_write_timeout(Some(STALLED_READER));
            let state = place.state.clone();
            let socket = InspectReader::new(socket, move |_| state.note_bytes());

            let (router, state) = (router.clone(), place.state.clone());
            let service = hyper::service::service_fn(move |mut request: Request<_>| {
                request.extensions_mut().insert(ConnectInfo(peer));
                let state = Arc::clone(&state);
                state.enter(Phase::Serving);
                router.clone().oneshot(request).inspect(move |_| state.enter(Phase::Idle))
            });
            let connection =
                draining.watch(http.serve_connection(TokioIo::new(Box::pin(socket)), service));
            // A failure is the client's doing, and is not worth a line in the log.
            tokio::spawn(async move {
                place.state.closing.run_until_cancelled(connection).await;
                drop(place);
            });
        }
    };
    let sweeping = AbortOnDropHandle::new(tokio::spawn(open.clone().close_slow_ones()));
    stopping.run_until_cancelled(accept).await;
    drop(listener);
    if tokio::time::timeout(DRAIN_WITHIN, draining.shutdown()).await.is_err() {
        tracing::warn!("some requests were still running after {DRAIN_WITHIN:?} and were cut off");
    }
    drop(sweeping);
}
