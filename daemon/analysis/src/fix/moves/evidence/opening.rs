//! Reading a scope from the start of a text: a field without fences, the heading, or the opening line.

use ctxc_common::pattern;
use ctxc_syntax::markdown::statements::{Statement, StatementKind, sentences};

use super::Evidence;
use super::weakness::{self, IN_PASSING, NamedSources, USED_ELSEWHERE, holds_documents};
use crate::fix::layout::ProjectLayout;
use crate::fix::moves::Patterns;
use crate::fix::moves::names::{is_folder_or_glob, is_glob, meant_by, names};

/// How many paths in a folder a text must name, where its heading is only that folder's name.
const MIN_CONFIRMING_PATHS: usize = 2;
/// The most words in an opening line, besides its paths.
const MAX_OPENING_WORDS: usize = 16;
/// The limit on an opening line in languages without spaces.
const MAX_OPENING_BYTES: usize = 200;

/// Returns a first line such as `paths: api/**`, which lacks one or both of its fences.
pub(super) fn unfenced_field(text: &str) -> Option<&str> {
    let field = pattern!(r"(?i)\A(?:paths|globs):.*\n(?:---\s*?\n)?").find(text)?.as_str();
    if states_a_scope(field) { Some(field) } else { None }
}

pub(super) struct ScopeReader<'a> {
    pub text: &'a str,
    pub statements: &'a [Statement],
    pub layout: &'a ProjectLayout,
}

