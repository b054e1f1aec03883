//! A sample as a row of `samples`: written in COPY's binary form, and read back.

use std::sync::LazyLock;

use bytes::BufMut;
use sqlx::Row;
use sqlx::postgres::PgRow;
use sqlx::types::{Json, Uuid};
use ttft_question::SiteId;
use ttft_sample::{Field, Sample, SampleId, Unit};

use crate::write::Encoded;

/// Postgres counts from the year 2000.
const POSTGRES_EPOCH_MICROSECONDS: i64 = 946_684_800_000_000;
const COPY_SIGNATURE: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const JSONB_VERSION: u8 = 1;
const USUAL_ROW_BYTES: usize = 1_024;

/// The columns that [`read`] expects, in order.
pub static SAMPLE_COLUMNS: LazyLock<String> = LazyLock::new(|| {
    ["id", "time"].into_iter().chain(Field::all().map(Field::name)).collect::<Vec<_>>().join(", ")
});

pub fn read(row: &PgRow) -> Result<Sample, sqlx::Error> {
    let id = SampleId(row.try_get::<Uuid, _>(0)?.as_u128());
    let mut sample = Sample::new(id, row.try_get::<jiff_sqlx::Timestamp, _>(1)?.to_jiff());
    for (field, at) in Field::all().zip(2..) {
        match field {
            Field::Number(number) if number.unit() == Unit::Count => {
                sample[number] = row.try_get::<Option<i32>, _>(at)?.map(f64::from);
            }
            Field::Number(number) => sample[number] = row.try_get(at)?,
            Field::Label(label) => sample[label] = row.try_get(at)?,
            Field::Flag(flag) => sample[flag] = row.try_get(at)?,
            Field::Tags => {
                sample.tags = row.try_get::<Option<Json<_>>, _>(at)?.unwrap_or_default().0
            }
            Field::Timeline => {
                let Json(spans) = row.try_get::<Option<Json<_>>, _>(at)?.unwrap_or_default();
                sample.set(field, spans).map_err(|fault| sqlx::Error::Decode(fault.into()))?;
            }
        }
    }
    Ok(sample)
}

/// The statement that takes what [`copy_data`] makes.
pub static COPY_STATEMENT: LazyLock<String> = LazyLock::new(|| {
    format!("COPY samples (batch, site_id, hour, {}) FROM STDIN (FORMAT binary)", *SAMPLE_COLUMNS)
});

/// All columns but the batch.
pub fn encode(site: SiteId, sample: &Sample) -> Vec<u8> {
    let mut out = Vec::with_capacity(USUAL_ROW_BYTES);
    put(&mut out, Some(site.0.to_be_bytes()));
    put(&mut out, sample.local_hour().map(|hour| i16::from(hour).to_be_bytes()));
    put(&mut out, Some(sample.id.0.to_be_bytes()));
    put(&mut out, Some((sample.time.as_microsecond() - POSTGRES_EPOCH_MICROSECONDS).to_be_bytes()));
    Field::all().for_each(|field| match field {
        Field::Number(number) if number.unit() == Unit::Count => {
            put(&mut out, sample[number].map(|count| (count as i32).to_be_bytes()));
        }
        Field::Number(number) => put(&mut out, sample[number].map(f64::to_be_bytes)),
        Field::Label(label) => put(&mut out, sample[label].as_ref()),
        Field::Flag(flag) => put(&mut out, sample[flag].map(|set| [u8::from(set)])),
        Field::Tags => put(&mut out, (!sample.tags.is_empty()).then(|| tags_as_jsonb(sample))),
        Field::Timeline => put(&mut out, timeline_as_json(sample)),
    });
    out
}

pub fn copy_data(batch: i64, rows: &[&Encoded]) -> Vec<u8> {
    let column_count = 5 + Field::all().count() as i16;
    let mut out = Vec::with_capacity(rows.len() * USUAL_ROW_BYTES);
    out.put_slice(COPY_SIGNATURE);
    for row in rows {
        out.put_i16(column_count);
        put(&mut out, Some(batch.to_be_bytes()));
        out.put_slice(&row.columns);
    }
    out.put_i16(-1);
    out
}

pub fn timeline_as_json(sample: &Sample) -> Option<String> {
    let spans = Some(&sample.timeline).filter(|spans| !spans.is_empty())?;
    Some(serde_json::to_string(spans).expect("spans are always JSON"))
}

fn tags_as_jsonb(sample: &Sample) -> Vec<u8> {
    let mut jsonb = vec![JSONB_VERSION];
    serde_json::to_writer(&mut jsonb, &sample.tags).expect("a map of strings is always JSON");
    jsonb
}

fn put(out: &mut Vec<u8>, value: Option<impl AsRef<[u8]>>) {
    match value.as_ref().map(AsRef::as_ref) {
        Some(bytes) => {
            out.put_i32(bytes.len() as i32);
            out.put_slice(bytes);
        }
        None => out.put_i32(-1),
    }
}
