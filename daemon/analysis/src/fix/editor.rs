//! What a fix may read, and how it makes edits.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::memory_dir::{folder_name, transcript_folders};
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::documents::MAX_BYTES;
use ctxc_project::error::Error;
use ctxc_project::fs::{FileSystem, Found, Overlay, Record, Stat};
use ctxc_project::load::Loaded;
use ctxc_project::load::instructions::Instruction;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_project::window::counted::Counted;
use ctxc_syntax::text::splice::Splice;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::file_edit::Edit;
use super::file_text::FileText;
use super::links::backlinks::Backlinks;
use super::links::mentions::MentionIndex;
use super::safety::Safety;
use crate::probes::barred::Barred;
use crate::prose::orders::imports::ordered_files;

/// The project at one point of the plan.
pub(crate) struct Editor<'a> {
    pub loaded: &'a Loaded,
    pub safety: &'a Safety<'a>,
    pub counted: &'a Counted<'a>,
    fs: &'a Overlay<'a>,
    record: &'a Record,
    texts: RefCell<FxHashMap<Utf8PathBuf, Option<Rc<FileText>>>>,
    skill_names: OnceCell<FxHashSet<&'a str>>,
    backlinks: RefCell<FxHashMap<Utf8PathBuf, Rc<Backlinks>>>,
    mentions_in_loaded: OnceCell<MentionIndex>,
    mentions_in_edited: OnceCell<MentionIndex>,
    import_graph: OnceCell<ImportGraph<'a>>,
    ordered_files: OnceCell<FxHashSet<usize>>,
    barred: OnceCell<Barred>,
}

impl<'a> Editor<'a> {
    pub fn new(counted: &'a Counted, safety: &'a Safety, fs: &'a Overlay, record: &'a Record) -> Self {
        Self {
            loaded: counted.loaded,
            safety,
            counted,
            fs,
            record,
            texts: RefCell::default(),
            skill_names: OnceCell::new(),
            backlinks: RefCell::default(),
            mentions_in_loaded: OnceCell::new(),
            mentions_in_edited: OnceCell::new(),
            import_graph: OnceCell::new(),
            ordered_files: OnceCell::new(),
            barred: OnceCell::new(),
        }
    }

    pub fn show(&self, path: &Utf8Path) -> String {
        self.loaded.site.show(path)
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
            Some(Rc::new(FileText::new(String::from_utf8(bytes).ok()?, self.loaded.claude)))
        };
        self.texts.borrow_mut().entry(real.to_owned()).or_insert_with(read).clone()
    }

    /// As [`Self::text`], where the user is told why there is no edit.
    pub fn required_text(&self, real: &Utf8Path) -> Result<Rc<FileText>, Error> {
        self.text(real).ok_or_else(|| Error(format!("{} can't be edited as UTF-8 text", self.show(real))))
    }

    pub fn backlinks(&self, file: &Found) -> Rc<Backlinks> {
        let find = || Rc::new(Backlinks::find(self, file));
        self.backlinks.borrow_mut().entry(file.real.clone()).or_insert_with(find).clone()
    }

    /// The project's loaded files that have this path in their text.
    pub fn naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> + use<'_> {
        let loaded = || self.mentions_in(self.counted.entries.iter().filter_map(|entry| Some(&*entry.file?.real)));
        self.mentions_in_loaded.get_or_init(loaded).files_naming(path)
    }

    /// All of the project's documents that may have this path in their text, loaded or not.
    pub fn documents_naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> + use<'_> {
        let edited = self.mentions_in_edited.get_or_init(|| self.mentions_in(self.fs.edited_files()));
        self.naming(path).chain(edited.files_naming(path)).chain(self.safety.mentions_on_disk().files_naming(path))
    }

    fn mentions_in<'f>(&self, files: impl Iterator<Item = &'f Utf8Path>) -> MentionIndex {
        let own: BTreeSet<_> = files.filter(|real| self.loaded.site.owns(real)).collect();
        let mut index = MentionIndex::default();
        for file in own {
            if let Some(text) = self.text(file) {
                index.add(file, &text.whole, self.loaded.root());
            }
        }
        index
    }

    /// In any scope, and whether or not it loads.
    pub fn has_skill(&self, name: &str) -> bool {
        self.skill_names
            .get_or_init(|| self.loaded.skills.all.iter().map(|skill| &*skill.name).collect())
            .contains(name)
    }

    /// Of the instructions at launch.
    pub fn import_graph(&self) -> &ImportGraph<'a> {
        self.import_graph.get_or_init(|| ImportGraph::of(&self.loaded.site, &self.loaded.instructions.files))
    }

    /// The instruction file at this path, if the launch knows one.
    pub fn instruction(&self, path: &Utf8Path) -> Option<&'a Instruction> {
        let graph = self.import_graph();
        Some(&graph.files[graph.position(path)?])
    }

    /// As in "Always follow @style.md".
    pub fn is_imported_as_an_order(&self, file: &Instruction) -> bool {
        let graph = self.import_graph();
        let ordered = self.ordered_files.get_or_init(|| ordered_files(graph));
        graph.position(&file.file.real).is_some_and(|position| ordered.contains(&position))
    }

    /// Whether there is a sign that sessions start in this folder: it has a `.claude` of its own, or transcripts.
    pub fn is_launched_in(&self, dir: &Utf8Path) -> bool {
        let config = self.loaded.site.config.as_ref();
        let transcripts = config.map(|config| transcript_folders(&config.real).join(folder_name(dir.as_str())));
        !self.is_free(&dir.join(CLAUDE_DIR)) || transcripts.is_some_and(|transcripts| !self.is_free(&transcripts))
    }

    /// Whether the settings would let text in this file reach Claude.
    pub fn may_hold_text(&self, path: &Utf8Path) -> bool {
        !self.barred.get_or_init(|| Barred::of(&mut self.safety.files(), self.loaded)).has(path)
    }

    pub fn is_free(&self, path: &Utf8Path) -> bool {
        self.fs.stat(path) == Stat::Absent
    }

    pub fn is_file(&self, path: &Utf8Path) -> bool {
        matches!(self.fs.stat(path), Stat::File { .. } | Stat::Link(_))
    }

    /// Whether a file here would lie where its path says. Through a link, it could land anywhere.
    pub fn is_real(&self, path: &Utf8Path) -> bool {
        path.ancestors().all(|part| !matches!(self.fs.stat(part), Stat::Link(_)))
    }

    /// What is in a folder, in order. No link is followed.
    pub fn list(&self, dir: &Utf8Path) -> Option<BTreeMap<Utf8PathBuf, Stat>> {
        let paths = self.fs.list(dir).ok()?.into_iter().map(|entry| dir.join(entry.name));
        Some(paths.map(|path| (path.clone(), self.fs.stat(&path))).collect())
    }

    /// The ranges are those of findings: in the text without its byte order mark.
    pub fn splice(&self, file: &Found, splices: impl Into<Vec<Splice>>) -> Option<Edit> {
        Edit::change(file.clone(), self.text(&file.real)?, splices.into())
    }

    /// `change` gets and gives the text without its byte order mark.
    pub fn rewrite(&self, file: &Found, change: impl FnOnce(&str) -> Option<String>) -> Option<Edit> {
        let text = self.text(&file.real)?;
        self.splice(file, [Splice::between(text.body(), &change(text.body())?)])
    }
}
