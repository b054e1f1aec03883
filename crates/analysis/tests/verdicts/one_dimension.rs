//! The plain way, for comparison: rank single values by how much more they cost than earlier.
//! It is told when the incident was, and it always names something.

use std::collections::HashMap;

use ttft_sample::{Dimension, Ending, Number, Sample};

use crate::incident::Incident;

const DIMENSIONS: &str =
    "backend model route country continent browser os device cache tag.plan tag.customer";

pub fn top_value(samples: &[&Sample], incident: &Incident) -> Vec<String> {
    let dimensions =
        Vec::from_iter(DIMENSIONS.split(' ').map(|name| name.parse::<Dimension>().unwrap()));
    // For each value, the turns and their cost, before and during.
    let mut totals = HashMap::<_, [[f64; 2]; 2]>::new();
    let start = samples.partition_point(|it| it.time < incident.from);
    let during = samples[start..].iter().take_while(|it| incident.to.is_none_or(|to| it.time < to));
    for sample in samples[..start].iter().step_by(start / 10_000 + 1).chain(during) {
        let lost = Ending::of(sample).is_failure().then_some(10_000.0);
        let Some(cost) = lost.or(sample[Number::TtftMs]) else { continue };
        for (at, value) in
            dimensions.iter().enumerate().filter_map(|(at, it)| Some((at, it.of(sample)?)))
        {
            let [turns, sum] = &mut totals.entry((at, value)).or_default()
                [usize::from(sample.time >= incident.from)];
            (*turns, *sum) = (*turns + 1.0, *sum + cost);
        }
    }
    let rises = totals.into_iter().map(|(value, [[before, then], [during, now]])| {
        ((now / during - then / before) * during.sqrt(), value)
    });
    let top = rises.filter(|(rise, _)| !rise.is_nan()).max_by(|a, b| a.0.total_cmp(&b.0));
    Vec::from_iter(top.map(|(_, (at, value))| format!("{}:{value}", dimensions[at])))
}
