//! A skill that lies too deep is lifted out of its group, with all that is in its folder.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::load::skills::{Misplacement, Standing};
use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::paths::{is_among_samples, relative_link};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_parked;
use crate::fix::MAX_SEPARATE;
use crate::fix::folders::{self, Folder, Mentions};
use crate::prose::intent::Wording;
use crate::rules::prelude::*;

static LIFT: FixKind = FixKind { name: "lift-skill", phase: Phase::Move, joined_title: None };

struct Deep {
    file: Utf8PathBuf,
    /// The folder that it would load from, if it lay directly in it.
    skills_dir: Utf8PathBuf,
}

pub(super) fn lifting_all(subject: &Subject) -> Option<LazyFix> {
    let is_deep = |skill: &&Skill| skill.standing == Standing::Misplaced(Misplacement::TooDeep) && !is_parked(skill);
    subject.editable_skills().find(is_deep)?;
    let all = &subject.judged.skills;
    // Where names clash, which skill is to keep its own is a guess. Some drives ignore case.
    let mut holders = FxHashMap::<_, usize>::default();
    for skill in all.iter().filter(|skill| skill.is_found() || is_deep(skill)) {
        *holders.entry(skill.name.to_lowercase()).or_default() += 1;
    }
    let loading: FxHashSet<_> = all
        .iter()
        .filter(|skill| skill.is_found())
        .filter_map(|skill| Some(skill.file.real.parent()?.to_owned()))
        .collect();
    let above_loading: FxHashSet<_> = loading.iter().flat_map(|dir| dir.ancestors()).collect();
    let deep = |skill: &Skill| {
        let (dir, skills_dir) = (skill.file.real.parent()?, skills_dir(subject, skill)?);
        let way = relative_link(skills_dir, dir.parent()?);
        let is_part = is_among_samples(&way)
            || way.split('/').any(|folder| matches!(folder, "references" | "assets" | "resources" | "tests"))
            || dir.ancestors().take_while(|above| *above != skills_dir).any(|above| loading.contains(above));
        let has_own_name = holders[&skill.name.to_lowercase()] == 1
            && !pattern!("^(?:synced|skills?|src)$").is_match(dir.file_name()?);
        // A link would lead elsewhere from its new place.
        let can_move = skill.file.real == skill.file.path && !above_loading.contains(dir);
        (!is_part && has_own_name && can_move)
            .then(|| Deep { file: skill.file.real.clone(), skills_dir: skills_dir.to_owned() })
    };
    let deep: Vec<_> = subject.editable_skills().filter(is_deep).filter_map(deep).collect();
    Some(LazyFix::new(&LIFT, move |editor| fixes(editor, &deep, &loading)))
}

fn skills_dir<'s>(subject: &Subject, skill: &'s Skill) -> Option<&'s Utf8Path> {
    let (site, own) = (&subject.loaded.site, &subject.loaded.published.plugins);
    let is_searched = |dir: &&Utf8Path| match &skill.plugin {
        Some(name) => {
            let plugins = own.iter().filter(|own| own.plugin.name.id == name.id);
            plugins.flat_map(|own| &own.plugin.parts.skills).any(|place| place.real == **dir)
        }
        None => {
            let of_user = site.config.iter().map(|config| config.real.join("skills"));
            of_user
                .chain(site.upward.iter().map(|above| above.real.join(".claude/skills")))
                .any(|searched| searched == **dir)
        }
    };
    skill.file.real.ancestors().skip(3).find(is_searched)
}

fn fixes(editor: &Editor, deep: &[Deep], loading: &FxHashSet<Utf8PathBuf>) -> Vec<Fix> {
    let (files, folders): (Vec<_>, Vec<_>) =
        deep.iter().filter_map(|deep| Some((&*deep.file, folder(editor, deep)?))).unzip();
    let mentions = Mentions::find(editor, &folders);
    let with_doubts = files.into_iter().zip(&folders).map(|(file, folder)| {
        let whole = mentions.of(folder).find(|other| other.ancestors().any(|dir| loading.contains(dir)));
        let as_part = whole.map(|other| format!("{} names it, so it may be a part of that skill.", editor.show(other)));
        (
            folder,
            doubt(editor, file).into_iter().chain(as_part).chain(folder.doubts(editor, &mentions)).collect::<Vec<_>>(),
        )
    });
    let (plain, doubted): (Vec<_>, Vec<_>) = with_doubts.partition(|(_, doubts)| doubts.is_empty());
    let mut fixes = Vec::new();
    let mut add = |key: &str, title, lifted: Vec<(&Folder, Vec<String>)>| {
        let (folders, doubts): (Vec<_>, Vec<_>) = lifted.into_iter().unzip();
        let edits = folders::edits(editor, &folders, &mentions);
        fixes.extend(edits.map(|edits| Fix::new(key, title, edits).doubts(doubts.concat())));
    };
    for (key, lifted) in [("all", plain), ("all-in-doubt", doubted)] {
        if lifted.len() > MAX_SEPARATE {
            add(key, format!("Move {} skills up to where they load", lifted.len()), lifted);
            continue;
        }
        for one in lifted {
            let from = editor.show(&one.0.from);
            add(&from, format!("Move {from} to {}", editor.show(&one.0.to)), vec![one]);
        }
    }
    fixes
}

fn folder(editor: &Editor, Deep { file, skills_dir }: &Deep) -> Option<Folder> {
    let from = file.parent()?;
    let to = skills_dir.join(from.file_name()?);
    // Unpacking an archive leaves a folder alone in another of the same name.
    let is_doubled = from.parent()? == to && editor.list(&to)?.len() == 1;
    (is_doubled || editor.is_free(&to)).then(|| Folder::new(editor, from, to, skills_dir.parent()?))?
}

fn doubt(editor: &Editor, file: &Utf8Path) -> Option<String> {
    let (text, shown) = (editor.text(file)?, editor.show(file));
    let fields = parsed(text.body());
    if let Some(key) = ["allowed-tools", "hooks"].into_iter().find(|key| fields.get(key).is_some()) {
        Some(format!("It grants a permission: `{key}` of {shown} takes effect."))
    } else if text.body().contains("!`") {
        Some(format!("{shown} runs a command when it is called."))
    } else if fields.scalar("description").is_none() {
        Some(format!("{shown} has no description, so it may be a document."))
    } else {
        Wording::of(text.body()).to_be_off(&shown)
    }
}
