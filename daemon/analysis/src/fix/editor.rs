//! What a fix may read, and how it makes edits.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::memory_dir::{folder_name, transcript_folders};
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::error::Error;
use ctxc_project::fs::{FileSystem, Found, MAX_BYTES, Overlay, Record, Stat};
use ctxc_project::load::Loaded;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_project::model::instruction::Instruction;
use ctxc_project::window::counted::Counted;
use ctxc_syntax::text::splice::Splice;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::file_edit::FileEdit;
use super::file_text::FileText;
use super::links::LinkResolver;
use super::links::backlinks::{Backlink, Backlinks};
use super::links::mentions::MentionIndex;
use super::safety::Safety;
use crate::probes::barred::BarredFiles;
use crate::prose::orders::imports::ordered_files;

/// The project at one point of the plan. What it works out is kept, since thousands of fixes may ask the same.
pub(crate) struct Editor<'a> {
    pub loaded: &'a Loaded,
    pub safety: &'a Safety<'a>,
    pub counted: &'a Counted<'a>,
    pub links: LinkResolver<'a>,
    fs: &'a Overlay<'a>,
    record: &'a Record,
    texts: RefCell<FxHashMap<Utf8PathBuf, Option<Rc<FileText>>>>,
    skill_names: OnceCell<FxHashSet<&'a str>>,
    backlinks: RefCell<FxHashMap<Utf8PathBuf, Rc<Backlinks>>>,
    mentions_in_loaded: OnceCell<MentionIndex>,
    mentions_in_edited: OnceCell<MentionIndex>,
    import_graph: OnceCell<ImportGraph<'a>>,
    ordered_files: OnceCell<FxHashSet<usize>>,
    barred: OnceCell<BarredFiles>,
}

impl<'a> Editor<'a> {
    pub fn new(counted: &'a Counted, safety: &'a Safety, fs: &'a Overlay, record: &'a Record) -> Self {
        Self {
            loaded: counted.loaded,
            safety,
            counted,
            links: LinkResolver { fs, root: counted.loaded.root(), claude: counted.loaded.claude },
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

    /// Returns a file's text only if it is valid UTF-8, so that no byte is lost, and only if it is the text that was
    /// judged, so that no position from one text is used in another.
    pub fn text(&self, real: &Utf8Path) -> Option<Rc<FileText>> {
        self.texts.borrow_mut().entry(real.to_owned()).or_insert_with(|| self.read_text(real)).clone()
    }

    fn read_text(&self, real: &Utf8Path) -> Option<Rc<FileText>> {
        let Stat::File { size: ..=MAX_BYTES, .. } = self.fs.stat(real) else {
            return None;
        };
        let bytes = self.fs.read(real, MAX_BYTES).ok()?;
        if self.record.content_hash(real).is_some_and(|judged| judged != xxh3_128(&bytes)) {
            return None;
        }
        Some(Rc::new(FileText::new(String::from_utf8(bytes).ok()?, self.loaded.claude)))
    }

    /// Like [`Self::text`], with an error that tells the user why there is no edit.
    pub fn required_text(&self, real: &Utf8Path) -> Result<Rc<FileText>, Error> {
        self.text(real).ok_or_else(|| Error(format!("{} can't be edited as UTF-8 text", self.show(real))))
    }

    /// Returns the links of the project that lead into this file.
    pub fn backlinks(&self, file: &Found) -> Rc<Backlinks> {
        self.backlinks.borrow_mut().entry(file.real.clone()).or_insert_with(|| self.find_backlinks(file).into()).clone()
    }

    fn find_backlinks(&self, to: &Found) -> Backlinks {
        let mut backlinks = Backlinks::default();
        let Some(own_text) = self.text(&to.real) else { return backlinks };
        let mut files = BTreeSet::from([&*to.real]);
        files.extend(self.documents_naming(&to.path));
        files.extend(self.documents_naming(&to.real));
        for file in files {
            let Some(text) = self.text(file) else { continue };
            for target in &text.structure().targets {
                if let Some(link) = self.links.follow(file, &text.body()[target.span.clone()], target.form)
                    && link.leads_to(to)
                {
                    let backlink = Backlink { file: file.to_owned(), target: target.clone(), link };
                    backlinks.add(backlink, &own_text.structure().anchors);
                }
            }
        }
        backlinks
    }

    /// Returns the project's loaded files that have this path in their text.
    pub fn files_naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> + use<'_> {
        let loaded_files = self.counted.entries.iter().filter_map(|entry| Some(&*entry.file?.real));
        self.mentions_in_loaded.get_or_init(|| self.mentions_in(loaded_files)).files_naming(path)
    }

    /// Returns all of the project's documents that may have this path in their text, loaded or not.
    fn documents_naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> + use<'_> {
        let edited = self.mentions_in_edited.get_or_init(|| self.mentions_in(self.fs.edited_files()));
        self.files_naming(path)
            .chain(edited.files_naming(path))
            .chain(self.safety.indexes.mentions_on_disk().files_naming(path))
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

    /// Whether a skill has this name, in any scope and whether or not it loads.
    pub fn has_skill(&self, name: &str) -> bool {
        self.skill_names
            .get_or_init(|| self.loaded.skills.all.iter().map(|skill| &*skill.name).collect())
            .contains(name)
    }

    /// Returns the graph of imports among the instructions at launch.
    pub fn import_graph(&self) -> &ImportGraph<'a> {
        self.import_graph.get_or_init(|| ImportGraph::new(&self.loaded.site, &self.loaded.instructions.files))
    }

