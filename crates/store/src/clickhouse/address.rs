//! Where a shard is: `http://USER:PASSWORD@HOST:8123/DATABASE`.

use std::fmt;
use std::str::FromStr;

use reqwest::Url;

/// It prints without the user and the password.
#[derive(Clone)]
pub struct ShardAddress {
    /// With no path.
    pub(super) server: Url,
    /// Safe between backticks.
    pub(super) database: String,
}

impl FromStr for ShardAddress {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(typed.trim()).ok().filter(|url| {
            matches!(url.scheme(), "http" | "https") && url.query().or(url.fragment()).is_none()
        });
        let mut server = url.ok_or("must be like http://USER:PASSWORD@HOST:8123/DATABASE")?;
        let database = match server.path().trim_matches('/') {
            "" => "default".to_owned(),
            name => name.to_owned(),
        };
        if !database.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return Err("must name a database with only letters, digits, _ and -");
        }
        server.set_path("");
        Ok(Self { server, database })
    }
}

impl fmt::Display for ShardAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.server.origin().ascii_serialization(), self.database)
    }
}

#[cfg(test)]
mod tests {
    use super::ShardAddress;

    #[test]
    fn an_address_is_shown_without_its_password_and_an_odd_one_is_refused() {
        let shown = |typed: &str| typed.parse::<ShardAddress>().ok().map(|it| it.to_string());
        assert_eq!(shown(" HTTP://me:secret@A:8123/rum/\n").unwrap(), "http://a:8123/rum");
        assert_eq!(shown("https://a").unwrap(), "https://a/default");
        for typed in
            ["a:8123", "clickhouse://a:9000", "http://a/b/c", "http://a/b`", "http://a?user=b"]
        {
            assert_eq!(shown(typed), None, "{typed}");
        }
    }
}
