//! What the team gives up by a move, and what keeps one out of a plan.

use ctxc_common::pattern;
use ctxc_project::fs::git::GitStatus;
use ctxc_proto::entry::Kind;
use ctxc_syntax::paths::relative_link;
use ctxc_syntax::text::source::excerpt;

use super::folders::FolderFiles;
use super::places::governed_folder;
use super::{MoveDestination, Passage, Patterns, other_code};
use crate::fix::markdown::pointing;
use crate::fix::markdown::titles::{leading_number, short_slug};
use crate::fix::{Editor, FileEdit, Fix};
use crate::prose::intent::AuthorIntent;
use crate::prose::orders::words::{heads_orders, is_a_condition, is_about_shipping, is_direction, points_ahead};

const MAX_QUOTED: usize = 100;
const SEVERAL_FOLDERS: &str = "One folder holds the text, and the others import it. A session that starts in one of those \
    asks its user to approve that import.";

/// Returns the fix with its doubts. The usual price of a move is a plain doubt. All others are grave, and each has a
/// function below that returns it if it applies.
pub(super) fn add(mut fix: Fix, editor: &Editor, passage: &Passage, destination: &MoveDestination) -> Fix {
    let mut grave = vec![
        order_for_every_task(&fix),
        other_readers(editor, passage),
        ordered_import(editor, passage),
        described_import(editor, passage),
        said_to_be_for_all(passage),
        context_left_behind(passage),
        broken_numbering(passage),
        cited_subsection(passage),
        pointing_words(passage),
        private_source(editor, passage, &fix),
    ];
    grave.extend(fix.edits.iter().map(|edit| untracked_receiver(editor, edit)));
    match destination {
        MoveDestination::Folders(folders) => {
            grave.extend(fix.edits.iter().map(|edit| import_from_outside(editor, passage, edit, folders)));
            grave.extend(fix.edits.iter().map(|edit| published_folder(editor, edit)));
            grave.extend(fix.edits.iter().map(|edit| redirecting_receiver(editor, edit)));
            grave.push(named_holder(editor, passage, folders));
            grave.push(lost_subject(passage));
            grave.push(other_code::doubt(editor, passage, folders));
            fix = fix.doubt(&price_of_scoping(folders.share_as_folders(editor.safety.indexes.layout())));
            if folders.len() > 1 && !passage.is_import() {
                fix = fix.doubt(SEVERAL_FOLDERS);
            }
        }
        MoveDestination::Paths(patterns) => {
            grave.push(other_code::doubt(editor, passage, patterns));
            fix = fix.doubt(&price_of_scoping(patterns.share_as_paths(editor.safety.indexes.layout())));
            let unmatched = patterns.unmatched(editor);
            if !unmatched.is_empty() {
                fix = fix.doubt(&format!("No file matches {} today.", unmatched.shown()));
            }
            if !passage.dependents(editor).is_empty() {
                grave.push(Some(
                    "The files that it imports still load at launch, as those of any rule file do.".to_owned(),
                ));
            }
        }
        MoveDestination::Document(_) => fix = fix.doubt("Claude sees the text only if it decides to read the file."),
    }
    // Each grave doubt goes to the front, so the last is added first.
    for doubt in grave.into_iter().rev() {
        fix = fix.grave_doubt(doubt);
    }
    fix
}

fn price_of_scoping(share: usize) -> String {
    format!(
        "The text arrives when Claude reads or writes such a file ({share}% of the source files), and a compaction drops it until the next. \
        An edit made only through Bash doesn't bring it."
    )
}

fn order_for_every_task(fix: &Fix) -> Option<String> {
    let order = fix.orders.iter().find(|order| order.for_every_task)?;
    Some(format!("It holds an order that may be for every task: \"{}\"", excerpt(&order.text, MAX_QUOTED)))
}

/// Other agents know neither `paths` nor a folder's `CLAUDE.md`, so text that leaves their file is lost to them.
fn other_readers(editor: &Editor, passage: &Passage) -> Option<String> {
    if passage.chapter.is_some() {
        return editor.safety.doubt_about_other_readers(&passage.file.file);
    }
    let graph = editor.import_graph();
    let imports = graph.incoming_imports(graph.position(&passage.file.file.real)?);
    imports.iter().find_map(|(from, _)| editor.safety.doubt_about_other_readers(&graph.files[*from].file))
}

fn ordered_import(editor: &Editor, passage: &Passage) -> Option<String> {
    if passage.chapter.is_some() || !editor.is_imported_as_an_order(passage.file) {
        return None;
    }
    Some("The line that imports it says that it is always to be followed.".to_owned())
}

/// A remark such as "These load automatically" would no longer be true, and the author may want it to be.
fn described_import(editor: &Editor, passage: &Passage) -> Option<String> {
    if passage.chapter.is_some() {
        return None;
    }
    let graph = editor.import_graph();
    for (from, import) in graph.incoming_imports(graph.position(&passage.file.file.real)?) {
        let importer = &graph.files[*from].file;
        let Some(text) = editor.text(&importer.real) else { continue };
        if let Some(remark) = text.structure().remark_on_imports_near(import.span.start) {
            let line = text.index.line_at(remark);
            return Some(format!(
                "{}:{line} says how it loads, which may no longer be true.",
                editor.show(&importer.path)
            ));
        }
    }
    None
}

fn said_to_be_for_all(passage: &Passage) -> Option<String> {
    if passage.file.is_markdown() { AuthorIntent::read(passage.own_text()).doubt_about_moving() } else { None }
}

