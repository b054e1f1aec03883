//! A site's settings as people give them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use ttft_sample::{Dimension, Field, Invalid, Label, Number, plain_name};
use ttft_store::{LocationPrecision, SiteSettings};
use url::Url;
use utoipa::ToSchema;

const RETENTION_DAYS: std::ops::RangeInclusive<i32> = 1..=3650;

#[derive(Deserialize, ToSchema)]
pub struct SettingsChange {
    /// Such as `https://shop.example` or `https://*.shop.example`. A new site has `*`, which is any.
    origins: Option<Vec<String>>,
    /// 90 for a new site.
    retention_days: Option<i32>,
    location_precision: Option<LocationPrecision>,
    /// Fields to discard at ingest, such as `trace_id`, `tags` or `tag.plan`.
    dropped_fields: Option<Vec<String>>,
    /// `ttft_ms` for a new site. `answer_ms` suits a reasoning model.
    headline_metric: Option<String>,
    /// Such as `https://traces.example/trace/{trace_id}`; empty for none.
    trace_url: Option<String>,
    /// A misspelled privacy setting must not pass in silence.
    #[serde(flatten)]
    #[schema(ignore, value_type = Object)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl SettingsChange {
    pub fn apply(self, old: SiteSettings) -> Result<SiteSettings, Invalid> {
        if let Some(name) = self.unknown.keys().next() {
            return Err(Invalid(format!(
                "unknown setting {name:?}; known: origins, retention_days, location_precision, dropped_fields, \
                 headline_metric, trace_url"
            )));
        }
        let retention_days = self.retention_days.unwrap_or(old.retention_days);
        if !RETENTION_DAYS.contains(&retention_days) {
            return Err(Invalid::new(
                "retention_days",
                format!("must be {} to {}", RETENTION_DAYS.start(), RETENTION_DAYS.end()),
            ));
        }
        Ok(SiteSettings {
            origins: self
                .origins
                .map_or(Ok(old.origins), |typed| read_each(&typed, read_origin))?,
            retention_days,
            location_precision: self.location_precision.unwrap_or(old.location_precision),
            dropped_fields: self
                .dropped_fields
                .map_or(Ok(old.dropped_fields), |typed| read_each(&typed, read_field))?,
            headline_metric: match self.headline_metric {
                Some(typed) => typed.parse::<Number>()?.name().into(),
                None => old.headline_metric,
            },
            trace_url: self
                .trace_url
                .map_or(Ok(old.trace_url), |typed| read_trace_url(typed.trim()))?,
        })
    }
}

fn read_each(
    typed: &[String],
    read: fn(&str) -> Result<String, Invalid>,
) -> Result<Vec<String>, Invalid> {
    typed.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).map(read).collect()
}

/// Spells an origin as browsers do, from a page's URL or a bare host.
fn read_origin(typed: &str) -> Result<String, Invalid> {
    let is_local =
        ["localhost", "127.", "[::1]"].iter().any(|host| typed.to_lowercase().starts_with(host));
    let url = match typed {
        "*" => return Ok(typed.into()),
        _ if typed.contains("://") => Url::parse(typed),
        _ => Url::parse(&format!("{}://{typed}", if is_local { "http" } else { "https" })),
    };
    // Built by hand, since `Url::origin` calls an app's or an extension's scheme opaque.
    let origin = url.ok().and_then(|url| {
        let host =
            url.host_str().filter(|host| !host.strip_prefix("*.").unwrap_or(host).contains('*'))?;
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        Some(format!("{}://{}{port}", url.scheme(), host.to_lowercase()))
    });
    origin.ok_or_else(|| {
        Invalid(format!(
            "{typed:?} is not an origin such as https://shop.example or https://*.shop.example"
        ))
    })
}

fn read_field(typed: &str) -> Result<String, Invalid> {
    if let Ok(tag @ Dimension::Tag(_)) = typed.parse() {
        return Ok(tag.to_string());
    }
    let optional =
        || Field::all().filter(|field| *field != Field::Label(Label::Outcome)).map(Field::name);
    optional().find(|name| *name == plain_name(typed)).map(String::from).ok_or_else(|| {
        Invalid(format!(
            "{typed:?} is not a field that can be dropped; known: {}, tag.NAME",
            Vec::from_iter(optional()).join(", ")
        ))
    })
}

/// The dashboard makes a link of it, so a scheme such as `javascript:` must not get through.
fn read_trace_url(typed: &str) -> Result<Option<String>, Invalid> {
    let is_web = Url::parse(typed).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    match typed {
        "" => Ok(None),
        _ if is_web && typed.contains("{trace_id}") && !typed.contains(char::is_control) => {
            Ok(Some(typed.into()))
        }
        _ => Err(Invalid::new("trace_url", "must be an http or https URL that holds {trace_id}")),
    }
}
