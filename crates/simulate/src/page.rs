//! One visit. What it has in common makes its turns alike.

use rand::Rng;
use ttft_sample::{Label, Number, Sample};

use crate::Conditions;
use crate::dice::Dice;
use crate::rhythm::users_at;
use crate::world::{BACKENDS, CLIENTS, Client, MODELS, Model, PLACES, Place, customer};

pub struct Page {
    id: u64,
    pub place: &'static Place,
    pub client: &'static Client,
    pub model: &'static Model,
    pub retrieves: bool,
    pub has_http3: bool,
    pub has_tools: bool,
    is_paying: bool,
    customer: String,
    pub last_mile_ms: f64,
    /// Multiplies the median patience.
    pub patience: f64,
    /// The conversation so far, which each turn adds to.
    pub prompt_tokens: f64,
    pub turns: u32,
    pub last_wait_ms: Option<f64>,
}

impl Page {
    pub fn open(dice: &mut Dice, hour: i64, conditions: &Conditions) -> Self {
        let client = dice.pick(CLIENTS, |client| client.users);
        let id = dice.0.random();
        // Dice of its own, so that these do not change what a seed gives for all else.
        let mut own = Dice::of(id);
        Self {
            id,
            has_tools: own.chance(conditions.agent_share),
            customer: customer(own.uniform()),
            last_wait_ms: None,
            place: dice.pick(PLACES, |place| users_at(place, hour)),
            client,
            model: dice.pick(MODELS, |model| model.users),
            retrieves: dice.chance(0.35),
            has_http3: dice.chance(0.3),
            is_paying: dice.chance(0.25),
            last_mile_ms: dice.around(if client.device == "mobile" { 28.0 } else { 8.0 }, 0.6),
            patience: dice.around(1.0, 0.7),
            prompt_tokens: dice.around(conditions.prompt_tokens, 1.1).min(120_000.0),
            turns: 0,
        }
    }

    pub fn describe(&self, sample: &mut Sample) {
        let Self { place, client, .. } = self;
        // From the range of AS numbers that is set aside for private use.
        let is_mobile = client.device == "mobile";
        let country =
            place.country.bytes().fold(0, |code, letter| code * 26 + u32::from(letter - b'A'));
        let number = 4_200_000_000 + 2 * country + u32::from(is_mobile);
        let kind = if is_mobile { "Mobile" } else { "Fibre" };
        sample[Label::Network] = Some(format!("AS{number} Example {kind} {}", place.country));
        sample[Label::Page] = Some(format!("{:016x}", self.id));
        for (label, text) in [
            (Label::Continent, place.continent),
            (Label::Country, place.country),
            (Label::Subdivision, place.subdivision),
            (Label::City, place.city),
            (Label::Timezone, place.timezone),
            (Label::GeoSource, "simulated"),
            (Label::Backend, BACKENDS[place.backend]),
            (Label::Device, client.device),
            (Label::Os, client.os),
            (Label::Browser, client.browser),
            (Label::Model, self.model.name),
            (Label::Route, if self.retrieves { "/api/search" } else { "/api/chat" }),
        ] {
            sample[label] = Some(text.into());
        }
        sample.tags.insert("plan".into(), if self.is_paying { "pro" } else { "free" }.into());
        sample.tags.insert("customer".into(), self.customer.clone());
        sample[Number::PreviousWaitMs] = self.last_wait_ms;
        sample[Label::PreviousModel] = self.last_wait_ms.map(|_| self.model.name.into());
    }
}
