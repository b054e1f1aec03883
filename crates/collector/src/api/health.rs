use ttft_api::ProblemDocument;
use utoipa_axum::routes;

use crate::app::{Routes, State};
use crate::problem::Problem;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_health)).routes(routes!(get_readiness))
}

/// Whether the process is serving.
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, body = str)))]
async fn get_health() -> &'static str {
    "ok\n"
}

/// Whether a sample could be stored now.
#[utoipa::path(get, path = "/readyz", security(()), responses((status = 200, body = str), (status = 503, body = ProblemDocument)))]
async fn get_readiness(app: State) -> Result<&'static str, Problem> {
    match app.store.readiness().await {
        Ok(()) => Ok("ok\n"),
        Err(full @ ttft_store::Error::DiskFull) => Err(Problem::unavailable(full)),
        Err(_) => Err(Problem::unavailable("the database does not take writes")),
    }
}
