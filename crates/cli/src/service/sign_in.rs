//! The flags of sign-in by OpenID Connect.

use jiff::SignedDuration;
use ttft_collector::{Allowance, Oidc, OidcConfig};

use crate::usage::Usage;

const SESSION_LENGTHS: std::ops::RangeInclusive<SignedDuration> =
    SignedDuration::from_secs(1)..=SignedDuration::from_hours(90 * 24);

#[derive(clap::Args)]
#[command(next_help_heading = "Sign-in by OpenID Connect")]
pub struct SignIn {
    /// The provider, such as https://accounts.google.com
    #[arg(long, value_name = "URL", requires = "oidc_client_id")]
    oidc_issuer: Option<String>,
    /// The id that it gave ttft
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    /// And the secret; pass it as the variable
    #[arg(long, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// Who gets in, as group:NAME, ADDRESS or @DOMAIN, then =read or =admin, and :SITE for only one; repeatable
    #[arg(long, value_name = "WHO=ROLE", value_delimiter = ',', requires = "oidc_issuer")]
    oidc_allow: Vec<Allowance>,
    /// The claim that lists a person's groups, such as roles or realm_access.roles
    #[arg(long, default_value = "groups", value_name = "NAME")]
    oidc_groups_claim: String,
    /// How long a sign-in lasts
    #[arg(long, default_value = "12h", value_name = "LENGTH", value_parser = read_length)]
    oidc_session: SignedDuration,
}

impl SignIn {
    pub fn oidc(&self, dashboard_url: &str) -> Result<Option<Oidc>, Usage> {
        let Some((issuer, client_id)) = self.oidc_issuer.clone().zip(self.oidc_client_id.clone())
        else {
            return Ok(None);
        };
        if self.oidc_allow.is_empty() {
            tracing::warn!(
                "everyone who signs in is refused; say who may with --oidc-allow, such as @example.com=read"
            );
        }
        // Secrets that are read from a file often end in a line break.
        let secret = self.oidc_client_secret.as_deref().map(str::trim).filter(|it| !it.is_empty());
        let oidc = Oidc::new(OidcConfig {
            issuer,
            client_id: client_id.trim().into(),
            client_secret: secret.map(String::from),
            allowances: self.oidc_allow.clone(),
            groups_claim: self.oidc_groups_claim.clone(),
            session_length: self.oidc_session,
            dashboard_url: dashboard_url.into(),
        });
        oidc.map(Some).map_err(|invalid| Usage(format!("--oidc-issuer: {invalid}")))
    }
}

fn read_length(typed: &str) -> Result<SignedDuration, &'static str> {
    ttft_alert::read_length(typed)
        .filter(|length| SESSION_LENGTHS.contains(length))
        .ok_or("give up to 90 days, such as 12h or 7d")
}
