//! Fixes that change when text loads. Only a person can say whether that is right.

use std::cmp::Reverse;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::context::Kind;
use ctxc_proto::edit::Edit;
use rustc_hash::FxHashSet;

use super::excerpt::{Chapter, Ties, chapters, relinked, slug};
use super::frontmatter::{quoted, scalar, with_field};
use super::moves::{self, Move};
use super::patches::{Splice, spliced};
use super::{Change, Idea, Workspace, line_end};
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

const ONLY_WHEN_CALLED: &str = "The text will load only when the skill is called.";

pub(super) fn ideas<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let places = NewSkills::of(files);
    let groups =
        [scope_rules(files), rules_to_skills(files, &places), sections_to_skills(files, &places), split_skills(files)];
    groups.into_iter().flatten().collect()
}

fn is_plain_always_on(rule: &&Instruction) -> bool {
    rule.is_always_on() && rule.imported_by.is_empty() && ignored_scope(rule).is_none()
}

fn scope_rules<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let idea = |rule: &'a Instruction| {
        let name = rule.file.path.file_stem()?.to_lowercase();
        let (_, patterns) = TOPICS
            .iter()
            .find(|(words, _)| name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word)))?;
        let title = format!("Scope {} to {}", files.show(&rule.file.path), patterns.join(", "));
        let list = format!("[{}]", patterns.iter().map(|pattern| quoted(pattern)).collect::<Vec<_>>().join(", "));
        let write_out = move || files.rewrite(&rule.file, |text| with_field(text, "paths", &list));
        let doubt = "The patterns are a guess from the rule's name. It will load only once a matching file is read.";
        Some(Idea::new(&RULE_SCOPING, "add-paths", &rule.file.path, title, write_out).doubt(doubt))
    };
    files
        .assessment
        .subject(&RULE_SCOPING)
        .rule_files()
        .into_iter()
        .filter(is_plain_always_on)
        .filter_map(idea)
        .collect()
}

/// Where new skills go: beside the `.claude` folder's others.
struct NewSkills<'a> {
    dir: Utf8PathBuf,
    taken: FxHashSet<&'a str>,
}

impl<'a> NewSkills<'a> {
    fn of(files: &'a Workspace) -> Self {
        let loaded = files.assessment.counted.loaded;
        let taken = loaded.skills.all.iter().map(|skill| &*skill.name).collect();
        Self { dir: loaded.site.dir.real.join(".claude").join("skills"), taken }
    }

    /// The name and the path for a title, unless that name is taken.
    fn place(&self, title: &str) -> Option<(String, Utf8PathBuf)> {
        let name = slug(title).filter(|name| !self.taken.contains(&**name))?;
        let path = self.dir.join(&name).join(SKILL_FILE);
        Some((name, path))
    }
}

fn as_skill(text: &str, name: &str, title: &str) -> Option<String> {
    let description =
        format!("{title}: how this project does it. Use when the task involves {}.", title.to_lowercase());
    with_field(&with_field(text, "name", &scalar(name))?, "description", &scalar(&description))
}

fn rules_to_skills<'a>(files: &'a Workspace, places: &NewSkills) -> Vec<Idea<'a>> {
    let idea = |rule: &'a Instruction| {
        let has_imports = rule.doc.imports.iter().any(|import| import.looks_like_file);
        if occasional_topic(rule).is_none() || has_imports || rule.file.real != rule.file.path {
            return None;
        }
        let (name, to) = places.place(rule.file.path.file_stem()?)?;
        let heading = rule.doc.sections.iter().find(|section| section.level > 0);
        let heading = heading.map_or(name.clone(), |section| section.title.clone());
        let title = format!("Turn {} into the skill {name}", files.show(&rule.file.path));
        let moved = [Move { from: &rule.file.real, to }];
        let write_out = move || moves::carry_out(files, &moved, |text| as_skill(text, &name, &heading));
        Some(
            Idea::new(&RULE_COULD_BE_SKILL, "rule-to-skill", &rule.file.path, title, write_out).doubt(ONLY_WHEN_CALLED),
        )
    };
    files
        .assessment
        .subject(&RULE_COULD_BE_SKILL)
        .rule_files()
        .into_iter()
        .filter(is_plain_always_on)
        .filter_map(idea)
        .collect()
}

fn sections_to_skills<'a>(files: &'a Workspace, places: &NewSkills) -> Vec<Idea<'a>> {
    let (mut ideas, mut offered) = (Vec::new(), FxHashSet::default());
    for rule in [&CLAUDE_MD_SIZE, &ALWAYS_ON_TOKENS] {
        let subject = files.assessment.subject(rule);
        let flagged: FxHashSet<_> =
            files.assessment.judgement.findings_of(rule).iter().map(|draft| &draft.place.path).collect();
        for file in subject.always_on().filter(|file| file.kind != Kind::RuleFile && file.is_markdown()) {
            if !flagged.contains(&file.file.path) || !offered.insert(&file.file.path) {
                continue;
            }
            for heading in largest_sections(&file.doc.text) {
                let Some(place) = places.place(&heading) else { continue };
                let title = format!("Turn the section \"{heading}\" of {} into a skill", files.show(&file.file.path));
                let key = format!("{}:{heading}", file.file.path);
                let write_out = move || section_to_skill(files, file, &heading, &place);
                ideas.push(Idea::new(rule, "section-to-skill", key, title, write_out).doubt(ONLY_WHEN_CALLED));
            }
        }
    }
    ideas
}

