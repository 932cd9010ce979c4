//! Words that send the reader to another section of their file, without a link that could be mended.

use std::collections::BTreeMap;

use ctxc_common::pattern;

use super::chapters::Chapter;
use super::titles::slug_prefix;

/// Words such as `see "Refunds" below`.
pub(super) struct Citation {
    /// The offset of the words.
    pub offset: usize,
    /// The offset of the heading that they name.
    pub heading: usize,
}

/// Returns the citations in the order of their headings. A citation may give only the first words of a title.
pub(super) fn find(text: &str, chapters: &[Chapter]) -> Vec<Citation> {
    let headings: BTreeMap<_, _> =
        chapters.iter().filter_map(|chapter| Some((slug_prefix(&chapter.title)?, chapter.heading))).collect();
    let citing = pattern!(
        r#"(?:[Ss]ee (?:the )?|§ ?)["“*]+([^"”*\n]+)["”*]"#,
        r#"|["“*]([^"”*\n]+)["”*]+ (?:section|above|below)"#,
        r"|[Ss]ee (?:the )?([^.,;()\n]+?)(?: section)? (?:above|below)",
    );
    let mut all = Vec::new();
    for found in citing.captures_iter(text) {
        let (_, [cited]) = found.extract();
        let Some(cited) = slug_prefix(cited) else { continue };
        if let Some((title, &heading)) = headings.range(cited.clone()..).next()
            && title.starts_with(&cited)
        {
            all.push(Citation { offset: found.get_match().start(), heading });
        }
    }
    all.sort_by_key(|citation| citation.heading);
    all
}
