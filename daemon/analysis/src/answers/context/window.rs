//! Which entries are in one window, and why.

use camino::Utf8Path;
use ctxc_common::messages;
use ctxc_project::claude::models::Model;
use ctxc_project::load::Loaded;
use ctxc_project::load::packages::LoadedPackage;
use ctxc_project::model::instruction::Instruction;
use ctxc_project::model::skill::SkillStatus;
use ctxc_project::window::counted::Counted;
use ctxc_project::window::entries::WindowEntry;
use ctxc_project::window::spawn::Spawn;
use ctxc_proto::context::Load;
use ctxc_proto::entry::Kind;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::path_patterns::PathPatterns;
use rustc_hash::FxHashSet;

use crate::probes::packages::Packages;

pub(super) struct ShownWindow<'a> {
    pub shown: Vec<ShownEntry<'a>>,
    pub model: Model,
}

pub(super) struct ShownEntry<'a> {
    pub entry: WindowEntry<'a>,
    pub is_sent: bool,
    pub package: Option<&'a Utf8Path>,
}

impl<'a> ShownWindow<'a> {
    pub fn at_launch(counted: &Counted<'a>, packages: &'a Packages) -> Self {
        let mut window = Self::with_packages_read(counted, packages);
        for shown in &mut window.shown {
            shown.is_sent &= shown.package.is_none();
        }
        window
    }

    /// Returns the session's window once Claude has read the file. `packages` are those that the file lies in.
    pub fn after_reading(counted: &Counted<'a>, packages: &'a Packages, file: &Utf8Path) -> Self {
        let loaded = counted.loaded;
        let mut window = Self::with_packages_read(counted, packages);
        if !file.starts_with(&loaded.site.dir.real) {
            return window;
        }
        let package_files = packages.loaded.all.iter().flat_map(|package| &package.instructions.files);
        for rule in loaded.instructions.files.iter().chain(package_files).filter(|rule| !rule.is_always_on()) {
            window.send_if_matched(rule, file);
        }
        for skill in loaded.skills.all.iter().filter(|skill| skill.status == SkillStatus::Scoped) {
            let pattern = matching_pattern(&skill.doc.markdown.frontmatter, &loaded.site.dir.real, file);
            if let Some(pattern) = pattern
                && loaded.hidden_skill_listing().is_none()
            {
                let line = loaded.skill_body(skill).with_line(&skill.full_line, listed_for(pattern));
                window.shown.push(ShownEntry {
                    entry: WindowEntry { load: Load::OnDemand, ..line },
                    is_sent: true,
                    package: None,
                });
            }
        }
        window
    }

    /// Returns what the subagent gets, and then what only the session has.
    pub fn for_subagent(counted: &Counted<'a>, spawn: &Spawn<'a>) -> Self {
        let shared = spawn.shared_entries();
        let shared_keys: FxHashSet<_> = shared.iter().map(identity).collect();
        let mut shown = Vec::new();
        for entry in spawn.own_entries().into_iter().chain(shared) {
            shown.push(ShownEntry { entry, is_sent: true, package: None });
        }
        for entry in counted.entries_that_load(Load::Always) {
            if !shared_keys.contains(&identity(entry)) {
                let entry = WindowEntry { reason: session_only(), ..entry.clone() };
                shown.push(ShownEntry { entry, is_sent: false, package: None });
            }
        }
        Self { shown, model: spawn.model.clone() }
    }

    /// Returns the session's window as if a file in each package had been read.
    fn with_packages_read(counted: &Counted<'a>, packages: &'a Packages) -> Self {
        let mut shown = Vec::with_capacity(counted.entries.len());
        for entry in &counted.entries {
            shown.push(ShownEntry { entry: entry.clone(), is_sent: entry.load == Load::Always, package: None });
        }
        let mut seen = FxHashSet::default();
        for package in &packages.loaded.all {
            for mut entry in package_entries(counted.loaded, package) {
                let is_sent = entry.load == Load::Always;
                // Two packages can import one file.
                if seen.insert((entry.file.map(|file| &file.real), entry.load as u8)) {
                    entry.load = if is_sent { Load::OnDemand } else { entry.load };
                    shown.push(ShownEntry { entry, is_sent, package: Some(&package.dir.path) });
                }
            }
        }
        Self { shown, model: counted.chosen.model.clone() }
    }

