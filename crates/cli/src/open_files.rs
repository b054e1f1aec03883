use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// The usual soft limit of 1,024 is below the number of connections that a listener takes.
pub fn raise_open_file_limit() {
    if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        let _ = setrlimit(Resource::RLIMIT_NOFILE, soft.max(hard.min(10_240)), hard);
    }
}
