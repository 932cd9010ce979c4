//! Words that send the reader to another section of their file, without a link that could be mended.

use std::collections::BTreeMap;

use ctxc_common::pattern;

use crate::fix::chapters::{Chapter, slug};

/// As in `see "Refunds" below`.
pub(crate) struct Citation {
    /// Where the words stand.
    pub offset: usize,
    /// Where the heading starts that they name.
    pub heading: usize,
}

/// In the order of their headings. A citation may give only the first words of a title.
pub(crate) fn find(text: &str, chapters: &[Chapter]) -> Vec<Citation> {
    let words = |title: &str| Some(slug(title)? + "-");
    let headings: BTreeMap<_, _> =
        chapters.iter().filter_map(|chapter| Some((words(&chapter.title)?, chapter.heading))).collect();
    let citing = pattern!(
        r#"(?:[Ss]ee (?:the )?|§ ?)["“*]+([^"”*\n]+)["”*]"#,
        r#"|["“*]([^"”*\n]+)["”*]+ (?:section|above|below)"#,
        r"|[Ss]ee (?:the )?([^.,;()\n]+?)(?: section)? (?:above|below)",
    );
    let mut all = Vec::new();
    for found in citing.captures_iter(text) {
        let Some(cited) = words(found.extract::<1>().1[0]) else { continue };
        if let Some((title, &heading)) = headings.range(cited.clone()..).next()
            && title.starts_with(&cited)
        {
            all.push(Citation { offset: found.get_match().start(), heading });
        }
    }
    all.sort_by_key(|citation| citation.heading);
    all
}
