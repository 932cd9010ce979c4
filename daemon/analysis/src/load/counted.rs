//! What is loaded, counted for one model.

use ctxc_proto::context::Load;

use super::Loaded;
use super::entries::Entry;
use super::listing::Listing;
use crate::model::{ModelAndPlan, Preferences};
use crate::parse::tokens::Tokens;

pub(crate) struct Counted<'a> {
    pub loaded: &'a Loaded,
    pub chosen: ModelAndPlan,
    pub listing: Listing<'a>,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Counted<'a> {
    pub fn new(loaded: &'a Loaded, preferences: &Preferences) -> Self {
        let chosen = ModelAndPlan::new(preferences, &loaded.models);
        let listing = Listing::fit(loaded, &chosen.model);
        Self { loaded, chosen, entries: loaded.entries(&listing), listing }
    }

    /// As the chosen model counts them.
    pub fn count(&self, tokens: Tokens) -> usize {
        tokens.of(self.chosen.model.family)
    }

    pub fn entries_that_load(&self, load: Load) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(move |entry| entry.load == load)
    }

    /// From every scope.
    pub fn total(&self, load: Load) -> usize {
        self.entries_that_load(load).map(|entry| self.count(entry.tokens)).sum()
    }
}
