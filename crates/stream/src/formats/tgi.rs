//! Hugging Face Text Generation Inference, `/generate_stream`.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "tgi",
    rules: &[
        at("token.special").identifies(),
        at("error_type").when("error").identifies(),
        at("details.input_length").is(InputTokens),
        at("details.generated_tokens").is(OutputTokens),
        at("token.text").when("special=false").answer(),
        at("generated_text").means(Closed),
    ],
};
