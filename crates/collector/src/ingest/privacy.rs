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
    for field in discarded(settings) {
        sample.clear(field);
        if field == Field::Label(Label::SlowestTool) {
            sample.timeline.iter_mut().for_each(|span| span.name = None);
        }
    }
    sample.tags.retain(|name, _| keeps_tag(settings, name));
}

/// With the other fields that would tell the same.
pub fn discarded(settings: &SiteSettings) -> impl Iterator<Item = Field> {
    let too_fine = REVEALS.into_iter().filter(|(_, it)| *it > settings.location_precision);
    let dropped = settings.dropped_fields.iter().filter_map(|name| Field::from_name(name));
    let other_models = [Label::RequestedModel, Label::PreviousModel]
        .into_iter()
        .filter(|_| settings.dropped_fields.iter().any(|name| name == Label::Model.name()));
    too_fine.map(|(label, _)| label).chain(other_models).map(Field::Label).chain(dropped)
}

pub fn keeps_tag(settings: &SiteSettings, name: &str) -> bool {
    settings.allowed_tags.iter().any(|allowed| allowed == "*" || allowed == name)
        && !settings.dropped_fields.iter().any(|field| field.strip_prefix("tag.") == Some(name))
}
