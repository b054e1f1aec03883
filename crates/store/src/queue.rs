//! Who gets to read samples next. No reader can take all the places, and alerts have their own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use ttft_question::SiteId;

use crate::{Error, Store};

/// Each is worth one share of the memory for reports.
pub const READERS_PLACES: u32 = 3;
pub const ONE_READERS_PLACES: u32 = READERS_PLACES - 1;
pub const ALL_PLACES: u32 = READERS_PLACES + 1;
/// Or backtests. Each holds its turns in memory, and keeps two cores busy.
const EXPLANATIONS: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Asker {
    Alerts,
    /// A site, and the token or the person that reads it.
    Reader(SiteId, String),
}

/// Gives its places back when it is dropped.
pub struct Turn {
    _permits: [OwnedSemaphorePermit; 2],
    pub places: u32,
}

pub struct Queues {
    readers: Queue,
    alerts: Queue,
    explanations: Queue,
}

impl Queues {
    pub fn new() -> Self {
        Self {
            readers: Queue::new(READERS_PLACES, ONE_READERS_PLACES),
            alerts: Queue::new(1, 1),
            explanations: Queue::new(EXPLANATIONS, 1),
        }
    }
}

impl Store {
    /// The same store, whose questions wait in line as this asker's.
    pub fn asked_by(&self, asker: Asker) -> Self {
        Self { asker, ..self.clone() }
    }

    /// With as many of the `wanted` places as one asker may have.
    pub(crate) async fn turn(&self, wanted: u32) -> Result<Turn, Error> {
        let Queues { readers, alerts, .. } = &*self.queues;
        let queue = if self.asker == Asker::Alerts { alerts } else { readers };
        queue.enter(&self.asker, wanted.min(queue.share)).await
    }

    /// For a question that fits in no less.
    pub(crate) async fn turn_alone(&self) -> Result<Turn, Error> {
        self.queues.readers.enter(&self.asker, READERS_PLACES).await
    }

    pub(crate) async fn turn_to_explain(&self) -> Result<Turn, Error> {
        self.queues.explanations.enter(&self.asker, 1).await
    }
}

/// An asker waits for its own share first. So however much it asks, little of that stands before others.
struct Queue {
    places: Arc<Semaphore>,
    share: u32,
    shares: Mutex<HashMap<Asker, Weak<Semaphore>>>,
}

impl Queue {
    fn new(places: u32, share: u32) -> Self {
        Self { places: Arc::new(Semaphore::new(places as usize)), share, shares: Mutex::default() }
    }

    async fn enter(&self, asker: &Asker, places: u32) -> Result<Turn, Error> {
        let wait = async {
            let own = self.share_of(asker).acquire_many_owned(places.min(self.share)).await.ok()?;
            Some([own, self.places.clone().acquire_many_owned(places).await.ok()?])
        };
        let permits = tokio::time::timeout(LONGEST_WAIT, wait).await.ok().flatten();
        Ok(Turn { _permits: permits.ok_or(Error::Crowded)?, places })
    }

    fn share_of(&self, asker: &Asker) -> Arc<Semaphore> {
        let mut shares = self.shares.lock().expect("no holder panics");
        shares.get(asker).and_then(Weak::upgrade).unwrap_or_else(|| {
            let share = Arc::new(Semaphore::new(self.share as usize));
            shares.retain(|_, share| share.strong_count() > 0);
            shares.insert(asker.clone(), Arc::downgrade(&share));
            share
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use tokio::time::{Instant, sleep};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_reader_who_asks_much_waits_alone_and_not_for_ever() {
        let (queue, began) = (Queue::new(READERS_PLACES, ONE_READERS_PLACES), Instant::now());
        let ask = async |who: &str, places| {
            let _turn = queue.enter(&Asker::Reader(SiteId(1), who.into()), places).await.ok()?;
            let waited = began.elapsed().as_secs();
            sleep(Duration::from_secs(3)).await;
            Some(waited)
        };
        let (greedy, modest) = tokio::join!(join_all((0..30).map(|_| ask("a", 2))), ask("b", 1));
        assert_eq!(modest, Some(0));
        assert_eq!(Vec::from_iter(greedy.into_iter().flatten()), [0, 3, 6, 9, 12, 15, 18]);
        assert_eq!(began.elapsed().as_secs(), 21);
    }
}
