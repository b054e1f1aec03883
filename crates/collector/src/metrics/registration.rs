use prometheus::Registry;
use prometheus::core::Collector;

pub fn register<C: Collector + Clone + 'static>(
    registry: &Registry,
    collector: prometheus::Result<C>,
) -> C {
    let collector = collector.expect("the name is valid");
    registry.register(Box::new(collector.clone())).expect("the name is new");
    collector
}
