//! What the transcripts say about skills and agents, by file.

use camino::Utf8Path;
use ctxc_proto::context::Kind;
use ctxc_proto::usage::{Figures, Item, ItemKind, Uses};
use rustc_hash::FxHashMap;

/// Empty when there was no session.
#[derive(Default)]
pub(crate) struct UsesByFile<'a>(FxHashMap<&'a Utf8Path, &'a Item>);

impl<'a> UsesByFile<'a> {
    pub fn new(figures: &'a Figures) -> Self {
        let items = if figures.totals.sessions > 0 { &figures.items[..] } else { &[] };
        let callable =
            items.iter().filter(|item| matches!(item.kind, ItemKind::File(Kind::Skill | Kind::Command | Kind::Agent)));
        Self(callable.filter_map(|item| Some((item.path.as_deref()?, item))).collect())
    }

    pub fn item(&self, file: &Utf8Path) -> Option<&'a Item> {
        self.0.get(file).copied()
    }

    pub fn of(&self, file: &Utf8Path) -> Uses {
        self.item(file).map_or_else(Uses::default, |item| Uses { uses: Some(item.uses), last_used: item.last_used })
    }
}
