//! What one beacon may hold. The probe stays inside these limits and the collector enforces them.

/// The `v` of a beacon.
pub const WIRE_VERSION: u32 = 1;
/// Browsers allow a page no more than this in keep-alive requests.
pub const BEACON_BYTES: usize = 64 * 1024;
pub const BEACON_SAMPLES: usize = 100;
/// The greatest `age_ms`, and the greatest duration.
pub const DAY_MS: f64 = 86_400_000.0;
pub const COUNT: f64 = 1_000_000_000.0;
pub const LOWEST_SAMPLE_RATE: f64 = 0.001;
/// UTF-8 bytes in a label or in a tag's value.
pub const LABEL_BYTES: usize = 200;
pub const TAGS: usize = 16;
/// UTF-8 bytes in a tag's name.
pub const TAG_NAME_BYTES: usize = 40;
/// Levels of arrays and objects in the value of a field, known or not.
pub const NESTING: usize = 8;
/// Spans in a timeline.
pub const SPANS: usize = 32;

/// A turn that has been open for this long tells the collector so,
pub const OPEN_AFTER_MS: u32 = 10_000;
/// and again at least this often.
pub const OPEN_AGAIN_MS: u32 = 20_000;
