//! The files that an author has said a text is about. No subject is guessed from a word.

use ctxc_common::pattern;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline;
use ctxc_syntax::markdown::statements::{self, Statement, StatementKind, sentences};

use super::Patterns;
use super::names::{is_folder_or_glob, is_glob, meant_by, named_paths, names};
use crate::fix::layout::Layout;

/// In percent of the source files. Text that returns with more would be back in nearly every session.
const MAX_SHARE: usize = 75;
const MIN_PATHS_THAT_BEAR_OUT: usize = 2;
/// Besides the paths. The limit in bytes is for languages without spaces.
const MAX_OPENING_WORDS: usize = 16;
const MAX_OPENING_BYTES: usize = 200;
/// A long text names other files on its way: one more is allowed for each so many bytes.
const BYTES_PER_ASIDE: usize = 4000;

const IN_PASSING: &str = "It may name those files only in passing, and be about others.";
const USED_ELSEWHERE: &str = "It may say how to use that folder's code from other places, where it would not load.";

pub(crate) struct Evidence {
    pub patterns: Patterns,
    /// Why it takes a person to say whether the text is needed only with those files.
    pub weakness: Option<&'static str>,
}

/// The package that a document lies in. `path` is from the launch directory.
pub(crate) fn in_place(path: &str, text: &str, layout: &Layout) -> Option<Evidence> {
    let among_documents = pattern!(r"(?i)(?:^|/)(?:docs?|documentation|\.[^/]+)/").find(path);
    let end = among_documents.map_or(path.len(), |found| found.start() + 1);
    let folder = &path[..=path[..end].rfind('/')?];
    let contents = layout.contents(folder);
    // One script doesn't make a folder of notes a package.
    if contents.sources <= contents.documents {
        return None;
    }
    let patterns = Patterns::from_iter([folder]);
    let share = patterns.share_as_folders(layout);
    let weakness = weakness_of_imports(text, &patterns).or_else(|| weakness_of_patterns(&patterns, share, layout));
    Some(Evidence { patterns, weakness })
}

/// What the heading of a section or a file names, or else its opening line.
pub(crate) fn in_text(text: &str, layout: &Layout) -> Option<Evidence> {
    let statements = statements::find(text, frontmatter::body_start(text));
    let reading = Reading { text, statements: &statements, layout };
    if let Some(evidence) = reading.in_unfenced_field() {
        return Some(evidence);
    }
    let Evidence { patterns, weakness } = reading.in_heading().or_else(|| reading.in_opening_line())?;
    // A subsection that is about another folder has to come back with that one too.
    let subheadings = statements.iter().skip(1).filter(|statement| statement.is_heading());
    let named_below = subheadings.flat_map(|heading| reading.meant_in(&text[heading.span.clone()]));
    let further: Vec<_> = named_below.filter(|path| path.ends_with('/')).collect();
    let patterns = patterns.iter().chain(further.iter().map(String::as_str)).collect();
    let weakness = weakness
        .or_else(|| reading.weakness_of_other_paths(&patterns))
        .or_else(|| reading.weakness_of_commands())
        .or_else(|| weakness_of_imports(text, &patterns))
        .or_else(|| weakness_of_patterns(&patterns, patterns.share_as_paths(layout), layout));
    Some(Evidence { patterns, weakness })
}

/// The text without an unfenced field that says just what these patterns do.
pub(super) fn without_unfenced_field<'t>(text: &'t str, patterns: &Patterns, layout: &Layout) -> &'t str {
    let Some(field) = unfenced_field(text) else { return text };
    let says_the_same = in_text(field, layout).is_some_and(|evidence| evidence.patterns.globs() == patterns.globs());
    if says_the_same { &text[field.len()..] } else { text }
}

/// A first line such as `paths: api/**`, which lacks one or both of its fences.
fn unfenced_field(text: &str) -> Option<&str> {
    let field = pattern!(r"(?i)\A(?:paths|globs):.*\n(?:---\s*?\n)?").find(text)?.as_str();
    if states_a_scope(field) { Some(field) } else { None }
}

struct Reading<'a> {
    text: &'a str,
    statements: &'a [Statement],
    layout: &'a Layout,
}

