# The pinned Rust toolchain that builds the probe. Source it after scripts/lib/setup.sh.

wasm_rust=1.96.0
cache="${XDG_CACHE_HOME:-$HOME/.cache}/ttft"
wasm_rust_folder="$cache/rust-$wasm_rust"

need_wasm_toolchain() {
  if [ -d "$wasm_rust_folder/lib/rustlib/wasm32-unknown-unknown" ]; then
    return
  elif command -v micromamba >/dev/null; then
    say "Installing Rust $wasm_rust with the wasm32 target in $wasm_rust_folder"
    rm -rf "$wasm_rust_folder"
    micromamba create --yes --quiet --prefix "$wasm_rust_folder" --channel conda-forge \
      "rust=$wasm_rust" "rust-std-wasm32-unknown-unknown=$wasm_rust"
  elif command -v rustup >/dev/null; then
    say "Installing Rust $wasm_rust with the wasm32 target, through rustup"
    rustup toolchain install "$wasm_rust" --profile minimal --no-self-update \
      --component clippy --target wasm32-unknown-unknown
    mkdir -p "$cache"
    rm -rf "$wasm_rust_folder"
    ln -s "$(rustc "+$wasm_rust" --print sysroot)" "$wasm_rust_folder"
  else
    fail "building the probe needs Rust $wasm_rust for wasm32. Install rustup or micromamba first."
  fi
}

# It has its own target folder, so that the two compilers do not rebuild each other's work.
# An incremental build gives other bytes.
wasm_cargo() {
  RUSTC_WORKSPACE_WRAPPER=${wasm_wrapper:-} PATH="$wasm_rust_folder/bin:$PATH" CARGO_TARGET_DIR=target/probe CARGO_INCREMENTAL=0 cargo "$@"
}
