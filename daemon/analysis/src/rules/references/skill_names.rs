//! The one check of whether a name is that of a skill or a command, which several rules share.

use std::cell::Cell;

use ctxc_project::documents::references::{Reference, ReferenceKind};
use ctxc_syntax::names::Names;
use rustc_hash::FxHashSet;

use super::tally::ReferenceTally;
use crate::probes::foreign_names::MAX_SOURCE_FILES;
use crate::probes::nearby_files::MAX_SEARCHED_DIRS;
use crate::prose::near_misses::LIKELY_TYPO;
use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;

/// How many unknown names get a suggestion. Each is compared with every known name, so this keeps a check linear.
const MAX_SUGGESTIONS: usize = 100;
/// With more known names than this, the check of a package makes no suggestions.
const MANY_NAMES: usize = 400;

/// The names of the skills and commands of every scope.
pub(super) struct SkillNames<'a> {
    at_launch: &'a FxHashSet<String>,
    /// The names that don't load at launch but are right, and those that `.ctxc.toml` lists as external.
    others: FxHashSet<&'a str>,
    /// The names of the skills that lie where they never load.
    lost: &'a FxHashSet<String>,
    builtin: Names,
    /// The plugins that the settings enable, and whose files aren't here.
    unread_plugins: Vec<&'a str>,
    undecided_commands: &'a FxHashSet<String>,
    /// The names of the skills that the base of a `check` had.
    former: &'a FxHashSet<String>,
    suggestions_left: Cell<usize>,
}

impl<'a> SkillNames<'a> {
    pub fn new(subject: &Subject<'a>) -> Self {
        let at_launch = &subject.loaded.skills.names;
        let external = subject.policy.external.iter().map(String::as_str);
        // There can be thousands of packages, each with its own check.
        let suggestions = if subject.is_package() && at_launch.len() > MANY_NAMES { 0 } else { MAX_SUGGESTIONS };
        Self {
            at_launch,
            lost: &subject.loaded.skills.lost_names,
            others: subject.judged.nearby_names.iter().copied().chain(external).collect(),
            builtin: subject.loaded.claude.builtin_commands,
            unread_plugins: subject.loaded.unread_plugins(),
            undecided_commands: &subject.judged.texts.foreign_names.undecided,
            former: &subject.judged.probes.former_skills,
            suggestions_left: Cell::new(suggestions),
        }
    }

    /// Whether a skill or a command has the name, not counting Claude Code's own.
    pub fn has(&self, name: &str) -> bool {
        self.at_launch.contains(name) || self.others.contains(name)
    }

    /// Whether the name is known, or has the prefix of a plugin whose skills can't be known.
    fn resolves(&self, name: &str) -> bool {
        if self.has(name) || self.builtin.contains(name) {
            return true;
        }
        let Some((plugin, _)) = name.split_once(':') else { return false };
        self.has(&format!("{plugin}:*")) || self.unread_plugins.contains(&plugin)
    }

    /// Checks each skill and command that the files mention.
    pub fn check_mentions<'f>(&self, files: impl Iterator<Item = &'f Instruction>) -> ReferenceTally {
        let mut tally = ReferenceTally::default();
        for file in files.filter(|file| file.is_markdown()) {
            for Reference { name, span, kind } in &file.doc.references {
                if self.resolves(name) {
                    tally.valid += 1;
                } else if *kind != ReferenceKind::Other && self.lost.contains(name) {
                    let place = file.at_bytes(span.clone());
                    tally.broken.push(Finding::new(place, never_loads(name), move_it(name)).about(name));
                } else if kind.must_exist() {
                    self.add_unknown(name, file.at_bytes(span.clone()), no_such_skill(name), &mut tally);
                }
            }
        }
        tally
    }

    /// Checks each name in the agents' `skills`. `message` says that there is no skill of a name.
    pub fn check_preloads(&self, agents: &[&Agent], message: impl Fn(&str) -> Text) -> ReferenceTally {
        let mut tally = ReferenceTally::default();
        for agent in agents {
            for name in agent.frontmatter().names("skills").unwrap_or_default() {
                if self.resolves(name) {
                    tally.valid += 1;
                } else {
                    self.add_unknown(name, agent.at_field("skills"), message(name), &mut tally);
                }
            }
        }
        tally
    }

    /// Counts a name that doesn't resolve as broken, or as undecided if it may be right all the same.
    fn add_unknown(&self, name: &str, place: Place, message: Text, tally: &mut ReferenceTally) {
        if let Some(meant) = self.likely_meant_by(name) {
            tally.broken.push(Finding::new(place, message, did_you_mean(meant)).about(name));
        } else if let Some(note) = self.note_if_undecided(name, &place) {
            tally.undecided.push(note.about(name).severity(Severity::Info));
        } else {
            tally.broken.push(Finding::new(place, message, add_or_remove()).about(name));
        }
    }

    /// A note that the name may be a command of the project's product, or a plugin's skill under its bare name.
    fn note_if_undecided(&self, name: &str, place: &Place) -> Option<Finding> {
        if name.contains(':') || self.former.contains(name) {
            return None;
        }
        if self.undecided_commands.contains(name) {
            let message = may_be_of_product(name, MAX_SOURCE_FILES, MAX_SEARCHED_DIRS);
            return Some(Finding::new(place.clone(), message, list_or_remove()));
        }
        if !self.unread_plugins.is_empty() {
            let message = may_be_of_plugin(name, name_list(self.unread_plugins.iter().copied()));
            return Some(Finding::new(place.clone(), message, say_whose()));
        }
        None
    }

    /// The known name that this one is likely a typing error for.
    fn likely_meant_by(&self, name: &str) -> Option<&'a str> {
        if self.suggestions_left.get() == 0 {
            return None;
        }
        self.suggestions_left.update(|left| left - 1);
        let known = self.at_launch.iter().map(String::as_str).chain(self.others.iter().copied());
        let similar_length = known.filter(|known| known.len().abs_diff(name.len()) * 3 <= name.len());
        let scored = similar_length.map(|known| (strsim::normalized_levenshtein(known, name), known));
        // Of names that are equally alike, the first in the alphabet wins.
        let (likeness, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(a.1)))?;
        if likeness >= LIKELY_TYPO { Some(nearest) } else { None }
    }
}