impl Reading<'_> {
    /// Nothing if the line names any of them as what the text is not about.
    fn meant_in(&self, line: &str) -> Vec<String> {
        let excludes = pattern!(
            r"(?i-u:\b(?:outside|except|excluding|other than|not (?:in|under|for)|apart from|non)\b)|以外|之外|除く|제외|밖"
        );
        if excludes.is_match(line) {
            return Vec::new();
        }
        names(line).into_iter().filter_map(|name| meant_by(name, self.layout)).collect()
    }

    /// The author has given the patterns, so nothing in the text below adds to them or weakens them.
    fn in_unfenced_field(&self) -> Option<Evidence> {
        let field = unfenced_field(self.text).filter(|field| !self.meant_in(field).is_empty())?;
        let patterns = self.patterns_in(field);
        let share = patterns.share_as_paths(self.layout);
        let weakness = self.weakness_of_line(field).or_else(|| weakness_of_patterns(&patterns, share, self.layout));
        Some(Evidence { patterns, weakness })
    }

    fn in_heading(&self) -> Option<Evidence> {
        let title = self.statements.first().filter(|first| first.is_heading())?.on_one_line(self.text);
        let meant = self.meant_in(&title);
        if !meant.iter().any(|path| is_folder_or_glob(path)) {
            return self.in_bare_heading(&title);
        }
        let patterns = self.patterns_in(&title);
        let first = names(&title).into_iter().find(|name| meant_by(name, self.layout).is_some())?;
        if ends_a_phrase(&title, first) && !states_a_scope(&title) {
            return Some(Evidence { patterns, weakness: Some(IN_PASSING) });
        }
        Some(Evidence { patterns, weakness: self.weakness_of_line(&title) })
    }

    /// The author's list stays whole, with any pattern for files that don't exist yet.
    fn patterns_in(&self, line: &str) -> Patterns {
        let for_later = names(line)
            .into_iter()
            .filter(|name| is_glob(name) && meant_by(name, self.layout).is_none())
            .map(|glob| glob.trim_start_matches("./"));
        self.meant_in(line).iter().map(String::as_str).chain(for_later).collect()
    }

    fn weakness_of_line(&self, line: &str) -> Option<&'static str> {
        let mut code_spans = pattern!(r"`[^`]+`").find_iter(line);
        let adds_words = pattern!(r"[/*`] (?:and|or|plus|[+&]) [A-Za-z]+(?:[ )]|\.?$)").is_match(line);
        let has_unknown_folder =
            names(line).iter().any(|name| name.ends_with('/') && meant_by(name, self.layout).is_none());
        if adds_words || has_unknown_folder || code_spans.any(|code| self.patterns_in(code.as_str()).is_empty()) {
            return Some("The line that names those files also names something else, which may lie anywhere.");
        }
        None
    }

    /// A heading that is nothing but a folder's name may be so by chance, as "Hooks" is. So the text has to bear it out.
    fn in_bare_heading(&self, title: &str) -> Option<Evidence> {
        let name = pattern!(r"\A[^\p{L}]*([\w.-]+)\W*(?:\([^`]*\))?\z").captures(title)?;
        let folder = self.layout.only_folder_named(&name[1])?;
        let patterns = Patterns::from_iter([folder]);
        let Named { inside, outside } = self.named_sources(&patterns);
        if inside < MIN_PATHS_THAT_BEAR_OUT || outside * 3 > inside {
            return None;
        }
        let is_package = folder.matches('/').count() == 1 || self.layout.has_manifest(folder);
        let weakness = if is_package { None } else { Some(USED_ELSEWHERE) };
        Some(Evidence { patterns, weakness })
    }

    /// As "These rules are for `api/`." A folder in a long line, or after "see" or "use", is only one thing that it speaks of.
    fn in_opening_line(&self) -> Option<Evidence> {
        let has_heading = self.statements.first()?.is_heading();
        let opening = self.statements.get(usize::from(has_heading)).filter(|it| it.kind == StatementKind::Paragraph)?;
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
        let Named { inside, outside } = self.named_sources(&patterns);
        if patterns.are_folders() && outside > inside || holds_documents(&patterns, self.layout) {
            return None;
        }
        if !line.trim_start().starts_with(sentence) || !states_a_scope(sentence) {
            return Some(Evidence { patterns, weakness: Some(IN_PASSING) });
        }
        Some(Evidence { patterns, weakness: self.weakness_of_line(line) })
    }

    fn named_sources(&self, patterns: &Patterns) -> Named {
        let mut named = named_paths(self.text, self.layout);
        // Whether a folder lies in `**/*.ts` can't be told.
        named.retain(|path| self.layout.contents(path).sources > 0 && (patterns.are_folders() || !path.ends_with('/')));
        let is_inside = patterns.matcher();
        let inside = named.iter().filter(|path| is_inside(path)).count();
        Named { inside, outside: named.len() - inside }
    }

    fn weakness_of_other_paths(&self, patterns: &Patterns) -> Option<&'static str> {
        let Named { inside, outside } = self.named_sources(patterns);
        if outside >= inside.max(1) + self.text.len() / BYTES_PER_ASIDE { Some(IN_PASSING) } else { None }
    }

    fn weakness_of_commands(&self) -> Option<&'static str> {
        let code = self.statements.iter().filter(|statement| statement.kind == StatementKind::Code);
        let commands = code.filter(|code| outline::is_shell(&self.text[code.span.clone()]));
        if commands.map(|commands| commands.span.len()).sum::<usize>() * 3 > self.text.len() {
            return Some("Much of it is commands, which Claude may need without reading any file.");
        }
        None
    }
}

