//! What is known about a reply, under the names of the sample's fields.

use crate::formats::common::TOLD;
use crate::hash::Hash;
use crate::rule::{Field, Meaning};
use crate::text;
use alloc::string::String;
use alloc::vec::Vec;
use ttft_sample::{Label, Number, limits};

#[derive(Clone, Debug)]
enum Value {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug)]
struct Fact {
    field: Field,
    value: Value,
    /// It is the app's own word, which outranks a provider's.
    is_told: bool,
}

/// Numbers and labels, each at most once.
#[derive(Clone, Debug, Default)]
pub struct Facts(Vec<Fact>);

impl Facts {
    /// Input tokens include cached ones and output tokens include reasoning, however the provider counts.
    pub fn number(&self, field: Number) -> Option<f64> {
        match self.get(Field::Number(field))?.value {
            Value::Number(number) => Some(number),
            Value::Text(_) => None,
        }
    }

    pub fn label(&self, field: Label) -> Option<&str> {
        match &self.get(Field::Label(field))?.value {
            Value::Text(text) => Some(text),
            Value::Number(_) => None,
        }
    }

    /// Replaces the number, even one that the app told. `None` or a value that is not finite removes it.
    pub fn set_number(&mut self, field: Number, value: Option<f64>) {
        let value = value.filter(|value| value.is_finite());
        self.set(Field::Number(field), value.map(Value::Number), false);
    }

    /// Replaces the label, even one that the app told, cut to a label's limit. Empty text removes it.
    pub fn set_label(&mut self, field: Label, text: &str) {
        self.set(Field::Label(field), label_value(text.as_bytes()), false);
    }

    /// Takes over what `other` knows, except that what the app told gives way only to what it told.
    pub fn overlay(&mut self, other: &Self) {
        for fact in &other.0 {
            if fact.is_told || !self.is_told(fact.field) {
                self.set(fact.field, Some(fact.value.clone()), fact.is_told);
            }
        }
    }

    /// Sets a field by its public name, as the app's `ttft` object would, and says whether an app may
    /// set it. Empty text removes it, and so does text that is no number where one is wanted.
    pub fn tell(&mut self, name: &str, text: &str) -> bool {
        let path = Hash::of_path("ttft").child(name.as_bytes());
        let rule = TOLD.iter().find(|rule| rule.pattern == path);
        let Some(Meaning::Told(field)) = rule.map(|rule| rule.meaning) else { return false };
        self.tell_field(field, text.as_bytes());
        true
    }

    pub(crate) fn tell_field(&mut self, field: Field, text: &[u8]) {
        let value = match field {
            Field::Number(_) => text::number(text).map(Value::Number),
            Field::Label(_) => label_value(text),
        };
        self.set(field, value, true);
    }

    /// Takes a provider's word for a number.
    pub(crate) fn report_number(&mut self, field: Number, value: f64) {
        if !self.is_told(Field::Number(field)) {
            self.set_number(field, Some(value));
        }
    }

    /// Takes a provider's word for the model. Most say it in every event, which must not allocate.
    pub(crate) fn report_model(&mut self, name: &[u8]) {
        let field = Field::Label(Label::Model);
        if self.label(Label::Model).map(str::as_bytes) != Some(name) && !self.is_told(field) {
            self.set(field, label_value(name), false);
        }
    }

    fn get(&self, field: Field) -> Option<&Fact> {
        self.0.iter().find(|fact| fact.field == field)
    }

    fn is_told(&self, field: Field) -> bool {
        self.get(field).is_some_and(|fact| fact.is_told)
    }

    fn set(&mut self, field: Field, value: Option<Value>, is_told: bool) {
        if let Some(index) = self.0.iter().position(|fact| fact.field == field) {
            self.0.swap_remove(index);
        }
        if let Some(value) = value {
            self.0.push(Fact { field, value, is_told });
        }
    }
}

/// The whole characters at the start of `text` that fit in a label, if there are any.
fn label_value(text: &[u8]) -> Option<Value> {
    let start = text.get(..limits::LABEL_BYTES).unwrap_or(text);
    let valid = start.utf8_chunks().next()?.valid();
    (!valid.is_empty()).then(|| Value::Text(valid.into()))
}
