//! OpenAI Responses.

use super::prelude::*;

pub const FORMAT: Format = Format {
    name: "openai-responses",
    rules: &[
        at("response.object").when("object=response").identifies(),
        of_type("response.created").identifies(),
        of_type("response.output_item.done").means(Repeat),
        at("delta").when_type("response.output_text.delta").answer().identifies(),
        at("delta").when_type("response.refusal.delta").answer(),
        at("delta").when_type("response.reasoning_text.delta").reasoning().identifies(),
        at("delta").when_type("response.reasoning_summary_text.delta").reasoning().identifies(),
        of_type("response.reasoning_summary_text.delta").means(ReasoningWithheld),
        at("delta").when_type("response.function_call_arguments.delta").tool(),
        at("item.name").tool(),
        // A built-in tool has no name but its type.
        at("item.type").when("call_id").tool(),
        at("item.type").when_type("web_search_call").tool(),
        at("item.type").when_type("file_search_call").tool(),
        at("response.model").model(),
        at("response.usage.input_tokens").is(InputTokens),
        at("response.usage.output_tokens").is(OutputTokens),
        at("response.usage.input_tokens_details.cached_tokens").is(CachedTokens),
        at("response.usage.output_tokens_details.reasoning_tokens").is(ReasoningTokens),
        of_type("response.completed").means(Closed),
        of_type("response.incomplete").means(Closed),
        of_type("response.failed").means(Error),
        // A reply that is not streamed.
        at("object").when("object=response").identifies(),
        at("output.content.text").when_type("output_text").answer(),
        at("output.name").tool(),
        at("model").model(),
        at("usage.input_tokens").is(InputTokens),
        at("usage.output_tokens").is(OutputTokens),
    ],
};
