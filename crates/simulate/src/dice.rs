use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

pub struct Dice(pub StdRng);

impl Dice {
    pub fn of(seed: u64) -> Self {
        Self(StdRng::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.uniform() < share
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// Log-normal, as most delays are. `spread` is the standard deviation of the logarithm.
    pub fn around(&mut self, median: f64, spread: f64) -> f64 {
        median * (spread * self.normal()).exp()
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T], weight: impl Fn(&T) -> f64) -> &'a T {
        let mut left = self.uniform() * among.iter().map(&weight).sum::<f64>();
        let picked = among.iter().find(|one| {
            left -= weight(one);
            left < 0.0
        });
        picked.unwrap_or(&among[0])
    }
}
