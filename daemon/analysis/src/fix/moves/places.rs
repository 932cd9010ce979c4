//! The files that moved text can go to.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::project::{AGENTS_MD, CLAUDE_DIR, CLAUDE_LOCAL_MD, CLAUDE_MD};
use ctxc_common::repository::goes_through_dot_git;
use ctxc_project::error::Error;
use ctxc_project::fs::git::Status;
use ctxc_project::load::instructions::Instruction;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::language::Language;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::source::first_characters;

use super::{Passage, Patterns};
use crate::fix::Editor;
use crate::fix::chapters::{short_slug, slug};

const RULES_DIR: &str = ".claude/rules";
const MAX_NAME_CHARACTERS: usize = 60;

/// The file that Claude Code loads with a folder, for text that comes from `source`. It need not exist.
pub(crate) fn instructions_of_folder(editor: &Editor, folder: &str, source: &Instruction) -> Utf8PathBuf {
    let site = &editor.loaded.site;
    let folder = normalized(&site.dir.real.join(folder));
    if source.scope == Scope::Local {
        return folder.join(CLAUDE_LOCAL_MD);
    }
    let (claude_md, agents_md) = (folder.join(CLAUDE_MD), folder.join(AGENTS_MD));
    for existing in [claude_md.clone(), folder.join(CLAUDE_DIR).join(CLAUDE_MD)] {
        if !editor.is_free(&existing) {
            return editor.safety.files().find(&existing).map_or(existing, |found| found.real);
        }
    }
    // In a project of `AGENTS.md` files, a new `CLAUDE.md` would hide them all from a launch in that folder.
    let has_agents_md = || site.upward.iter().any(|dir| !editor.is_free(&dir.real.join(AGENTS_MD)));
    if !editor.loaded.shared.has_claude_md && (has_agents_md() || !editor.is_free(&agents_md)) {
        agents_md
    } else {
        claude_md
    }
}

/// The folder that such a file loads with.
pub(super) fn folder_of(instructions: &Utf8Path) -> &Utf8Path {
    instructions.ancestors().skip(1).find(|dir| !dir.ends_with(CLAUDE_DIR)).unwrap_or(instructions)
}

pub(super) fn rule_files_are_ignored(editor: &Editor, passage: &Passage) -> bool {
    let rule_file = free_paths(editor, RULES_DIR, passage).next();
    rule_file.is_some_and(|path| !editor.safety.are_shared_alike(&path, &passage.file.file.real))
}

pub(super) fn free_rule_path(editor: &Editor, passage: &Passage) -> Result<Utf8PathBuf, Error> {
    let path = free_paths(editor, RULES_DIR, passage).next();
    path.ok_or_else(|| {
        Error(format!("no name for it is free in {RULES_DIR}, or the settings keep such a file from Claude"))
    })
}

/// The files that bring this one back, if it is a rule file with `paths` that nothing imports.
pub(super) fn scope_of_rule_file(editor: &Editor, path: &Utf8Path) -> Option<Patterns> {
    let file = editor.instruction(path).filter(|file| file.kind == Kind::RuleFile && !file.is_always_on())?;
    Some(Patterns::written_in(file, "paths")).filter(|patterns| !patterns.is_empty())
}

/// In `.claude/docs`, unless git would ignore it there.
pub(crate) fn free_document_path(editor: &Editor, passage: &Passage) -> Option<Utf8PathBuf> {
    let mut paths =
        [".claude/docs", "docs/claude"].into_iter().filter_map(|dir| free_paths(editor, dir, passage).next());
    paths.find(|path| editor.safety.are_shared_alike(path, &passage.file.file.real))
}

fn free_paths(editor: &Editor, dir: &str, passage: &Passage) -> impl Iterator<Item = Utf8PathBuf> {
    let title = passage.title().or(passage.file.file.path.file_stem()).unwrap_or_default();
    let own = short_slug(title).unwrap_or_else(|| "section".to_owned());
    let short = topic_around(passage)
        .filter(|topic| own.matches('-').count() < 2 && !own.contains(topic))
        .map_or(own.clone(), |topic| format!("{topic}-{own}"));
    let long = slug(title).map(|name| first_characters(&name, MAX_NAME_CHARACTERS).to_owned());
    let numbered: Vec<_> = (2..10).map(|number| format!("{short}-{number}")).collect();
    let dir = normalized(&editor.loaded.site.dir.real.join(dir));
    let paths = [short].into_iter().chain(long).chain(numbered).map(move |name| dir.join(format!("{name}.md")));
    paths.filter(|path| editor.is_free(path) && editor.may_hold_text(path))
}

/// "Backend" means one thing under "Testing" or in `testing.md`, and another under "Style".
fn topic_around(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    if passage.file.kind == Kind::RuleFile {
        return short_slug(passage.file.file.path.file_stem()?);
    }
    short_slug(&passage.text.structure().around(chapter).find(|outer| !outer.is_title)?.title)
}

/// An error if text from `source` would be lost there, be no cheaper there, or be shown to other people than before.
pub(super) fn ensure_may_receive(editor: &Editor, path: &Utf8Path, source: &Utf8Path) -> Result<(), Error> {
    let (name, old) = (editor.show(path), editor.show(source));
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
            (Status::Ignored, Status::Untracked | Status::Tracked) | (Status::Untracked, Status::Tracked) => {
                format!("{old} is not in git, so it may be private, and {name} would publish its text")
            }
            (Status::Untracked | Status::Tracked, Status::Ignored) => {
                format!(
                    "git ignores {name}, so teammates would lose the text; name a folder or a document that git has"
                )
            }
            _ => return Ok(()),
        }
    };
    Err(Error(problem))
}

pub(super) fn language_of(file: &Instruction) -> Language {
    let language = file.doc.script.language().unwrap_or_default();
    // The Chinese of ctxc's lines is Simplified, which would look foreign in a Traditional file.
    if language == Language::Zh && is_traditional_chinese(&file.doc.text) { Language::En } else { language }
}

/// By the first of some common characters that the two scripts write differently.
fn is_traditional_chinese(text: &str) -> bool {
    let telling = pattern!("([這個們為與會來對時檔設應過動開說點體項務])|[这个们为与会来对时档设应过动开说点体项务]");
    telling.captures(text).is_some_and(|found| found.get(1).is_some())
}

/// As a reader of that file can open it: from its project's folder, unless it is read in other projects too.
pub(super) fn path_in(file: &Instruction, target: &Utf8Path, editor: &Editor) -> String {
    let site = &editor.loaded.site;
    if matches!(file.scope, Scope::Project | Scope::Local) && site.contains(target) {
        return relative_link(&file.anchor, target);
    }
    let in_home = site.home.as_ref().and_then(|home| target.strip_prefix(home).ok());
    in_home.map_or_else(|| target.to_string(), |path| format!("~/{}", relative_link("".into(), path)))
}
