//! Takes out of a sample what its site has chosen not to store.

use ttft_api::{LocationPrecision, SiteSettings};
use ttft_sample::{Field, Label, Sample};

/// The precision that each label reveals. A network can name one employer, and a time zone a country.
const REVEALS: [(Label, LocationPrecision); 7] = [
    (Label::City, LocationPrecision::City),
    (Label::Network, LocationPrecision::City),
    (Label::Subdivision, LocationPrecision::Subdivision),
    (Label::Country, LocationPrecision::Country),
    (Label::Timezone, LocationPrecision::Country),
    (Label::Continent, LocationPrecision::Continent),
    (Label::GeoSource, LocationPrecision::Continent),
];

pub fn minimize(sample: &mut Sample, settings: &SiteSettings) {
    for (label, _) in
        REVEALS.into_iter().filter(|(_, precision)| *precision > settings.location_precision)
    {
        sample[label] = None;
    }
    for name in &settings.dropped_fields {
        match (Field::from_name(name), name.strip_prefix("tag.")) {
            (Some(field), _) => clear(sample, field),
            (None, Some(tag)) => drop(sample.tags.remove(tag)),
            (None, None) => {}
        }
    }
}

/// With the other places that would tell the same.
fn clear(sample: &mut Sample, field: Field) {
    sample.clear(field);
    match field {
        Field::Label(Label::Model) => {
            (sample[Label::RequestedModel], sample[Label::PreviousModel]) = (None, None);
        }
        Field::Label(Label::SlowestTool) => {
            sample.timeline.iter_mut().for_each(|it| it.name = None)
        }
        _ => {}
    }
}
