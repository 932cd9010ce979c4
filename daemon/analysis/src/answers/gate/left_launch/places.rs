//! The texts that one side sends at launch, and those that Claude can still come to.

use std::collections::{BTreeSet, VecDeque};

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::documents::MAX_BYTES;
use ctxc_project::fs::{FileSystem, Files, Record};
use ctxc_project::window::entries::Entry;
use ctxc_proto::context::{Kind, Load};
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::source::decoded;
use rustc_hash::FxHashSet;

use super::saying::Saying;
use crate::answers::context::package_entries;
use crate::answers::gate::Side;
use crate::fix::moves::is_prose;

/// Of documents that a loaded text names, or that one of those does. The nearest come first.
const MAX_NAMED_FILES: usize = 2000;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Text {
    path: Utf8PathBuf,
    part: Part,
}

#[derive(PartialEq, Eq, Hash)]
enum Part {
    /// The whole file.
    Prose(String),
    /// Of a skill or an agent, with its line.
    Description(String, usize),
    /// A file of source code or data, which stays the same file however it is edited.
    Data,
}

impl Text {
    pub fn sayings(&self) -> Vec<Saying> {
        match &self.part {
            Part::Prose(text) => Saying::all_in(&self.path, text, 1),
            Part::Description(text, line) => Saying::all_in(&self.path, text, *line),
            Part::Data => vec![Saying::whole_file(&self.path)],
        }
    }

    pub fn differs_in(&self, base: &Side) -> bool {
        matches!(&self.part, Part::Prose(text) if read(base.fs, &self.path).as_ref() != Some(text))
    }

    /// `None` for what is no file.
    pub fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Self> {
        let part = if is_prose(path) {
            Part::Prose(read(fs, path)?)
        } else {
            Files::new(fs, (), Record::default()).find(path).ok().filter(|found| !found.is_dir)?;
            Part::Data
        };
        Some(Self { path: path.to_owned(), part })
    }

    fn description(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Self> {
        let frontmatter = parsed(&read(fs, path)?);
        let text = frontmatter.scalar("description")?.replace("\\n", "\n");
        Some(Self { path: path.to_owned(), part: Part::Description(text, frontmatter.lines_of("description").first) })
    }
}

fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Option<String> {
    let found = Files::new(fs, (), Record::default()).find(path).ok()?;
    Some(decoded(&fs.read(&found.real, MAX_BYTES).ok()?))
}

pub(super) fn sent(side: &Side) -> Vec<Text> {
    let text = |entry: &Entry| match entry.kind {
        // A listing that is short of room has only the name.
        Kind::Skill | Kind::Command | Kind::Agent if entry.text?.contains(": ") => {
            Text::description(side.fs, &entry.file?.real)
        }
        Kind::ClaudeMd | Kind::Import | Kind::RuleFile | Kind::OutputStyle => Text::read(side.fs, &entry.file?.real),
        _ => None,
    };
    side.assessment.counted.entries_that_load(Load::Always).filter_map(text).collect()
}

/// What Claude Code loads later by itself, and the files that any of the loaded texts leads to.
pub(super) fn on_demand(side: &Side) -> Vec<Text> {
    let counted = &side.assessment.counted;
    let in_packages: Vec<_> =
        side.packages.loaded.all.iter().flat_map(|package| package_entries(counted.loaded, package)).collect();
    let mut all = Vec::new();
    let mut pending = VecDeque::new();
    for entry in counted.entries.iter().chain(&in_packages).filter(|entry| entry.load != Load::Never) {
        let Some(file) = entry.file else { continue };
        pending.push_back(file.real.clone());
        if entry.load == Load::OnDemand && matches!(entry.kind, Kind::Skill | Kind::Command | Kind::Agent) {
            all.extend(Text::description(side.fs, &file.real));
        }
    }
    let limit = all.len() + pending.len() + MAX_NAMED_FILES;
    let mut seen = FxHashSet::default();
    while let Some(path) = pending.pop_front().filter(|_| all.len() < limit) {
        if !counted.loaded.site.contains(&path) || !seen.insert(path.clone()) {
            continue;
        }
        let Some(text) = Text::read(side.fs, &path) else { continue };
        if let Part::Prose(prose) = &text.part {
            pending.extend(named_files(side, &path, prose));
        }
        all.push(text);
    }
    all
}

/// They need not exist. A path may start at the file, at the launch or at the root, and a folder stands for its documents.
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
