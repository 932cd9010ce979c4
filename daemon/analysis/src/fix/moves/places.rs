//! The files that moved text can go to.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::project::{AGENTS_MD, CLAUDE_DIR, CLAUDE_LOCAL_MD, CLAUDE_MD};
use ctxc_common::repository::goes_through_dot_git;
use ctxc_project::error::Error;
use ctxc_project::fs::git::GitStatus;
use ctxc_project::model::instruction::Instruction;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::language::Language;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::source::first_characters;

use super::{Passage, Patterns};
use crate::fix::Editor;
use crate::fix::markdown::titles::{short_slug, slug};

const RULES_DIR: &str = ".claude/rules";
const MAX_NAME_CHARACTERS: usize = 60;

/// Returns the file that Claude Code loads with a folder, for text that comes from `source`. It need not exist.
pub(super) fn folder_instructions(editor: &Editor, folder: &str, source: &Instruction) -> Utf8PathBuf {
    let site = &editor.loaded.site;
    let folder = normalized(&site.dir.real.join(folder));
    if source.scope == Scope::Local {
        return folder.join(CLAUDE_LOCAL_MD);
    }
    let claude_md = folder.join(CLAUDE_MD);
    for existing in [claude_md.clone(), folder.join(CLAUDE_DIR).join(CLAUDE_MD)] {
        if !editor.is_free(&existing) {
            return editor.safety.files().find(&existing).map_or(existing, |found| found.real);
        }
    }
    if editor.loaded.shared.has_claude_md {
        return claude_md;
    }
    // In a project of `AGENTS.md` files, a new `CLAUDE.md` would hide them all from a launch in that folder.
    let agents_md = folder.join(AGENTS_MD);
    let is_agents_md_above = site.upward.iter().any(|dir| !editor.is_free(&dir.real.join(AGENTS_MD)));
    if is_agents_md_above || !editor.is_free(&agents_md) { agents_md } else { claude_md }
}

/// Returns the folder that an instruction file loads with.
pub(super) fn governed_folder(instructions: &Utf8Path) -> &Utf8Path {
    instructions.ancestors().skip(1).find(|dir| !dir.ends_with(CLAUDE_DIR)).unwrap_or(instructions)
}

/// Whether git would treat a new rule file otherwise than the file that the text comes from.
pub(super) fn rule_files_are_ignored(editor: &Editor, passage: &Passage) -> bool {
    let rule_file = free_path(editor, RULES_DIR, passage);
    rule_file.is_some_and(|path| !editor.safety.are_shared_alike(&path, &passage.file.file.real))
}

pub(super) fn free_rule_path(editor: &Editor, passage: &Passage) -> Result<Utf8PathBuf, Error> {
    free_path(editor, RULES_DIR, passage).ok_or_else(|| {
        Error(format!("no name for it is free in {RULES_DIR}, or the settings keep such a file from Claude"))
    })
}

/// Returns the patterns that bring a file back, if it is a rule file with `paths` that nothing imports.
pub(super) fn scope_of_rule_file(editor: &Editor, path: &Utf8Path) -> Option<Patterns> {
    let file = editor.instruction(path)?;
    if file.kind != Kind::RuleFile || file.is_always_on() {
        return None;
    }
    let patterns = Patterns::written_in(file, "paths");
    if patterns.is_empty() { None } else { Some(patterns) }
}

/// Returns a path for a new document: in `.claude/docs`, unless git would ignore it there.
pub(crate) fn free_document_path(editor: &Editor, passage: &Passage) -> Option<Utf8PathBuf> {
    let mut paths = [".claude/docs", "docs/claude"].into_iter().filter_map(|dir| free_path(editor, dir, passage));
    paths.find(|path| editor.safety.are_shared_alike(path, &passage.file.file.real))
}

fn free_path(editor: &Editor, dir: &str, passage: &Passage) -> Option<Utf8PathBuf> {
    let dir = normalized(&editor.loaded.site.dir.real.join(dir));
    let mut paths = file_stems(passage).into_iter().map(|stem| dir.join(format!("{stem}.md")));
    paths.find(|path| editor.is_free(path) && editor.may_hold_text(path))
}

