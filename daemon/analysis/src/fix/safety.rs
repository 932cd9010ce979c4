//! Doubts about the files that a fix touches, keeps or brings in: whose they are, and who has them.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::documents::json::{Json, OnlyKeys};
use ctxc_project::documents::{Files, MAX_BYTES, Parser, PlainText};
use ctxc_project::fs::git::{Ignores, Repository, Status};
use ctxc_project::fs::{FileSystem, Found, Record, Stat};
use ctxc_project::load::instructions::Instructions;
use ctxc_project::load::site::Site;
use ctxc_project::load::skills::SKILL_FILE;
use ctxc_proto::context::Scope;
use ctxc_syntax::json::Node;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::text::source::decoded;
use rustc_hash::FxHashMap;

use super::file_edit::Edit;
use super::file_text::FileText;
use super::identifiers::{self, IdentifierIndex};
use super::layout::{self, Layout};
use super::links::mentions::{MentionIndex, markdown_paths};
use super::proposed::Fix;
use super::sources::Sources;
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

/// Of the hidden folders, in search of links that git doesn't track.
const MAX_SEARCHED_DIRS: usize = 2000;
/// In search of identifiers. A larger file is a bundle or data.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

pub(crate) struct Safety<'a> {
    fs: &'a dyn FileSystem,
    parser: Parser<'a>,
    repository: &'a Repository<'a>,
    site: Site,
    /// Files and folders that a link or another tool's file leads to, each with what does so.
    reached: OnceCell<FxHashMap<Utf8PathBuf, String>>,
    /// The patterns that `.gitattributes` files mark as generated or vendored.
    marked: RefCell<Ignores>,
    sources: OnceCell<Sources>,
    project_files: OnceCell<Vec<String>>,
    layout: OnceCell<Layout>,
    mentions: OnceCell<MentionIndex>,
    identifiers: OnceCell<IdentifierIndex>,
}

impl<'a> Safety<'a> {
    pub fn new(fs: &'a dyn FileSystem, parser: Parser<'a>, repository: &'a Repository, site: &Site) -> Self {
        Self {
            fs,
            parser,
            repository,
            site: site.clone(),
            reached: OnceCell::new(),
            marked: Ignores::new(&site.root.real, "").into(),
            sources: OnceCell::new(),
            project_files: OnceCell::new(),
            layout: OnceCell::new(),
            mentions: OnceCell::new(),
            identifiers: OnceCell::new(),
        }
    }

    /// With the doubts about the files that it edits.
    pub fn with_doubts(&self, mut fix: Fix) -> Fix {
        let of_files: Vec<_> = fix.edits.iter().flat_map(|edit| self.of_edit(edit)).collect();
        if !of_files.is_empty() && fix.edits.iter().any(|edit| self.is_grave(edit)) {
            fix.is_by_hand_only = true;
            fix.doubts.splice(0..0, of_files);
        } else {
            fix.doubts.extend(of_files);
        }
        fix
    }

    fn of_edit(&self, edit: &Edit) -> Vec<String> {
        let doubts = match edit {
            Edit::Change { file, text, .. } => {
                [self.of_owner(&file.real, text).or_else(|| self.of_block(edit)), self.of_way_to(file)]
            }
            Edit::Delete { path, text } => [self.of_owner(path, text), None],
            Edit::Create { path, source: Some(source), .. } => [self.of_new_file(path, source), None],
            Edit::Create { source: None, .. } => [None, None],
        };
        doubts.into_iter().flatten().collect()
    }

    /// Whether the edit may be undone by a tool, or take text from the team or show it private text.
    fn is_grave(&self, edit: &Edit) -> bool {
        match edit {
            _ if self.repository.nested_repository(edit.path()).is_some() => true,
            Edit::Change { text, .. } => {
                let notice = text.tool_marks().notice_outside_block.as_deref();
                self.of_block(edit).is_some() || self.of_generator(edit.path(), notice).is_some()
            }
            Edit::Delete { path, text } => self.of_generator(path, text.tool_marks().notice.as_deref()).is_some(),
            Edit::Create { path, source: Some(source), .. } => !self.are_shared_alike(path, source),
            Edit::Create { source: None, .. } => false,
        }
    }

    fn of_block(&self, edit: &Edit) -> Option<String> {
        let Edit::Change { text, splices, .. } = edit else { return None };
        let block = &text.tool_marks().block;
        let is_inside = splices.iter().any(|splice| splice.range.start < block.end && block.start < splice.range.end);
        is_inside.then(|| {
            format!("That part of {} lies between marks, so a tool may write it anew.", self.show(edit.path()))
        })
    }

