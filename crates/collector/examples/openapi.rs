//! Prints the API's description, for `scripts/build-api-types`.

fn main() -> serde_json::Result<()> {
    serde_json::to_writer(std::io::stdout(), &ttft_collector::openapi())
}
