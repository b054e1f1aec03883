//! A site's settings as people give them.

use jiff::fmt::temporal::DateTimePrinter;
use ttft_analysis::read_zone;
use ttft_api::{SettingsChange, SiteSettings};
use ttft_sample::{Dimension, Field, Invalid, Label, Number, plain_name};
use url::Url;

use crate::alerts::AlertConfig;

const RETENTION_DAYS: std::ops::RangeInclusive<i32> = 1..=3650;
const GOODPUT_TARGETS: std::ops::RangeInclusive<f64> = 0.5..=0.9999;

pub fn apply(
    change: SettingsChange,
    old: SiteSettings,
    alerts: &AlertConfig,
) -> Result<SiteSettings, Invalid> {
    if let Some(name) = change.unknown.keys().next() {
        return Err(Invalid(format!(
            "unknown setting {name:?}; known: origins, retention_days, location_precision, dropped_fields, \
                 headline_metric, trace_url, history_days, history_tags, allowed_tags, daily_cap, timezone, \
                 goodput_target, summary_to"
        )));
    }
    let retention_days = change.retention_days.unwrap_or(old.retention_days);
    if !RETENTION_DAYS.contains(&retention_days) {
        return Err(Invalid::new(
            "retention_days",
            format!("must be {} to {}", RETENTION_DAYS.start(), RETENTION_DAYS.end()),
        ));
    }
    let history_days = change.history_days.map_or(old.history_days, unless_zero);
    if change.history_days.is_some_and(|days| days != 0 && !RETENTION_DAYS.contains(&days)) {
        let most = RETENTION_DAYS.end();
        return Err(Invalid::new("history_days", format!("must be up to {most}, or 0 for none")));
    }
    if change.daily_cap.is_some_and(|cap| cap < 0) {
        return Err(Invalid::new("daily_cap", "must be a number of samples, or 0 for no cap"));
    }
    if change.goodput_target.is_some_and(|target| !GOODPUT_TARGETS.contains(&target)) {
        return Err(Invalid::new(
            "goodput_target",
            "must be a share from 0.5 to 0.9999, such as 0.99",
        ));
    }
    let zone = read_zone(&change.timezone.or(Some(old.timezone)))?;
    Ok(SiteSettings {
        timezone: DateTimePrinter::new().time_zone_to_string(&zone).expect("it was read from text"),
        goodput_target: change.goodput_target.unwrap_or(old.goodput_target),
        summary_to: change
            .summary_to
            .map_or(Ok(old.summary_to), |typed| alerts.summary_destinations(&typed))?,
        history_days,
        history_tags: change.history_tags.map_or(Ok(old.history_tags), |typed| {
            read_each(&typed, |typed| read_tag("history_tags", typed))
        })?,
        allowed_tags: change.allowed_tags.map_or(Ok(old.allowed_tags), |typed| {
            read_each(&typed, |typed| {
                if typed == "*" { Ok(typed.into()) } else { read_tag("allowed_tags", typed) }
            })
        })?,
        daily_cap: change.daily_cap.map_or(old.daily_cap, unless_zero),
        origins: change.origins.map_or(Ok(old.origins), |typed| read_each(&typed, read_origin))?,
        retention_days,
        location_precision: change.location_precision.unwrap_or(old.location_precision),
        dropped_fields: change
            .dropped_fields
            .map_or(Ok(old.dropped_fields), |typed| read_each(&typed, read_field))?,
        headline_metric: match change.headline_metric {
            Some(typed) => typed.parse::<Number>()?.name().into(),
            None => old.headline_metric,
        },
        trace_url: change
            .trace_url
            .map_or(Ok(old.trace_url), |typed| read_trace_url(typed.trim()))?,
    })
}

/// Such as `retention_days from 90 to 30`. A URL may hold a key, so it is only named.
pub fn differences(old: &SiteSettings, new: &SiteSettings) -> Option<String> {
    let [old, new] = [old, new].map(|settings| serde_json::json!(settings));
    let changed = new.as_object()?.iter().filter(|(name, value)| old[name] != **value);
    let changed = changed.map(|(name, value)| match name.as_str() {
        "trace_url" => name.clone(),
        _ => format!("{name} from {} to {value}", old[name]),
    });
    Some(Vec::from_iter(changed).join(", ")).filter(|all| !all.is_empty())
}

fn unless_zero(number: i32) -> Option<i32> {
    (number != 0).then_some(number)
}

/// From `plan` or `tag.plan`.
fn read_tag(setting: &str, typed: &str) -> Result<String, Invalid> {
    let mut spellings = [typed.to_owned(), format!("tag.{typed}")].into_iter();
    let name = spellings
        .find_map(|it| if let Ok(Dimension::Tag(name)) = it.parse() { Some(name) } else { None });
    name.ok_or_else(|| Invalid(format!("{setting}: {typed:?} is not a tag's name, such as plan")))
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
    if let Some(scheme) = url.as_ref().ok().map(Url::scheme).filter(|it| is_mistyped_http(it)) {
        return Err(Invalid(format!("{typed:?} starts with {scheme}://; did you mean https://?")));
    }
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

/// Apps and extensions have schemes of their own, so no list of schemes would do.
fn is_mistyped_http(scheme: &str) -> bool {
    !matches!(scheme, "http" | "https") && scheme.chars().all(|letter| "https".contains(letter))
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
