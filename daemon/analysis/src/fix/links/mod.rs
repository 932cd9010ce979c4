//! Where a text's links and imports lead, and how they are written from another place.

pub mod anchors;
pub mod backlinks;
pub mod citations;
pub mod mentions;
pub mod pointing;
pub mod references;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_project::documents::imports;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::links::relative_target;
use ctxc_syntax::markdown::outline::{self, Outline, Span};
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::source::Source;
use ctxc_syntax::text::splice::{self, Splice};
use percent_encoding::percent_decode_str;

use super::editor::Editor;

/// A path in a text, with its `#fragment`.
#[derive(Clone)]
pub(crate) struct Target {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// In Markdown or HTML.
    Link,
    Import,
    /// A bare path into `references/`, which in a skill starts at the skill's folder.
    Bundled,
}

/// In order.
pub(super) fn targets(text: &str, outline: &Outline, claude: &ClaudeCode) -> Vec<Target> {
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
    let imports = imports::find(&Source::decode(text.as_bytes()), frontmatter::body_start(text), claude);
    all.extend(imports.into_iter().map(|import| Target { span: import.span, form: Form::Import }));
    all.sort_by_key(|target| target.span.start);
    all.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    all
}

/// A target, followed.
#[derive(Clone, PartialEq)]
pub(crate) struct Link {
    pub path: Utf8PathBuf,
    /// A `#fragment` or a query as it is written, after the slash that ends a folder's path.
    pub suffix: String,
    form: Form,
    start: Start,
}

/// Where a written path starts.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// It is only a fragment.
    OwnFile,
    OwnFolder,
    /// Claude finds such a path too, and instructions are often written that way.
    Root,
    RootWithSlash,
}

impl Link {
    /// `None` for an address, and for what only looks like a path.
    pub fn follow(editor: &Editor, file: &Utf8Path, written: &str, form: Form) -> Option<Self> {
        let folder = file.parent()?;
        if form == Form::Import {
            let path = normalized(&folder.join(written.replace("\\ ", " ")));
            let is_relative = !written.starts_with(['~', '/']);
            let is_file = editor.is_file(&path) || imports::looks_like_file(written, editor.loaded.claude);
            let link = Self { path, suffix: String::new(), form, start: Start::OwnFolder };
            return if is_relative && is_file { Some(link) } else { None };
        }
        let path_end = written[..written.find(['#', '?']).unwrap_or(written.len())].trim_end_matches('/').len();
        let (encoded, suffix) = written.split_at(path_end);
        let name = percent_decode_str(encoded).decode_utf8_lossy();
        let link = |path, start| Some(Self { path, suffix: suffix.to_owned(), form, start });
        let from_folder = normalized(&folder.join(&*name));
        let from_root = normalized(&editor.loaded.root().join(name.trim_start_matches('/')));
        if written.starts_with('#') {
            link(file.to_owned(), Start::OwnFile)
        } else if name.is_empty() || name.contains(':') || name.starts_with("//") {
            None
        } else if name.starts_with('/') {
            link(from_root, Start::RootWithSlash)
        } else if !editor.is_free(&from_folder) {
            link(from_folder, Start::OwnFolder)
        } else if form == Form::Link && !editor.is_free(&from_root) {
            link(from_root, Start::Root)
        } else if relative_target(written).is_some() || name.starts_with("../") {
            link(from_folder, Start::OwnFolder)
        } else {
            None
        }
    }

    /// Decoded, and in lower case.
    pub fn fragment(&self) -> Option<String> {
        let (_, fragment) = self.suffix.split_once('#')?;
        Some(percent_decode_str(fragment).decode_utf8_lossy().to_lowercase())
    }

    /// As it must stand in this file.
    pub fn written_in(&self, file: &Utf8Path, root: &Utf8Path) -> String {
        if self.path == file && self.suffix.starts_with('#') && self.form == Form::Link {
            return self.suffix.clone();
        }
        let path = match self.start {
            Start::OwnFile | Start::OwnFolder => relative_link(file.parent().unwrap_or(file), &self.path),
            Start::Root => relative_link(root, &self.path),
            Start::RootWithSlash => format!("/{}", relative_link(root, &self.path)),
        };
        let path = if path.is_empty() { "." } else { &path };
        match self.form {
            Form::Import => as_import(path),
            Form::Link => path.replace('%', "%25").replace(' ', "%20") + &self.suffix,
            Form::Bundled => [path, &self.suffix].concat(),
        }
    }
}

/// What follows the `@`. It has to start with an ASCII letter, a digit or a dot.
pub(crate) fn as_import(path: &str) -> String {
    let escaped = path.replace(' ', "\\ ");
    if escaped.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { escaped } else { format!("./{escaped}") }
}

/// The text of a skill as it must read in the file `to`, having been written in the file `from`.
pub(super) fn relinked(editor: &Editor, text: &str, from: &Utf8Path, to: &Utf8Path) -> String {
    if from.parent() == to.parent() {
        return text.to_owned();
    }
    let outline = Outline::parse(text, frontmatter::body_start(text));
    let mut splices = Vec::new();
    for Target { span, form } in targets(text, &outline, editor.loaded.claude) {
        // In a skill, `@path` starts at the project.
        if let Some(link) = Link::follow(editor, from, &text[span.clone()], form)
            && link.start == Start::OwnFolder
            && form != Form::Import
        {
            splices.push(Splice::new(span, link.written_in(to, editor.loaded.root())));
        }
    }
    splice::spliced(text, &splices)
}
