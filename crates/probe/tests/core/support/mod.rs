//! A page that reports facts as the loader does, on a clock that the test moves.

mod acts;

use std::cell::Cell;

pub use acts::*;
use serde_json::Value;
use ttft_probe::{Attention, Command, Fact, Probe, Time, time_of};

pub struct Page {
    probe: Probe,
    /// In milliseconds.
    pub now: f64,
    pub attention: Attention,
    pub samples: Vec<Value>,
    /// The beacons that hold no sample, each with its time.
    pub reports: Vec<(f64, Value)>,
    pub warnings: Vec<String>,
    alarm: Option<Time>,
    last_id: u32,
}

fn counter(_: u32) -> u32 {
    thread_local!(static COUNT: Cell<u32> = const { Cell::new(0) });
    COUNT.replace(COUNT.get() + 1)
}

impl Page {
    pub fn unstarted() -> Self {
        let (probe, attention) = (Probe::new(counter), Attention::Nothing);
        let (samples, reports, warnings) = Default::default();
        Self {
            probe,
            now: 1000.0,
            attention,
            samples,
            reports,
            warnings,
            alarm: None,
            last_id: 100,
        }
    }

    pub fn new() -> Self {
        let mut page = Self::unstarted();
        page.tell("start 1 true UTC", "shop");
        page
    }

    pub fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// Reports a fact now. Its name and fields are between spaces, with `-` for one that is absent.
    pub fn tell(&mut self, fact: &str, payload: impl AsRef<[u8]>) {
        let mut fields = Vec::from_iter(fact.split(' ').map(|it| if it == "-" { "" } else { it }));
        let time = self.now.to_string();
        fields.insert(1, &time);
        self.tell_line(&fields.join("\t"), payload.as_ref());
    }

    pub fn tell_line(&mut self, line: &str, payload: &[u8]) {
        let (time, fact) = Fact::parse(line, payload).unwrap_or_else(|| panic!("no fact: {line}"));
        self.probe.tell(time, fact);
        self.settle();
    }

    /// Lets time pass, waking the core when it has asked.
    pub fn wait(&mut self, milliseconds: impl Into<f64>) {
        let until = self.now + milliseconds.into();
        while let Some(alarm) = self.alarm.take_if(|alarm| *alarm <= time_of(until)) {
            self.now = self.now.max(alarm as f64 / 10.0);
            self.settle();
        }
        self.now = until;
    }

    fn settle(&mut self) {
        self.probe.settle(time_of(self.now), self.now, &mut |command| match command {
            Command::Attend(attention) => self.attention = attention,
            Command::WakeAt(time) => self.alarm = Some(time),
            Command::Post { body, is_new: true, .. } => {
                let beacon: Value = serde_json::from_str(body).unwrap();
                let sample = &beacon["samples"][0];
                ttft_sample::Sample::from_beacon(&sample.to_string(), jiff::Timestamp::now())
                    .unwrap_or_else(|refusal| panic!("{refusal}: {body}"));
                self.samples.push(sample.clone());
            }
            Command::Post { body, .. } => {
                let beacon: Value = serde_json::from_str(body).unwrap();
                if let Some(open) = beacon["open"].get(0) {
                    ttft_sample::Sample::from_beacon(&open.to_string(), jiff::Timestamp::now())
                        .unwrap_or_else(|refusal| panic!("{refusal}: {body}"));
                }
                self.reports.push((self.now, beacon));
            }
            Command::Warn(warning) => self.warnings.push(warning.into()),
        });
    }

    /// Waits until nothing can be open, and gives these fields of each sample, with `-` for absent ones.
    pub fn all(&mut self, fields: &str) -> Vec<String> {
        self.wait(400_000);
        assert_eq!(self.attention, Attention::Nothing);
        self.so_far(fields)
    }

    pub fn so_far(&self, fields: &str) -> Vec<String> {
        let show = |value: &Value| match value {
            Value::Null => "-".into(),
            Value::String(text) => text.clone(),
            Value::Number(number) => number.as_f64().unwrap().to_string(),
            other => other.to_string(),
        };
        let row = |sample: &Value| {
            Vec::from_iter(fields.split(' ').map(|it| show(&sample[it]))).join(" ")
        };
        self.samples.iter().map(row).collect()
    }
}
