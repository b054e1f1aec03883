//! What users, apps and servers do.

use serde_json::json;
use ttft_probe::Attention;

use super::Page;

pub const ASKS_FOR_STREAM: &str = r#"{"messages":[],"stream":true}"#;
pub const ROLE: &str = "data: {\"choices\":[{\"delta\":{\"role\":\"assistant\"}}]}\n\n";
pub const DONE: &str = "data: [DONE]\n\n";
pub const WORDS: [&str; 8] =
    ["Gravity", " from", " the", " moon", " pulls", " the", " oceans", " outward."];
pub const SOCKET: u32 = 9;
/// From a chunk to the frame that shows it, and from that to the next chunk.
pub const RENDER: u32 = 10;
pub const PACE: u32 = 30;

pub fn say(text: &str) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": text } }] }))
}

/// An event of no known format.
pub fn piece(text: &str) -> String {
    format!("data: {}\n\n", json!({ "piece": text }))
}

/// A block of the page: its id, its container's, its look and its role.
pub struct Block(pub u32, pub u32, pub &'static str, pub &'static str);

impl Page {
    pub fn click(&mut self, label: &str) {
        let id = self.id();
        self.tell(&format!("input {id} 0 - 300 900"), label);
    }

    /// Presses Enter in a field that keeps its text.
    pub fn enter(&mut self, text: &str) {
        let id = self.id();
        self.tell(&format!("input {id} 0 1 300 900"), text);
    }

    /// Presses Enter. The page empties the field and shows the message.
    pub fn send(&mut self, message: &str) {
        self.enter(message);
        self.tell("emptied", "");
        let bubble = self.block("user");
        self.show(&bubble, message);
    }

    pub fn block(&mut self, look: &'static str) -> Block {
        Block(self.id(), self.id(), look, "-")
    }

    pub fn show(&mut self, block: &Block, text: &str) {
        self.show_at(block, 300, text);
    }

    pub fn show_at(&mut self, Block(block, container, look, role): &Block, left: u32, text: &str) {
        if self.attention >= Attention::Changes {
            self.tell(
                &format!("text {block} {container} {look} {role} {left} {}", left + 100),
                text,
            );
            self.tell("frame", "");
        }
    }

    /// `kind` is whether it is a GET and whether it is matched.
    pub fn request(&mut self, kind: &str, path: &str, body: &str) -> u32 {
        let id = self.id();
        self.tell(&format!("request {id} fetch {kind} false - {path} {path}"), body);
        id
    }

    pub fn post(&mut self, path: &str, body: &str) -> u32 {
        self.request("false false", path, body)
    }

    pub fn get(&mut self, path: &str) -> u32 {
        self.request("true false", path, "")
    }

    /// Posts, and gets the headers of an event stream.
    pub fn open_stream(&mut self, body: &str) -> u32 {
        let id = self.post("/api/chat", body);
        self.begin_stream(id);
        id
    }

    pub fn begin_stream(&mut self, id: u32) {
        self.tell(&format!("response {id} 200 false false true true -"), "");
    }

    pub fn answer_whole(&mut self, id: u32, body: &str) {
        self.tell(&format!("response {id} 200 false true false true -"), "");
        self.chunk(id, body);
        self.end(id, "done");
    }

    pub fn refuse(&mut self, id: u32, status: u32, retry_after: &str) {
        self.tell(&format!("response {id} {status} false true false false {retry_after}"), "");
        self.end(id, "done");
    }

    pub fn write_to_socket(&mut self, text: &str) {
        self.tell(&format!("sent {SOCKET} /socket"), text);
    }

    pub fn chunk(&mut self, id: u32, text: &str) {
        let transport = if id == SOCKET { "websocket" } else { "fetch" };
        if self.attention >= Attention::Wire {
            self.tell(&format!("chunk {id} {transport}"), text);
        }
    }

    pub fn end(&mut self, id: u32, ending: &str) {
        self.tell(&format!("end {id} {ending}"), "");
    }

    /// Each word comes on `stream`, if that is seen, and is added to a new block.
    pub fn stream(&mut self, stream: Option<u32>, encode: fn(&str) -> String, words: &[&str]) {
        let block = self.block("bot");
        self.stream_into(&block, "", stream, encode, words);
    }

    pub fn stream_into(
        &mut self,
        block: &Block,
        label: &str,
        stream: Option<u32>,
        encode: fn(&str) -> String,
        words: &[&str],
    ) {
        for (index, word) in words.iter().enumerate() {
            stream.inspect(|id| self.chunk(*id, &encode(word)));
            self.wait(RENDER);
            self.show(block, &(label.to_owned() + &words[..=index].concat()));
            self.wait(PACE);
        }
    }

    /// A whole turn in OpenAI's format, whose first token comes after 500 ms.
    pub fn reply_in_format(&mut self) {
        let id = self.open_stream("{}");
        self.wait(500);
        self.stream(Some(id), say, &WORDS);
        self.chunk(id, DONE);
        self.end(id, "done");
    }

    /// The same in no known format, with a message before it.
    pub fn chat_by_fetch(&mut self, words: &[&str]) {
        self.send("Why tides?");
        let id = self.open_stream(r#"{"q":"Why tides?"}"#);
        self.wait(500);
        self.stream(Some(id), piece, words);
        self.end(id, "done");
        self.wait(1000);
    }

    pub fn ask_by_socket(&mut self) {
        self.send("Why tides?");
        self.write_to_socket(r#"{"q":"Why tides?"}"#);
        self.wait(500);
    }

    pub fn chat_by_socket(&mut self, words: &[&str]) {
        self.ask_by_socket();
        self.stream(Some(SOCKET), piece, words);
        self.wait(1000);
    }
}
