use ttft_store::{Site, Store};

/// A site as analysis sees it.
pub fn subject<'a>(store: &'a Store, site: &'a Site) -> ttft_analysis::Site<'a> {
    let Site { id, name, simulated, objectives, .. } = site;
    ttft_analysis::Site { store, id: *id, name, simulated: *simulated, objectives }
}
