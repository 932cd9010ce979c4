//! The texts that one side sends at launch, and those that Claude can still come to.

use std::collections::{BTreeSet, VecDeque};

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::fs::{FileSystem, Files, MAX_BYTES, Record};
use ctxc_project::window::entries::WindowEntry;
use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::with_line_breaks;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::source::decoded;
use rustc_hash::FxHashSet;

use super::comparable::ComparableStatement;
use crate::answers::context::package_entries;
use crate::answers::gate::Side;
use crate::fix::moves::is_prose;

/// How many documents are followed from the loaded texts, directly or through each other. The nearest come first.
const MAX_NAMED_FILES: usize = 2000;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct ContextText {
    path: Utf8PathBuf,
    content: TextContent,
}

#[derive(PartialEq, Eq, Hash)]
enum TextContent {
    /// The whole text of a file.
    Prose(String),
    /// The description of a skill or an agent.
    Description { text: String, line: usize },
    /// A file of source code or data, which stays the same file however it is edited.
    Data,
}

impl ContextText {
    pub fn statements(&self) -> Vec<ComparableStatement> {
        match &self.content {
            TextContent::Prose(text) => ComparableStatement::all_in(&self.path, text, 1),
            TextContent::Description { text, line } => ComparableStatement::all_in(&self.path, text, *line),
            TextContent::Data => vec![ComparableStatement::whole_file(&self.path)],
        }
    }

    pub fn differs_in(&self, base: &Side) -> bool {
        matches!(&self.content, TextContent::Prose(text) if read(base.fs, &self.path).as_ref() != Some(text))
    }

    /// Returns `None` if there is no file at the path.
    pub fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Self> {
        let content = if is_prose(path) {
            TextContent::Prose(read(fs, path)?)
        } else if Files::new(fs, (), Record::default()).find(path).ok()?.is_dir {
            return None;
        } else {
            TextContent::Data
        };
        Some(Self { path: path.to_owned(), content })
    }

    fn description(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Self> {
        let frontmatter = parsed(&read(fs, path)?);
        let text = with_line_breaks(frontmatter.scalar("description")?);
        let line = frontmatter.field_lines("description").first;
        Some(Self { path: path.to_owned(), content: TextContent::Description { text, line } })
    }
}

fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Option<String> {
    let found = Files::new(fs, (), Record::default()).find(path).ok()?;
    Some(decoded(&fs.read(&found.real, MAX_BYTES).ok()?))
}

/// Returns the texts that Claude Code sends at launch.
pub(super) fn sent(side: &Side) -> Vec<ContextText> {
    side.assessment.counted.entries_that_load(Load::Always).filter_map(|entry| sent_text(side, entry)).collect()
}

fn sent_text(side: &Side, entry: &WindowEntry) -> Option<ContextText> {
    match entry.kind {
        // A listing that is short of room has only the name.
        Kind::Skill | Kind::Command | Kind::Agent if entry.text?.contains(": ") => {
            ContextText::description(side.fs, &entry.file?.real)
        }
        Kind::ClaudeMd | Kind::Import | Kind::RuleFile | Kind::OutputStyle => {
            ContextText::read(side.fs, &entry.file?.real)
        }
        _ => None,
    }
}

/// Returns what Claude Code loads later by itself, and the files that any of the loaded texts leads to.
pub(super) fn on_demand(side: &Side) -> Vec<ContextText> {
    let counted = &side.assessment.counted;
    let in_packages: Vec<_> =
        side.packages.loaded.all.iter().flat_map(|package| package_entries(counted.loaded, package)).collect();
    let mut all = Vec::new();
    let mut pending = VecDeque::new();
    for entry in counted.entries.iter().chain(&in_packages).filter(|entry| entry.load != Load::Never) {
        let Some(file) = entry.file else { continue };
        pending.push_back(file.real.clone());
        if entry.load == Load::OnDemand && matches!(entry.kind, Kind::Skill | Kind::Command | Kind::Agent) {
            all.extend(ContextText::description(side.fs, &file.real));
        }
    }
    let limit = all.len() + pending.len() + MAX_NAMED_FILES;
    let mut seen = FxHashSet::default();
    while all.len() < limit
        && let Some(path) = pending.pop_front()
    {
        if !counted.loaded.site.contains(&path) || !seen.insert(path.clone()) {
            continue;
        }
        let Some(text) = ContextText::read(side.fs, &path) else { continue };
        if let TextContent::Prose(prose) = &text.content {
            pending.extend(named_files(side, &path, prose));
        }
        all.push(text);
    }
    all
}

/// Returns the paths that the text names, which need not exist. A path may start at the file, at the launch or at the
/// root, and a folder stands for its documents.
fn named_files(side: &Side, file: &Utf8Path, text: &str) -> BTreeSet<Utf8PathBuf> {
    let site = &side.assessment.counted.loaded.site;
    let names = pattern!(r#"[^\s()\[\]<>`'"@*=#（）、。：]+(?:\.(?-u:\w){1,8}\b|/)"#).find_iter(text);
    let mut paths = BTreeSet::new();
    for name in names.map(|name| name.as_str()).collect::<FxHashSet<_>>() {
        for base in file.parent().into_iter().chain([&*site.dir.real, &*site.root.real]) {
            let path = normalized(&base.join(name.trim_start_matches('/')));
            if !name.ends_with('/') {
                paths.insert(path);
            } else if site.contains(&path) {
                let names = side.fs.list(&path).unwrap_or_default().into_iter().map(|entry| entry.name);
                paths.extend(names.filter(|name| name.ends_with(".md")).map(|name| path.join(name)));
            }
        }
    }
    paths
}