messages! {
    no_such_skill(name) {
        en: "There is no skill or command /{name}.",
        ko: "/{name} 스킬 또는 명령이 없습니다.",
        ja: "/{name} というスキルやコマンドは存在しません。",
        zh: "不存在名为 /{name} 的技能或命令。",
    }
    may_be_of_product(name, files, folders) {
        en: "/{name} is no skill or command of Claude Code here. It may be your product's: ctxc searches only {files} source files in {folders} folders, and there are more.",
        ko: "/{name}은(는) 여기 Claude Code의 스킬이나 명령이 아닙니다. 제품의 명령일 수 있습니다. ctxc는 폴더 {folders}개의 소스 파일 {files}개까지만 찾는데, 그보다 많습니다.",
        ja: "/{name} はここの Claude Code のスキルやコマンドではありません。製品のコマンドかもしれません。ctxc が調べるのは {folders} フォルダー内のソースファイル {files} 件までで、それを超えています。",
        zh: "/{name} 不是此处 Claude Code 的技能或命令，可能属于你的产品：ctxc 最多搜索 {folders} 个文件夹中的 {files} 个源文件，而这里更多。",
    }
    list_or_remove() {
        en: "If so, list it under `external` in .ctxc.toml. If not, add it or remove the mention.",
        ko: "그렇다면 .ctxc.toml의 `external`에 등록하세요. 아니라면 추가하거나 언급을 삭제하세요.",
        ja: "その場合は .ctxc.toml の `external` に登録してください。違う場合は、追加するか記述を削除してください。",
        zh: "如果是，请将其列入 .ctxc.toml 的 `external`；否则请添加该项或删除此引用。",
    }
    may_be_of_plugin(name, plugins) {
        en: "{name} is no skill of this project. It may be one of a plugin that isn't installed here: {plugins}.",
        ko: "{name}은(는) 이 프로젝트의 스킬이 아닙니다. 여기에 설치되지 않은 플러그인의 스킬일 수 있습니다: {plugins}.",
        ja: "{name} はこのプロジェクトのスキルではありません。ここに未インストールのプラグインのものかもしれません: {plugins}。",
        zh: "{name} 不是本项目的技能，可能属于此处未安装的插件：{plugins}。",
    }
    say_whose() {
        en: "If so, write the plugin's name and a colon before it.",
        ko: "그렇다면 앞에 플러그인 이름과 콜론을 쓰세요.",
        ja: "その場合は、前にプラグイン名とコロンを書いてください。",
        zh: "如果是，请在前面写上插件名和冒号。",
    }
    never_loads(name) {
        en: "/{name} names a skill that never loads.",
        ko: "/{name} 스킬은 로드되지 않습니다.",
        ja: "/{name} は読み込まれないスキルを指しています。",
        zh: "/{name} 指向的技能永远不会加载。",
    }
    move_it(name) {
        en: "Move the skill to skills/{name}/SKILL.md, or remove the mention.",
        ko: "스킬을 skills/{name}/SKILL.md 위치로 옮기거나 언급을 삭제하세요.",
        ja: "スキルを skills/{name}/SKILL.md に移すか、この記述を削除してください。",
        zh: "将技能移到 skills/{name}/SKILL.md，或删除此引用。",
    }
    add_or_remove() {
        en: "Add it or remove the mention. If it lives outside the repository, list it under `external` in .ctxc.toml.",
        ko: "해당 항목을 추가하거나 언급을 삭제하세요. 저장소 밖에 있다면 .ctxc.toml의 `external`에 등록하세요.",
        ja: "追加するか、この記述を削除してください。リポジトリの外にある場合は、.ctxc.toml の `external` に登録してください。",
        zh: "添加该项或删除此引用。如果它位于仓库之外，请将其列入 .ctxc.toml 的 `external`。",
    }
    did_you_mean(name) {
        en: "Did you mean {name}?",
        ko: "혹시 {name}의 오타인가요?",
        ja: "{name} の誤りではありませんか？",
        zh: "是否想写 {name}？",
    }
}
