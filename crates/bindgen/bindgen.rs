//! The one step of `wasm-bindgen-cli` that `scripts/build-probe` needs, which builds in far less time.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: ttft-bindgen MODULE.wasm OUTPUT_FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("core")
        .bundler(true)?
        .typescript(true)
        .generate(folder)
}
