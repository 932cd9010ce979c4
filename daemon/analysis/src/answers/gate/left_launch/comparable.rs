//! A statement in the form in which two versions of a project are compared.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_syntax::markdown::statements::{self, StatementKind, sentences};
use ctxc_syntax::text::lines::LineIndex;

use crate::fix::pointer::is_pointer;
use crate::prose::orders;

pub(super) struct ComparableStatement {
    pub path: Utf8PathBuf,
    pub line: usize,
    pub text: String,
    pub is_order: bool,
    /// The sentences, without what a move or a formatter changes. There is at least one.
    pub sentences: Vec<String>,
}

impl ComparableStatement {
    /// Returns the one statement that stands for a file of source code or data.
    pub fn whole_file(path: &Utf8Path) -> Self {
        let text = path.file_name().unwrap_or_default().to_owned();
        Self { path: path.to_owned(), line: 1, text, is_order: false, sentences: vec![path.to_string()] }
    }

    /// Returns the statements of Markdown that starts on `first_line` of its file. A heading counts only if it gives an
    /// order.
    pub fn all_in(path: &Utf8Path, markdown: &str, first_line: usize) -> Vec<Self> {
        let index = LineIndex::new(markdown);
        let mut all = Vec::new();
        for (statement, is_order) in orders::mark_statements(markdown) {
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
    let lines = written.lines().map(statements::without_marker).map(str::trim).filter(|line| !only_leads_to_text(line));
    let text = lines.collect::<Vec<_>>().join(" ");
    let targets = pattern!(r#"\]\([^()]*\)|\]\[[^\[\]]*\]|\b(?:href|src|srcset)=("[^"]*"|'[^']*')|(?-u:[\w.~-]*/)+"#);
    let text = targets.replace_all(&text, "");
    let decoration = pattern!(r"[\s*_`@|\[\]]|[.:!。：]+[*_]*\z");
    let bare = sentences(&text).map(|sentence| decoration.replace_all(sentence, "").to_lowercase());
    bare.filter(|sentence| sentence.contains(char::is_alphanumeric)).collect()
}

/// Whether the line is an import on its own, or the line that stands for moved text.
fn only_leads_to_text(line: &str) -> bool {
    pattern!(r"^@\S+$").is_match(line) || is_pointer(line)
}
