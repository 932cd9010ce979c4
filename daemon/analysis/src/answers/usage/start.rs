//! The whole window, as the last session began.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ctxc_project::claude::models::Preferences;
use ctxc_project::fs::FileSystem;
use ctxc_project::window::counted::Counted;
use ctxc_proto::context::Load;
use ctxc_proto::history::delta;
use ctxc_proto::language::Language;
use ctxc_proto::usage::{ItemKind, Start, StartItem};
use ctxc_transcript::Opening;
use ctxc_transcript::thing::{Recorded, Sort};

use super::drift;
use super::inventory::{Inventory, kind_of};
use crate::probes::packages::Packages;
use crate::project::LoadedProject;

impl LoadedProject {
    pub fn start(
        &self,
        opening: &Opening,
        preferences: &Preferences,
        fs: &dyn FileSystem,
        language: Language,
    ) -> Option<Start> {
        let (request, none) = (opening.request?, Packages::default());
        let inventory = Inventory::of(&Counted::new(&self.loaded, preferences), &none);
        let mut sums = BTreeMap::<_, usize>::new();
        let attached = opening.attached.iter().map(|(thing, sent)| (thing, sent.tokens));
        for (thing, tokens) in attached.chain(opening.prompt.iter().map(|(thing, tokens)| (thing, *tokens))) {
            let (kind, name) = match inventory.position(thing).map(|position| &inventory.stock[position]) {
                Some(stock) => (stock.kind, stock.name.clone()),
                None if thing.sort == Sort::File => (kind_of(thing), self.loaded.site.show(thing.name.as_str().into())),
                None => (kind_of(thing), thing.name.clone()),
            };
            *sums.entry((kind, name, false)).or_default() += tokens.of(request.family);
        }
        for stock in &inventory.stock {
            if stock.load == Load::Always && !opening.recorded.covers(stock.thing.sort) {
                sums.insert((stock.kind, stock.name.clone(), true), stock.tokens.of(request.family));
            }
        }
        let (rendered, attributed) = opening.rendered;
        let notes = rendered.of(request.family).saturating_sub(attributed.of(request.family));
        sums.insert((ItemKind::Notes, "Claude Code".to_owned(), false), notes);
        sums.insert((ItemKind::FirstMessage, "user".to_owned(), false), opening.first_message.of(request.family));

        let item = |((kind, name, estimated), tokens)| StartItem { kind, name, tokens, estimated };
        let mut items: Vec<_> = sums.into_iter().map(item).filter(|item| item.tokens > 0).collect();
        items.sort_by_key(|item| Reverse(item.tokens));
        let counted_tokens = items.iter().map(|item| item.tokens).sum();
        // Another version's rules are another matter.
        let is_compared = self.installed.agrees_with(&opening.version) && opening.recorded != Recorded::default();
        Some(Start {
            version: opening.version.clone(),
            time: opening.milliseconds / 1000,
            counted_tokens,
            billed_tokens: request.billed,
            unexplained_tokens: delta(counted_tokens, request.billed),
            items,
            is_compared,
            drift: if is_compared { drift::find(opening, &inventory, fs, language) } else { Vec::new() },
        })
    }
}
