//! Moving text between files without breaking its links.

use std::ops::Range;

use camino::Utf8Path;

use crate::parse::markdown::Outline;
use crate::parse::pattern;
use crate::parse::skill::relative_target;
use crate::parse::source::{Lines, Source};
use crate::parse::{frontmatter, imports};
use crate::paths::{normalized, relative_link};

/// With their line ends.
pub(super) fn span_of(text: &str, lines: Lines) -> Range<usize> {
    let offset = |count: usize| text.split_inclusive('\n').take(count).map(str::len).sum();
    offset(lines.first - 1)..offset(lines.last)
}

/// `text` as it must read in the folder `to`, having been written for the folder `from`.
pub(super) fn relinked(text: &str, from: &Utf8Path, to: &Utf8Path) -> String {
    let outline = Outline::parse(text, frontmatter::body_start(text));
    // Inline links, link definitions, and the bare `references/` paths of skills.
    let targets = pattern!(
        r"(?m)\]\(<([^>\n]+)>|\]\(([^\s()<>]+)|^ {0,3}\[[^\]^]+\]: +<?([^\s<>]+)|(?:^|[ `])(references/[^\s`)]+\.[a-z]+)"
    );
    let relinked = targets.replace_all(text, |found: &regex::Captures| {
        let whole = found.get_match();
        let Some((group, target)) = found.iter().enumerate().skip(1).find_map(|(group, target)| Some((group, target?)))
        else {
            return whole.as_str().to_owned();
        };
        let is_literal = if group == 4 { outline.in_fence(target.start()) } else { outline.in_code(target.start()) };
        if from == to || is_literal || relative_target(target.as_str()).is_none() {
            return whole.as_str().to_owned();
        }
        let (path, fragment) = target.as_str().split_at(target.as_str().find(['#', '?']).unwrap_or(target.len()));
        [
            &text[whole.start()..target.start()],
            &relative_link(to, &normalized(&from.join(path))),
            fragment,
            &text[target.end()..whole.end()],
        ]
        .concat()
    });
    relinked.into_owned()
}

/// `text`, whose paths start at `base`, with those that name `from` now naming `to`.
pub(super) fn repointed(text: &str, base: &Utf8Path, from: &Utf8Path, to: &Utf8Path) -> String {
    let paths = pattern!(r#"[^\s()\[\]<>`'"@*]+\.md\b"#);
    let repoint = |found: &regex::Captures| {
        if normalized(&base.join(&found[0])) == from { relative_link(base, to) } else { found[0].to_owned() }
    };
    paths.replace_all(text, repoint).into_owned()
}

/// Whether the lines can stand in another file. Imports, links within the file and arguments
/// all depend on where they are.
pub(super) fn is_movable(text: &str, span: &Range<usize>) -> bool {
    let (part, rest) = (&text[span.clone()], [&text[..span.start], &text[span.end..]].concat());
    let has_imports = imports::find(&Source::decode(part.as_bytes()), 0).iter().any(|import| import.looks_like_file());
    let is_bound = pattern!(r"\]\(#|\$ARGUMENTS|\$\{CLAUDE_|!`").is_match(part);
    let has_definitions = pattern!(r"(?m)^ {0,3}\[[^\]]+\]: ").is_match(text) && !rest.trim().is_empty();
    let is_linked_to = Outline::parse(part, 0).headings(part).any(|(_, _, title)| {
        let anchor: String =
            title.to_lowercase().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c)).collect();
        rest.contains(&format!("(#{})", anchor.replace(' ', "-")))
    });
    !(has_imports || is_bound || has_definitions || is_linked_to)
}

/// A top-level section with all its subsections.
pub(super) struct Chapter {
    pub title: String,
    pub span: Range<usize>,
    pub heading_end: usize,
}

/// The sections at the shallowest level that the file has more than one of.
pub(super) fn chapters(text: &str) -> Vec<Chapter> {
    let outline = Outline::parse(text, frontmatter::body_start(text));
    let headings: Vec<_> = outline.headings(text).collect();
    let level = (1..=3).find(|level| headings.iter().filter(|heading| heading.0 == *level).count() > 1).unwrap_or(2);
    let chapter = |(index, (_, span, title)): (usize, &(u8, &Range<usize>, &str))| Chapter {
        title: (*title).to_owned(),
        span: span.start
            ..headings[index + 1..].iter().find(|next| next.0 <= level).map_or(text.len(), |next| next.1.start),
        heading_end: span.end,
    };
    headings.iter().enumerate().filter(|(_, heading)| heading.0 == level).map(chapter).collect()
}

/// A file or folder name for a title.
pub(super) fn slug(title: &str) -> Option<String> {
    let title = title.to_lowercase();
    let words: Vec<_> = title
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .skip_while(|word| word.parse::<u32>().is_ok())
        .take(5)
        .collect();
    (!words.is_empty()).then(|| words.join("-").chars().take(48).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_follow_the_text_but_code_and_urls_stay() {
        let text = "[a](a.md#x) ![b](../b.png) [c](https://c.md) [d](#d) `[e](e.md)` `references/f.md`\n\n[g]: g.md\n";
        let expected =
            "[a](../a.md#x) ![b](../../b.png) [c](https://c.md) [d](#d) `[e](e.md)` `f.md`\n\n[g]: ../g.md\n";
        assert_eq!(relinked(text, "/p/s".into(), "/p/s/references".into()), expected);
    }
}
