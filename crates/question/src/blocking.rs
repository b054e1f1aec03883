/// Starts at once, on a thread that serves no requests.
pub fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = T> {
    let thread = tokio::task::spawn_blocking(work);
    async move {
        match thread.await.map_err(tokio::task::JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and is about to drop this future.
            Err(Err(_)) => std::future::pending().await,
        }
    }
}
