//! Moving text between files without breaking its links.

use std::ops::Range;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_common::pattern::Pattern;
use rustc_hash::FxHashMap;

use super::file_text::line_end;
use super::intent::marked_block;
use super::splice::{self, Splice};
use crate::claude_code::ClaudeCode;
use crate::parse::imports::Import;
use crate::parse::links::relative_target;
use crate::parse::outline::Outline;
use crate::parse::source::Source;
use crate::parse::{frontmatter, imports};
use crate::paths::{normalized, relative_link};

/// `text` as it must read in the folder `to`, having been written for the folder `from`.
pub(crate) fn relinked(text: &str, from: &Utf8Path, to: &Utf8Path) -> String {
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
        if from == to || is_literal || relative_target(target.as_str()).is_none() && !target.as_str().starts_with("../")
        {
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

fn markdown_path() -> &'static Pattern {
    pattern!(r#"[^\s()\[\]<>`'"@*]+\.md\b"#)
}

/// Whatever in the text looks like the path of a Markdown file.
pub(super) fn markdown_paths(text: &str) -> impl Iterator<Item = &str> {
    markdown_path().find_iter(text).map(|path| path.as_str())
}

/// `text`, whose paths start at `base`, with those of moved files naming their new places.
pub(super) fn repointed(text: &str, base: &Utf8Path, new_places: &FxHashMap<&Utf8Path, &Utf8Path>) -> String {
    let repoint = |found: &regex::Captures| match new_places.get(&*normalized(&base.join(&found[0]))) {
        Some(to) => relative_link(base, to),
        None => found[0].to_owned(),
    };
    markdown_path().replace_all(text, repoint).into_owned()
}

/// What ties the parts of a file to it: imports, links within the file, arguments, and another tool's marks.
pub(crate) struct Ties<'a> {
    text: &'a str,
    claude: &'a ClaudeCode,
    has_definitions: bool,
    /// From the first link to each anchor up to the last.
    anchor_links: FxHashMap<&'a str, Range<usize>>,
    marked: Range<usize>,
}

impl<'a> Ties<'a> {
    pub fn of(text: &'a str, claude: &'a ClaudeCode) -> Self {
        let mut anchor_links = FxHashMap::<_, Range<usize>>::default();
        for link in pattern!(r"\(#[^()\n]*\)").find_iter(text) {
            anchor_links.entry(&text[link.start() + 2..link.end() - 1]).or_insert(link.range()).end = link.end();
        }
        let marked = marked_block(text);
        Self {
            text,
            claude,
            has_definitions: pattern!(r"(?m)^ {0,3}\[[^\]]+\]: ").is_match(text),
            anchor_links,
            marked,
        }
    }

    pub fn is_marked(&self, span: &Range<usize>) -> bool {
        span.start < self.marked.end && self.marked.start < span.end
    }

    /// Whether the lines can stand in another file.
    pub fn let_go(&self, span: &Range<usize>) -> bool {
        let part = &self.text[span.clone()];
        let has_imports =
            imports::find(&Source::decode(part.as_bytes()), 0, self.claude).iter().any(|import| import.looks_like_file);
        let is_bound = pattern!(r"\]\(#|\$ARGUMENTS|\$\{CLAUDE_|!`").is_match(part);
        let is_all = || self.text[..span.start].trim().is_empty() && self.text[span.end..].trim().is_empty();
        let is_linked_to = Outline::parse(part, 0).headings(part).any(|(_, _, title)| {
            let anchor: String =
                title.to_lowercase().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c)).collect();
            let links = self.anchor_links.get(&*anchor.replace(' ', "-"));
            links.is_some_and(|links| links.start < span.start || links.end > span.end)
        });
        !(has_imports || is_bound || self.is_marked(span) || (self.has_definitions && !is_all()) || is_linked_to)
    }
}

/// A section with all its subsections.
#[derive(Clone)]
pub(crate) struct Chapter {
    pub title: String,
    pub span: Range<usize>,
    level: u8,
    heading_end: usize,
    /// The titles of those that it lies in, outermost first. That of the whole file is not among them.
    pub within: Vec<String>,
}

