//! Ends the open turns whose page has gone without a word.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use ttft_question::SiteId;
use ttft_sample::Flag;
use ttft_store::{Error, SilentTurn, Site};

use super::drops::Reason;
use super::intake::Intake;
use super::privacy::minimize;

impl Intake {
    /// Any number of collectors may do this at once, since an id is stored once.
    pub async fn end_silent_turns(&self, now: Timestamp) -> Result<(), Error> {
        loop {
            let mut by_site = BTreeMap::<SiteId, Vec<SilentTurn>>::new();
            for turn in self.store.silent_turns(now).await? {
                by_site.entry(turn.site).or_default().push(turn);
            }
            if by_site.is_empty() {
                return Ok(());
            }
            for site in self.store.sites().await? {
                if let Some(turns) = by_site.remove(&site.id) {
                    self.end_turns(&Arc::new(site), turns).await?;
                }
            }
        }
    }

    async fn end_turns(&self, site: &Arc<Site>, turns: Vec<SilentTurn>) -> Result<(), Error> {
        let ids = Vec::from_iter(turns.iter().map(|turn| turn.sample.id));
        let (doubted, silent): (Vec<_>, Vec<_>) = turns.into_iter().partition(|it| it.is_doubted);
        let samples = silent.into_iter().map(|SilentTurn { mut sample, .. }| {
            sample[Flag::Inferred] = Some(true);
            minimize(&mut sample, &site.settings);
            sample
        });
        self.write(site, samples.collect()).await?;
        self.store.forget_open_turns(site.id, &ids).await?;
        if !doubted.is_empty() {
            let detail = "it was open when the collector went away, and was not heard from again";
            self.count_drop(Some(site), Reason::LostInOutage, doubted.len(), detail);
        }
        Ok(())
    }
}
