//! A skill that lies too deep is lifted out of its group, with all that is in its folder.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::model::skill::{Misplacement, SkillStatus};
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::paths::{is_among_samples, relative_link};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_parked;
use crate::fix::folders::{self, FolderMentions, MovingFolder};
use crate::fix::joining::{self, FixGroup};
use crate::prose::intent::AuthorIntent;
use crate::rules::prelude::*;

static LIFT: FixKind = FixKind { name: "lift-skill", phase: Phase::Move, joined_title: None };

struct DeepSkill {
    file: Utf8PathBuf,
    /// The folder that the skill would load from, if it lay directly in it.
    skills_dir: Utf8PathBuf,
}

/// The move of one skill's folder.
struct FolderLift<'a> {
    folder: &'a MovingFolder,
    doubts: Vec<String>,
}

pub(super) fn lift_all(subject: &Subject) -> Option<LazyFix> {
    if !subject.editable_skills().any(is_too_deep) {
        return None;
    }
    let all = &subject.judged.skills;
    // Where names clash, which skill is to keep its own is a guess. Some drives ignore case.
    let mut holders = FxHashMap::<_, usize>::default();
    for skill in all.iter().filter(|skill| skill.is_found() || is_too_deep(skill)) {
        *holders.entry(skill.name.to_lowercase()).or_default() += 1;
    }
    let loading: FxHashSet<_> = all
        .iter()
        .filter(|skill| skill.is_found())
        .filter_map(|skill| Some(skill.file.real.parent()?.to_owned()))
        .collect();
    let above_loading: FxHashSet<_> = loading.iter().flat_map(|dir| dir.ancestors()).collect();
    let mut deep = Vec::new();
    for skill in subject.editable_skills().filter(|skill| is_too_deep(skill)) {
        let Some(dir) = skill.file.real.parent() else { continue };
        let Some(skills_dir) = skills_dir(subject, skill) else { continue };
        let has_own_name = holders[&skill.name.to_lowercase()] == 1
            && dir.file_name().is_some_and(|name| !pattern!("^(?:synced|skills?|src)$").is_match(name));
        // A link would lead elsewhere from its new place.
        let can_move = skill.file.real == skill.file.path && !above_loading.contains(dir);
        if has_own_name && can_move && !is_part_of_another(dir, skills_dir, &loading) {
            deep.push(DeepSkill { file: skill.file.real.clone(), skills_dir: skills_dir.to_owned() });
        }
    }
    Some(LazyFix::new(&LIFT, move |editor| fixes(editor, &deep, &loading)))
}

fn is_too_deep(skill: &Skill) -> bool {
    skill.status == SkillStatus::Misplaced(Misplacement::TooDeep) && !is_parked(skill)
}

/// Whether the folder is a sample, a resource, or inside a skill. `loading` has the folders of the skills that load.
fn is_part_of_another(dir: &Utf8Path, skills_dir: &Utf8Path, loading: &FxHashSet<Utf8PathBuf>) -> bool {
    let way = relative_link(skills_dir, dir.parent().unwrap_or(dir));
    is_among_samples(&way)
        || way.split('/').any(|folder| matches!(folder, "references" | "assets" | "resources" | "tests"))
        || dir.ancestors().take_while(|above| *above != skills_dir).any(|above| loading.contains(above))
}

/// Returns the nearest folder above the skill's group in which Claude Code looks for skills.
fn skills_dir<'s>(subject: &Subject, skill: &'s Skill) -> Option<&'s Utf8Path> {
    skill.file.real.ancestors().skip(3).find(|dir| is_searched(subject, skill, dir))
}

fn is_searched(subject: &Subject, skill: &Skill, dir: &Utf8Path) -> bool {
    if let Some(name) = &skill.plugin {
        let plugins = subject.loaded.published.plugins.iter().filter(|own| own.plugin.name.id == name.id);
        return plugins.flat_map(|own| &own.plugin.parts.skills).any(|place| place.real == dir);
    }
    let site = &subject.loaded.site;
    site.config.iter().any(|config| config.real.join("skills") == dir)
        || site.upward.iter().any(|above| above.real.join(".claude/skills") == dir)
}

fn fixes(editor: &Editor, deep: &[DeepSkill], loading: &FxHashSet<Utf8PathBuf>) -> Vec<Fix> {
    let (files, folders): (Vec<_>, Vec<_>) =
        deep.iter().filter_map(|deep| Some((&*deep.file, folder(editor, deep)?))).unzip();
    let mentions = FolderMentions::find(editor, &folders);
    let mut lifts = Vec::new();
    for (file, folder) in files.into_iter().zip(&folders) {
        let mut doubts = Vec::from_iter(doubt(editor, file));
        if let Some(other) =
            mentions.files_naming(folder).find(|other| other.ancestors().any(|dir| loading.contains(dir)))
        {
            doubts.push(format!("{} names it, so it may be a part of that skill.", editor.show(other)));
        }
        doubts.extend(folder.doubts(editor, &mentions));
        lifts.push(FolderLift { folder, doubts });
    }
    // Folders that move together may link to each other, so the edits of a group are written as a whole.
    let groups = joining::group(lifts, |lift| !lift.doubts.is_empty());
    groups.into_iter().filter_map(|group| write(editor, group, &mentions)).collect()
}

fn write(editor: &Editor, group: FixGroup<FolderLift>, mentions: &FolderMentions) -> Option<Fix> {
    match group {
        FixGroup::Single(FolderLift { folder, doubts }) => {
            let from = editor.show(&folder.from);
            let title = format!("Move {from} to {}", editor.show(&folder.to));
            Some(Fix::new(from, title, folders::edits(editor, &[folder], mentions)?).doubts(doubts))
        }
        FixGroup::Joined { key, members } => {
            let title = format!("Move {} skills up to where they load", members.len());
            let folders: Vec<_> = members.iter().map(|lift| lift.folder).collect();
            let doubts = members.into_iter().flat_map(|lift| lift.doubts);
            Some(Fix::new(key, title, folders::edits(editor, &folders, mentions)?).doubts(doubts))
        }
    }
}

fn folder(editor: &Editor, DeepSkill { file, skills_dir }: &DeepSkill) -> Option<MovingFolder> {
    let from = file.parent()?;
    let to = skills_dir.join(from.file_name()?);
    // Unpacking an archive leaves a folder alone in another of the same name.
    let is_doubled = from.parent()? == to && editor.list(&to)?.len() == 1;
    if !is_doubled && !editor.is_free(&to) {
        return None;
    }
    MovingFolder::new(editor, from, to, skills_dir.parent()?)
}

fn doubt(editor: &Editor, file: &Utf8Path) -> Option<String> {
    let text = editor.text(file)?;
    let shown = editor.show(file);
    let fields = parsed(text.body());
    if let Some(key) = ["allowed-tools", "hooks"].into_iter().find(|key| fields.get(key).is_some()) {
        Some(format!("It grants a permission: `{key}` of {shown} takes effect."))
    } else if text.body().contains("!`") {
        Some(format!("{shown} runs a command when it is called."))
    } else if fields.scalar("description").is_none() {
        Some(format!("{shown} has no description, so it may be a document."))
    } else {
        AuthorIntent::read(text.body()).doubt_about_switching_on(&shown)
    }
}
