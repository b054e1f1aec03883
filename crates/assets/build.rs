//! Builds the dashboard and the demo page from `web/` and its lock file, outside the source tree.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

const LOCK_FILE: &str = "package-lock.json";
const MANIFEST: &str = "loader/package.json";
const SOURCES: [&str; 5] = [LOCK_FILE, "package.json", "tsconfig.json", "dashboard", "demo"];

fn main() -> io::Result<()> {
    let web = Path::new("../../web");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    refuse_stale_target_dir(&out)?;
    let work = out.join("web");
    for embedded in ["loader/generated", "loader/released", "loader/packages", MANIFEST] {
        println!("cargo::rerun-if-changed={}", web.join(embedded).display());
    }
    let manifest: serde_json::Value = serde_json::from_slice(&fs::read(web.join(MANIFEST))?)?;
    let version = manifest["version"].as_str().expect("a package has a version");
    println!("cargo::rustc-env=PACKAGE_VERSION={version}");
    fs::create_dir_all(&work)?;
    for stale in ["dashboard", "demo", "dist"] {
        let _ = fs::remove_dir_all(work.join(stale));
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", web.join(source).display());
        copy(&web.join(source), &work.join(source))?;
    }

    let installed_from = work.join("node_modules/.installed-from");
    if fs::read(&installed_from).ok() != Some(fs::read(web.join(LOCK_FILE))?) {
        npm(&work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
        fs::copy(web.join(LOCK_FILE), installed_from)?;
    }
    npm(&work, &["run", "build"]);
    Ok(())
}

/// `cargo install --git` takes whatever another commit left in the target directory as up to date
/// (rust-lang/cargo#13259). That goes for every crate, so rebuilding this one would only mix versions.
fn refuse_stale_target_dir(out: &Path) -> io::Result<()> {
    let package = env::var("CARGO_MANIFEST_DIR").expect("cargo sets it");
    // Only an absolute path within the package makes Cargo run this again in another checkout.
    println!("cargo::rerun-if-changed={package}/build.rs");
    let built_from = out.join("built-from");
    let is_cargos_checkout = Path::new("../../.cargo-ok").exists();
    if is_cargos_checkout && fs::read_to_string(&built_from).is_ok_and(|last| last != package) {
        eprintln!(
            "This target directory holds a build of another checkout of ttft, which \
             `cargo install --git` would install in place of this one.\n\
             Give it an empty one: --target-dir \"$(mktemp -d)\""
        );
        exit(1);
    }
    fs::write(built_from, package)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name())))
    })
}

fn npm(folder: &Path, arguments: &[&str]) {
    match Command::new("npm").args(arguments).current_dir(folder).output() {
        Ok(output) if output.status.success() => return,
        Ok(output) => eprintln!(
            "`npm {}` failed:\n{}",
            arguments.join(" "),
            String::from_utf8_lossy(&output.stderr)
        ),
        Err(error) => eprintln!(
            "Building ttft needs Node.js 18 or later with npm, to make the dashboard, and npm could not be run: \
             {error}.\nInstall it (apt install nodejs npm, brew install node) and build again. \
             The finished binary does not need it."
        ),
    }
    exit(1);
}
