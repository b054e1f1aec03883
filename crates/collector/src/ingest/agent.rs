//! Browser, system and device, from the `User-Agent` header. Versions are not kept.

use axum::http::HeaderMap;
use axum::http::header::USER_AGENT;
use isbot::Bots;
use quick_cache::sync::Cache;
use ttft_sample::{Label, Sample};
use woothee::parser::Parser;
use woothee::woothee::VALUE_UNKNOWN;

const READ_BYTES: usize = 512;
const REMEMBERED: usize = 2_000;
/// What monitors that drive a browser add to its name, in lower case. Most use the first.
const MONITORS: [&str; 12] = [
    "synthetic",
    "catchpoint",
    "checkly",
    "chrome-lighthouse",
    "ghost inspector",
    "gtmetrix",
    "pingdom",
    " ptst/",
    "site24x7",
    "statuscake",
    "thousandeyes",
    "uptrends",
];
/// Parts of the names of apps and phones, which the list of bots would match.
const NOT_BOTS: [&str; 5] = ["chatbot", "chat-bot", "chat_bot", "chat bot", "cubot"];

#[derive(Clone, Default)]
pub struct Agent {
    pub is_crawler: bool,
    browser: Option<String>,
    os: Option<String>,
    device: Option<&'static str>,
}

impl Agent {
    pub fn describe(&self, sample: &mut Sample) {
        sample[Label::Browser].clone_from(&self.browser);
        sample[Label::Os].clone_from(&self.os);
        sample[Label::Device] = self.device.map(String::from);
    }
}

pub struct Agents {
    bots: Bots,
    seen: Cache<Vec<u8>, Agent>,
}

impl Agents {
    pub fn new() -> Self {
        let mut bots = Bots::default();
        // Teams run their own checks in headless browsers, and the others are browsers that people use.
        bots.remove(&["headlesschrome", "sogou", "coccoc"]);
        Self { bots, seen: Cache::new(REMEMBERED) }
    }

    pub fn identify(&self, headers: &HeaderMap) -> Agent {
        let Some(header) = headers.get(USER_AGENT) else { return Agent::default() };
        let header = &header.as_bytes()[..header.len().min(READ_BYTES)];
        self.seen.get(header).unwrap_or_else(|| {
            let agent = self.parse(&String::from_utf8_lossy(header));
            self.seen.insert(header.to_vec(), agent.clone());
            agent
        })
    }

    fn parse(&self, header: &str) -> Agent {
        let parsed = Parser::new().parse(header).unwrap_or_default();
        let plain = header.to_lowercase();
        let is_monitor = MONITORS.iter().any(|monitor| plain.contains(monitor));
        // An Electron app puts its own name in, whatever that is.
        let is_wanted = is_monitor || plain.contains(" electron/");
        let plain = NOT_BOTS.iter().fold(plain, |plain, name| plain.replace(name, ""));
        // The list of bots holds HTTP libraries too, and a program may send samples.
        let poses_as_browser = header.starts_with("Mozilla/") && self.bots.is_bot(&plain);
        let known = |name: &str| {
            Some(name.to_owned()).filter(|name| !name.is_empty() && name != VALUE_UNKNOWN)
        };
        Agent {
            is_crawler: !is_wanted && (parsed.category == "crawler" || poses_as_browser),
            browser: known(parsed.name).filter(|_| !["misc", "crawler"].contains(&parsed.category)),
            os: known(match parsed.os {
                "Mac OSX" => "macOS",
                "iPhone" | "iPad" | "iPod" => "iOS",
                windows if windows.starts_with("Windows") => "Windows",
                other => other,
            }),
            device: match (parsed.category, parsed.os) {
                _ if is_monitor => Some("synthetic"),
                (_, "iPad") => Some("tablet"),
                (_, "Android") if !header.contains("Mobile") => Some("tablet"),
                ("smartphone" | "mobilephone", _) => Some("mobile"),
                ("pc", _) => Some("desktop"),
                _ => None,
            },
        }
    }
}
