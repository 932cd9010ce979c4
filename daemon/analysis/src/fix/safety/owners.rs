//! Who besides Claude Code reads or writes a file: people, other assistants, installers and generators.

use std::cell::{OnceCell, RefCell};

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_project::documents::json::{Json, OnlyKeys};
use ctxc_project::documents::{Files, Parser, PlainText};
use ctxc_project::fs::git::{Ignores, Repository};
use ctxc_project::fs::walk::FolderWalk;
use ctxc_project::fs::{FileSystem, Found, MAX_BYTES, Record, Stat};
use ctxc_project::load::site::Site;
use ctxc_proto::entry::Scope;
use ctxc_syntax::json::JsonNode;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::source::decoded;
use rustc_hash::FxHashMap;

use crate::fix::links::mentions::markdown_paths;
use crate::probes::foreign_names::SKILLS_LOCK;

/// What other assistants read. A file that one of these names is read by them too.
const OTHER_TOOLS_FILES: [&str; 8] = [
    "opencode.json",
    ".gemini/settings.json",
    ".codex/config.toml",
    ".aider.conf.yml",
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".github/copilot-instructions.md",
];
/// The sources of tools that write Claude Code's files anew on each run.
const GENERATORS: [&str; 3] = [".ruler", ".rulesync", ".ai-rulez"];
/// The limit on the search of the hidden folders for links that git doesn't track.
const MAX_SEARCHED_DIRS: usize = 2000;

/// The files and folders that a link or another tool's file leads to, each with a clause that says what does so.
type ReachedPaths = FxHashMap<Utf8PathBuf, String>;

/// Whether the user can change files of this scope.
pub(crate) fn is_editable(scope: Scope) -> bool {
    !matches!(scope, Scope::Plugin | Scope::Managed)
}

pub(super) struct OtherOwners<'a> {
    fs: &'a dyn FileSystem,
    parser: Parser<'a>,
    repository: &'a Repository<'a>,
    site: Site,
    reached: OnceCell<ReachedPaths>,
    /// The patterns that `.gitattributes` files mark as generated or vendored.
    marked: RefCell<Ignores>,
}

impl<'a> OtherOwners<'a> {
    pub fn new(fs: &'a dyn FileSystem, parser: Parser<'a>, repository: &'a Repository, site: &Site) -> Self {
        let marked = RefCell::new(Ignores::new(&site.root.real, ""));
        Self { fs, parser, repository, site: site.clone(), reached: OnceCell::new(), marked }
    }

    /// A doubt about a file that people, other tools or other projects may read.
    pub fn doubt_about_readers(&self, path: &Utf8Path) -> Option<String> {
        let name = self.site.show(path);
        if !self.is_for_claude_code_alone(path) {
            return Some(format!("{name} is not Claude Code's alone: people or other tools read it too."));
        }
        if self.repository.nested_repository(path).is_some() {
            return Some(format!("{name} is another repository's."));
        }
        if matches!(self.fs.stat(path), Stat::File { stamp, .. } if stamp.aliased) {
            return Some(format!("{name} has a hard link, so other projects or tools may read it."));
        }
        let reached = self.reached.get_or_init(|| self.find_reached());
        let other = path.ancestors().find_map(|part| reached.get(part))?;
        Some(format!("Other tools may read or replace {name}: {other}."))
    }

    /// A doubt about a file that a tool may write anew. `notice` quotes what the file says of that.
    pub fn doubt_about_generator(&self, path: &Utf8Path, notice: Option<&str>) -> Option<String> {
        let name = self.site.show(path);
        if self.site.contains(path)
            && let Some(generator) = self.generator()
        {
            return Some(format!("{name} may be generated from {generator}, which would undo the edit."));
        }
        if self.is_marked_as_generated(path) {
            return Some(format!(".gitattributes marks {name} as generated or vendored."));
        }
        notice.map(|said| format!("{name} may be another tool's: {said}."))
    }

