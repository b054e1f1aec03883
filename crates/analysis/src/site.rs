//! The site that is being analysed, with the way to its samples.

use ttft_question::{Draw, Drawn, Lots, Question, Selection, SiteId, Summarize, Summary};
use ttft_sample::{Dimension, Number, Objective, Sample};

use crate::error::Error;

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub store: &'a dyn Summarize,
    pub id: SiteId,
    pub name: &'a str,
    pub simulated: bool,
    pub objectives: &'a [Objective],
}

impl Site<'_> {
    pub(crate) async fn ask(self, question: &Question) -> Result<Summary, Error> {
        Ok(self.store.answer(question).await?)
    }

    pub(crate) async fn draw(self, draw: &Draw) -> Result<Drawn, Error> {
        Ok(self.store.draw(draw).await?)
    }

    /// About `most` of the turns, or all if they are fewer, and their share of the samples.
    pub(crate) async fn draw_up_to(
        self,
        most: u64,
        selection: &Selection,
        dimensions: Vec<Dimension>,
        numbers: Vec<Number>,
    ) -> Result<(Drawn, f64), Error> {
        let summary = self.ask(&Question::new(selection.clone(), Number::Steps)).await?;
        let lots = Lots::to_draw(most, summary.total.whole.samples);
        let draw = Draw { selection: selection.clone(), lots, dimensions, numbers };
        Ok((self.draw(&draw).await?, lots.share()))
    }

    /// Those that are waiting now, and that `selection` picks.
    pub(crate) async fn waiting_turns(self, selection: &Selection) -> Result<Vec<Sample>, Error> {
        let mut turns = self.store.waiting_turns(self.id).await?;
        turns.retain(|turn| selection.picks(turn));
        Ok(turns)
    }

    /// A path in the dashboard.
    /// `view` holds the dashboard's parameters, less the site, the filters and the bounds of `shown`.
    pub(crate) fn link(self, shown: &Selection, view: &[(&str, &str)]) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.append_pair("site", self.name).extend_pairs(view);
        query.extend_pairs(shown.filters.iter().map(|filter| ("where", filter.to_string())));
        query.extend_pairs(
            [("from", shown.from), ("to", shown.to)]
                .into_iter()
                .filter_map(|(name, at)| Some((name, at?.to_string()))),
        );
        format!("/?{}", query.finish())
    }
}
