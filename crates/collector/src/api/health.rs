use utoipa_axum::routes;

use crate::State;
use crate::problem::Problem;
use crate::routes::Routes;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(alive)).routes(routes!(ready))
}

/// Whether the process is serving.
#[utoipa::path(get, path = "/healthz", security(()), responses((status = 200, body = str)))]
async fn alive() -> &'static str {
    "ok\n"
}

/// Whether a sample could be stored now.
#[utoipa::path(get, path = "/readyz", security(()), responses((status = 200, body = str), (status = 503, body = Problem)))]
async fn ready(app: State) -> Result<&'static str, Problem> {
    if app.store.is_ready().await {
        Ok("ok\n")
    } else {
        Err(Problem::unavailable("the database does not take writes"))
    }
}
