//! Turning always-on text into a skill.

use std::cmp::Reverse;

use camino::Utf8PathBuf;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_proto::context::Kind;

use crate::edit::excerpt::{Chapter, Ties, chapters, slug};
use crate::edit::frontmatter::{scalar, with_field};
use crate::load::skills::SKILL_FILE;
use crate::parse::tokens;
use crate::rules::prelude::*;

/// Less than this saves too little to be worth a skill's listing line.
const MIN_SECTION_TOKENS: usize = 250;
const SECTIONS_PER_FILE: usize = 5;

pub(crate) const ONLY_WHEN_CALLED: &str = "The text will load only when the skill is called.";

static SECTION_TO_SKILL: FixKind = FixKind { name: "section-to-skill", phase: Phase::IntoSkill, joined_title: None };

pub(crate) struct NewSkill {
    pub name: String,
    pub path: Utf8PathBuf,
}

impl NewSkill {
    /// Beside the launch directory's other skills, unless the name is taken.
    pub fn named_after(title: &str, editor: &Editor) -> Option<Self> {
        let name = slug(title).filter(|name| !editor.has_skill(name))?;
        let path = editor.loaded.site.dir.real.join(CLAUDE_DIR).join("skills").join(&name).join(SKILL_FILE);
        Some(Self { name, path })
    }

    /// The text with the frontmatter of this skill.
    pub fn holding(&self, text: &str, title: &str) -> Option<String> {
        let description =
            format!("{title}: how this project does it. Use when the task involves {}.", title.to_lowercase());
        with_field(&with_field(text, "name", &scalar(&self.name))?, "description", &scalar(&description))
    }
}

/// An offer for each of the largest sections of a `CLAUDE.md` or of Markdown that it imports.
pub(crate) fn sections_to_skills(file: &Instruction) -> Option<LazyFix> {
    if file.kind == Kind::RuleFile || !file.is_markdown() {
        return None;
    }
    let (found, doc) = (file.file.clone(), file.doc.clone());
    Some(LazyFix::new(&SECTION_TO_SKILL, move |editor| {
        largest_sections(&doc.text).filter_map(|title| section_to_skill(editor, &found, &title)).collect::<Vec<_>>()
    }))
}

fn largest_sections(text: &str) -> impl Iterator<Item = String> {
    let sized = |Chapter { title, span, .. }| (tokens::count(&text[span]), title);
    let mut large: Vec<_> =
        chapters(text).into_iter().map(sized).filter(|(tokens, _)| *tokens >= MIN_SECTION_TOKENS).collect();
    large.sort_by_key(|(tokens, _)| Reverse(*tokens));
    large.into_iter().take(SECTIONS_PER_FILE).map(|(_, title)| title)
}

fn section_to_skill(editor: &Editor, file: &Found, heading: &str) -> Option<Fix> {
    let (skill, text) = (NewSkill::named_after(heading, editor)?, editor.text(&file.real)?);
    let text = text.body();
    let chapter = chapters(text).into_iter().find(|chapter| chapter.title == heading)?;
    if !editor.is_free(&skill.path) || !Ties::of(text, editor.loaded.claude).let_go(&chapter.span) {
        return None;
    }
    let moved = skill.holding(&chapter.moved(text, &file.real, &skill.path)?, heading)?;
    let pointer = editor.splice(file, [chapter.replaced_by(text, &format!("Use the `/{}` skill.", skill.name))])?;
    let created = Edit::Create { path: skill.path, text: moved, source: Some(file.real.clone()) };
    let title = format!("Turn the section \"{heading}\" of {} into a skill", editor.show(&file.path));
    Some(Fix::new(format!("{}:{heading}", file.path), title, [created, pointer]).doubt(ONLY_WHEN_CALLED))
}
