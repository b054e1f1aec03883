//! Each country's continent and time zones, old zone names included.

use std::collections::HashMap;
use std::sync::LazyLock;

const TABLE: &str = include_str!("../../data/countries.tsv");

fn rows() -> impl Iterator<Item = (&'static str, &'static str, impl Iterator<Item = &'static str>)>
{
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut cells = line.split('\t');
        Some((cells.next()?, cells.next()?, cells))
    })
}

pub fn continent_of(country: &str) -> Option<&'static str> {
    static CONTINENTS: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| rows().map(|(country, continent, _)| (country, continent)).collect());
    CONTINENTS.get(country).copied()
}

pub fn of_time_zone(zone: &str) -> Option<&'static str> {
    static COUNTRIES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        rows()
            .flat_map(|(country, _, zones)| {
                zones.map(move |zone| (zone.to_ascii_lowercase(), country))
            })
            .collect()
    });
    COUNTRIES.get(&zone.to_ascii_lowercase()).copied()
}
