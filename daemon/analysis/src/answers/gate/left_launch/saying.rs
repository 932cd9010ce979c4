//! A statement in the form in which two versions of a project are compared.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::statements::{self, StatementKind, sentences};
use ctxc_syntax::text::lines::LineIndex;
use rustc_hash::FxHashSet;

use crate::fix::pointer::is_pointer;
use crate::prose::orders;

pub(super) struct Saying {
    pub path: Utf8PathBuf,
    pub line: usize,
    pub text: String,
    pub is_order: bool,
    /// Without what a move or a formatter changes. There is at least one.
    pub sentences: Vec<String>,
}

impl Saying {
    /// Source code and data are accounted for as a whole.
    pub fn whole_file(path: &Utf8Path) -> Self {
        let text = path.file_name().unwrap_or_default().to_owned();
        Self { path: path.to_owned(), line: 1, text, is_order: false, sentences: vec![path.to_string()] }
    }

    /// Of Markdown that starts on `first_line` of its file. Headings say nothing by themselves, unless they give an order.
    pub fn all_in(path: &Utf8Path, markdown: &str, first_line: usize) -> Vec<Self> {
        let index = LineIndex::of(markdown);
        let orders: FxHashSet<_> = orders::find(markdown).into_iter().map(|order| order.span.start).collect();
        let mut all = Vec::new();
        for statement in statements::find(markdown, frontmatter::body_start(markdown)) {
            let is_order = orders.contains(&statement.span.start);
            let written = &markdown[statement.span.clone()];
            let sentences = match statement.kind {
                StatementKind::Heading(_) if !is_order => continue,
                StatementKind::Code => vec![written.split_whitespace().collect()],
                _ => comparable_sentences(written),
            };
            if !sentences.is_empty() {
                let line = first_line + index.line_at(statement.span.start) - 1;
                all.push(Self {
                    path: path.to_owned(),
                    line,
                    text: statement.on_one_line(markdown),
                    is_order,
                    sentences,
                });
            }
        }
        all
    }
}

fn comparable_sentences(written: &str) -> Vec<String> {
    // An import on a line of its own, and the line that stands for moved text, only lead to text.
    let leads_on = |line: &str| pattern!(r"^@\S+$").is_match(line) || is_pointer(line);
    let lines = written.lines().map(statements::without_marker).map(str::trim).filter(|line| !leads_on(line));
    let text = lines.collect::<Vec<_>>().join(" ");
    let targets = pattern!(r#"\]\([^()]*\)|\]\[[^\[\]]*\]|\b(?:href|src|srcset)=("[^"]*"|'[^']*')|(?-u:[\w.~-]*/)+"#);
    let text = targets.replace_all(&text, "");
    let bare = |sentence| pattern!(r"[\s*_`@|\[\]]|[.:!。：]+[*_]*\z").replace_all(sentence, "").to_lowercase();
    sentences(&text).map(bare).filter(|sentence| sentence.contains(char::is_alphanumeric)).collect()
}
