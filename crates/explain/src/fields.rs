//! Which fields of a sample an explanation looks at.

use ttft_sample::{Dimension, Flag, Label, Number, Sample};

/// Of two that pick the same turns, the earlier is named. Those that follow from how a turn went,
/// such as its status or the requests in flight, are not here: they would pose as causes.
const LABELS: [Label; 14] = [
    Label::Release,
    Label::BackendRelease,
    Label::Backend,
    Label::Model,
    Label::Route,
    Label::Cache,
    Label::Country,
    Label::Device,
    Label::Browser,
    Label::Os,
    Label::Continent,
    Label::Connection,
    Label::Protocol,
    Label::Transport,
];
/// Finer spellings of a country, which are named only if it will not do.
pub const FINE_PLACES: [Dimension; 3] = [
    Dimension::Label(Label::Network),
    Dimension::Path(Label::City),
    Dimension::Path(Label::Subdivision),
];

/// What to draw. The metric is the first number.
pub struct Fields {
    pub dimensions: Vec<Dimension>,
    pub numbers: Vec<Number>,
}

impl Fields {
    pub fn of(metric: Number, tags: impl IntoIterator<Item = String>) -> Self {
        let dimensions = (LABELS.map(Dimension::Label).into_iter())
            .chain([Dimension::PromptSize, Dimension::Flag(Flag::Buffered)])
            .chain(tags.into_iter().map(Dimension::Tag))
            .chain(FINE_PLACES)
            .chain([Dimension::Hour]);
        let numbers =
            [metric, Number::Turn].into_iter().chain(Sample::PROMPT).chain(phases_of(metric));
        Self { dimensions: dimensions.collect(), numbers: numbers.collect() }
    }
}

/// What the metric is made of, and what `wait_ms` is if it is among those.
pub fn phases_of(metric: Number) -> Vec<Number> {
    use Number::*;
    let until = |last| Number::PHASES.into_iter().take_while(move |phase| *phase != last);
    let own: Vec<_> = match metric {
        WaitMs => Vec::new(),
        FirstByteMs => return until(WaitMs).collect(),
        FirstTokenMs => until(RenderMs).collect(),
        TtftMs => Number::PHASES.into(),
        FirstAnswerMs => until(RenderMs).chain([ReasoningMs, ToolMs]).collect(),
        AnswerMs | FinalAnswerMs | E2eMs => [&Number::PHASES[..], &[ReasoningMs, ToolMs]].concat(),
        _ => return Vec::new(),
    };
    [own, Number::WAIT_PARTS.into()].concat()
}
