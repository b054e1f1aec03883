//! The decoder never panics, and finds the same however the bytes are cut into chunks.
#![no_main]

use ttft_stream::{Decoder, Found};

fn decode(body: &[u8], chunk_size: usize) -> impl PartialEq + std::fmt::Debug {
    let (mut decoder, mut texts) = (Decoder::default(), [const { Vec::new() }; 3]);
    let mut sink = |found: Found| {
        if let Found::Text(kind, text) = found {
            texts[kind as usize].extend_from_slice(text);
        }
    };
    body.chunks(chunk_size).for_each(|chunk| decoder.feed(chunk, &mut sink));
    decoder.finish(&mut sink);
    let ending = (decoder.progress(), decoder.finish_reason(), decoder.calls_tool());
    (decoder.format(), texts, ending, decoder.failed(), decoder.is_truncated())
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| assert_eq!(
    decode(body, 1 + body.len() % 7),
    decode(body, usize::MAX)
));
