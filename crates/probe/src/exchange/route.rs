//! The `route` label: a URL's path, with what looks like an id collapsed.

use alloc::string::String;

use ttft_sample::limits;

use crate::words::head;

pub fn of(path: &str) -> String {
    let mut route = String::new();
    for (index, segment) in path.split('/').enumerate() {
        if index > 0 {
            route.push('/');
        }
        route.push_str(if is_id(segment) { ":id" } else { segment });
    }
    head(&route, limits::LABEL_BYTES).into()
}

/// Errs towards yes, since an id that gets through may identify a user.
fn is_id(segment: &str) -> bool {
    let bytes = segment.as_bytes();
    let is_random = |run: &[u8]| {
        let digits = run.iter().filter(|byte| byte.is_ascii_digit()).count();
        digits >= 3 && run.len() >= 6 || digits >= 1 && run.len() >= 9
    };
    bytes.first().is_some_and(u8::is_ascii_digit)
        || bytes.iter().any(|byte| matches!(byte, b'@' | b'%'))
        || bytes.iter().filter(|byte| byte.is_ascii_uppercase()).count() >= 5
        || bytes.split(|byte| !byte.is_ascii_alphanumeric()).any(is_random)
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_are_collapsed_and_names_are_kept() {
        for (path, route) in [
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
            assert_eq!(super::of(path), if route == "=" { path } else { route });
        }
    }
}
