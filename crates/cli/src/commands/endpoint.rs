//! The flags that say how to reach a chat endpoint.

use std::time::Duration;

use anyhow::Result;
use ttft_lab::Target;
use url::Url;

use crate::urls::read_url;
use crate::usage::Usage;

const LONGEST: Duration = Duration::from_secs(24 * 3600);

#[derive(clap::Args)]
pub struct Endpoint {
    /// The chat endpoint
    #[arg(value_name = "URL", value_parser = read_url)]
    pub address: Url,
    /// A header to send, such as 'X-Team: search'; repeatable
    #[arg(long, short = 'H', value_name = "HEADER")]
    header: Vec<String>,
    /// How long one request may take
    #[arg(long, default_value = "2m", value_name = "LENGTH", value_parser = read_length)]
    timeout: Duration,
}

impl Endpoint {
    pub fn open(self) -> Result<Target> {
        let target = Target::new(self.address, api_key().as_deref(), &self.header, self.timeout);
        Ok(target.map_err(|invalid| Usage(invalid.0))?)
    }
}

/// The chat endpoint's. It has no flag, since other users of a machine can read a command line.
pub fn api_key() -> Option<String> {
    read_key(&std::env::var("TTFT_API_KEY").ok()?)
}

fn read_key(typed: &str) -> Option<String> {
    let key = typed.trim();
    Some(key.strip_prefix("Bearer ").unwrap_or(key).to_owned()).filter(|key| !key.is_empty())
}

/// A bare number is in seconds.
pub fn read_length(typed: &str) -> Result<Duration, &'static str> {
    let typed = typed.trim().to_lowercase();
    let unit = if typed.parse::<f64>().is_ok() { "s" } else { "" };
    let length = format!("{typed}{unit}").parse::<jiff::SignedDuration>().ok();
    (length.and_then(|length| length.try_into().ok()))
        .filter(|length| (Duration::from_millis(1)..=LONGEST).contains(length))
        .ok_or("give a length of time up to 24h, such as 30s or 5m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_as_people_paste_it() {
        for typed in ["sk-1", "sk-1\r\n", " Bearer sk-1"] {
            assert_eq!(read_key(typed).as_deref(), Some("sk-1"), "{typed}");
        }
        assert_eq!(read_key("\n"), None);
    }

    #[test]
    fn a_length_is_read_as_people_type_it() {
        for typed in ["90", "90s", " 90 Seconds", "1.5m", "1m 30s", "90000ms"] {
            assert_eq!(read_length(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        for typed in ["", "0", "-5", "25h", "inf", "soon"] {
            assert!(read_length(typed).is_err(), "{typed}");
        }
    }
}
