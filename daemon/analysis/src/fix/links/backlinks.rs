//! The links of a project that lead into one file.

use camino::Utf8PathBuf;
use rustc_hash::FxHashMap;

use super::ResolvedLink;
use crate::fix::markdown::anchors::Anchors;
use crate::fix::markdown::targets::Target;

pub(crate) struct Backlink {
    /// The real path of the file that the link stands in.
    pub file: Utf8PathBuf,
    pub target: Target,
    pub link: ResolvedLink,
}

#[derive(Default)]
pub(crate) struct Backlinks {
    /// The links that name no anchor of the file.
    pub to_whole_file: Vec<Backlink>,
    by_stem: FxHashMap<String, Vec<Backlink>>,
}

impl Backlinks {
    /// `anchors` are those of the file that the link leads into.
    pub fn add(&mut self, backlink: Backlink, anchors: &Anchors) {
        match backlink.link.fragment().and_then(|fragment| anchors.named(&fragment)) {
            Some(anchor) => self.by_stem.entry(anchor.stem).or_default().push(backlink),
            None => self.to_whole_file.push(backlink),
        }
    }

    /// Returns the links to any anchor with this stem.
    pub fn to_stem(&self, stem: &str) -> &[Backlink] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }
}