impl Chapter {
    /// Its text as it must read in the file `to`, having stood in the file `from`. It takes the headings above it along.
    pub fn moved(&self, text: &str, from: &Utf8Path, to: &Utf8Path) -> Option<String> {
        let newline = line_end(text);
        let above = if self.within.is_empty() {
            String::new()
        } else {
            format!("# {}{newline}{newline}", self.within.join(" / "))
        };
        Some(above + &relinked(text[self.span.clone()].trim_end(), from.parent()?, to.parent()?) + newline)
    }

    /// The heading stays, with these lines in place of its text.
    pub fn replaced_by(&self, text: &str, lines: &str) -> Splice {
        let newline = line_end(text);
        let (start, before) = (text[..self.heading_end].trim_end().len(), newline.repeat(2));
        let gap = if self.span.end == text.len() { "" } else { newline };
        Splice::new(start..self.span.end, [&before, &*lines.replace('\n', newline), newline, gap].concat())
    }
}

/// One for each heading, in order.
pub(crate) fn sections(text: &str) -> Vec<Chapter> {
    let outline = Outline::parse(text, frontmatter::body_start(text));
    let headings: Vec<_> = outline.headings(text).collect();
    let has_title = headings.split_first().is_some_and(|(first, rest)| rest.iter().all(|next| next.0 > first.0));
    let (mut all, mut open) = (Vec::<Chapter>::new(), Vec::<usize>::new());
    for (level, span, title) in headings {
        while let Some(ended) = open.pop_if(|outer| all[*outer].level >= level) {
            all[ended].span.end = span.start;
        }
        let within = open.iter().skip(has_title.into()).map(|&outer| all[outer].title.clone()).collect();
        open.push(all.len());
        all.push(Chapter {
            title: title.to_owned(),
            span: span.start..text.len(),
            level,
            heading_end: span.end,
            within,
        });
    }
    all
}

/// The sections at the shallowest level that the file has more than one of.
pub(crate) fn chapters(text: &str) -> Vec<Chapter> {
    let mut all = sections(text);
    let level = (1..=3).find(|level| all.iter().filter(|section| section.level == *level).count() > 1).unwrap_or(2);
    all.retain(|section| section.level == level);
    all
}

/// Some lines of the file `from`, as they must read in the file `to`. What they import there, they only name here.
pub(crate) fn quoted_in(lines: &str, from: &Utf8Path, to: &Utf8Path, claude: &ClaudeCode) -> Option<String> {
    let lines = &*lines.replace("](#", &format!("]({}#", from.file_name()?.replace(' ', "%20")));
    let (from, to) = (from.parent()?, to.parent()?);
    let imports = imports::find(&Source::decode(lines.as_bytes()), 0, claude);
    let as_path = |import: &Import| {
        let is_relative = !import.target.starts_with(['~', '/']);
        let path = if is_relative {
            relative_link(to, &normalized(&from.join(&import.target)))
        } else {
            import.target.clone()
        };
        Splice::new(import.span.start - 1..import.span.end, format!("`{path}`"))
    };
    let splices: Vec<_> = imports.iter().filter(|import| import.looks_like_file).map(as_path).collect();
    splice::fit(lines, &splices).then(|| relinked(&splice::spliced(lines, &splices), from, to))
}

/// A file or folder name for a title.
pub(crate) fn slug(title: &str) -> Option<String> {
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
    fn quoted_lines_lead_back_to_their_file_and_import_nothing() {
        let quoted =
            quoted_in("[a](#b), @c.md", "/p/docs/d.md".into(), "/p/CLAUDE.md".into(), &crate::claude_code::LATEST);
        assert_eq!(quoted.as_deref(), Some("[a](docs/d.md#b), `docs/c.md`"));
    }

    #[test]
    fn links_follow_the_text_but_code_and_urls_stay() {
        let text = "[a](a.md#x) ![b](../b.png) [c](https://c.md) [d](#d) `[e](e.md)` `references/f.md`\n\n[g]: g.md\n";
        let expected =
            "[a](../a.md#x) ![b](../../b.png) [c](https://c.md) [d](#d) `[e](e.md)` `f.md`\n\n[g]: ../g.md\n";
        assert_eq!(relinked(text, "/p/s".into(), "/p/s/references".into()), expected);
    }
}
