//! Fixes that change when text loads. Only a person can say whether that is right.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Kind;
use ctxc_proto::edit::Edit;

use super::excerpt::{Chapter, chapters, is_movable, relinked, slug};
use super::frontmatter::{quoted, scalar, with_field};
use super::repairs::moved;
use super::{Idea, Workspace, line_end};
use crate::assessment::Assessment;
use crate::load::instructions::Instruction;
use crate::load::skills::{SKILL_FILE, Skill};
use crate::rules::advice::{RULE_COULD_BE_SKILL, occasional_topic};
use crate::rules::balance::RULE_SCOPING;
use crate::rules::fields::ignored_scope;
use crate::rules::size::{ALWAYS_ON_TOKENS, CLAUDE_MD_SIZE, SKILL_LINES, SKILL_SIZE};

/// Less than this saves too little to be worth a skill's listing line.
const MIN_SECTION_TOKENS: usize = 250;
const SECTIONS_PER_FILE: usize = 5;
const MIN_REFERENCE_LINES: usize = 15;

/// Words in a rule's file name, and the files that such a rule is likely to be about.
const TOPICS: [(&[&str], &[&str]); 12] = [
    (&["typescript", "ts"], &["**/*.ts", "**/*.tsx"]),
    (&["javascript", "js"], &["**/*.js", "**/*.jsx"]),
    (&["react"], &["**/*.tsx", "**/*.jsx"]),
    (&["vue"], &["**/*.vue"]),
    (&["python"], &["**/*.py"]),
    (&["rust"], &["**/*.rs"]),
    (&["go", "golang"], &["**/*.go"]),
    (&["java"], &["**/*.java"]),
    (&["css", "styling"], &["**/*.css", "**/*.scss"]),
    (&["sql"], &["**/*.sql"]),
    (&["markdown", "docs", "documentation"], &["**/*.md"]),
    (&["test", "tests", "testing"], &["**/tests/**", "**/test/**", "**/*.test.*", "**/*.spec.*", "**/*_test.*"]),
];

pub(super) fn ideas<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    [scope_rules, rules_to_skills, sections_to_skills, split_skills]
        .iter()
        .flat_map(|gather| gather(assessment))
        .collect()
}

fn is_plain_always_on(rule: &&Instruction) -> bool {
    rule.is_always_on() && rule.imported_by.is_empty() && ignored_scope(rule).is_none()
}

fn scope_rules<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&RULE_SCOPING);
    let ideas =
        subject.rules().into_iter().filter(is_plain_always_on).filter_map(|rule| {
            let name = rule.file.path.file_stem()?.to_lowercase();
            let (_, patterns) = TOPICS
                .iter()
                .find(|(words, _)| name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word)))?;
            let title = format!("Scope {} to {}", subject.show(&rule.file.path), patterns.join(", "));
            let list = format!("[{}]", patterns.iter().map(|pattern| quoted(pattern)).collect::<Vec<_>>().join(", "));
            let idea = Idea::new(&RULE_SCOPING, "add-paths", &rule.file.path, title, move |files| {
                files.rewrite(&rule.file, |text| with_field(text, "paths", &list))
            });
            Some(idea.caution(
                "The patterns are a guess from the rule's name. It will load only once a matching file is read.",
            ))
        });
    ideas.collect()
}

/// Beside the `.claude` folder's other skills, unless that name is taken.
fn new_skill_path(assessment: &Assessment, name: &str) -> Option<Utf8PathBuf> {
    let loaded = assessment.loaded;
    loaded
        .skills
        .all
        .iter()
        .all(|skill| skill.name != name)
        .then(|| loaded.site.dir.real.join(".claude").join("skills").join(name).join(SKILL_FILE))
}

fn as_skill(text: &str, name: &str, title: &str) -> Option<String> {
    let description =
        format!("{title}: how this project does it. Use when the task involves {}.", title.to_lowercase());
    with_field(&with_field(text, "name", &scalar(name))?, "description", &scalar(&description))
}

fn rules_to_skills<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&RULE_COULD_BE_SKILL);
    let rules = subject
        .rules()
        .into_iter()
        .filter(is_plain_always_on)
        .filter(|rule| occasional_topic(rule).is_some() && rule.file.real == rule.file.path);
    let ideas = rules.filter_map(|rule| {
        let name = slug(rule.file.path.file_stem()?)?;
        let to = new_skill_path(assessment, &name)?;
        let heading = rule
            .doc
            .sections
            .iter()
            .find(|section| section.level > 0)
            .map_or(name.clone(), |section| section.title.clone());
        let title = format!("Turn {} into the skill {name}", subject.show(&rule.file.path));
        let has_imports = rule.doc.imports.iter().any(|import| import.looks_like_file());
        let edits = move |files: &Workspace| {
            moved(assessment, files, &rule.file.real, &to, |text| {
                as_skill(text, &name, &heading).filter(|_| !has_imports)
            })
        };
        Some(
            Idea::new(&RULE_COULD_BE_SKILL, "rule-to-skill", &rule.file.path, title, edits)
                .caution("The text will load only when the skill is called."),
        )
    });
    ideas.collect()
}