impl ScopeReader<'_> {
    /// Returns the paths that a line names, or none if it names any as what the text is not about.
    pub fn meant_in(&self, line: &str) -> Vec<String> {
        let excludes = pattern!(
            r"(?i-u:\b(?:outside|except|excluding|other than|not (?:in|under|for)|apart from|non)\b)|以外|之外|除く|제외|밖"
        );
        if excludes.is_match(line) {
            return Vec::new();
        }
        names(line).into_iter().filter_map(|name| meant_by(name, self.layout)).collect()
    }

    /// The author has given the patterns, so nothing in the text below adds to them or weakens them.
    pub fn in_unfenced_field(&self) -> Option<Evidence> {
        let field = unfenced_field(self.text)?;
        if self.meant_in(field).is_empty() {
            return None;
        }
        let patterns = self.patterns_in(field);
        let share = patterns.share_as_paths(self.layout);
        let weakness = self.line_weakness(field).or_else(|| weakness::poor_scope(&patterns, share, self.layout));
        Some(Evidence { patterns, weakness })
    }

    pub fn in_heading(&self) -> Option<Evidence> {
        let heading = self.statements.first()?;
        if !heading.is_heading() {
            return None;
        }
        let title = heading.on_one_line(self.text);
        let meant = self.meant_in(&title);
        if !meant.iter().any(|path| is_folder_or_glob(path)) {
            return self.in_bare_heading(&title);
        }
        let patterns = self.patterns_in(&title);
        let first = names(&title).into_iter().find(|name| meant_by(name, self.layout).is_some())?;
        if ends_a_phrase(&title, first) && !states_a_scope(&title) {
            return Some(Evidence { patterns, weakness: Some(IN_PASSING) });
        }
        Some(Evidence { patterns, weakness: self.line_weakness(&title) })
    }

    /// The author's list stays whole, with any pattern for files that don't exist yet.
    fn patterns_in(&self, line: &str) -> Patterns {
        let for_later = names(line)
            .into_iter()
            .filter(|name| is_glob(name) && meant_by(name, self.layout).is_none())
            .map(|glob| glob.trim_start_matches("./"));
        self.meant_in(line).iter().map(String::as_str).chain(for_later).collect()
    }

    fn line_weakness(&self, line: &str) -> Option<&'static str> {
        let mut code_spans = pattern!(r"`[^`]+`").find_iter(line);
        let adds_words = pattern!(r"[/*`] (?:and|or|plus|[+&]) [A-Za-z]+(?:[ )]|\.?$)").is_match(line);
        let has_unknown_folder =
            names(line).iter().any(|name| name.ends_with('/') && meant_by(name, self.layout).is_none());
        if adds_words || has_unknown_folder || code_spans.any(|code| self.patterns_in(code.as_str()).is_empty()) {
            return Some("The line that names those files also names something else, which may lie anywhere.");
        }
        None
    }

    /// A heading that is only a folder's name may be so by chance, as "Hooks" is. So the text has to confirm it.
    fn in_bare_heading(&self, title: &str) -> Option<Evidence> {
        let name = pattern!(r"\A[^\p{L}]*([\w.-]+)\W*(?:\([^`]*\))?\z").captures(title)?;
        let folder = self.layout.only_folder_named(&name[1])?;
        let patterns = Patterns::from_iter([folder]);
        let NamedSources { inside, outside } = NamedSources::count(self.text, &patterns, self.layout);
        if inside < MIN_CONFIRMING_PATHS || outside * 3 > inside {
            return None;
        }
        let is_package = folder.matches('/').count() == 1 || self.layout.has_manifest(folder);
        let weakness = if is_package { None } else { Some(USED_ELSEWHERE) };
        Some(Evidence { patterns, weakness })
    }

    /// Reads a line such as "These rules are for `api/`." A folder in a long line, or after "see" or "use", is only one
    /// thing that the text speaks of.
    pub fn in_opening_line(&self) -> Option<Evidence> {
        let has_heading = self.statements.first()?.is_heading();
        let opening = self.statements.get(if has_heading { 1 } else { 0 })?;
        if opening.kind != StatementKind::Paragraph {
            return None;
        }
        let line = self.text[opening.span.clone()].lines().next()?;
        let sentence = sentences(line).find(|sentence| !self.meant_in(sentence).is_empty())?;
        let meant = self.meant_in(sentence);
        let is_short =
            line.split_whitespace().count() <= MAX_OPENING_WORDS + meant.len() && line.len() <= MAX_OPENING_BYTES;
        let sends_elsewhere =
            pattern!(r"(?i)^\W*(?:see|use|run|read|import|put|add|follow|check|refer|look)\b").is_match(sentence);
        if !is_short || sends_elsewhere || !meant.iter().all(|path| is_folder_or_glob(path)) {
            return None;
        }
        let patterns = self.patterns_in(sentence);
        let NamedSources { inside, outside } = NamedSources::count(self.text, &patterns, self.layout);
        if patterns.are_folders() && outside > inside || holds_documents(&patterns, self.layout) {
            return None;
        }
        if !line.trim_start().starts_with(sentence) || !states_a_scope(sentence) {
            return Some(Evidence { patterns, weakness: Some(IN_PASSING) });
        }
        Some(Evidence { patterns, weakness: self.line_weakness(line) })
    }
}

/// Whether the name ends a phrase, as in "Names that clash with `api/`". It doesn't in "Routes (`api/`)" or
/// "Backend `api/`".
fn ends_a_phrase(title: &str, name: &str) -> bool {
    let before = title.split(name).next().unwrap_or_default();
    let phrase = pattern!(r"[(（\[—–:：,|·]| - ").split(before).last().unwrap_or_default();
    phrase.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count() > 1
}

/// Whether the sentence starts with its paths, has them as the place that it speaks of, or is a label and nothing but them.
fn states_a_scope(sentence: &str) -> bool {
    let Some((before, rest)) = names(sentence).first().and_then(|name| sentence.split_once(name)) else { return false };
    let is_subject_or_place = pattern!(
        r"(?i)(?:^|\b(?:in|under|inside|within|for|covers?|appl(?:y|ies) (?:only )?to)(?: all| the| every| files)*|适用于)\W*$"
    );
    let has_only_paths = !pattern!(r"`[^`]*`|\S*[/*]\S*|\band\b")
        .replace_all(rest.trim_start_matches('`'), "")
        .contains(char::is_alphabetic);
    is_subject_or_place.is_match(before) || pattern!(r"[:：]\W*$").is_match(before) && has_only_paths
}
