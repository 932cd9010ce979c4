//! Where a text's links and imports lead, and how they are written from another place.

pub mod backlinks;
pub mod mentions;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::ClaudeCode;
use ctxc_project::documents::imports;
use ctxc_project::fs::{FileSystem, Found, Stat};
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::links::relative_target;
use ctxc_syntax::markdown::outline::MarkdownOutline;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::splice::{self, Splice};
use percent_encoding::percent_decode_str;

use super::markdown::targets::{self, Form, Target};

/// The file that a link or an import leads to, and how its path was written.
#[derive(Clone, PartialEq)]
pub(crate) struct ResolvedLink {
    pub path: Utf8PathBuf,
    /// A `#fragment` or a query as it is written, after the slash that ends a folder's path.
    pub suffix: String,
    form: Form,
    base: PathBase,
}

/// Where a written path starts.
#[derive(Clone, Copy, PartialEq)]
enum PathBase {
    /// The link is only a fragment.
    OwnFile,
    OwnFolder,
    /// The path starts at the project. Claude finds such a path too, and instructions are often written that way.
    Root,
    RootWithSlash,
}

/// Follows links among the files of one project.
pub(crate) struct LinkResolver<'a> {
    pub fs: &'a dyn FileSystem,
    pub root: &'a Utf8Path,
    pub claude: &'static ClaudeCode,
}

impl LinkResolver<'_> {
    /// Follows a target that is written in `file`. Returns `None` for an address, and for what only looks like a path.
    pub fn follow(&self, file: &Utf8Path, written: &str, form: Form) -> Option<ResolvedLink> {
        let folder = file.parent()?;
        if form == Form::Import {
            return self.follow_import(folder, written);
        }
        let path_end = written[..written.find(['#', '?']).unwrap_or(written.len())].trim_end_matches('/').len();
        let (encoded, suffix) = written.split_at(path_end);
        let name = percent_decode_str(encoded).decode_utf8_lossy();
        let from_folder = normalized(&folder.join(&*name));
        let from_root = normalized(&self.root.join(name.trim_start_matches('/')));
        let (path, base) = if written.starts_with('#') {
            (file.to_owned(), PathBase::OwnFile)
        } else if name.is_empty() || name.contains(':') || name.starts_with("//") {
            return None;
        } else if name.starts_with('/') {
            (from_root, PathBase::RootWithSlash)
        } else if self.fs.stat(&from_folder) != Stat::Absent {
            (from_folder, PathBase::OwnFolder)
        } else if form == Form::Link && self.fs.stat(&from_root) != Stat::Absent {
            (from_root, PathBase::Root)
        } else if relative_target(written).is_some() || name.starts_with("../") {
            (from_folder, PathBase::OwnFolder)
        } else {
            return None;
        };
        Some(ResolvedLink { path, suffix: suffix.to_owned(), form, base })
    }

    fn follow_import(&self, folder: &Utf8Path, written: &str) -> Option<ResolvedLink> {
        if written.starts_with(['~', '/']) {
            return None;
        }
        let path = normalized(&folder.join(written.replace("\\ ", " ")));
        let is_file = matches!(self.fs.stat(&path), Stat::File { .. } | Stat::Link(_));
        if !is_file && !imports::looks_like_file(written, self.claude) {
            return None;
        }
        Some(ResolvedLink { path, suffix: String::new(), form: Form::Import, base: PathBase::OwnFolder })
    }

    /// Returns the text of a skill as it must read in the file `to`, having been written in the file `from`.
    pub fn relinked(&self, text: &str, from: &Utf8Path, to: &Utf8Path) -> String {
        if from.parent() == to.parent() {
            return text.to_owned();
        }
        let outline = MarkdownOutline::parse(text, frontmatter::body_start(text));
        let mut splices = Vec::new();
        for Target { span, form } in targets::find(text, &outline, self.claude) {
            // In a skill, `@path` starts at the project.
            if let Some(link) = self.follow(from, &text[span.clone()], form)
                && link.base == PathBase::OwnFolder
                && form != Form::Import
            {
                splices.push(Splice::new(span, link.written_in(to, self.root)));
            }
        }
        splice::spliced(text, &splices)
    }
}

impl ResolvedLink {
    pub fn leads_to(&self, file: &Found) -> bool {
        self.path == file.real || self.path == file.path
    }

    /// Returns the fragment, decoded and in lower case.
    pub fn fragment(&self) -> Option<String> {
        let (_, fragment) = self.suffix.split_once('#')?;
        Some(percent_decode_str(fragment).decode_utf8_lossy().to_lowercase())
    }

    /// Returns the target as it must be written in this file.
    pub fn written_in(&self, file: &Utf8Path, root: &Utf8Path) -> String {
        if self.path == file && self.suffix.starts_with('#') && self.form == Form::Link {
            return self.suffix.clone();
        }
        let path = match self.base {
            PathBase::OwnFile | PathBase::OwnFolder => relative_link(file.parent().unwrap_or(file), &self.path),
            PathBase::Root => relative_link(root, &self.path),
            PathBase::RootWithSlash => format!("/{}", relative_link(root, &self.path)),
        };
        let path = if path.is_empty() { "." } else { &path };
        match self.form {
            Form::Import => as_import(path),
            Form::Link => path.replace('%', "%25").replace(' ', "%20") + &self.suffix,
            Form::Bundled => [path, &self.suffix].concat(),
        }
    }
}

/// Returns the path as it must follow an `@`, where it has to start with an ASCII letter, a digit or a dot.
pub(crate) fn as_import(path: &str) -> String {
    let escaped = path.replace(' ', "\\ ");
    if escaped.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { escaped } else { format!("./{escaped}") }
}
