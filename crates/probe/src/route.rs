//! The `route` label: a URL's path, with what looks like an id collapsed.

use ttft_stream::text::Buffer;

/// Errs towards collapsing, since an id that gets through may identify a user.
pub fn of(path: &[u8]) -> Buffer {
    let mut route = Buffer::EMPTY;
    let mut segment = Segment::default();
    for &byte in path {
        if byte == b'/' {
            segment = Segment { start: route.len() + 1, ..Segment::default() };
        }
        if segment.reveals_id(byte, route.len()) {
            route.rewind(segment.start.min(route.len()));
            route.extend(b":id");
        } else {
            route.push(byte);
        }
    }
    route
}

#[derive(Default)]
struct Segment {
    start: usize,
    /// Letters and digits since the last separator, and how many of them are digits.
    run: usize,
    digits: usize,
    capitals: usize,
    is_id: bool,
}

impl Segment {
    /// Takes the byte at `position`, and says whether the segment is an id.
    fn reveals_id(&mut self, byte: u8, position: usize) -> bool {
        self.run += 1;
        match byte {
            b'0'..=b'9' => {
                (self.digits, self.is_id) = (self.digits + 1, self.is_id || position == self.start)
            }
            b'A'..=b'Z' => self.capitals += 1,
            b'a'..=b'z' => {}
            b'@' | b'%' => self.is_id = true,
            _ => (self.run, self.digits) = (0, 0),
        }
        self.is_id |= self.digits >= 3 && self.run >= 6
            || self.digits >= 1 && self.run >= 9
            || self.capitals >= 5;
        self.is_id
    }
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
            let found = super::of(path.as_bytes());
            assert_eq!(
                str::from_utf8(found.bytes()).unwrap(),
                if route == "=" { path } else { route }
            );
        }
    }
}
