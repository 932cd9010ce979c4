//! Where the paths of a text's links and imports stand.

use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_project::documents::imports;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline::{self, MarkdownOutline, Span};
use ctxc_syntax::text::source::SourceText;

/// A path in a text, with its `#fragment`.
#[derive(Clone)]
pub(crate) struct Target {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// A link in Markdown or HTML.
    Link,
    Import,
    /// A bare path into `references/`, which in a skill starts at the skill's folder.
    Bundled,
}

/// Returns the targets in the order of the text.
pub(crate) fn find(text: &str, outline: &MarkdownOutline, claude: &ClaudeCode) -> Vec<Target> {
    // Groups 1 to 3 are Markdown links, 4 to 6 are HTML attributes, and 7 is a bundled file.
    let written = pattern!(
        r"(?m)\]\(\s*<([^>\n]+)>|\]\(\s*((?:[^\s()<>]|\([^\s()]*\))+)|^ {0,3}\[[^\]^]+\]: +<?([^\s<>]+)",
        r#"|\s(?i-u:href|src|srcset|poster)\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'<>]+))"#,
        r"|(?:^|[ `])(references/[^\s`)]+\.[a-z]+)",
    );
    let mut all = Vec::new();
    for found in written.captures_iter(text) {
        let Some((group, path)) = found.iter().enumerate().skip(1).find_map(|(group, path)| Some((group, path?)))
        else {
            continue;
        };
        let (form, counts) = match group {
            1..=3 => (Form::Link, !outline.in_code(path.start())),
            4..=6 => (Form::Link, outline::covers(&outline.html, path.start())),
            _ => (Form::Bundled, !outline.in_fence(path.start())),
        };
        if counts {
            all.push(Target { span: path.range(), form });
        }
    }
    let imports = imports::find(&SourceText::decode(text.as_bytes()), frontmatter::body_start(text), claude);
    all.extend(imports.into_iter().map(|import| Target { span: import.span, form: Form::Import }));
    all.sort_by_key(|target| target.span.start);
    all.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    all
}
