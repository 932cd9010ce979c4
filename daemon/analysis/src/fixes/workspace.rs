//! What an idea may read.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::bom;
use ctxc_proto::edit::Edit;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::excerpt::markdown_paths;
use super::safety::Safety;
use super::{Change, keeping_bom};
use crate::assessment::Assessment;
use crate::fs::{FileSystem, Found, Record, Stat};
use crate::parse::MAX_BYTES;
use crate::parse::lines::Lines;
use crate::paths::normalized;

/// The project at one stage of the plan.
pub(super) struct Workspace<'a> {
    pub assessment: &'a Assessment<'a>,
    pub safety: &'a Safety<'a>,
    fs: &'a dyn FileSystem,
    record: &'a Record,
    texts: RefCell<FxHashMap<Utf8PathBuf, Option<Rc<FileText>>>>,
    named_by: OnceCell<FxHashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>>>,
}

pub(super) struct FileText {
    /// As it is on disk.
    pub whole: String,
    pub hash: u64,
    /// In [`Self::body`], with one more for its end.
    line_starts: Vec<usize>,
}

impl FileText {
    fn new(whole: String) -> Self {
        let mut line_starts = vec![0];
        for line in bom::strip(&whole).split_inclusive('\n') {
            line_starts.push(line_starts[line_starts.len() - 1] + line.len());
        }
        Self { hash: xxh3_64(whole.as_bytes()), whole, line_starts }
    }

    /// Without the byte order mark, which is how parsers count.
    pub fn body(&self) -> &str {
        bom::strip(&self.whole)
    }

    /// With their line ends. Empty if the last comes before the first.
    pub fn span(&self, lines: Lines) -> Range<usize> {
        let start_of = |line: usize| self.line_starts[line.clamp(1, self.line_starts.len()) - 1];
        start_of(lines.first)..start_of(lines.first.max(lines.last + 1))
    }

    pub fn lines(&self, lines: Lines) -> &str {
        &self.body()[self.span(lines)]
    }
}

impl<'a> Workspace<'a> {
    pub fn new(assessment: &'a Assessment, safety: &'a Safety, fs: &'a dyn FileSystem, record: &'a Record) -> Self {
        Self { assessment, safety, fs, record, texts: RefCell::default(), named_by: OnceCell::new() }
    }

    pub fn show(&self, path: &Utf8Path) -> String {
        self.assessment.counted.loaded.site.show(path)
    }

    /// Only valid UTF-8, so that no byte is lost, and only the text that was judged, so that no
    /// position from it is used in another.
    pub fn text(&self, real: &Utf8Path) -> Option<Rc<FileText>> {
        let read = || {
            let Stat::File { size: ..=MAX_BYTES, .. } = self.fs.stat(real) else {
                return None;
            };
            let bytes = self.fs.read(real, MAX_BYTES).ok()?;
            if self.record.content_hash(real).is_some_and(|judged| judged != xxh3_128(&bytes)) {
                return None;
            }
            Some(Rc::new(FileText::new(String::from_utf8(bytes).ok()?)))
        };
        self.texts.borrow_mut().entry(real.to_owned()).or_insert_with(read).clone()
    }

    /// The project's loaded files that have this path in their text.
    pub fn naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> {
        self.named_by.get_or_init(|| self.find_names()).get(path).into_iter().flatten().map(|file| &**file)
    }

    fn find_names(&self) -> FxHashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>> {
        let site = &self.assessment.counted.loaded.site;
        let own: BTreeSet<_> = self
            .assessment
            .counted
            .entries
            .iter()
            .filter_map(|entry| Some(&*entry.file?.real))
            .filter(|real| site.owns(real))
            .collect();
        let mut named_by = FxHashMap::<_, BTreeSet<_>>::default();
        for file in own {
            let Some(text) = self.text(file) else { continue };
            for path in markdown_paths(&text.whole) {
                for base in file.parent().into_iter().chain([&*site.root.real]) {
                    named_by.entry(normalized(&base.join(path))).or_default().insert(file.to_owned());
                }
            }
        }
        named_by
    }

    pub fn is_free(&self, path: &Utf8Path) -> bool {
        self.fs.stat(path) == Stat::Absent
    }

    /// `change` gets and gives the text without its byte order mark.
    pub fn rewrite(&self, file: &Found, change: impl FnOnce(&str) -> Option<String>) -> Option<Change> {
        let before = &self.text(&file.real)?.whole;
        let after = keeping_bom(before, change).filter(|after| after != before)?;
        let edit = Edit::write(&file.real, Some(before.clone()), after);
        Some(Change::of(vec![edit]).doubts(self.safety.of_way_to(file)))
    }
}
