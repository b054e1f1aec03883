//! Where the made-up app's users are, what they use, and what serves them.

pub const BACKENDS: [&str; 2] = ["us-east", "eu-central"];

pub struct Place {
    pub continent: &'static str,
    pub country: &'static str,
    pub subdivision: &'static str,
    pub city: &'static str,
    pub timezone: &'static str,
    pub hours_from_utc: f64,
    pub users: f64,
    /// The nearer of [`BACKENDS`].
    pub backend: usize,
    pub round_trip_ms: f64,
}

const fn place(
    [continent, country, subdivision, city, timezone]: [&'static str; 5],
    hours_from_utc: f64,
    users: f64,
    backend: usize,
    round_trip_ms: f64,
) -> Place {
    Place {
        continent,
        country,
        subdivision,
        city,
        timezone,
        hours_from_utc,
        users,
        backend,
        round_trip_ms,
    }
}

#[rustfmt::skip]
pub const PLACES: &[Place] = &[
    place(["NA", "US", "California", "San Francisco", "America/Los_Angeles"], -8.0, 90.0, 0, 70.0),
    place(["NA", "US", "Texas", "Austin", "America/Chicago"], -6.0, 70.0, 0, 38.0),
    place(["NA", "US", "New York", "New York", "America/New_York"], -5.0, 110.0, 0, 12.0),
    place(["NA", "CA", "Ontario", "Toronto", "America/Toronto"], -5.0, 28.0, 0, 22.0),
    place(["NA", "MX", "Mexico City", "Mexico City", "America/Mexico_City"], -6.0, 20.0, 0, 62.0),
    place(["SA", "BR", "São Paulo", "São Paulo", "America/Sao_Paulo"], -3.0, 42.0, 0, 125.0),
    place(["SA", "AR", "Buenos Aires", "Buenos Aires", "America/Argentina/Buenos_Aires"], -3.0, 10.0, 0, 150.0),
    place(["SA", "CO", "Bogotá", "Bogotá", "America/Bogota"], -5.0, 9.0, 0, 80.0),
    place(["SA", "CL", "Santiago", "Santiago", "America/Santiago"], -4.0, 5.0, 0, 140.0),
    place(["EU", "GB", "England", "London", "Europe/London"], 0.0, 52.0, 1, 16.0),
    place(["EU", "GB", "Scotland", "Edinburgh", "Europe/London"], 0.0, 9.0, 1, 27.0),
    place(["EU", "DE", "Berlin", "Berlin", "Europe/Berlin"], 1.0, 38.0, 1, 12.0),
    place(["EU", "DE", "Bavaria", "Munich", "Europe/Berlin"], 1.0, 30.0, 1, 9.0),
    place(["EU", "FR", "Île-de-France", "Paris", "Europe/Paris"], 1.0, 38.0, 1, 12.0),
    place(["EU", "NL", "North Holland", "Amsterdam", "Europe/Amsterdam"], 1.0, 18.0, 1, 9.0),
    place(["EU", "ES", "Madrid", "Madrid", "Europe/Madrid"], 1.0, 20.0, 1, 32.0),
    place(["EU", "IT", "Lombardy", "Milan", "Europe/Rome"], 1.0, 18.0, 1, 14.0),
    place(["EU", "PL", "Mazovia", "Warsaw", "Europe/Warsaw"], 1.0, 15.0, 1, 22.0),
    place(["EU", "SE", "Stockholm", "Stockholm", "Europe/Stockholm"], 1.0, 10.0, 1, 24.0),
    place(["EU", "UA", "Kyiv", "Kyiv", "Europe/Kyiv"], 2.0, 7.0, 1, 34.0),
    place(["EU", "IS", "Capital Region", "Reykjavík", "Atlantic/Reykjavik"], 0.0, 0.2, 1, 48.0),
    place(["AS", "TR", "Istanbul", "Istanbul", "Europe/Istanbul"], 3.0, 12.0, 1, 45.0),
    place(["AS", "AE", "Dubai", "Dubai", "Asia/Dubai"], 4.0, 6.0, 1, 115.0),
    place(["AS", "IN", "Maharashtra", "Mumbai", "Asia/Kolkata"], 5.5, 50.0, 1, 130.0),
    place(["AS", "IN", "Karnataka", "Bengaluru", "Asia/Kolkata"], 5.5, 45.0, 1, 150.0),
    place(["AS", "SG", "Singapore", "Singapore", "Asia/Singapore"], 8.0, 9.0, 1, 165.0),
    place(["AS", "ID", "Jakarta", "Jakarta", "Asia/Jakarta"], 7.0, 20.0, 1, 185.0),
    place(["AS", "VN", "Hanoi", "Hanoi", "Asia/Ho_Chi_Minh"], 7.0, 9.0, 1, 220.0),
    place(["AS", "PH", "Metro Manila", "Manila", "Asia/Manila"], 8.0, 11.0, 0, 215.0),
    place(["AS", "JP", "Tokyo", "Tokyo", "Asia/Tokyo"], 9.0, 40.0, 0, 160.0),
    place(["AS", "KR", "Seoul", "Seoul", "Asia/Seoul"], 9.0, 18.0, 0, 185.0),
    place(["OC", "AU", "New South Wales", "Sydney", "Australia/Sydney"], 10.0, 24.0, 0, 205.0),
    place(["OC", "NZ", "Auckland", "Auckland", "Pacific/Auckland"], 12.0, 4.0, 0, 195.0),
    place(["OC", "FJ", "Central", "Suva", "Pacific/Fiji"], 12.0, 0.1, 0, 250.0),
    place(["AF", "ZA", "Gauteng", "Johannesburg", "Africa/Johannesburg"], 2.0, 8.0, 1, 175.0),
    place(["AF", "NG", "Lagos", "Lagos", "Africa/Lagos"], 1.0, 9.0, 1, 120.0),
    place(["AF", "KE", "Nairobi", "Nairobi", "Africa/Nairobi"], 3.0, 4.0, 1, 160.0),
    place(["AF", "EG", "Cairo", "Cairo", "Africa/Cairo"], 2.0, 7.0, 1, 65.0),
];

pub struct Client {
    pub device: &'static str,
    pub os: &'static str,
    pub browser: &'static str,
    pub users: f64,
    /// Multiplies the time that the page's own code takes.
    pub slowness: f64,
}

#[rustfmt::skip]
pub const CLIENTS: &[Client] = &[
    Client { device: "desktop", os: "Windows", browser: "Chrome", users: 28.0, slowness: 1.0 },
    Client { device: "desktop", os: "Windows", browser: "Edge", users: 8.0, slowness: 1.0 },
    Client { device: "desktop", os: "macOS", browser: "Chrome", users: 13.0, slowness: 0.8 },
    Client { device: "desktop", os: "macOS", browser: "Safari", users: 7.0, slowness: 0.8 },
    Client { device: "desktop", os: "Linux", browser: "Firefox", users: 4.0, slowness: 1.1 },
    Client { device: "mobile", os: "Android", browser: "Chrome", users: 23.0, slowness: 2.8 },
    Client { device: "mobile", os: "iOS", browser: "Safari", users: 17.0, slowness: 1.5 },
];

pub struct Model {
    pub name: &'static str,
    pub users: f64,
    /// Prefill takes this, and more for each token that is not cached.
    pub start_ms: f64,
    pub ms_per_1000_tokens: f64,
    pub tokens_per_s: f64,
    /// The median, streamed before the answer.
    pub reasoning_tokens: Option<f64>,
}

#[rustfmt::skip]
pub const MODELS: &[Model] = &[
    Model { name: "swift-8b", users: 50.0, start_ms: 110.0, ms_per_1000_tokens: 35.0, tokens_per_s: 120.0, reasoning_tokens: None },
    Model { name: "sage-70b", users: 38.0, start_ms: 210.0, ms_per_1000_tokens: 90.0, tokens_per_s: 48.0, reasoning_tokens: None },
    Model { name: "ponder-32b", users: 12.0, start_ms: 180.0, ms_per_1000_tokens: 60.0, tokens_per_s: 75.0, reasoning_tokens: Some(220.0) },
];

/// One of 96 made-up firms, of which the first are the busiest. `luck` is from 0 up to 1.
pub fn customer(luck: f64) -> String {
    const NAMES: [&str; 12] = [
        "amber", "birch", "cobalt", "dune", "ember", "fern", "granite", "harbour", "indigo",
        "juniper", "kelp", "linden",
    ];
    const TRADES: [&str; 8] =
        ["labs", "freight", "health", "books", "travel", "foods", "legal", "games"];
    let rank = ((NAMES.len() * TRADES.len() + 1) as f64).powf(luck) as usize - 1;
    format!("{}-{}", NAMES[rank % NAMES.len()], TRADES[(rank + rank / NAMES.len()) % TRADES.len()])
}
