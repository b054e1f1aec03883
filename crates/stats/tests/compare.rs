use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, LogNormal};
use ttft_sample::MoreIs;
use ttft_stats::{
    Change, Comparison, Distribution, FOLDS, Part, Percentile, Rates, Share, Verdict, compare,
};

const SPREAD: f64 = 0.7;

/// Log-normal waits. `likeness` is the share of their variance that is the page's.
#[derive(Clone, Copy)]
struct World {
    pages: usize,
    turns_a_page: usize,
    likeness: f64,
    median: f64,
    /// The share of pages on which every turn fails.
    broken: f64,
    /// Users leave rather than wait longer than this.
    patience: f64,
}

const PLAIN: World = World {
    pages: 1_000,
    turns_a_page: 1,
    likeness: 0.0,
    median: 500.0,
    broken: 0.02,
    patience: f64::MAX,
};
const CHATTY: World = World { pages: 250, turns_a_page: 8, likeness: 0.8, ..PLAIN };

type Folds = Vec<(Distribution, Rates<Share>)>;

impl World {
    fn draw(self, rng: &mut SmallRng) -> Folds {
        let keep = if self.pages * self.turns_a_page > 100_000 { 0 } else { usize::MAX };
        let mut folds: Folds = vec![Default::default(); FOLDS];
        for _ in 0..self.pages {
            let (values, rates) = &mut folds[rng.random_range(0..FOLDS)];
            let of_page = self.likeness.sqrt() * rng.sample::<f64, _>(StandardNormal);
            let is_broken = rng.random_bool(self.broken);
            for _ in 0..rng.random_range(1..2 * self.turns_a_page) {
                let own = (1.0 - self.likeness).sqrt() * rng.sample::<f64, _>(StandardNormal);
                let wait = self.median * (SPREAD * (of_page + own)).exp();
                let has_left = !is_broken && wait > self.patience;
                let is_served = !is_broken && !has_left;
                values.extend(is_served.then_some(wait), keep);
                for (share, holds) in [
                    (&mut rates.errors, is_broken),
                    (&mut rates.abandoned, has_left),
                    (&mut rates.unanswered, has_left),
                    (&mut rates.goodput, is_served && wait <= 1_000.0),
                ] {
                    *share = Share { hits: share.hits + u64::from(holds), of: share.of + 1 };
                }
            }
        }
        folds
    }

    fn truth(self, percentile: Percentile) -> f64 {
        LogNormal::new(self.median.ln(), SPREAD).unwrap().inverse_cdf(percentile.share())
    }
}

fn parts(folds: &Folds, weight: f64) -> Vec<Part<'_>> {
    let parts = folds.iter().enumerate();
    parts.map(|(fold, (values, rates))| Part { fold, weight, values, rates: *rates }).collect()
}

fn trials(a: World, b: World, count: usize) -> Vec<Comparison> {
    let mut rng = SmallRng::seed_from_u64(7);
    let trial = |_| {
        let (a, b) = (a.draw(&mut rng), b.draw(&mut rng));
        compare(&parts(&a, 1.0), &parts(&b, 1.0), &Percentile::DEFAULTS, MoreIs::Worse)
    };
    (0..count).map(trial).collect()
}

fn share(trials: &[Comparison], holds: impl Fn(&Comparison) -> bool) -> f64 {
    trials.iter().filter(|trial| holds(trial)).count() as f64 / trials.len() as f64
}

fn claims_anything(comparison: &Comparison) -> bool {
    let Rates { errors, abandoned, unanswered, goodput } = &comparison.rates;
    let mut all = comparison.percentiles.iter().chain([errors, abandoned, unanswered, goodput]);
    all.any(|difference| difference.change != Change::CannotTell)
}

#[test]
fn without_a_real_difference_nothing_is_claimed_95_times_in_100() {
    let impatient = World { patience: 2_000.0, ..CHATTY };
    let clones = World { pages: 40, turns_a_page: 30, likeness: 1.0, broken: 0.1, ..PLAIN };
    for (name, a, b) in [
        ("independent", PLAIN, PLAIN),
        ("eight turns a page", impatient, impatient),
        ("a few long visits", clones, clones),
        ("a small slice against a large one", World { pages: 12, ..CHATTY }, CHATTY),
    ] {
        let false_alarms = share(&trials(a, b, 400), claims_anything);
        println!("{name}: {false_alarms}");
        assert!(false_alarms <= 0.05, "{name}: {false_alarms}");
    }
}

#[test]
fn all_the_intervals_cover_the_true_differences_together_even_at_a_million_samples() {
    for (a, count) in [(PLAIN, 400), (CHATTY, 400), (World { pages: 125_000, ..CHATTY }, 20)] {
        let b = World { median: 550.0, ..a };
        let covered = share(&trials(a, b, count), |trial| {
            trial.percentiles.iter().zip(Percentile::DEFAULTS).all(|(difference, percentile)| {
                let (low, high) = (difference.estimate.low, difference.estimate.high);
                (low.unwrap_or(f64::MIN)..=high.unwrap_or(f64::MAX))
                    .contains(&(b.truth(percentile) - a.truth(percentile)))
            })
        });
        println!("{} pages: {covered}", a.pages);
        assert!(covered >= 0.95, "{} pages: {covered}", a.pages);
    }
}

#[test]
fn a_real_difference_is_found_in_its_direction() {
    let slower = World { median: 625.0, ..PLAIN };
    for (a, b, verdict) in [(PLAIN, slower, Verdict::Slower), (slower, PLAIN, Verdict::Faster)] {
        assert!(share(&trials(a, b, 50), |trial| trial.verdict == verdict) >= 0.9);
    }
}

#[test]
fn a_slice_that_looks_faster_because_its_users_leave_is_a_regression() {
    for trial in trials(PLAIN, World { patience: 1_000.0, ..PLAIN }, 20) {
        assert_eq!(trial.percentiles[3].change, Change::Better);
        assert_eq!(trial.rates.abandoned.change, Change::Worse);
        assert_eq!((trial.verdict, trial.regressed), (Verdict::CannotTell, true));
    }
}

#[test]
fn one_page_or_none_is_too_few_however_many_turns_it_has() {
    for pages in [0, 1] {
        let lone = World { pages, turns_a_page: 500, median: 5_000.0, broken: 0.0, ..CHATTY };
        assert!(trials(PLAIN, lone, 5).iter().all(|trial| trial.too_few));
    }
}

#[test]
fn scaling_all_weights_changes_nothing() {
    let mut rng = SmallRng::seed_from_u64(1);
    let (a, b) = (CHATTY.draw(&mut rng), CHATTY.draw(&mut rng));
    let [plain, scaled] = [1.0, 1e-5].map(|weight| {
        let comparison =
            compare(&parts(&a, weight), &parts(&b, 1.0), &Percentile::DEFAULTS, MoreIs::Worse);
        Vec::from_iter(comparison.percentiles.iter().map(|difference| difference.estimate))
    });
    assert_eq!(plain, scaled);
}
