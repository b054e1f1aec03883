//! MMDB files: nested as MaxMind and DB-IP publish them, or flat as other publishers do.

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::SystemTime;

use maxminddb::PathElement::{self, Index, Key};
use maxminddb::{LookupResult, Reader, WithinOptions};
use ttft_api::Credit;

use super::place::Place;

type Database = Reader<Vec<u8>>;

/// How many records a file may start with that say nothing.
const RECORDS_TRIED: usize = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("cannot use the location file {path}: {cause}")]
pub struct GeoipError {
    path: PathBuf,
    cause: String,
}

pub struct GeoipFile {
    path: PathBuf,
    /// Read into memory, not mapped, since updaters may overwrite the file in place.
    database: RwLock<Arc<Database>>,
    version: Mutex<Option<(SystemTime, u64)>>,
}

impl GeoipFile {
    pub fn open(path: PathBuf) -> Result<Self, GeoipError> {
        let version = Mutex::new(version_of(&path));
        Ok(Self { database: RwLock::new(load(&path)?), path, version })
    }

    fn database(&self) -> Arc<Database> {
        self.database.read().expect("no holder panics").clone()
    }

    pub fn look_up(&self, address: IpAddr) -> Place {
        self.database().lookup(address).map(|record| read_place(&record)).unwrap_or_default()
    }

    pub fn reload_if_changed(&self) {
        let version = version_of(&self.path);
        if std::mem::replace(&mut *self.version.lock().expect("no holder panics"), version)
            == version
        {
            return;
        }
        match load(&self.path) {
            Ok(database) => {
                *self.database.write().expect("no holder panics") = database;
                tracing::info!("reloaded {}", self.path.display());
            }
            Err(error) => tracing::warn!("{error}; its last good version stays in use"),
        }
    }

    /// Repackaged files name their publisher only in the file's name.
    pub fn credit(&self) -> Credit {
        let file = self.path.file_name().unwrap_or_default().to_string_lossy();
        let clues = format!("{} {file}", self.database().metadata().database_type)
            .to_lowercase()
            .replace('-', "");
        let publishers = [
            ("dbip", "IP Geolocation by DB-IP", "https://db-ip.com"),
            ("geolite", "Includes GeoLite data created by MaxMind", "https://www.maxmind.com"),
            ("geoip2", "Includes GeoIP data created by MaxMind", "https://www.maxmind.com"),
            ("ipinfo", "IP address data by IPinfo", "https://ipinfo.io"),
        ];
        match publishers.into_iter().find(|(clue, ..)| clues.contains(clue)) {
            Some((_, text, url)) => Credit { text: text.into(), url: Some(url.into()) },
            None => Credit { text: format!("Locations from {file}"), url: None },
        }
    }
}

fn version_of(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn load(path: &Path) -> Result<Arc<Database>, GeoipError> {
    let unusable =
        |cause: &dyn ToString| GeoipError { path: path.to_owned(), cause: cause.to_string() };
    let bytes = std::fs::read(path).map_err(|error| unusable(&error))?;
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
        source: None,
    }
}
