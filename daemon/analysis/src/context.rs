//! The answer of `ctxc context`.

use ctxc_proto::context::{self, Context, Counting};
use ctxc_proto::language::Language;

use crate::assessment::Assessment;
use crate::fs::FileSystem;
use crate::load::entries::Entry;
use crate::load::place::Place;
use crate::parse::source::decoded;
use crate::parse::{MAX_BYTES, frontmatter};

impl Assessment<'_> {
    /// With a file system, each entry also gets its text.
    pub fn context(&self, language: Language, text_from: Option<&dyn FileSystem>) -> Context {
        let counted = &self.counted;
        let shown_path = |entry: &Entry| entry.file.map(|file| counted.loaded.site.show(&file.path));
        let describe = |entry: &Entry| context::Entry {
            kind: entry.kind,
            name: entry.name.map(str::to_owned).or_else(|| shown_path(entry)).unwrap_or_default(),
            path: entry.file.map(|file| file.path.clone()),
            scope: entry.scope,
            load: entry.load,
            tokens: counted.count(entry.tokens),
            counting: if counted.chosen.model.is_estimated() { Counting::Estimated } else { Counting::Counted },
            reason: entry.reason.in_language(language),
            setting: entry.setting.map(Place::location),
            imported_by: entry.imported_by.to_vec(),
            text: text_from.map(|fs| text_of(entry, fs)),
        };
        Context { summary: self.summary(), entries: counted.entries.iter().map(describe).collect() }
    }
}

fn text_of(entry: &Entry, fs: &dyn FileSystem) -> String {
    match (entry.text, entry.file) {
        (None, Some(file)) => {
            let text = decoded(&fs.read(&file.real, MAX_BYTES).unwrap_or_default());
            text[frontmatter::body_start(&text)..].trim().to_owned()
        }
        (text, _) => text.unwrap_or_default().to_owned(),
    }
}
