use ttft_sample::{Field, Label, Sample, countries};

#[derive(Debug, Default, PartialEq)]
pub struct Place {
    pub country: Option<String>,
    pub subdivision: Option<String>,
    pub city: Option<String>,
    pub as_number: Option<u32>,
    pub as_name: Option<String>,
    /// What told the country.
    pub source: Option<&'static str>,
    pub is_of_a_relay: bool,
}

impl Place {
    pub fn in_country(code: Option<&str>) -> Self {
        Self { country: code.map(String::from), ..Self::default() }
    }

    /// Fills gaps from another source, unless it speaks of another country, subdivision or network.
    pub fn add(&mut self, source: &'static str, other: Self) {
        // Sources also use codes for "unknown", "Tor" and "somewhere in Europe".
        let country = other
            .country
            .map(|code| code.to_ascii_uppercase())
            .filter(|code| countries::continent_of(code).is_some());
        if self.country.is_none() && country.is_some() {
            (self.country, self.source) = (country.clone(), Some(source));
        }
        let same_subdivision = self.subdivision.is_none() || self.subdivision == other.subdivision;
        if country.is_some() && self.country == country && same_subdivision && self.city.is_none() {
            (self.subdivision, self.city) = (other.subdivision, other.city);
        }
        if self.as_name.is_none() && (self.as_number.is_none() || self.as_number == other.as_number)
        {
            (self.as_number, self.as_name) = (other.as_number, other.as_name);
        }
    }

    /// Without a country of its own, it takes the one of the browser's time zone.
    pub fn describe(&self, sample: &mut Sample) {
        let by_clock =
            || Some((countries::of_time_zone(sample[Label::Timezone].as_deref()?)?, "timezone"));
        // A relay keeps its user's time zone, and a CDN knows where its exits are.
        let is_overruled = self.is_of_a_relay
            && self.source == Some("ip")
            && by_clock().is_some_and(|(country, _)| Some(country) != self.country.as_deref());
        let own = self.country.as_deref().zip(self.source).filter(|_| !is_overruled);
        let (country, source) = own.or_else(by_clock).unzip();
        sample[Label::Continent] = country.and_then(countries::continent_of).map(String::from);
        sample[Label::Country] = country.map(String::from);
        sample[Label::GeoSource] = source.map(String::from);

        let network = self
            .as_number
            .map(|number| format!("AS{number} {}", self.as_name.as_deref().unwrap_or_default()));
        for (label, text) in [
            (Label::Subdivision, self.subdivision.clone().filter(|_| !is_overruled)),
            (Label::City, self.city.clone().filter(|_| !is_overruled)),
            (Label::Network, network),
        ] {
            // A name that breaks a label's limits is left out, and the sample is kept.
            let _ = sample.set(Field::Label(label), text.into());
        }
    }
}
