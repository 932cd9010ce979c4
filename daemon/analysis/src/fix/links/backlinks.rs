//! The links of a project that lead into one file.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::fs::Found;
use rustc_hash::FxHashMap;

use super::{Link, Target};
use crate::fix::editor::Editor;

pub(crate) struct Backlink {
    /// The real path of the file that it stands in.
    pub file: Utf8PathBuf,
    pub target: Target,
    pub link: Link,
}

/// By the stem of the anchor that they lead to. Those to the file as a whole are under `None`.
#[derive(Default)]
pub(crate) struct Backlinks(FxHashMap<Option<String>, Vec<Backlink>>);

impl Backlinks {
    pub fn find(editor: &Editor, to: &Found) -> Self {
        let mut found = Self::default();
        let Some(own) = editor.text(&to.real) else { return found };
        let mut files = BTreeSet::from([&*to.real]);
        files.extend([&to.path, &to.real].into_iter().flat_map(|path| editor.documents_naming(path)));
        for file in files {
            let Some(text) = editor.text(file) else { continue };
            for target in &text.structure().targets {
                let Some(link) = Link::follow(editor, file, &text.body()[target.span.clone()], target.form) else {
                    continue;
                };
                if link.path == to.real || link.path == to.path {
                    let anchor = link.fragment().and_then(|fragment| own.structure().anchors.named(&fragment));
                    let backlink = Backlink { file: Utf8Path::to_owned(file), target: target.clone(), link };
                    found.0.entry(anchor.map(|anchor| anchor.stem)).or_default().push(backlink);
                }
            }
        }
        found
    }

    pub fn to_stem(&self, stem: Option<&str>) -> &[Backlink] {
        self.0.get(&stem.map(str::to_owned)).map_or(&[], Vec::as_slice)
    }
}
