//! Hugging Face Text Generation Inference, `/generate_stream`.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "tgi",
    rules: &[
        at("token.text").when("token.special").identifies(),
        // Any API may have an `error_type`.
        at("error_type=generation").when("error").identifies(),
        at("token.text").when("token.special=false").answer(),
        at("details.input_length").is(InputTokens),
        at("details.generated_tokens").is(OutputTokens),
        at("details.finish_reason").means(FinishReason),
        at("generated_text").means(Closed),
    ],
};