    /// For a file that loses text.
    pub fn of_other_readers(&self, file: &Found) -> Option<String> {
        self.of_sharing(&file.real).or_else(|| self.of_way_to(file))
    }

    /// For text that goes into a file which git doesn't track, and which may therefore be someone's own.
    pub fn of_untracked_receiver(&self, path: &Utf8Path, source: &Utf8Path) -> Option<String> {
        let leaves_git = self.status(source) == Status::Tracked && self.status(path) == Status::Untracked;
        if !leaves_git || self.fs.stat(path) == Stat::Absent {
            return None;
        }
        Some(format!("git does not track {}, so teammates lose this text unless you `git add` it.", self.show(path)))
    }

    /// For a file that is to hold what is true of this user alone.
    pub fn of_personal_file(&self, path: &Utf8Path) -> Option<String> {
        (self.status(path) == Status::Tracked)
            .then(|| format!("git tracks {}, so teammates would get this too.", self.show(path)))
    }

    pub fn of_way_to(&self, file: &Found) -> Option<String> {
        (file.path != file.real).then(|| {
            format!("{} is reached through a link, so other projects or tools may read it.", self.show(&file.path))
        })
    }

    /// For text that is removed from `from` because `kept` has it too.
    pub fn of_survivor(&self, kept: &Utf8Path, from: &Utf8Path) -> Option<String> {
        let name = self.show(kept);
        if is_private(self.inside(kept)) {
            Some(format!("The copy that stays is in {name}, which teammates may not have."))
        } else if self.repository.nested_repository(kept).is_some() {
            Some(format!("The copy that stays is in {name}, which is another repository's."))
        } else if self.status(kept) < self.status(from) {
            Some(format!("The copy that stays is in {name}, which git does not track."))
        } else {
            self.of_unread_index()
        }
    }

    /// For a file that starts to load because of an edit to `cause`.
    pub fn of_loading(&self, file: &Found, cause: &Utf8Path) -> Option<String> {
        let status = self.status(&file.real);
        let why = if status == Status::Ignored {
            "is kept out of git"
        } else if is_private(self.inside(&file.real)) {
            "may be private"
        } else if status < self.status(cause) {
            "is not tracked by git"
        } else if file.path != file.real {
            "is a link"
        } else if self.site.contains(cause) && !self.site.contains(&file.real) {
            "is outside the project"
        } else {
            return self.of_unread_index();
        };
        Some(format!("{} {why}, and would be sent to the model.", self.show(&file.path)))
    }

    /// For a skill or an agent whose description starts to load.
    pub fn of_listing(&self, file: &Found) -> Option<String> {
        let is_personal = is_private_note(self.inside(&file.path));
        let is_withheld = self.is_ignored(&file.real) || (is_personal && self.site.contains(&file.path));
        is_withheld
            .then(|| format!("{} may be private, and more of it would be sent to the model.", self.show(&file.path)))
    }

    /// For an agent that starts to load, and would start with these skills.
    pub fn of_preloading(&self, skills: &[&str]) -> Option<String> {
        let file_of = |name: &str| self.site.dir.real.join(".claude/skills").join(name).join(SKILL_FILE);
        let ignored = skills.iter().find(|name| self.is_ignored(&file_of(name)))?;
        Some(format!("The agent would start with the skill {ignored}, which is kept out of git."))
    }

