//! A turn's class as one small number, which both engines count turns by. What each class counts
//! as is not theirs to say: see [`TurnClass`].

use ttft_question::Tally;
use ttft_sample::{Attainment, BAND_LIMITS_MS, Clue, Ending, Number, TurnClass};

/// A class is its [`EndingCode`] times this, plus its band times [`BAND_STEP`], plus its attainment.
pub const ENDING_STEP: u32 = BANDS * BAND_STEP;
pub const BAND_STEP: u32 = Attainment::ALL.len() as u32;
/// Band 0 is for turns without the metric.
const BANDS: u32 = BAND_LIMITS_MS.len() as u32 + 2;
/// Classes are below this.
pub const CLASSES: usize = (2 * Ending::ALL.len() + 1) * ENDING_STEP as usize;

/// How a turn ended and whether its tab was hidden, from 1, as blocks store it.
#[derive(Clone, Copy)]
pub struct EndingCode(pub u32);

impl EndingCode {
    /// One less than the code, given how an engine tests a flag and whether a number is there.
    pub fn sql(is_hidden: &str, is_present: &str) -> String {
        let cases = Ending::CLUES.map(|(clue, ending)| match clue {
            Clue::Is(label, values) => {
                format!(
                    "WHEN {} IN ('{}') THEN {}",
                    label.name(),
                    values.join("', '"),
                    ending as u32
                )
            }
            Clue::Has(number) => format!("WHEN {number} {is_present} THEN {}", ending as u32),
        });
        let otherwise = Ending::WITHOUT_A_CLUE as u32;
        format!("{is_hidden} + 2 * (CASE {} ELSE {otherwise} END)", cases.join(" "))
    }

    pub fn ending(self) -> Ending {
        Ending::ALL[(self.0 as usize - 1) / 2]
    }

    #[inline]
    pub fn is_ok(self) -> bool {
        self.0.div_ceil(2) == Ending::Ok as u32 + 1
    }
}

/// Adds so many turns of each class.
pub fn count_classes(tally: &mut Tally, metric: Number, counts: impl Iterator<Item = (u32, u64)>) {
    for (class, turns) in counts.filter(|(_, turns)| *turns > 0) {
        let ending_and_hidden = (class / ENDING_STEP - 1) as usize;
        let class = TurnClass {
            metric,
            ending: EndingCode(class / ENDING_STEP).ending(),
            hidden: ending_and_hidden % 2 == 1,
            limits_passed: ((class / BAND_STEP % BANDS) as usize).checked_sub(1),
            attainment: Attainment::ALL[(class % BAND_STEP) as usize],
        };
        tally.count(class, turns);
    }
}
