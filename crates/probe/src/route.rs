//! The `route` label: a URL's path, with what looks like an id collapsed.

use crate::sample::write;

pub fn of(url: &[u8]) -> Vec<u8> {
    let address = url.split(|byte| matches!(byte, b'?' | b'#')).next().unwrap_or_default();
    let mut route = Vec::new();
    // The first three are the scheme, nothing and the host.
    for segment in address.split(|byte| *byte == b'/').skip(3) {
        write(&mut route, &[b"/", if is_id(segment) { b":id" } else { segment }]);
    }
    route
}

/// Errs towards collapsing, since an id that gets through may identify a user.
fn is_id(segment: &[u8]) -> bool {
    let (mut run, mut digits, mut capitals) = (0, 0, 0);
    let is_version = matches!(segment, [b'v', b'0'..=b'9', ..]) && segment.len() <= 9;
    for byte in segment {
        (run, digits) = if byte.is_ascii_alphanumeric() { (run + 1, digits) } else { (0, 0) };
        digits += usize::from(byte.is_ascii_digit());
        capitals += usize::from(byte.is_ascii_uppercase());
        let looks_random = digits >= 3 && run >= 6
            || digits >= 1 && run >= 8
            || capitals >= 4 && segment.len() >= 12;
        if matches!(byte, b'@' | b'%') || digits == segment.len() || looks_random && !is_version {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_are_collapsed_and_names_are_kept() {
        for (path, route) in [
            ("/api/chat?q=secret/1#2", "/api/chat"),
            ("/", "/"),
            ("/c/42/stream", "/c/:id/stream"),
            ("/c/0f8fad5b-d9cb-469f-a165-70867728950e", "/c/:id"),
            ("/threads/thread_abc123/runs", "/threads/:id/runs"),
            ("/chat/VxStGXRk_ZqjdHiyB-myT", "/chat/:id"),
            ("/users/ann@example.com/chat", "/users/:id/chat"),
            ("/ask/what%20is%20this", "/ask/:id"),
            ("/v1alpha1/models/gemini-2.0-flash:streamGenerateContent", "="),
            ("/openai/deployments/gpt-4o-mini/chat/completions", "="),
        ] {
            let found = super::of(format!("https://example.com:8443{path}").as_bytes());
            assert_eq!(String::from_utf8(found).unwrap(), if route == "=" { path } else { route });
        }
    }
}