/// Returns the names that a new file for the passage can have, the best first.
fn file_stems(passage: &Passage) -> Vec<String> {
    let title = passage.title().or(passage.file.file.path.file_stem()).unwrap_or_default();
    let mut short = short_slug(title).unwrap_or_else(|| "section".to_owned());
    if let Some(topic) = topic_around(passage)
        && short.matches('-').count() < 2
        && !short.contains(&topic)
    {
        short = format!("{topic}-{short}");
    }
    let mut stems = vec![short.clone()];
    if let Some(long) = slug(title) {
        stems.push(first_characters(&long, MAX_NAME_CHARACTERS).to_owned());
    }
    stems.extend((2..10).map(|number| format!("{short}-{number}")));
    stems
}

/// "Backend" means one thing under "Testing" or in `testing.md`, and another under "Style".
fn topic_around(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    if passage.file.kind == Kind::RuleFile {
        return short_slug(passage.file.file.path.file_stem()?);
    }
    short_slug(&passage.text.structure().around(chapter).find(|outer| !outer.is_title)?.title)
}

/// Returns an error if text from `source` would be lost at `path`, be no cheaper there, or be shown to other people
/// than before.
pub(super) fn ensure_may_receive(editor: &Editor, path: &Utf8Path, source: &Utf8Path) -> Result<(), Error> {
    let name = editor.show(path);
    let old = editor.show(source);
    let is_in_project = editor.loaded.site.owns(path) && !goes_through_dot_git(Utf8Path::new(&name));
    let problem = if !is_in_project {
        format!("{name} is not among the project's files")
    } else if !editor.is_real(path) {
        format!("{name} is reached through a link")
    } else if editor.instruction(path).is_some_and(Instruction::is_always_on) {
        format!("{name} is sent at launch too; move it first")
    } else if !editor.may_hold_text(path) {
        format!("the settings keep {name} from Claude")
    } else {
        match (editor.safety.status(source), editor.safety.status(path)) {
            (GitStatus::Ignored, GitStatus::Untracked | GitStatus::Tracked)
            | (GitStatus::Untracked, GitStatus::Tracked) => {
                format!("{old} is not in git, so it may be private, and {name} would publish its text")
            }
            (GitStatus::Untracked | GitStatus::Tracked, GitStatus::Ignored) => {
                format!(
                    "git ignores {name}, so teammates would lose the text; name a folder or a document that git has"
                )
            }
            _ => return Ok(()),
        }
    };
    Err(Error(problem))
}

/// Returns the language of the line that stays in this file.
pub(super) fn pointer_language(file: &Instruction) -> Language {
    let language = file.doc.script.language().unwrap_or_default();
    // The Chinese of ctxc's lines is Simplified, which would look foreign in a Traditional file.
    if language == Language::Zh && is_traditional_chinese(&file.doc.text) { Language::En } else { language }
}

/// Judges by the first of some common characters that the two scripts write differently.
fn is_traditional_chinese(text: &str) -> bool {
    let telling = pattern!("([這個們為與會來對時檔設應過動開說點體項務])|[这个们为与会来对时档设应过动开说点体项务]");
    telling.captures(text).is_some_and(|found| found.get(1).is_some())
}

/// Returns the path by which a reader of `file` can open `target`. It starts at the project's folder, unless the file
/// is read in other projects too.
pub(super) fn path_in(file: &Instruction, target: &Utf8Path, editor: &Editor) -> String {
    let site = &editor.loaded.site;
    if matches!(file.scope, Scope::Project | Scope::Local) && site.contains(target) {
        return relative_link(&file.anchor, target);
    }
    let in_home = site.home.as_ref().and_then(|home| target.strip_prefix(home).ok());
    in_home.map_or_else(|| target.to_string(), |path| format!("~/{}", relative_link("".into(), path)))
}
