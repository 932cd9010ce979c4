//! Rule files whose `paths` match no file.

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::documents::Files;
use ctxc_project::model::instruction::Instruction;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_syntax::path_patterns::{PathPatterns, expanded};
use ctxc_syntax::paths::is_among_samples;

use super::paths::RepositoryFiles;

/// So many rules that never matched a file came as a set, for whatever the project may grow into.
const RULES_IN_A_SET: usize = 6;

pub(crate) struct GoneGlob {
    /// A deleted file that the patterns match, from the root. Without one, the rule may be for files to come.
    pub once_matched: Option<String>,
}

/// The rules that match no file, less those of a ready-made set.
pub(super) fn find<'r>(
    files: &mut Files,
    repository: &mut RepositoryFiles,
    rules: impl Iterator<Item = &'r Instruction>,
) -> Vec<(&'r Instruction, GoneGlob)> {
    let mut unmatched = Vec::new();
    for rule in rules {
        if let Some(glob) = gone(files, repository, rule) {
            unmatched.push((rule, glob));
        }
    }
    let never_matched = unmatched.iter().filter(|(_, glob)| glob.once_matched.is_none()).count();
    if never_matched >= RULES_IN_A_SET {
        unmatched.retain(|(_, glob)| glob.once_matched.is_some());
    }
    unmatched
}

fn gone(files: &mut Files, repository: &mut RepositoryFiles, rule: &Instruction) -> Option<GoneGlob> {
    let patterns = PathPatterns::with_braces(rule.frontmatter().patterns("paths"));
    let anchor = rule.anchor.strip_prefix(&repository.site.root.real).ok()?;
    if repository.living.iter().any(|path| matches_below(&patterns, anchor, path)) {
        return None;
    }
    for pattern in rule.frontmatter().patterns("paths").flat_map(expanded) {
        // A file that the pattern would match shows whether the rule is for what git ignores.
        let sample = pattern!(r"\*+|\?").replace_all(&pattern, "x");
        let sample = rule.anchor.join(sample.trim_start_matches('/'));
        if files.find(&sample).is_ok() || repository.uncommitted.covers(files, &sample) {
            return None;
        }
    }
    let mut matched = repository.past.deleted().iter().filter(|path| matches_below(&patterns, anchor, path));
    // A sample in a test or in a skill is not what the rule was written for.
    let once_matched = matched.find(|path| !is_among_samples(path) && !path.starts_with(".claude/skills/"));
    Some(GoneGlob { once_matched: once_matched.cloned() })
}

/// Whether patterns that start at the folder `anchor` match the path. Both are from the root.
fn matches_below(patterns: &PathPatterns, anchor: &Utf8Path, path: &str) -> bool {
    Utf8Path::new(path).strip_prefix(anchor).is_ok_and(|below| patterns.matches(below))
}
