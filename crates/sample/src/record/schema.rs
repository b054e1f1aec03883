//! The fields as the API's description gives them, from which the dashboard gets its types.

use utoipa::openapi::extensions::Extensions;
use utoipa::openapi::schema::{
    ArrayBuilder, KnownFormat, ObjectBuilder, SchemaFormat, SchemaType, Type,
};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::{Dimension, Field, Sample};
use crate::{Activity, Label, MoreIs, Number, Text, Unit, limits};

impl ToSchema for Sample {}

impl PartialSchema for Sample {
    fn schema() -> RefOr<Schema> {
        let moment = SchemaFormat::KnownFormat(KnownFormat::DateTime);
        let sample = of_type(Type::Object)
            .description(Some("One turn. What was not measured is absent."))
            .property("id", of_type(Type::String))
            .property("time", of_type(Type::String).format(Some(moment)))
            .required("id")
            .required("time")
            .required(Label::Outcome.name());
        Field::all().fold(sample, |sample, field| sample.property(field.name(), of(field))).into()
    }
}

fn of_type(kind: impl Into<SchemaType>) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind)
}

fn of(field: Field) -> RefOr<Schema> {
    let schema = match field {
        Field::Number(number) if number.unit() == Unit::Count => of_type(Type::Integer),
        Field::Number(_) => of_type(Type::Number),
        Field::Label(Label::Country) => of_type(SchemaType::from_iter([Type::String, Type::Null])),
        Field::Label(label) => match label.text() {
            Text::OneOf(values) => of_type(Type::String).enum_values(Some(values.to_vec())),
            _ => of_type(Type::String),
        },
        Field::Flag(_) => of_type(Type::Boolean),
        Field::Tags => of_type(Type::Object).additional_properties(Some(of_type(Type::String))),
        Field::Timeline => {
            return ArrayBuilder::new().items(span()).max_items(Some(limits::SPANS)).into();
        }
    };
    match field {
        Field::Number(number) => schema.extensions(Some(meaning_of(number))).into(),
        _ => schema.into(),
    }
}

fn span() -> ObjectBuilder {
    let kinds = Activity::ALL.map(Activity::name);
    (of_type(Type::Object).property("kind", of_type(Type::String).enum_values(Some(kinds))))
        .property("name", of_type(Type::String))
        .property("start_ms", of_type(Type::Number))
        .property("end_ms", of_type(Type::Number))
        .required("kind")
        .required("start_ms")
        .required("end_ms")
}

fn meaning_of(number: Number) -> Extensions {
    let unit = match number.unit() {
        Unit::Milliseconds => "milliseconds",
        Unit::Count => "count",
        Unit::PerSecond => "per_second",
        Unit::Probability => "probability",
    };
    let more_is = match number.more_is() {
        MoreIs::Better => "better",
        MoreIs::Worse => "worse",
        MoreIs::Neither => "neither",
    };
    let wait = number.is_wait().then_some(("x-kind", "wait"));
    Extensions::from_iter([("x-unit", unit), ("x-more-is", more_is)].into_iter().chain(wait))
}

impl ToSchema for Dimension {}

impl PartialSchema for Dimension {
    fn schema() -> RefOr<Schema> {
        let names = Self::fixed().filter(|one| !one.is_id()).map(|one| one.to_string());
        let description = "What turns can be grouped by, besides `tag.NAME`.";
        of_type(Type::String).description(Some(description)).enum_values(Some(names)).into()
    }
}