fn sections_to_skills<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let mut ideas = Vec::new();
    let mut offered = Vec::new();
    for rule in [&CLAUDE_MD_SIZE, &ALWAYS_ON_TOKENS] {
        let subject = assessment.subject(rule);
        let is_flagged =
            |file: &&Instruction| assessment.drafts_of(rule).iter().any(|draft| draft.path == file.file.path);
        for file in subject.always_on().filter(|file| file.kind != Kind::Rule && file.is_markdown()).filter(is_flagged)
        {
            if offered.contains(&&file.file.path) {
                continue;
            }
            offered.push(&file.file.path);
            let mut large: Vec<_> = chapters(&file.doc.text)
                .into_iter()
                .map(|chapter| (crate::tokens::count(&file.doc.text[chapter.span]), chapter.title))
                .collect();
            large.retain(|(tokens, _)| *tokens >= MIN_SECTION_TOKENS);
            large.sort_by_key(|(tokens, _)| std::cmp::Reverse(*tokens));
            for (_, heading) in large.into_iter().take(SECTIONS_PER_FILE) {
                let title = format!("Turn the section \"{heading}\" of {} into a skill", subject.show(&file.file.path));
                let key = format!("{}:{heading}", file.file.path);
                let idea = Idea::new(rule, "section-to-skill", key, title, move |files| {
                    section_to_skill(assessment, files, file, &heading)
                });
                ideas.push(idea.caution("The text will load only when the skill is called."));
            }
        }
    }
    ideas
}

fn section_to_skill(
    assessment: &Assessment,
    files: &Workspace,
    file: &Instruction,
    heading: &str,
) -> Option<Vec<Edit>> {
    let name = slug(heading)?;
    let to = new_skill_path(assessment, &name).filter(|to| files.is_free(to))?;
    let mut created = None;
    let shortened = files.rewrite(&file.file, |text| {
        let chapter = chapters(text)
            .into_iter()
            .find(|chapter| chapter.title == heading)
            .filter(|chapter| is_movable(text, &chapter.span))?;
        created = Some(as_skill(&excerpt(text, &chapter, &file.file.real, &to)?, &name, heading)?);
        Some(replaced(text, &chapter, &format!("Use the `/{name}` skill.")))
    })?;
    Some([vec![new_file(&to, created?, &file.file.real)], shortened].concat())
}

fn split_skills<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&SKILL_SIZE);
    let mut long: Vec<_> = subject.skills().into_iter().filter(|skill| skill.doc.file_lines > SKILL_LINES[0]).collect();
    long.sort_by_key(|skill| std::cmp::Reverse(skill.doc.file_lines));
    let idea = |skill: &'a Skill| {
        let title = format!("Split {} into references/", subject.show(&skill.file.path));
        Idea::new(&SKILL_SIZE, "split-skill", &skill.file.path, title, move |files| split_skill(files, skill))
            .caution("The moved sections will be read only when the model follows their links.")
    };
    long.into_iter().map(idea).collect()
}

/// Moves the longest sections out until the rest is short enough. The first section stays.
fn split_skill(files: &Workspace, skill: &Skill) -> Option<Vec<Edit>> {
    let mut created = Vec::<Edit>::new();
    let shortened = files.rewrite(&skill.file, |text| {
        let mut text = text.to_owned();
        while text.lines().count() > SKILL_LINES[0] {
            let length = |chapter: &Chapter| text[chapter.span.clone()].lines().count();
            let movable = chapters(&text)
                .into_iter()
                .skip(1)
                .filter(|chapter| length(chapter) >= MIN_REFERENCE_LINES && is_movable(&text, &chapter.span));
            let named =
                movable.filter_map(|chapter| Some((format!("references/{}.md", slug(&chapter.title)?), chapter)));
            let path_of = |link: &str| skill.file.real.with_file_name(link);
            let free = named.filter(|(link, _)| {
                files.is_free(&path_of(link)) && created.iter().all(|edit| edit.path != path_of(link))
            });
            let Some((link, chapter)) = free.max_by_key(|(_, chapter)| length(chapter)) else { break };
            created.push(new_file(
                &path_of(&link),
                excerpt(&text, &chapter, &skill.file.real, &path_of(&link))?,
                &skill.file.real,
            ));
            text = replaced(&text, &chapter, &format!("Read [{link}]({link})."));
        }
        Some(text)
    })?;
    Some([created, shortened].concat())
}

fn excerpt(text: &str, chapter: &Chapter, from: &Utf8Path, to: &Utf8Path) -> Option<String> {
    Some(relinked(text[chapter.span.clone()].trim_end(), from.parent()?, to.parent()?) + line_end(text))
}

/// The heading stays, with a pointer in place of its text.
fn replaced(text: &str, chapter: &Chapter, pointer: &str) -> String {
    let (newline, rest) = (line_end(text), &text[chapter.span.end..]);
    [
        text[..chapter.heading_end].trim_end(),
        newline,
        newline,
        pointer,
        newline,
        if rest.is_empty() { "" } else { newline },
        rest,
    ]
    .concat()
}

fn new_file(path: &Utf8Path, text: String, source: &Utf8Path) -> Edit {
    Edit { source: Some(source.to_owned()), ..Edit::write(path, None, text) }
}
