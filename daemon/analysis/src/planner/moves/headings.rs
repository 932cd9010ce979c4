//! The names by which a user picks a section: what follows the `#` in `FILE#HEADING`.

use ctxc_project::error::Error;

use crate::fix::Editor;
use crate::fix::markdown::anchors;
use crate::fix::markdown::chapters::Chapter;
use crate::fix::markdown::titles::slug_prefix;
use crate::fix::moves::Passage;

const MAX_NAMED_HEADINGS: usize = 5;

/// How well a name fits a heading. The best fit comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HeadingFit {
    TitleOrLine,
    Anchor,
    SameWords,
    FirstWords,
}

/// Returns a name that fits this section alone, and needs no quotes in a shell. A whole file has none.
pub(super) fn unique_name(passage: &Passage) -> Option<String> {
    let chapter = passage.chapter.as_ref()?;
    let stem = anchors::stem(&chapter.title);
    let namesakes = passage.text.structure().anchors.count(&stem, 0..usize::MAX);
    if namesakes == 1 && stem.contains(char::is_alphanumeric) {
        return Some(stem);
    }
    Some(line_name(passage, chapter))
}

fn line_name(passage: &Passage, chapter: &Chapter) -> String {
    format!("L{}", passage.text.index.line_at(chapter.heading))
}

/// Finds a section by its title, its anchor, the words that its title starts with, or `L` and the line of its heading.
pub(super) fn find_chapter(editor: &Editor, whole: &Passage, written: &str) -> Result<Chapter, Error> {
    let file = editor.show(&whole.file.file.path);
    let chapters = if whole.file.is_markdown() { &whole.text.structure().chapters[..] } else { &[] };
    let written = written.trim_start_matches('#').trim();
    let fits: Vec<_> = chapters.iter().filter_map(|chapter| Some((fit(whole, chapter, written)?, chapter))).collect();
    let Some(best_fit) = fits.iter().map(|(fit, _)| *fit).min() else {
        let nearest = chapters.iter().min_by_key(|chapter| strsim::levenshtein(&chapter.title, written));
        let hint = nearest.map(|nearest| format!("; the nearest is \"{}\"", nearest.title)).unwrap_or_default();
        return Err(Error(format!("{file} has no heading \"{written}\"{hint}")));
    };
    let best: Vec<_> = fits.into_iter().filter(|(fit, _)| *fit == best_fit).map(|(_, chapter)| chapter).collect();
    if let [only] = best[..] {
        return Ok(only.clone());
    }
    let named = best.iter().take(MAX_NAMED_HEADINGS);
    let lines: Vec<_> = named.map(|chapter| format!("{file}#{}", line_name(whole, chapter))).collect();
    Err(Error(format!("{} headings fit \"{written}\"; name one by its line: {}", best.len(), lines.join(", "))))
}

fn fit(whole: &Passage, chapter: &Chapter, written: &str) -> Option<HeadingFit> {
    if chapter.title == written || line_name(whole, chapter) == written {
        return Some(HeadingFit::TitleOrLine);
    }
    if anchors::stem(&chapter.title) == written {
        return Some(HeadingFit::Anchor);
    }
    let title_words = slug_prefix(&chapter.title)?;
    let written_words = slug_prefix(written)?;
    if title_words == written_words {
        Some(HeadingFit::SameWords)
    } else if title_words.starts_with(&written_words) {
        Some(HeadingFit::FirstWords)
    } else {
        None
    }
}
