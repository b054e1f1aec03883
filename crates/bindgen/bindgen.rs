//! The one step of `wasm-bindgen-cli` that `scripts/build-probe` needs, and a little pruning.

use anyhow::{Context, Result, bail};
use walrus::{Data, ElementItems, Export, Module};
use wasm_bindgen_cli_support::Bindgen;

const UNUSED_EXPORTS: [&str; 3] = ["__abort_handler", "__instance_terminated", "__wbindgen_free"];

/// The loader swallows every error, so their texts are dead weight.
const UNSEEN_MESSAGES: [&str; 3] = [
    "FnOnce called more than once",
    "closure invoked recursively or after being dropped",
    "called `Result::unwrap_throw()` on an `Err` value",
];

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: ttft-bindgen MODULE.wasm OUTPUT_FOLDER");
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("probe")
        .bundler(true)?
        .typescript(true)
        .remove_producers_section(true)
        .generate_output()?;
    prune(output.wasm_mut())?;
    output.emit(folder)
}

/// Linking `js-sys` leaves its callbacks in the function table though nothing calls them, where no
/// optimiser can tell that they are dead. Their places go to a function that is kept anyway.
fn prune(module: &mut Module) -> Result<()> {
    for element in module.elements.iter_mut() {
        let ElementItems::Functions(functions) = &mut element.items else { continue };
        let is_dead = |function: &_| {
            let name = module.funcs.get(*function).name.as_deref().unwrap_or_default();
            ["::jspi::", "::convert::closures::", "Closure(", "__wbindgen_skip"]
                .iter()
                .any(|part| name.contains(part))
        };
        let kept = *functions
            .iter()
            .find(|function| !is_dead(function))
            .context("the table holds no function")?;
        functions
            .iter_mut()
            .filter(|function| is_dead(function))
            .for_each(|function| *function = kept);
    }
    for id in module.data.iter().map(Data::id).collect::<Vec<_>>() {
        let bytes = &mut module.data.get_mut(id).value;
        for message in UNSEEN_MESSAGES.map(str::as_bytes) {
            if let Some(at) = bytes.windows(message.len()).position(|window| window == message) {
                bytes[at..at + message.len()].fill(0);
            }
        }
    }
    let is_unused = |name: &str| UNUSED_EXPORTS.contains(&name);
    let unused: Vec<_> =
        module.exports.iter().filter(|export| is_unused(&export.name)).map(Export::id).collect();
    unused.into_iter().for_each(|export| module.exports.delete(export));
    Ok(())
}
