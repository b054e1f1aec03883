//! The names of sites, rules and destinations.

use ttft_sample::Invalid;
use ttft_sample::limits::LABEL_BYTES;

const NAME_LENGTH: usize = 64;

/// The name that is meant by one as it was typed.
pub fn site_name(typed: &str) -> String {
    typed.trim().to_lowercase()
}

/// Such a name needs no escaping in a path, an attribute, a label or a file name.
pub fn is_site_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= NAME_LENGTH
        && name.starts_with(is_plain)
        && name.chars().all(|c| is_plain(c) || "-_.".contains(c))
}

pub fn read_site_name(typed: &str) -> Result<String, Invalid> {
    Some(site_name(typed)).filter(|name| is_site_name(name)).ok_or_else(|| refuse("a site's name"))
}

/// `Slow first token` is `slow-first-token`. The message does not quote what may be a secret URL.
pub fn read_name(of: &str, typed: &str) -> Result<String, Invalid> {
    let name = Vec::from_iter(typed.split_whitespace()).join("-").to_lowercase();
    Some(name).filter(|name| is_site_name(name)).ok_or_else(|| refuse(&format!("the name of {of}")))
}

/// A few words by which people know a token or a mute.
pub fn read_note(field: &str, typed: Option<String>) -> Result<Option<String>, Invalid> {
    match typed.as_ref().is_some_and(|it| it.len() > LABEL_BYTES || it.contains(char::is_control)) {
        true => Err(Invalid(format!("{field} must be one line of up to {LABEL_BYTES} bytes"))),
        false => Ok(typed),
    }
}

fn refuse(what: &str) -> Invalid {
    Invalid(format!(
        "{what} is up to {NAME_LENGTH} of a to z, digits, -, _ and ., starting with a letter or digit"
    ))
}
