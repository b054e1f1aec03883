//! Samples and history as files. A failure midway breaks the connection off, so a cut file never looks whole.

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use ttft_question::Selection;
use ttft_store::{Cursor, Error, Order, Site, Store};
use ttft_transfer::Format;

use crate::problem::Problem;

const PAGE: u32 = 2_000;
const JSON_LINES: &str = "application/jsonl";

pub async fn export(
    store: Store,
    site: &Site,
    selection: Selection,
    format: Format,
) -> Result<Response, Problem> {
    let simulated = site.simulated;
    let pages =
        stream::try_unfold((store, selection, None), move |(store, selection, after)| async move {
            let samples = store.samples(&selection, Order::OldestFirst, after, PAGE).await?;
            let next = |last| (store, selection, Some(Cursor::after(last, None)));
            Ok(samples.last().map(|last| (format.rows(&samples, simulated), next(last))))
        });
    let kind = match format {
        Format::Csv => ("text/csv; charset=utf-8", "csv"),
        Format::JsonLines => (JSON_LINES, "jsonl"),
    };
    as_file(site, kind, format.header(simulated), pages).await
}

pub async fn export_history(
    store: Store,
    site: &Site,
    selection: Selection,
) -> Result<Response, Problem> {
    if !selection.filters.is_empty() {
        return Err(Problem::bad_request("history is exported by whole days, and takes no filter"));
    }
    let lines = store.export_history(&selection, site.simulated).await?;
    as_file(site, (JSON_LINES, "history.jsonl"), Vec::new(), lines).await
}

async fn as_file(
    site: &Site,
    (content_type, ending): (&str, &str),
    header: Vec<u8>,
    pages: impl Stream<Item = Result<Vec<u8>, Error>> + Send + 'static,
) -> Result<Response, Problem> {
    // Until the first page is there, a failure can still be named.
    let mut pages = Box::pin(pages.fuse());
    let first = pages.next().await.transpose()?;
    let pages = pages.inspect(|page| {
        page.as_ref().inspect_err(|error| tracing::warn!("an export broke off: {error}")).ok();
    });
    let mark = if site.simulated { "-simulated" } else { "" };
    let file = format!("attachment; filename=\"{}{mark}.{ending}\"", site.name);
    let body =
        Body::from_stream(stream::iter([header].into_iter().chain(first).map(Ok)).chain(pages));
    Ok(([(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, &file)], body).into_response())
}
