//! The files that an author has said a text is about. No subject is guessed from a word.

mod opening;
mod weakness;

use ctxc_common::pattern;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::statements;

use self::opening::{ScopeReader, unfenced_field};
use super::Patterns;
use crate::fix::layout::ProjectLayout;

pub(crate) struct Evidence {
    pub patterns: Patterns,
    /// The reason, if any, why it takes a person to say whether the text is needed only with those files.
    pub weakness: Option<&'static str>,
}

/// Finds the package that a document lies in. `path` starts at the launch directory.
pub(crate) fn in_place(path: &str, text: &str, layout: &ProjectLayout) -> Option<Evidence> {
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
    let weakness =
        weakness::imported_elsewhere(text, &patterns).or_else(|| weakness::poor_scope(&patterns, share, layout));
    Some(Evidence { patterns, weakness })
}

/// Finds what the heading of a section or a file names, or else what its opening line does.
pub(crate) fn in_text(text: &str, layout: &ProjectLayout) -> Option<Evidence> {
    let statements = statements::find(text, frontmatter::body_start(text));
    let reader = ScopeReader { text, statements: &statements, layout };
    if let Some(evidence) = reader.in_unfenced_field() {
        return Some(evidence);
    }
    let Evidence { patterns, weakness } = reader.in_heading().or_else(|| reader.in_opening_line())?;
    // A subsection that is about another folder has to come back with that one too.
    let subheadings = statements.iter().skip(1).filter(|statement| statement.is_heading());
    let named_below = subheadings.flat_map(|heading| reader.meant_in(&text[heading.span.clone()]));
    let further: Vec<_> = named_below.filter(|path| path.ends_with('/')).collect();
    let patterns = patterns.iter().chain(further.iter().map(String::as_str)).collect();
    let weakness = weakness
        .or_else(|| weakness::other_paths(text, &patterns, layout))
        .or_else(|| weakness::mostly_commands(text, &statements))
        .or_else(|| weakness::imported_elsewhere(text, &patterns))
        .or_else(|| weakness::poor_scope(&patterns, patterns.share_as_paths(layout), layout));
    Some(Evidence { patterns, weakness })
}

/// Returns the text without an unfenced field that says just what these patterns do.
pub(super) fn without_unfenced_field<'t>(text: &'t str, patterns: &Patterns, layout: &ProjectLayout) -> &'t str {
    let Some(field) = unfenced_field(text) else { return text };
    let says_the_same = in_text(field, layout).is_some_and(|evidence| evidence.patterns.globs() == patterns.globs());
    if says_the_same { &text[field.len()..] } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout() -> ProjectLayout {
        let files = "app.py src/api/a.ts src/api/api/b.ts src/hooks/c.ts src/ui/A.tsx src/util/d.ts src/x.ts worker/job.py worker/b.py \
            worker/util/e.py worker/docs/jobs.md notes/a.md notes/b.md notes/c.md notes/run.sh";
        ProjectLayout::new(files.split_whitespace())
    }

    /// Returns the patterns found, with `?` after them if the evidence is weak.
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
            let layout = ProjectLayout::new(["a.py", "b.py", "c.py"].into_iter().chain(files.split(' ')));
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