    pub(super) fn files(&self) -> Files<'a> {
        self.parser.files(self.fs, Record::default())
    }

    pub fn repository(&self) -> &Repository<'a> {
        self.repository
    }

    pub fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| Sources::new(self.repository.tracked_paths()))
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let launch = self.inside(&self.site.dir.real).iter().flat_map(|folder| [folder, "/"]).collect::<String>();
            Layout::new(self.project_files().iter().filter_map(|path| path.strip_prefix(&launch)))
        })
    }

    /// In the project's Markdown files, before any fix.
    pub fn mentions_on_disk(&self) -> &MentionIndex {
        self.mentions.get_or_init(|| {
            let root = &self.site.root.real;
            let mut index = MentionIndex::default();
            for name in self.project_files().iter().filter(|name| name.ends_with(".md") || name.ends_with(".mdx")) {
                let path = normalized(&root.join(name));
                if let Some(bytes) = self.read_whole(&path, MAX_BYTES) {
                    index.add(&path, &decoded(&bytes), root);
                }
            }
            index
        })
    }

    /// The source is read once, for all that the `instructions` give. A move brings no new identifier into them.
    pub fn identifiers(&self, instructions: &Instructions) -> &IdentifierIndex {
        self.identifiers.get_or_init(|| {
            let texts = instructions.files.iter().map(|file| &*file.doc.text);
            let mut index = IdentifierIndex::looking_for(texts.flat_map(identifiers::given_in));
            for file in self.layout().source_files() {
                if let Some(bytes) = self.read_whole(&normalized(&self.site.dir.real.join(file)), MAX_SOURCE_BYTES) {
                    index.add(file, &decoded(&bytes));
                }
            }
            index
        })
    }

    /// `None` for a file that is larger than the limit, and for a link.
    fn read_whole(&self, path: &Utf8Path, limit: u64) -> Option<Vec<u8>> {
        match self.fs.stat(path) {
            Stat::File { size, .. } if size <= limit => self.fs.read(path, limit).ok(),
            _ => None,
        }
    }

    fn project_files(&self) -> &[String] {
        self.project_files.get_or_init(|| layout::project_files(self.fs, self.repository))
    }

    /// Whether text that moves between them would neither enter git nor leave it.
    pub fn are_shared_alike(&self, a: &Utf8Path, b: &Utf8Path) -> bool {
        self.is_ignored(a) == self.is_ignored(b)
    }

    pub fn is_ignored(&self, path: &Utf8Path) -> bool {
        self.status(path) == Status::Ignored
    }

    fn of_new_file(&self, path: &Utf8Path, source: &Utf8Path) -> Option<String> {
        let (new, old) = (self.show(path), self.show(source));
        match (self.status(source), self.status(path)) {
            (Status::Ignored, _) => Some(format!("{old} is kept out of git, so it may be private.")),
            (_, Status::Ignored) => Some(format!("git ignores {new}, so teammates would not get it.")),
            (Status::Tracked, Status::Untracked) => {
                Some("Teammates lose this text unless you `git add` each new file.".to_owned())
            }
            _ if is_private(self.inside(source)) => Some(format!("{old} may be private.")),
            _ => self.of_unread_index(),
        }
    }

    fn of_unread_index(&self) -> Option<String> {
        self.repository.is_unreadable().then(|| "git could not say which files it tracks.".to_owned())
    }

    /// Nothing if the file is Claude Code's alone.
    fn of_owner(&self, path: &Utf8Path, text: &FileText) -> Option<String> {
        self.of_sharing(path).or_else(|| self.of_generator(path, text.tool_marks().notice.as_deref()))
    }

    fn of_sharing(&self, path: &Utf8Path) -> Option<String> {
        let name = self.show(path);
        let reached = self.reached.get_or_init(|| self.find_reached());
        if !self.is_claude_codes(path) {
            Some(format!("{name} is not Claude Code's alone: people or other tools read it too."))
        } else if self.repository.nested_repository(path).is_some() {
            Some(format!("{name} is another repository's."))
        } else if matches!(self.fs.stat(path), Stat::File { stamp, .. } if stamp.aliased) {
            Some(format!("{name} has a hard link, so other projects or tools may read it."))
        } else {
            let other = path.ancestors().find_map(|part| reached.get(part))?;
            Some(format!("Other tools may read or replace {name}: {other}."))
        }
    }

    fn of_generator(&self, path: &Utf8Path, notice: Option<&str>) -> Option<String> {
        let name = self.show(path);
        let is_there = |name: &&&str| self.fs.stat(&self.site.root.real.join(name)) != Stat::Absent;
        if self.site.contains(path)
            && let Some(generator) = GENERATORS.iter().find(is_there)
        {
            Some(format!("{name} may be generated from {generator}, which would undo the edit."))
        } else if self.is_marked_as_generated(path) {
            Some(format!(".gitattributes marks {name} as generated or vendored."))
        } else {
            notice.map(|said| format!("{name} may be another tool's: {said}."))
        }
    }

    fn is_marked_as_generated(&self, path: &Utf8Path) -> bool {
        let marked_patterns = |ignore_file: &Utf8Path| {
            let bytes = self.fs.read(&ignore_file.with_file_name(".gitattributes"), MAX_BYTES).ok()?;
            let marks = pattern!(r"(?m)^(\S+)[ \t](?:.*[ \t])?linguist-(?:generated|vendored)(?:=true)?(?:\s|$)");
            Some(marks.captures_iter(&decoded(&bytes)).map(|line| format!("{}\n", &line[1])).collect())
        };
        self.marked.borrow_mut().covers(&self.site.root.real, path, false, marked_patterns)
    }

    fn is_claude_codes(&self, path: &Utf8Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let in_config = self.site.config.as_ref().is_some_and(|config| path.starts_with(&config.real));
        let in_own_folder = in_config || self.inside(path).iter().any(|folder| folder == ".claude");
        let is_for_all = pattern!(r"(?i)^(?:agents|gemini|readme.*|contributing)\.md$").is_match(name);
        matches!(name, "CLAUDE.md" | "CLAUDE.local.md") || (in_own_folder && !is_for_all)
    }

    fn find_reached(&self) -> FxHashMap<Utf8PathBuf, String> {
        let mut files = self.files();
        let mut reached = FxHashMap::default();
        for link in self.repository.tracked_links().chain(self.links_in_hidden_folders()) {
            if let Ok(target) = files.find(&link)
                && target.real != link
                && !self.site.dir.real.starts_with(&target.real)
            {
                reached.entry(target.real).or_insert_with(|| format!("{} links to it", self.show(&link)));
            }
        }
        for dir in [&self.site.root, &self.site.dir] {
            for name in OTHER_TOOLS_FILES {
                let Some(text) = files.document_in::<PlainText>(dir, name) else { continue };
                let folders = pattern!(r"(\.claude(?:/[\w.-]+)*)/\*").captures_iter(&text.0);
                for path in markdown_paths(&text.0).chain(folders.filter_map(|found| Some(found.get(1)?.as_str()))) {
                    reached
                        .entry(normalized(&dir.real.join(path)))
                        .or_insert_with(|| format!("{name} names it or its folder"));
                }
            }
            let Some(lock) = files.document_in::<Json<OnlyKeys>>(dir, SKILLS_LOCK) else { continue };
            for (skill, _) in lock.get(&["skills"]).into_iter().flat_map(Node::entries) {
                reached.insert(dir.real.join(".claude/skills").join(skill), format!("{SKILLS_LOCK} lists it"));
            }
        }
        reached
    }

    /// And those at the top of the project. Nearest first.
    fn links_in_hidden_folders(&self) -> Vec<Utf8PathBuf> {
        let (fs, mut links) = (self.fs, Vec::new());
        let mut pending = VecDeque::from([&self.site.root, &self.site.dir].map(|dir| (dir.real.clone(), true)));
        for _ in 0..MAX_SEARCHED_DIRS {
            let Some((dir, is_top)) = pending.pop_front() else { break };
            for entry in fs.list(&dir).unwrap_or_default().into_iter().filter(|entry| entry.may_be_dir) {
                let path = dir.join(&entry.name);
                if matches!(fs.stat(&path), Stat::Link(_)) {
                    links.push(path);
                } else if (!is_top || entry.name.starts_with('.')) && !matches!(&*entry.name, ".git" | "worktrees") {
                    pending.push_back((path, false));
                }
            }
        }
        links
    }

    pub fn status(&self, path: &Utf8Path) -> Status {
        self.repository.status(path, false)
    }

    /// The folders above the project say nothing about a file in it.
    fn inside<'p>(&self, path: &'p Utf8Path) -> &'p Utf8Path {
        path.strip_prefix(&self.site.root.real).unwrap_or(path)
    }

    fn show(&self, path: &Utf8Path) -> String {
        self.site.show(path)
    }
}

/// Whether the user can change files of this scope.
pub(crate) fn is_editable(scope: Scope) -> bool {
    !matches!(scope, Scope::Plugin | Scope::Managed)
}

fn is_private_note(path: &Utf8Path) -> bool {
    pattern!(r"(?i)[./_-](?:local|private|personal)[./]").is_match(path.as_str())
}

fn is_private(path: &Utf8Path) -> bool {
    let words = pattern!(
        r"(?i)(?:^|[^a-z])(?:local|private|personal|secrets?|credentials?|passwords?|tokens?|keys?|env|confidential)(?:[^a-z]|$)",
        r"|(?:^|[/\\])(?:id_[a-z0-9]+|\.[a-z]+rc|\.ssh|\.aws)(?:[/\\]|$)",
    );
    // Above a user's own file are folders such as `/private` and `/usr/local`.
    words.is_match(if path.is_absolute() { path.file_name().unwrap_or_default() } else { path.as_str() })
}