fn largest_sections(text: &str) -> impl Iterator<Item = String> {
    let sized =
        chapters(text).into_iter().map(|chapter| (crate::parse::tokens::count(&text[chapter.span]), chapter.title));
    let mut large: Vec<_> = sized.filter(|(tokens, _)| *tokens >= MIN_SECTION_TOKENS).collect();
    large.sort_by_key(|(tokens, _)| Reverse(*tokens));
    large.into_iter().take(SECTIONS_PER_FILE).map(|(_, title)| title)
}

fn section_to_skill(
    files: &Workspace,
    file: &Instruction,
    heading: &str,
    (name, to): &(String, Utf8PathBuf),
) -> Option<Change> {
    let text = files.text(&file.file.real)?;
    let text = text.body();
    let chapter = chapters(text).into_iter().find(|chapter| chapter.title == heading)?;
    if !files.is_free(to) || !Ties::of(text).let_go(&chapter.span) {
        return None;
    }
    let skill = as_skill(&excerpt(text, &chapter, &file.file.real, to)?, name, heading)?;
    let pointer = pointer_for(text, &chapter, &format!("Use the `/{name}` skill."));
    let mut change = files.rewrite(&file.file, |text| spliced(text, [&pointer]))?;
    change.edits.insert(0, new_file(to, skill, &file.file.real));
    Some(change)
}

fn split_skills<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let mut long = files.assessment.subject(&SKILL_SIZE).skills();
    long.retain(|skill| skill.doc.file_lines > SKILL_LINES.pass);
    long.sort_by_key(|skill| Reverse(skill.doc.file_lines));
    let idea = |skill: &'a Skill| {
        let title = format!("Split {} into references/", files.show(&skill.file.path));
        Idea::new(&SKILL_SIZE, "split-skill", &skill.file.path, title, move || split_skill(files, skill))
            .doubt("The moved sections will be read only when the model follows their links.")
    };
    long.into_iter().map(idea).collect()
}

/// Moves the longest sections out until the rest is short enough. The first section stays.
fn split_skill(files: &Workspace, skill: &Skill) -> Option<Change> {
    let (from, text) = (&skill.file.real, files.text(&skill.file.real)?);
    let (text, ties) = (text.body(), Ties::of(text.body()));
    let line_ends = |part: &str| part.matches('\n').count();
    let mut longest_first: Vec<_> = chapters(text).into_iter().skip(1).collect();
    longest_first.retain(|chapter| text[chapter.span.clone()].lines().count() >= MIN_REFERENCE_LINES);
    longest_first.sort_by_cached_key(|chapter| Reverse((line_ends(&text[chapter.span.clone()]), chapter.span.start)));

    let (mut created, mut pointers, mut links) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut lines = text.lines().count();
    for chapter in longest_first {
        if lines <= SKILL_LINES.pass {
            break;
        }
        let Some(link) = slug(&chapter.title).map(|name| format!("references/{name}.md")) else { continue };
        let to = from.with_file_name(&link);
        if ties.let_go(&chapter.span) && files.is_free(&to) && links.insert(link.clone()) {
            let pointer = pointer_for(text, &chapter, &format!("Read [{link}]({link})."));
            lines = lines + line_ends(&pointer.replacement) - line_ends(&text[pointer.range.clone()]);
            created.push(new_file(&to, excerpt(text, &chapter, from, &to)?, from));
            pointers.push(pointer);
        }
    }
    let mut change = files.rewrite(&skill.file, |text| spliced(text, &pointers))?;
    change.edits.splice(..0, created);
    Some(change)
}

fn excerpt(text: &str, chapter: &Chapter, from: &Utf8Path, to: &Utf8Path) -> Option<String> {
    Some(relinked(text[chapter.span.clone()].trim_end(), from.parent()?, to.parent()?) + line_end(text))
}

/// The heading stays, with a pointer in place of its text.
fn pointer_for(text: &str, chapter: &Chapter, pointer: &str) -> Splice {
    let newline = line_end(text);
    let gap = if chapter.span.end == text.len() { "" } else { newline };
    let heading_end = text[..chapter.heading_end].trim_end().len();
    Splice { range: heading_end..chapter.span.end, replacement: [newline, newline, pointer, newline, gap].concat() }
}

fn new_file(path: &Utf8Path, text: String, source: &Utf8Path) -> Edit {
    Edit { source: Some(source.to_owned()), ..Edit::write(path, None, text) }
}
