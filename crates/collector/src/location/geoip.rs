//! MMDB files: nested as MaxMind and DB-IP publish them, or flat as other publishers do.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use maxminddb::PathElement::{self, Index, Key};
use maxminddb::{LookupResult, Reader, WithinOptions};
use ttft_api::Credit;

use super::download::download;
use super::place::Place;

type Database = Reader<Vec<u8>>;

/// How many records a file may start with that say nothing.
const RECORDS_TRIED: usize = 10_000;
/// Publishers update theirs at least every month.
const STALE_AFTER_DAYS: u64 = 120;
const DOWNLOAD_AFTER: Duration = Duration::from_hours(24);

#[derive(Debug, thiserror::Error)]
#[error("cannot use the location file {path}: {cause}")]
pub struct GeoipError {
    path: PathBuf,
    cause: String,
}

pub struct GeoipFile {
    /// Of a URL, only the file's name.
    path: PathBuf,
    url: Option<String>,
    /// Read into memory, not mapped, since updaters may overwrite the file in place. A URL has none until it is fetched.
    database: RwLock<Option<Arc<Database>>>,
    version: Mutex<Option<(SystemTime, u64)>>,
}

impl GeoipFile {
    pub fn open(path: PathBuf) -> Result<Self, GeoipError> {
        let url =
            path.to_str().filter(|it| it.starts_with("https://") || it.starts_with("http://"));
        if let Some(url) = url {
            let name =
                url.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
            let (database, version) = Default::default();
            return Ok(Self { path: name.into(), url: Some(url.into()), database, version });
        }
        let version = Mutex::new(version_of(&path));
        Ok(Self { database: RwLock::new(Some(load(&path)?)), path, url: None, version })
    }

    fn database(&self) -> Option<Arc<Database>> {
        self.database.read().expect("no holder panics").clone()
    }

    pub fn is_downloaded(&self) -> bool {
        self.url.is_some() && self.database().is_some()
    }

    pub fn look_up(&self, address: IpAddr) -> Place {
        let found = self.database().and_then(|it| Some(read_place(&it.lookup(address).ok()?)));
        found.unwrap_or_default()
    }

    pub fn reload_if_changed(&self) {
        let version = version_of(&self.path);
        let known = || self.version.lock().expect("no holder panics");
        if self.url.is_none() && std::mem::replace(&mut *known(), version) != version {
            self.take(load(&self.path));
        }
    }

    /// Each day, or at every call until that has worked.
    pub async fn download_if_due(&self) {
        let Some(url) = &self.url else { return };
        let known = || self.version.lock().expect("no holder panics");
        if known().is_some_and(|(at, _)| at.elapsed().is_ok_and(|age| age < DOWNLOAD_AFTER)) {
            return;
        }
        let bytes = download(url).await.map_err(|cause| unusable(&self.path, &cause));
        if self.take(bytes.and_then(|bytes| read(&self.path, bytes))) {
            *known() = Some((SystemTime::now(), 0));
        }
    }

    fn take(&self, new: Result<Arc<Database>, GeoipError>) -> bool {
        match &new {
            Ok(database) => {
                *self.database.write().expect("no holder panics") = Some(database.clone());
                tracing::info!("reloaded {}", self.path.display());
            }
            Err(error) => tracing::warn!("{error}; its last good version, if any, stays in use"),
        }
        new.is_ok()
    }

    /// A warning, if its publisher made it long ago.
    pub fn staleness(&self) -> Option<String> {
        let built =
            UNIX_EPOCH.checked_add(Duration::from_secs(self.database()?.metadata().build_epoch))?;
        let days = built.elapsed().ok()?.as_secs() / 86_400;
        let file = self.path.file_name()?.to_string_lossy();
        (built > UNIX_EPOCH && days > STALE_AFTER_DAYS).then(|| {
            format!("The location file {file} is {days} days old, and addresses change hands. See \"Fresh data\" in docs/location.md.")
        })
    }

    /// Repackaged files name their publisher only in the file's name.
    pub fn credit(&self) -> Option<Credit> {
        let file = self.path.file_name().unwrap_or_default().to_string_lossy();
        let clues = format!("{} {file}", self.database()?.metadata().database_type)
            .to_lowercase()
            .replace('-', "");
        let publishers = [
            ("dbip", "IP Geolocation by DB-IP", "https://db-ip.com"),
            ("geolite", "Includes GeoLite data created by MaxMind", "https://www.maxmind.com"),
            ("geoip2", "Includes GeoIP data created by MaxMind", "https://www.maxmind.com"),
            ("ipinfo", "IP address data by IPinfo", "https://ipinfo.io"),
        ];
        Some(match publishers.into_iter().find(|(clue, ..)| clues.contains(clue)) {
            Some((_, text, url)) => Credit { text: text.into(), url: Some(url.into()) },
            None => Credit { text: format!("Locations from {file}"), url: None },
        })
    }
}

fn version_of(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn unusable(path: &Path, cause: &dyn ToString) -> GeoipError {
    GeoipError { path: path.to_owned(), cause: cause.to_string() }
}

fn load(path: &Path) -> Result<Arc<Database>, GeoipError> {
    read(path, std::fs::read(path).map_err(|error| unusable(path, &error))?)
}

fn read(path: &Path, bytes: Vec<u8>) -> Result<Arc<Database>, GeoipError> {
    let unusable = |cause: &dyn ToString| unusable(path, cause);
    let database = Reader::from_source(bytes)
        .map_err(|error| unusable(&format!("it is not an unpacked MMDB file ({error})")))?;
    let records = database.networks(WithinOptions::default()).map_err(|error| unusable(&error))?;
    let yields = records.take(RECORDS_TRIED).flatten().any(|record| {
        let mut place = Place::default();
        place.add("ip", read_place(&record));
        place != Place::default()
    });
    if yields {
        Ok(Arc::new(database))
    } else {
        Err(unusable(&"its records hold no country and no AS number"))
    }
}

fn read_place(record: &LookupResult<Vec<u8>>) -> Place {
    let text = |paths: &[&[PathElement]]| {
        let mut found = paths.iter().filter_map(|path| record.decode_path::<&str>(path).ok()?);
        found.find(|text| !text.is_empty()).map(String::from)
    };
    let number = |path: &[PathElement]| record.decode_path::<u32>(path).ok()?;
    let (as_number, as_name) =
        (|| Key("autonomous_system_number"), || Key("autonomous_system_organization"));
    Place {
        country: text(&[
            &[Key("country_code")],
            &[Key("country"), Key("iso_code")],
            &[Key("country")],
        ]),
        subdivision: text(&[
            &[Key("state1")],
            &[Key("subdivisions"), Index(0), Key("names"), Key("en")],
            &[Key("region")],
        ]),
        city: text(&[&[Key("city")], &[Key("city"), Key("names"), Key("en")]]),
        as_number: (number(&[as_number()]).or_else(|| number(&[Key("traits"), as_number()])))
            .or_else(|| text(&[&[Key("asn")]])?.trim_start_matches("AS").parse().ok()),
        as_name: text(&[&[as_name()], &[Key("traits"), as_name()], &[Key("as_name")]]),
        ..Place::default()
    }
}
