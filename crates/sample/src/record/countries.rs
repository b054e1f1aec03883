//! Each country's continent, name and time zones, old zone names included.

use std::collections::HashMap;
use std::sync::LazyLock;

struct Country {
    continent: &'static str,
    name: &'static str,
    zones: Vec<&'static str>,
}

static BY_CODE: LazyLock<HashMap<&str, Country>> = LazyLock::new(|| {
    let lines =
        include_str!("../../data/countries.tsv").lines().filter(|line| !line.starts_with('#'));
    let countries = lines.filter_map(|line| {
        let mut cells = line.split('\t');
        Some((
            cells.next()?,
            Country { continent: cells.next()?, name: cells.next()?, zones: cells.collect() },
        ))
    });
    countries.collect()
});

pub fn continent_of(code: &str) -> Option<&'static str> {
    Some(BY_CODE.get(code)?.continent)
}

/// In English, or else the code itself.
pub fn country_name(code: &str) -> &str {
    BY_CODE.get(code).map_or(code, |country| country.name)
}

pub fn of_time_zone(zone: &str) -> Option<&'static str> {
    static BY_ZONE: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let zones = BY_CODE.iter().flat_map(|(code, country)| {
            country.zones.iter().map(|zone| (zone.to_ascii_lowercase(), *code))
        });
        zones.collect()
    });
    BY_ZONE.get(&zone.to_ascii_lowercase()).copied()
}