    /// Returns the instruction file at this path, if the launch knows one.
    pub fn instruction(&self, path: &Utf8Path) -> Option<&'a Instruction> {
        let graph = self.import_graph();
        Some(&graph.files[graph.position(path)?])
    }

    /// Whether a line that imports the file is an order, as "Always follow @style.md" is.
    pub fn is_imported_as_an_order(&self, file: &Instruction) -> bool {
        let graph = self.import_graph();
        let ordered = self.ordered_files.get_or_init(|| ordered_files(graph));
        graph.position(&file.file.real).is_some_and(|position| ordered.contains(&position))
    }

    /// Whether there is a sign that sessions start in this folder: it has a `.claude` of its own, or transcripts.
    pub fn is_launched_in(&self, dir: &Utf8Path) -> bool {
        if !self.is_free(&dir.join(CLAUDE_DIR)) {
            return true;
        }
        let Some(config) = &self.loaded.site.config else { return false };
        !self.is_free(&transcript_folders(&config.real).join(folder_name(dir.as_str())))
    }

    /// Whether the settings would let text in this file reach Claude.
    pub fn may_hold_text(&self, path: &Utf8Path) -> bool {
        !self.barred.get_or_init(|| BarredFiles::read(&mut self.safety.files(), self.loaded)).has(path)
    }

    /// Whether nothing lies at this path.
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

    /// Returns what is in a folder, without following links.
    pub fn list(&self, dir: &Utf8Path) -> Option<BTreeMap<Utf8PathBuf, Stat>> {
        let paths = self.fs.list(dir).ok()?.into_iter().map(|entry| dir.join(entry.name));
        Some(paths.map(|path| (path.clone(), self.fs.stat(&path))).collect())
    }

    /// Makes an edit of splices whose ranges count as those of findings do: in the text without its byte order mark.
    pub fn splice(&self, file: &Found, splices: impl Into<Vec<Splice>>) -> Option<FileEdit> {
        FileEdit::change(file.clone(), self.text(&file.real)?, splices.into())
    }

    /// Makes an edit of a function that takes and returns the text without its byte order mark.
    pub fn rewrite(&self, file: &Found, change: impl FnOnce(&str) -> Option<String>) -> Option<FileEdit> {
        let text = self.text(&file.real)?;
        self.splice(file, [Splice::between(text.body(), &change(text.body())?)])
    }
}
