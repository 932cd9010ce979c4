//! Reasons to doubt that a text is needed only with the files that it names. Each function returns one as a sentence.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline;
use ctxc_syntax::markdown::statements::{Statement, StatementKind};

use crate::fix::layout::ProjectLayout;
use crate::fix::moves::{Patterns, named_paths};

/// The largest percentage of the source files for a scope. With more, the text would be back in nearly every session.
const MAX_SHARE: usize = 75;
/// A long text names other files on its way: one more is allowed for each so many bytes.
const BYTES_PER_ASIDE: usize = 4000;

pub(super) const IN_PASSING: &str = "It may name those files only in passing, and be about others.";
pub(super) const USED_ELSEWHERE: &str =
    "It may say how to use that folder's code from other places, where it would not load.";

/// How many of the source files and folders that a text names match some patterns, and how many don't.
pub(super) struct NamedSources {
    pub inside: usize,
    pub outside: usize,
}

impl NamedSources {
    pub fn count(text: &str, patterns: &Patterns, layout: &ProjectLayout) -> Self {
        let mut named = named_paths(text, layout);
        // Whether a folder lies in `**/*.ts` can't be told.
        named.retain(|path| layout.contents(path).sources > 0 && (patterns.are_folders() || !path.ends_with('/')));
        let is_inside = patterns.matcher();
        let inside = named.iter().filter(|path| is_inside(path)).count();
        Self { inside, outside: named.len() - inside }
    }
}

pub(super) fn other_paths(text: &str, patterns: &Patterns, layout: &ProjectLayout) -> Option<&'static str> {
    let NamedSources { inside, outside } = NamedSources::count(text, patterns, layout);
    if outside >= inside.max(1) + text.len() / BYTES_PER_ASIDE { Some(IN_PASSING) } else { None }
}

pub(super) fn mostly_commands(text: &str, statements: &[Statement]) -> Option<&'static str> {
    let mut command_bytes = 0;
    for statement in statements {
        if statement.kind == StatementKind::Code && outline::is_shell(&text[statement.span.clone()]) {
            command_bytes += statement.span.len();
        }
    }
    if command_bytes * 3 > text.len() {
        return Some("Much of it is commands, which Claude may need without reading any file.");
    }
    None
}

/// A text that gives the paths by which to import a folder's code is for those who work outside it.
pub(super) fn imported_elsewhere(text: &str, patterns: &Patterns) -> Option<&'static str> {
    for import in pattern!(r"[@~]/([\w./-]+)").captures_iter(text) {
        if patterns.iter().any(|folder| is_import_from(&import[1], folder)) {
            return Some(USED_ELSEWHERE);
        }
    }
    None
}

/// An alias such as `@/` mostly stands for the `src/` of a package.
fn is_import_from(import: &str, folder: &str) -> bool {
    let below_sources = folder.rsplit_once("src/").map_or(folder, |(_, below)| below);
    !below_sources.is_empty() && import.starts_with(below_sources)
}

/// `share` is the percentage of the source files that would bring the text back.
pub(super) fn poor_scope(patterns: &Patterns, share: usize, layout: &ProjectLayout) -> Option<&'static str> {
    if share > MAX_SHARE {
        Some("Those are most of the project's files, so nearly every coding session would get it back.")
    } else if holds_documents(patterns, layout) {
        Some("Those are documents, and the text may be what leads Claude to them.")
    } else if patterns.iter().all(|folder| has_minority_of_tests(folder, layout)) {
        Some("Most of the tests lie outside that folder, where it would not load.")
    } else if patterns.iter().any(holds_shared_code) {
        Some(USED_ELSEWHERE)
    } else {
        None
    }
}

pub(super) fn holds_documents(patterns: &Patterns, layout: &ProjectLayout) -> bool {
    // `**/*.md` names a kind of file, whereas `PLAN-*.md` names some documents.
    let specific = patterns.iter().filter(|pattern| !pattern!(r"^(?:\*\*/)?\*\.").is_match(pattern));
    specific
        .map(|pattern| layout.contents(pattern))
        .any(|files| files.documents > 0 && files.sources * 3 <= files.documents)
}

fn holds_shared_code(path: &str) -> bool {
    pattern!(r"(?:^|/)_?(?:utils?|helpers?|shared|common|libs?|hooks|(?:components|shared)/ui)/$").is_match(path)
}

/// Text on `tests/` is on how to write any test, and many projects keep most of theirs beside the source.
fn has_minority_of_tests(folder: &str, layout: &ProjectLayout) -> bool {
    let is_for_all_tests = pattern!(r"(?i-u)(?:^|/)_*(?:tests?|specs?)_*/$").is_match(folder);
    is_for_all_tests && layout.contents(folder).tests * 2 < layout.contents_around(folder).tests
}
