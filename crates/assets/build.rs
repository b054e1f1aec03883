//! Builds the dashboard and the demo page from `web/` and its lock file, outside the source tree.

use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

const LOCK_FILE: &str = "package-lock.json";
const SOURCES: [&str; 5] = [LOCK_FILE, "package.json", "tsconfig.json", "dashboard", "demo"];

fn main() -> io::Result<()> {
    let web = Path::new("../../web");
    let work = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("web");
    println!("cargo::rerun-if-changed={}", web.join("loader/generated").display());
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
