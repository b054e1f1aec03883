//! What a provider says of whoever has signed in.

use openidconnect::AdditionalClaims;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ttft_sample::limits::LABEL_BYTES;

#[derive(Debug, Serialize, Deserialize)]
pub struct OtherClaims(Map<String, Value>);

impl AdditionalClaims for OtherClaims {}

#[derive(Default)]
pub struct Person {
    pub subject: String,
    /// With whether the provider has verified it.
    pub address: Option<(String, bool)>,
    pub username: Option<String>,
    pub groups: Vec<String>,
}

impl Person {
    /// From the ID token, and then whatever that left out from the provider's user info.
    pub fn learn(&mut self, claims: &Value, groups_claim: &str) {
        let text = |name: &str| claims[name].as_str().map(String::from);
        self.subject = text("sub").unwrap_or_default();
        self.username = self.username.take().or(text("preferred_username")).or(text("name"));
        if self.verified_address().is_none() {
            let address = text("email").map(|address| (address, claims["email_verified"] == true));
            self.address = address.or(self.address.take());
        }
        // A name can hold dots itself, as a URL does.
        let nested = || groups_claim.split('.').fold(claims, |within, name| &within[name]);
        let groups = claims.get(groups_claim).unwrap_or_else(nested);
        let listed = groups.as_array().map_or(std::slice::from_ref(groups), Vec::as_slice);
        self.groups.extend(listed.iter().filter_map(Value::as_str).map(String::from));
    }

    pub fn verified_address(&self) -> Option<&str> {
        self.address.as_ref().filter(|(_, is_verified)| *is_verified).map(|(address, _)| &**address)
    }

    pub fn name(&self) -> String {
        one_line(self.verified_address().or(self.username.as_deref()).unwrap_or(&self.subject))
    }
}

/// Fit for a log and for Postgres, whatever a provider or a link has put in it.
pub fn one_line(text: &str) -> String {
    text[..text.floor_char_boundary(LABEL_BYTES)].replace(char::is_control, " ")
}