/// A tag, a heading or a lead-in around a section can limit it, or give it weight or its meaning, and stays behind.
fn context_left_behind(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    let text = passage.text.body();
    let structure = passage.text.structure();
    if let Some(tag) = structure.wrappers.tag_around(chapter.span.start) {
        return Some(stands_under(&text[tag.clone()]));
    }
    for outer in structure.around(chapter) {
        if heads_orders(&outer.title) || is_a_condition(&outer.title) {
            return Some(stands_under(&outer.title));
        }
        // The title of a main file is the project's name, and its first lines are about all of it.
        if outer.is_title && passage.file.kind != Kind::RuleFile {
            break;
        }
        if is_about_shipping(&outer.title) {
            return Some(stands_under(&outer.title));
        }
        let lead_in = text[structure.introduction(outer)].trim_end().lines().next_back().unwrap_or_default();
        if is_direction(lead_in) && points_ahead(lead_in) {
            return Some(stands_under(lead_in));
        }
    }
    None
}

/// A heading such as "Mobile" takes its subject from the one above. A new rule file has that subject in its name, but
/// a folder's file doesn't.
fn lost_subject(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    let outer = passage.text.structure().around(chapter).find(|outer| !outer.is_title)?;
    let is_one_word = !short_slug(&chapter.title)?.contains('-');
    if is_one_word { Some(stands_under(&outer.title)) } else { None }
}

fn stands_under(around: &str) -> String {
    format!("It stands under \"{}\", which doesn't move with it.", excerpt(around, MAX_QUOTED))
}

/// The line that stays has only the section's own title, so a reader who is sent to a subsection would not find it.
fn cited_subsection(passage: &Passage) -> Option<String> {
    let offset = passage.text.structure().citation_into(passage.chapter.as_ref()?)?;
    Some(format!("Line {} sends the reader to one of its subsections.", passage.text.index.line_at(offset)))
}

/// What "the table above" points at may stay behind, and only a reader can tell.
fn pointing_words(passage: &Passage) -> Option<String> {
    passage.chapter.as_ref()?;
    let words = pointing::first_in(passage.own_text())?;
    Some(format!("It says \"{}\", which may point at text that stays.", excerpt(&words, MAX_QUOTED)))
}

fn broken_numbering(passage: &Passage) -> Option<String> {
    if passage.title().is_some_and(|title| leading_number(title).is_some()) {
        return Some("It is one of a numbered series, which would have a gap.".to_owned());
    }
    let continues_a_list = pattern!(r"\A\s*#.*\n\s*(?:[2-9]|[1-9][0-9])[.)] ");
    let following = &passage.text.body()[passage.span.end..];
    if continues_a_list.is_match(passage.own_text()) || continues_a_list.is_match(following) {
        return Some("Its numbered steps are one list with those of the section beside it.".to_owned());
    }
    None
}

/// Where other instructions are in git, a file that isn't may be kept out on purpose.
fn private_source(editor: &Editor, passage: &Passage, fix: &Fix) -> Option<String> {
    let source = &passage.file.file.real;
    let gives_text = fix.edits.iter().any(|edit| edit.source() == Some(source));
    if !gives_text || editor.safety.status(source) != GitStatus::Untracked {
        return None;
    }
    if !editor.loaded.instructions.always_on().any(|file| editor.safety.status(&file.file.real) == GitStatus::Tracked) {
        return None;
    }
    Some(format!("git does not track {}, so it may be private.", editor.show(source)))
}

fn untracked_receiver(editor: &Editor, edit: &FileEdit) -> Option<String> {
    editor.safety.doubt_about_untracked_receiver(edit.path(), edit.source()?)
}

/// A session that starts in a folder follows an import from outside it only once its user has approved such imports.
fn import_from_outside(editor: &Editor, passage: &Passage, edit: &FileEdit, folders: &Patterns) -> Option<String> {
    let folder = governed_folder(edit.path());
    if passage.is_import() || folders.len() < 2 || edit.source().is_none() || !editor.is_launched_in(folder) {
        return None;
    }
    Some(format!("Sessions also start in {}, and may not get the text there.", editor.show(folder)))
}

/// Some frameworks publish every file in a folder such as `public/`, or refuse one that they don't know. The top of a
/// package is safe.
fn published_folder(editor: &Editor, edit: &FileEdit) -> Option<String> {
    let FileEdit::Create { path, .. } = edit else { return None };
    let folder = relative_link(&editor.loaded.site.dir.real, path.parent()?) + "/";
    let served = pattern!(r"(?:^|/)(?:public|static|pages|content|res|resources|assets|www)/");
    if !served.is_match(&folder) || editor.safety.indexes.layout().has_manifest(&folder) {
        return None;
    }
    Some(format!("A build may publish or refuse a Markdown file in {folder}."))
}

/// A file without sections that names another `CLAUDE.md` is there to say that the text is elsewhere.
fn redirecting_receiver(editor: &Editor, edit: &FileEdit) -> Option<String> {
    edit.source()?;
    let receiver = editor.text(edit.path())?;
    let has_sections = receiver.structure().chapters.iter().any(|chapter| !chapter.is_title);
    if has_sections || !receiver.body().contains("/CLAUDE.md") {
        return None;
    }
    Some(format!("{} only leads to another file, and may be meant to hold nothing.", editor.show(edit.path())))
}

/// A text that sends the reader to a folder's file is mostly a summary of it.
fn named_holder(editor: &Editor, passage: &Passage, folders: &Patterns) -> Option<String> {
    let holder = FolderFiles::choose(editor, folders, passage.file).ok()?.holder;
    let name = editor.show(&holder);
    if passage.is_import() || !passage.own_text().contains(&name) {
        return None;
    }
    Some(format!("It sends the reader to {name}, and would then stand in that file."))
}
