//! Rule files whose `paths` match no file.

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::documents::Files;
use ctxc_project::load::instructions::Instruction;
use ctxc_project::load::markdown_file::MarkdownFile;
use ctxc_syntax::path_patterns::{PathPatterns, expanded};
use ctxc_syntax::paths::is_among_samples;

use super::paths::Tree;

const RULES_IN_A_SET: usize = 6;

pub(crate) struct GoneGlob {
    /// A deleted file that they match, from the root. Without one, the rule may be for files to come.
    pub once_matched: Option<String>,
}

pub(super) fn gone(files: &mut Files, tree: &mut Tree, rule: &Instruction) -> Option<GoneGlob> {
    let written = || rule.frontmatter().patterns("paths");
    let patterns = PathPatterns::with_braces(written());
    let anchor = rule.anchor.strip_prefix(&tree.site.root.real).ok()?;
    let matches =
        |path: &&String| Utf8Path::new(path).strip_prefix(anchor).is_ok_and(|path| patterns.matching(path).is_some());
    if tree.living.iter().any(|path| matches(&path)) {
        return None;
    }
    // A file that each pattern would match, to ask whether git ignores it.
    let samples =
        written().flat_map(expanded).map(|pattern| pattern!(r"\*+|\?").replace_all(&pattern, "x").into_owned());
    let mut samples = samples.map(|sample| rule.anchor.join(sample.trim_start_matches('/')));
    if samples.any(|sample| files.find(&sample).is_ok() || tree.uncommitted.covers(files, &sample)) {
        return None;
    }
    // A sample in a test or in a skill is not what the rule was written for.
    let is_subject = |path: &&String| !is_among_samples(path) && !path.starts_with(".claude/skills/");
    Some(GoneGlob { once_matched: tree.past.deleted().iter().filter(matches).find(is_subject).cloned() })
}

/// Where many never matched a file, they came as a set, for whatever the project may grow into.
pub(super) fn without_those_in_stock<K>(mut gone: Vec<(K, GoneGlob)>) -> Vec<(K, GoneGlob)> {
    if gone.iter().filter(|(_, glob)| glob.once_matched.is_none()).count() >= RULES_IN_A_SET {
        gone.retain(|(_, glob)| glob.once_matched.is_some());
    }
    gone
}