    fn send_if_matched(&mut self, rule: &Instruction, file: &Utf8Path) {
        let Some(pattern) = matching_pattern(&rule.doc.markdown.frontmatter, &rule.anchor, file) else { return };
        if self.shown.iter().any(|shown| shown.is_for(rule) && shown.is_sent) {
            return;
        }
        if let Some(shown) =
            self.shown.iter_mut().find(|shown| shown.is_for(rule) && shown.entry.load == Load::OnDemand)
        {
            shown.is_sent = true;
            shown.entry.reason = matches(pattern);
        }
    }
}

impl ShownEntry<'_> {
    fn is_for(&self, rule: &Instruction) -> bool {
        self.entry.file.is_some_and(|file| file.real == rule.file.real)
    }
}

/// Returns what tells an entry from the others, in whichever window it stands.
fn identity<'a>(entry: &WindowEntry<'a>) -> (Kind, Option<&'a str>, Option<&'a Utf8Path>) {
    (entry.kind, entry.name, entry.file.map(|file| &*file.path))
}

/// Returns a package's entries. For them, `Always` means from the first read of a file in the package.
pub(crate) fn package_entries<'a>(loaded: &'a Loaded, package: &'a LoadedPackage) -> Vec<WindowEntry<'a>> {
    let folder = loaded.site.show(&package.dir.path);
    let mut entries = Vec::new();
    for file in &package.instructions.files {
        let entry = loaded.instruction_entry(file);
        let comes_with_folder = entry.load == Load::Always && entry.imported_by.is_empty();
        entries.push(if comes_with_folder { WindowEntry { reason: for_folder(&folder), ..entry } } else { entry });
    }
    for skill in &package.skills.all {
        let body = loaded.skill_body(skill);
        if skill.status.is_listed() && loaded.hidden_skill_listing().is_none() {
            let line = if skill.status == SkillStatus::Listed { &skill.full_line } else { &skill.name_line };
            entries.push(body.with_line(line, listed_for_folder(&folder)));
        }
        entries.push(body);
    }
    entries.extend(WindowEntry::skipped_instructions(&package.instructions));
    entries.extend(package.left_out.iter().map(WindowEntry::left_out));
    entries.extend(package.problems.iter().map(WindowEntry::problem));
    entries
}

/// Returns the pattern under `paths` that matches the file, seen from `anchor`.
fn matching_pattern<'f>(frontmatter: &'f Frontmatter, anchor: &Utf8Path, file: &Utf8Path) -> Option<&'f str> {
    let position =
        PathPatterns::with_braces(frontmatter.patterns("paths")).matching(file.strip_prefix(anchor).ok()?)?;
    frontmatter.patterns("paths").nth(position)
}

messages! {
    matches(pattern) {
        en: "the file matches {pattern}",
        ko: "파일이 {pattern} 패턴과 일치함",
        ja: "ファイルが {pattern} に一致",
        zh: "文件匹配 {pattern}",
    }
    listed_for(pattern) {
        en: "listed, since the file matches {pattern}",
        ko: "파일이 {pattern} 패턴과 일치하여 목록에 표시됨",
        ja: "ファイルが {pattern} に一致するため一覧に掲載",
        zh: "文件匹配 {pattern}，因此列出",
    }
    for_folder(folder) {
        en: "loads for any file in {folder}/",
        ko: "{folder}/의 파일을 읽으면 로드됨",
        ja: "{folder}/ のファイルを読むと読み込み",
        zh: "读取 {folder}/ 中的文件时加载",
    }
    listed_for_folder(folder) {
        en: "listed for any file in {folder}/",
        ko: "{folder}/의 파일을 읽으면 목록에 표시됨",
        ja: "{folder}/ のファイルを読むと一覧に掲載",
        zh: "读取 {folder}/ 中的文件时列出",
    }
    session_only() {
        en: "this subagent does not get it",
        ko: "이 서브에이전트에는 전달되지 않음",
        ja: "このサブエージェントには渡されません",
        zh: "此子智能体不会获得它",
    }
}
