//! Every field of a sample, declared once. The wire form, the table's columns, exports and the
//! dimensions of a report all follow from these lists.

/// Declares an enum of fields, each with its public name and its properties.
macro_rules! fields {
    ($(#[$doc:meta])* $kind:ident: $properties:ty { $($field:ident $name:literal $value:expr,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $kind { $($field,)+ }

        impl $kind {
            pub const ALL: [Self; Self::COUNT] = [$(Self::$field,)+];
            pub const COUNT: usize = [$($name,)+].len();

            /// The name on the wire, in SQL and in reports.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$field => $name,)+ }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$field),)+ _ => None }
            }

            #[allow(dead_code, reason = "not every list has properties")]
            const fn properties(self) -> $properties {
                match self { $(Self::$field => $value,)+ }
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Milliseconds,
    Count,
    PerSecond,
    Probability,
}

/// What it means for the user when a number is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoreIs {
    Better,
    Worse,
    Neither,
}

/// What a label may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    Free,
    /// Different for nearly every turn or page, so not a dimension.
    Id,
    OneOf(&'static [&'static str]),
    /// Two capital letters.
    Code,
}

/// Who may set a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Probe,
    Collector,
}

use MoreIs::{Better, Neither, Worse};
use Source::{Collector, Probe};
use Text::{Code, Free, Id, OneOf};
use Unit::{Count, Milliseconds, PerSecond, Probability};

fields! {
    /// A numeric field, with its unit and what more of it means.
    Number: (Unit, MoreIs) {
        TtftMs "ttft_ms" (Milliseconds, Worse),
        FirstByteMs "first_byte_ms" (Milliseconds, Worse),
        FirstTokenMs "first_token_ms" (Milliseconds, Worse),
        FirstAnswerMs "first_answer_ms" (Milliseconds, Worse),
        AnswerMs "answer_ms" (Milliseconds, Worse),
        FeedbackMs "feedback_ms" (Milliseconds, Worse),
        E2eMs "e2e_ms" (Milliseconds, Worse),
        AppMs "app_ms" (Milliseconds, Worse),
        DnsMs "dns_ms" (Milliseconds, Worse),
        ConnectMs "connect_ms" (Milliseconds, Worse),
        TlsMs "tls_ms" (Milliseconds, Worse),
        SetupMs "setup_ms" (Milliseconds, Worse),
        WaitMs "wait_ms" (Milliseconds, Worse),
        RenderMs "render_ms" (Milliseconds, Worse),
        QueueMs "queue_ms" (Milliseconds, Worse),
        RetrievalMs "retrieval_ms" (Milliseconds, Worse),
        TokenizeMs "tokenize_ms" (Milliseconds, Worse),
        PrefillMs "prefill_ms" (Milliseconds, Worse),
        TransitMs "transit_ms" (Milliseconds, Worse),
        ItlMs "itl_ms" (Milliseconds, Worse),
        StallMs "stall_ms" (Milliseconds, Worse),
        TpotMs "tpot_ms" (Milliseconds, Worse),
        TokensPerS "tokens_per_s" (PerSecond, Better),
        InputTokens "input_tokens" (Count, Neither),
        CachedTokens "cached_tokens" (Count, Neither),
        OutputTokens "output_tokens" (Count, Neither),
        ReasoningTokens "reasoning_tokens" (Count, Neither),
        PromptBytes "prompt_bytes" (Count, Neither),
        Turn "turn" (Count, Neither),
        Steps "steps" (Count, Neither),
        Inflight "inflight" (Count, Neither),
        SampleRate "sample_rate" (Probability, Neither),
        FinalAnswerMs "final_answer_ms" (Milliseconds, Worse),
        SilenceMs "silence_ms" (Milliseconds, Worse),
        ReasoningMs "reasoning_ms" (Milliseconds, Worse),
        ToolMs "tool_ms" (Milliseconds, Worse),
        ToolCalls "tool_calls" (Count, Neither),
        ContextTokens "context_tokens" (Count, Neither),
        PreviousWaitMs "previous_wait_ms" (Milliseconds, Neither),
    }
}

fields! {
    /// A text field.
    Label: (Source, Text) {
        Outcome "outcome" (Probe, OneOf(&["ok", "error", "abandoned", "stopped"])),
        FirstTokenKind "first_token_kind" (Probe, OneOf(&["answer", "reasoning", "tool"])),
        Model "model" (Probe, Free),
        Route "route" (Probe, Free),
        Release "release" (Probe, Free),
        Backend "backend" (Probe, Free),
        BackendRelease "backend_release" (Probe, Free),
        Cache "cache" (Probe, OneOf(&["miss", "prefix", "semantic"])),
        Connection "connection" (Probe, OneOf(&["cold", "warm"])),
        Protocol "protocol" (Probe, Free),
        Timezone "timezone" (Probe, Free),
        TraceId "trace_id" (Probe, Id),
        Page "page" (Probe, Id),
        Continent "continent" (Collector, Code),
        Country "country" (Collector, Code),
        Subdivision "subdivision" (Collector, Free),
        City "city" (Collector, Free),
        Network "network" (Collector, Free),
        GeoSource "geo_source" (Collector, Free),
        Browser "browser" (Collector, Free),
        Os "os" (Collector, Free),
        Device "device" (Collector, Free),
        Transport "transport" (Probe, OneOf(&["fetch", "xhr", "eventsource", "websocket"])),
        FoundBy "found_by" (Probe, OneOf(&["format", "text", "page", "app"])),
        ErrorKind "error_kind" (Probe, OneOf(&["network", "timeout", "status", "stream", "truncated", "empty"])),
        Status "status" (Probe, Free),
        Finish "finish" (Probe, OneOf(&["stop", "length", "tool", "filter"])),
        LeftDuring "left_during" (Probe, OneOf(&["wait", "reasoning", "tool", "answer"])),
        SlowestTool "slowest_tool" (Probe, Free),
        RequestedModel "requested_model" (Probe, Free),
        PreviousModel "previous_model" (Probe, Free),
    }
}

fields! {
    /// A yes-or-no field.
    Flag: () {
        Hidden "hidden" (),
        Buffered "buffered" (),
        Streamed "streamed" (),
        Inferred "inferred" (),
    }
}

fields! {
    /// What a span of the timeline is spent on.
    Activity: () {
        Wait "wait" (),
        Reasoning "reasoning" (),
        Tool "tool" (),
        Answer "answer" (),
    }
}

impl Number {
    /// The phases that add up to `ttft_ms`, in the order they happen.
    pub const PHASES: [Self; 7] = [
        Self::AppMs,
        Self::DnsMs,
        Self::ConnectMs,
        Self::TlsMs,
        Self::SetupMs,
        Self::WaitMs,
        Self::RenderMs,
    ];

    /// The parts of `wait_ms` that a server can tell of, and the rest, which is the way there and back.
    pub const WAIT_PARTS: [Self; 5] =
        [Self::QueueMs, Self::RetrievalMs, Self::TokenizeMs, Self::PrefillMs, Self::TransitMs];

    pub const fn unit(self) -> Unit {
        self.properties().0
    }

    pub const fn more_is(self) -> MoreIs {
        self.properties().1
    }
}

impl Label {
    pub const fn source(self) -> Source {
        self.properties().0
    }

    pub const fn text(self) -> Text {
        self.properties().1
    }
}
