//! The three ways in which turns get worse.

use ttft_sample::Number;

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    /// Than like turns usually are, as a share of that.
    Slower { rise: f64, phase: Option<Number> },
    /// Shares of the affected turns. If most are no errors, they were given up.
    Failing { usual: f64, share: f64, are_errors: bool },
    /// The affected turns' shares of all.
    Mix { usual: f64, share: f64 },
}

impl Effect {
    pub fn phase(self) -> Option<Number> {
        if let Self::Slower { phase, .. } = self { phase } else { None }
    }
}