/// How many of the source files and folders that a text names lie in some folders, and how many don't.
struct Named {
    inside: usize,
    outside: usize,
}

/// As the name does in "Names that clash with `api/`", and doesn't in "Routes (`api/`)" or "Backend `api/`".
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

/// A text that gives the paths by which to import a folder's code is for those who work outside it.
fn weakness_of_imports(text: &str, patterns: &Patterns) -> Option<&'static str> {
    let mut imported = pattern!(r"[@~]/([\w./-]+)").captures_iter(text).map(|import| import.extract::<1>().1[0]);
    let is_in = |import: &str, folder: &str| {
        let below_sources = folder.rsplit_once("src/").map_or(folder, |(_, below)| below);
        !below_sources.is_empty() && import.starts_with(below_sources)
    };
    if imported.any(|import| patterns.iter().any(|folder| is_in(import, folder))) { Some(USED_ELSEWHERE) } else { None }
}

fn holds_documents(patterns: &Patterns, layout: &Layout) -> bool {
    // `**/*.md` is a kind of file, and `PLAN-*.md` some documents.
    let of_some_files = patterns.iter().filter(|pattern| !pattern!(r"^(?:\*\*/)?\*\.").is_match(pattern));
    of_some_files.map(|pattern| layout.contents(pattern)).any(|it| it.documents > 0 && it.sources * 3 <= it.documents)
}

/// Text on `tests/` is on how to write any test, and many projects keep most of theirs beside the source.
fn has_minority_of_tests(folder: &str, layout: &Layout) -> bool {
    let is_for_all_tests = pattern!(r"(?i-u)(?:^|/)_*(?:tests?|specs?)_*/$").is_match(folder);
    is_for_all_tests && layout.contents(folder).tests * 2 < layout.contents_around(folder).tests
}

