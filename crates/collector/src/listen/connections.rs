//! Who holds the connections. An office may hold as many as there is room for; once there is none, a
//! newcomer takes one from whoever holds the most.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::location::subscriber;

const HEADERS_WITHIN: Duration = Duration::from_secs(10);
/// A trusted proxy stands for many people, so it gives way only once nobody else holds more than this.
const MODEST: usize = 16;

/// In the order in which they are given up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Idle,
    AwaitingHeaders,
    Serving,
}

pub struct State {
    phase: Mutex<(Phase, Instant)>,
    pub closing: CancellationToken,
}

impl State {
    fn phase(&self) -> MutexGuard<'_, (Phase, Instant)> {
        self.phase.lock().expect("no holder panics")
    }

    pub fn enter(&self, phase: Phase) {
        *self.phase() = (phase, Instant::now());
    }

    pub fn note_bytes(&self) {
        let mut phase = self.phase();
        if phase.0 == Phase::Idle {
            *phase = (Phase::AwaitingHeaders, Instant::now());
        }
    }
}

/// Whether it is a trusted proxy, and its address.
type Holder = (bool, IpAddr);

#[derive(Default)]
struct Table {
    by_holder: HashMap<Holder, BTreeMap<u64, Arc<State>>>,
    open: usize,
    added: u64,
}

#[derive(Clone)]
pub struct Connections {
    table: Arc<Mutex<Table>>,
    room: usize,
}

/// Given back when it is dropped.
pub struct Place {
    pub state: Arc<State>,
    of: Connections,
    holder: Holder,
    number: u64,
}

impl Connections {
    pub fn new(room: usize) -> Self {
        Self { table: Arc::default(), room }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().expect("no holder panics")
    }

    pub fn add(&self, peer: IpAddr, is_proxy: bool) -> Place {
        let phase = Mutex::new((Phase::AwaitingHeaders, Instant::now()));
        let state = Arc::new(State { phase, closing: CancellationToken::new() });
        let (mut table, holder) = (self.table(), (is_proxy, subscriber(peer)));
        if table.open >= self.room {
            table.close_one();
        }
        (table.open, table.added) = (table.open + 1, table.added + 1);
        let number = table.added;
        table.by_holder.entry(holder).or_default().insert(number, state.clone());
        Place { state, of: self.clone(), holder, number }
    }

    /// It never returns.
    pub async fn close_slow_ones(self) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            for state in self.table().by_holder.values().flat_map(BTreeMap::values) {
                let (phase, since) = *state.phase();
                if phase == Phase::AwaitingHeaders && since.elapsed() >= HEADERS_WITHIN {
                    state.closing.cancel();
                }
            }
        }
    }
}

impl Table {
    fn close_one(&mut self) {
        let greed = |(is_proxy, _): &Holder, held: usize| (!is_proxy && held > MODEST, held);
        let greediest =
            self.by_holder.iter().max_by_key(|(holder, held)| greed(holder, held.len()));
        let Some((&holder, held)) = greediest else { return };
        if let Some((&number, state)) = held.iter().min_by_key(|(_, state)| *state.phase()) {
            state.closing.cancel();
            self.remove(holder, number);
        }
    }

    fn remove(&mut self, holder: Holder, number: u64) {
        let Some(held) = self.by_holder.get_mut(&holder) else { return };
        self.open -= usize::from(held.remove(&number).is_some());
        if held.is_empty() {
            self.by_holder.remove(&holder);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.of.table().remove(self.holder, self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_greediest_gives_way_and_a_trusted_proxy_last() {
        let open = Connections::new(100);
        let connect = |count: usize, address: &str, is_proxy| {
            Vec::from_iter((0..count).map(|_| open.add(address.parse().unwrap(), is_proxy)))
        };
        let left =
            |places: &[Place]| places.iter().filter(|it| !it.state.closing.is_cancelled()).count();
        let (proxy, office) = (connect(50, "10.0.0.1", true), connect(10, "192.0.2.1", false));
        let greedy =
            Vec::from_iter((0..500).flat_map(|it| connect(1, &format!("2001:db8::{it}"), false)));
        assert_eq!([left(&proxy), left(&office), left(&greedy)], [50, 10, 40]);

        let more = connect(30, "10.0.0.1", true);
        assert_eq!([left(&proxy) + left(&more), left(&office), left(&greedy)], [74, 10, MODEST]);
        drop((greedy, more, proxy));
        assert_eq!(open.table().open, 10);
    }

    #[tokio::test]
    async fn an_idle_connection_goes_before_one_that_is_being_served() {
        let open = Connections::new(2);
        let connect = || open.add("192.0.2.1".parse().unwrap(), false);
        let (busy, idle) = (connect(), connect());
        busy.state.enter(Phase::Serving);
        idle.state.enter(Phase::Idle);
        connect();
        assert_eq!([busy, idle].map(|it| it.state.closing.is_cancelled()), [false, true]);
    }
}