    fn generator(&self) -> Option<&'static str> {
        GENERATORS.into_iter().find(|name| self.fs.stat(&self.site.root.real.join(name)) != Stat::Absent)
    }

    /// The patterns of a `.gitattributes` match as those of a `.gitignore` in the same folder would.
    fn is_marked_as_generated(&self, path: &Utf8Path) -> bool {
        self.marked.borrow_mut().covers(&self.site.root.real, path, false, |ignore_file| {
            self.generated_patterns(&ignore_file.with_file_name(".gitattributes"))
        })
    }

    /// The patterns that the file marks as generated or vendored, one on each line.
    fn generated_patterns(&self, attributes_file: &Utf8Path) -> Option<String> {
        let text = decoded(&self.fs.read(attributes_file, MAX_BYTES).ok()?);
        let marks = pattern!(r"(?m)^(\S+)[ \t](?:.*[ \t])?linguist-(?:generated|vendored)(?:=true)?(?:\s|$)");
        Some(marks.captures_iter(&text).map(|line| format!("{}\n", &line[1])).collect())
    }

    /// Whether the file's name and folder make it Claude Code's.
    fn is_for_claude_code_alone(&self, path: &Utf8Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let inside = path.strip_prefix(&self.site.root.real).unwrap_or(path);
        let in_own_folder = self.site.is_in_config(path) || inside.iter().any(|folder| folder == CLAUDE_DIR);
        let is_for_all = pattern!(r"(?i)^(?:agents|gemini|readme.*|contributing)\.md$").is_match(name);
        matches!(name, "CLAUDE.md" | "CLAUDE.local.md") || (in_own_folder && !is_for_all)
    }

    fn find_reached(&self) -> ReachedPaths {
        let mut files = self.parser.files(self.fs, Record::default());
        let mut reached = ReachedPaths::default();
        for link in self.repository.tracked_links().chain(self.links_in_hidden_folders()) {
            if let Ok(target) = files.find(&link)
                && target.real != link
                && !self.site.dir.real.starts_with(&target.real)
            {
                reached.entry(target.real).or_insert_with(|| format!("{} links to it", self.site.show(&link)));
            }
        }
        for dir in [&self.site.root, &self.site.dir] {
            add_named_by_other_tools(&mut files, dir, &mut reached);
            add_installed_skills(&mut files, dir, &mut reached);
        }
        reached
    }

    /// The links at the top of the project and of the launch, and in the hidden folders there, nearest first.
    fn links_in_hidden_folders(&self) -> Vec<Utf8PathBuf> {
        let mut fs = self.fs;
        let mut walk = FolderWalk::new(MAX_SEARCHED_DIRS);
        walk.start_at(&self.site.root.real, ());
        if self.site.dir != self.site.root {
            walk.start_at(&self.site.dir.real, ());
        }
        let mut links = Vec::new();
        while let Some(folder) = walk.next_folder(&mut fs) {
            for entry in folder.entries.iter().filter(|entry| entry.may_be_dir) {
                let path = folder.path.join(&entry.name);
                let is_hidden = !folder.is_start || entry.name.starts_with('.');
                if matches!(fs.stat(&path), Stat::Link(_)) {
                    links.push(path);
                } else if is_hidden && entry.name != "worktrees" {
                    walk.enter(&folder, entry, ());
                }
            }
        }
        links
    }
}

fn add_named_by_other_tools(files: &mut Files, dir: &Found, reached: &mut ReachedPaths) {
    for name in OTHER_TOOLS_FILES {
        let Some(text) = files.document_in::<PlainText>(dir, name) else { continue };
        let globs = pattern!(r"(\.claude(?:/[\w.-]+)*)/\*").captures_iter(&text.0);
        let folders = globs.filter_map(|glob| Some(glob.get(1)?.as_str()));
        for path in markdown_paths(&text.0).chain(folders) {
            reached.entry(normalized(&dir.real.join(path))).or_insert_with(|| format!("{name} names it or its folder"));
        }
    }
}

fn add_installed_skills(files: &mut Files, dir: &Found, reached: &mut ReachedPaths) {
    let Some(lock) = files.document_in::<Json<OnlyKeys>>(dir, SKILLS_LOCK) else { return };
    for (skill, _) in lock.get(&["skills"]).into_iter().flat_map(JsonNode::entries) {
        reached.insert(dir.real.join(".claude/skills").join(skill), format!("{SKILLS_LOCK} lists it"));
    }
}
