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
        if self.groups.is_empty() {
            self.groups = listed.iter().filter_map(Value::as_str).map(String::from).collect();
        }
    }

    pub fn verified_address(&self) -> Option<&str> {
        self.address.as_ref().filter(|(_, is_verified)| *is_verified).map(|(address, _)| &**address)
    }

    /// People can often choose their own username, so that alone could pose as another.
    pub fn name(&self) -> String {
        match (self.verified_address(), &self.username) {
            (Some(address), _) => one_line(address),
            (None, Some(username)) => {
                format!("{} ({})", one_line(username), one_line(&self.subject))
            }
            (None, None) => one_line(&self.subject),
        }
    }
}

/// Fit for a log and for Postgres, whatever a provider or a link has put in it.
pub fn one_line(text: &str) -> String {
    text[..text.floor_char_boundary(LABEL_BYTES)].replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn user_info_adds_only_what_the_token_lacks_and_a_username_cannot_pose_as_an_address() {
        let mut person = Person::default();
        let token = json!({"sub": "7", "name": "ada@example.com", "email_verified": true, "realm": {"roles": "a"}});
        person.learn(&token, "realm.roles");
        person.learn(
            &json!({"sub": "7", "email": "ada@example.com", "realm.roles": ["b"]}),
            "realm.roles",
        );
        assert_eq!(
            (person.name(), person.groups),
            ("ada@example.com (7)".into(), vec!["a".into()])
        );
    }
}
