//! Whom the operator lets in: `group:platform=admin`, `ada@example.com=admin:shop`, `@example.com=read`.

use std::cmp::Reverse;
use std::str::FromStr;

use ttft_api::{Grant, Role, read_site_name};
use ttft_sample::{Invalid, plain_name};

use super::person::Person;

#[derive(Clone, Debug)]
pub struct Allowance {
    /// `group:NAME` as the provider spells it, or in lower case an address or `@DOMAIN`.
    pub(super) who: String,
    grant: Grant,
}

impl Allowance {
    pub(super) fn is_for_a_group(&self) -> bool {
        self.who.starts_with("group:")
    }

    pub(super) fn covers(&self, person: &Person) -> bool {
        // Only ASCII is folded, since other letters can fold into it and so pose as an address.
        let address = person.verified_address().unwrap_or_default().to_ascii_lowercase();
        match self.who.strip_prefix("group:") {
            Some(group) => person.groups.iter().any(|own| own == group),
            None if self.who.starts_with('@') => address.ends_with(&self.who),
            None => address == self.who,
        }
    }
}

/// The widest first, and none that another includes.
pub(super) fn grants_of(allowances: &[Allowance], known_as: &[String]) -> Vec<Grant> {
    let mut own = Vec::from_iter(
        allowances.iter().filter(|it| known_as.contains(&it.who)).map(|it| &it.grant),
    );
    own.sort_by_key(|grant| (grant.site.is_some(), Reverse(grant.role)));
    own.into_iter().fold(Vec::new(), |mut kept: Vec<Grant>, next| {
        if !kept.iter().any(|wider| wider.allows(next.role, next.site.as_deref())) {
            kept.push(next.clone());
        }
        kept
    })
}

impl FromStr for Allowance {
    type Err = Invalid;

    fn from_str(typed: &str) -> Result<Self, Invalid> {
        let refuse = || {
            Invalid("give WHO=ROLE or WHO=ROLE:SITE, such as group:platform=admin, ada@example.com=admin:shop or @example.com=read".into())
        };
        let (who, rights) = typed.trim().rsplit_once('=').ok_or_else(refuse)?;
        let (role, site) =
            rights.split_once(':').map_or((rights, None), |(role, site)| (role, Some(site)));
        let role = match plain_name(role).as_str() {
            "read" => Role::Read,
            "admin" => Role::Admin,
            _ => return Err(refuse()),
        };
        let who = match who.trim().split_once(':') {
            Some((kind, name)) if plain_name(kind) == "group" && !name.trim().is_empty() => {
                format!("group:{}", name.trim())
            }
            None if who.trim().split_once('@').is_some_and(|(_, domain)| !domain.is_empty()) => {
                who.trim().trim_start_matches('*').to_ascii_lowercase()
            }
            _ => return Err(refuse()),
        };
        Ok(Self { who, grant: Grant { role, site: site.map(read_site_name).transpose()? } })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_verified_address_or_a_group_counts_and_only_as_a_whole() {
        for (typed, address, is_verified, covers) in [
            ("*@Example.com = Read", "Ada@EXAMPLE.com", true, true),
            ("@example.com=read", "ada@example.com", false, false),
            ("@example.com=read", "ada@notexample.com", true, false),
            ("@example.com=read", "ada@example.com.evil.example", true, false),
            ("kim@example.com=admin:Shop", "kim@example.com", true, true),
            ("kim@example.com=admin", "\u{212A}im@example.com", true, false),
            ("kim@example.com=admin", "joakim@example.com", true, false),
            ("Group:cn=On call=admin", "", false, true),
            ("group:On call=admin", "", false, false),
        ] {
            let person = Person {
                address: Some((address.into(), is_verified)),
                groups: vec!["cn=On call".into()],
                ..Person::default()
            };
            assert_eq!(
                typed.parse::<Allowance>().unwrap().covers(&person),
                covers,
                "{typed} {address}"
            );
        }
        for typed in [
            "platform=admin",
            "@=read",
            "group:=read",
            "@example.com",
            "@example.com=owner",
            "@example.com=read:",
        ] {
            assert!(typed.parse::<Allowance>().is_err(), "{typed}");
        }
    }
}
