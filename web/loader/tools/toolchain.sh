# The pinned Rust toolchain that builds the probe. Sourced from the top of the checkout.

wasm_rust=1.96.0
wasm_rust_folder="${XDG_CACHE_HOME:-$HOME/.cache}/ttft/rust-$wasm_rust"

need_wasm_toolchain() {
  if [ -d "$wasm_rust_folder/lib/rustlib/src/rust/library" ]; then
    return
  elif command -v micromamba >/dev/null; then
    echo "Installing Rust $wasm_rust with the wasm32 target in $wasm_rust_folder" >&2
    rm -rf "$wasm_rust_folder"
    micromamba create --yes --quiet --prefix "$wasm_rust_folder" --channel conda-forge \
      "rust=$wasm_rust" "rust-src=$wasm_rust" "rust-std-wasm32-unknown-unknown=$wasm_rust"
  elif command -v rustup >/dev/null; then
    echo "Installing Rust $wasm_rust with the wasm32 target, through rustup" >&2
    rustup toolchain install "$wasm_rust" --profile minimal --no-self-update \
      --component clippy,rust-src --target wasm32-unknown-unknown
    mkdir -p "$(dirname "$wasm_rust_folder")"
    rm -rf "$wasm_rust_folder"
    ln -s "$(rustc "+$wasm_rust" --print sysroot)" "$wasm_rust_folder"
  else
    echo "Building the probe needs Rust $wasm_rust for wasm32. Install rustup or micromamba first." >&2
    exit 1
  fi
}

# It has its own target folder, so that the two compilers do not rebuild each other's work.
wasm_cargo() {
  PATH="$wasm_rust_folder/bin:$PATH" CARGO_TARGET_DIR=target/probe cargo "$@"
}

# Installs a folder's npm packages, unless they are newer than its lock file.
need_packages() {
  if ! [ "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ]; then
    echo "Installing the npm packages of $1" >&2
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
  fi
}