/// `share` is the percentage of the source files that would bring the text back.
fn weakness_of_patterns(patterns: &Patterns, share: usize, layout: &Layout) -> Option<&'static str> {
    if share > MAX_SHARE {
        Some("Those are most of the project's files, so nearly every coding session would get it back.")
    } else if holds_documents(patterns, layout) {
        Some("Those are documents, and the text may be what leads Claude to them.")
    } else if patterns.iter().all(|folder| has_minority_of_tests(folder, layout)) {
        Some("Most of the tests lie outside that folder, where it would not load.")
    } else if patterns.iter().any(|path| {
        pattern!(r"(?:^|/)_?(?:utils?|helpers?|shared|common|libs?|hooks|(?:components|shared)/ui)/$").is_match(path)
    }) {
        Some(USED_ELSEWHERE)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout() -> Layout {
        let files = "app.py src/api/a.ts src/api/api/b.ts src/hooks/c.ts src/ui/A.tsx src/util/d.ts src/x.ts worker/job.py worker/b.py \
            worker/util/e.py worker/docs/jobs.md notes/a.md notes/b.md notes/c.md notes/run.sh";
        Layout::new(files.split_whitespace())
    }

    /// With `?` after them if it is weak.
    fn patterns(text: &str) -> Option<String> {
        let evidence = in_text(text, &layout())?;
        Some(evidence.patterns.globs().join(" ") + if evidence.weakness.is_some() { "?" } else { "" })
    }

    #[test]
    fn a_heading_or_an_opening_line_names_what_exists() {
        let cases = [
            ("## Jobs (`worker/`)\nRefs are `src/v1`.", "worker/**"),
            ("## Jobs (worker/)", "worker/**"),
            ("## Routes (`api` + `ui`)", "src/api/** src/ui/**"),
            ("## ルート（src/api/の規約）", "src/api/**"),
            ("## Views (`**/*.tsx`)", "**/*.tsx"),
            ("## Jobs (`worker/**`)\n### Screens (`src/ui/`)", "worker/** src/ui/**"),
            ("# Handlers\nThese rules are for all code in `src/api/`.", "src/api/**"),
            ("**Location:** `worker/`", "worker/**"),
            ("## Worker\n- `job.py` runs, and `worker/b.py` waits.", "worker/**"),
            ("## Jobs (`worker/` and `gone/`)", "worker/**?"),
            ("## Jobs (`worker/`)\n```sh\nmake jobs && make more-jobs\n```", "worker/**?"),
            ("## Notes (`notes/`)", "notes/**?"),
            ("## Dates (`src/util/`)", "src/util/**?"),
            ("## Jobs\nAll in `worker/` have a `run` method.", "worker/**?"),
            ("Paths: worker/*.py, worker/*.pyi", "worker/*.py worker/*.pyi"),
            ("## Jobs\n`worker/` runs the queue.", "worker/**"),
            ("## Jobs\nThis applies to all files in `worker/`, and to nothing else.", "worker/**"),
            ("## Jobs\nThe `worker` singleton has five parts.", "worker/**?"),
            ("## Plans\nWe are replacing them. The old ones are in `worker/`.", "worker/**?"),
            ("## Parts\n**In new code**: `src/ui/` parts come first.", "src/ui/**?"),
            ("## Jobs (`worker/` and any queue code)", "worker/**?"),
            ("## Jobs (worker/ and src/ui/)", "worker/** src/ui/**"),
            ("## Parts (`src/ui/`)\n| Button | `@/ui/A` |", "src/ui/**?"),
            ("## Parts (`src/ui/`)\nThey call `@/api/a`.", "src/ui/**"),
            ("## Names that clash with `worker/`", "worker/**?"),
            ("## Jobs (applies to `worker/`)", "worker/**"),
            ("## worker/ vs util/", "worker/**?"),
            ("## Jobs (`worker/`)\nThey are queued in `src/x.ts`.", "worker/**?"),
            ("## Jobs (`worker/`)\n`worker/job.py` runs what `src/x.ts` has queued.", "worker/**"),
            ("## Jobs (worker/j*)\nSee `worker/b.py`.", "worker/j*?"),
            ("## Node — a box running `worker`", "worker/**?"),
            ("## Queue and its jobs — `worker`", "worker/**"),
            ("## Jobs (`/worker/`)", "worker/**"),
            ("globs: worker/**\n---\n# Jobs\n## Calls to `src/api/`", "worker/**"),
            ("## Jobs (`worker/`)\n### API (`src/api/`)\n`src/api/a.ts`, `src/api/api/b.ts`", "worker/** src/api/**"),
            ("Paths: ui/*.tsx", "**/ui/*.tsx"),
            ("## Prose (`**/*.md`)", "**/*.md"),
            ("## Code (`src/`, `worker/`)", "src/** worker/**?"),
        ];
        for (text, expected) in cases {
            assert_eq!(patterns(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_folder_of_tests_is_weak_evidence_where_most_tests_lie_beside_it() {
        let is_weak = |folder: &str, files: &str| {
            let layout = Layout::new(["a.py", "b.py", "c.py"].into_iter().chain(files.split(' ')));
            in_text(&format!("## Testing (`{folder}`)"), &layout).unwrap().weakness.is_some()
        };
        assert!(is_weak("tests/", "tests/a.py src/b_test.py src/test_c.py"));
        assert!(!is_weak("tests/", "tests/a.py src/b_test.py src/contest.py src/latest/c.py"));
        assert!(is_weak("web/test/", "web/test/a.ts web/b.spec.ts web/CartTest.java"));
        assert!(!is_weak("api/tests/", "api/tests/a.py web/b.spec.ts web/c.spec.ts"));
        assert!(!is_weak("e2e/", "e2e/a.ts web/b.spec.ts web/c.spec.ts"));
    }

    #[test]
    fn no_subject_is_guessed() {
        let texts = [
            "# Hooks\nPreToolUse fires before a call.",
            "# Python style\nKeep it short.",
            "## API conventions",
            "## Helpers (`util`)",
            "## Logging (`app.py`)",
            "## Dates\nUse the helpers in `src/util/`.",
            "## Errors\nText.\n\nIn `src/api/`, `src/api/a.ts` and `src/api/api/`.",
            "## Routes (`/api`)",
            "## Routes (`/api/`)",
            "## Deploying (`*-send`, `*.sql`)",
            "## Tools (outside `worker/`)",
            "## Tools\nFor all code except `worker/`.",
            "## Plans\nThey are in `notes/*.md`.",
        ];
        for text in texts {
            assert_eq!(patterns(text), None, "{text}");
        }
    }

    #[test]
    fn a_document_belongs_to_the_package_that_it_lies_in() {
        let folder = |path| Some(in_place(path, "", &layout())?.patterns.shown());
        let folders = ["worker/docs/jobs.md", "src/api/README.md", "notes/a.md", "docs/a.md", "a.md"].map(folder);
        assert_eq!(folders, [Some("`worker/`".to_owned()), Some("`src/api/`".to_owned()), None, None, None]);
    }
}
