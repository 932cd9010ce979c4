//! A text that can move: a whole file, or a section with its subsections.

use std::cell::OnceCell;
use std::rc::Rc;

use camino::Utf8Path;
use ctxc_common::pattern;
use ctxc_project::error::Error;
use ctxc_project::model::instruction::Instruction;
use ctxc_proto::edit::Order;
use ctxc_proto::entry::Kind;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use ctxc_syntax::text::source::excerpt;
use ctxc_syntax::tokens::Tokens;

use crate::fix::markdown::chapters::Chapter;
use crate::fix::{Editor, FileText};
use crate::prose::orders::{self, FoundOrder};

const MAX_QUOTED: usize = 300;

pub(crate) struct Passage<'a> {
    pub file: &'a Instruction,
    /// The text of the whole file.
    pub text: Rc<FileText>,
    pub span: Span,
    /// The section, or `None` if the passage is the whole file.
    pub chapter: Option<Chapter>,
    found_orders: OnceCell<Vec<FoundOrder>>,
}

impl<'a> Passage<'a> {
    pub fn whole(editor: &Editor, file: &'a Instruction) -> Result<Self, Error> {
        let text = editor.required_text(&file.file.real)?;
        Ok(Self { file, span: 0..text.body().len(), text, chapter: None, found_orders: OnceCell::new() })
    }

    /// Returns a section of the same file.
    pub fn section(&self, chapter: &Chapter) -> Self {
        Self {
            file: self.file,
            text: self.text.clone(),
            span: chapter.span.clone(),
            chapter: Some(chapter.clone()),
            found_orders: OnceCell::new(),
        }
    }

    pub fn is_rule_file(&self) -> bool {
        self.chapter.is_none() && self.file.kind == Kind::RuleFile
    }

    pub fn is_import(&self) -> bool {
        self.chapter.is_none() && self.file.kind == Kind::Import
    }

    /// Returns the title of a section. A whole file has none.
    pub fn title(&self) -> Option<&str> {
        Some(&self.chapter.as_ref()?.title)
    }

    pub fn own_text(&self) -> &str {
        &self.text.body()[self.span.clone()]
    }

    pub fn name(&self, editor: &Editor) -> String {
        let file = editor.show(&self.file.file.path);
        match self.title() {
            Some(title) => format!("\"{title}\" from {file}"),
            None => file,
        }
    }

    /// Counts the passage's tokens, without those of the files that it imports.
    pub fn own_tokens(&self, editor: &Editor) -> usize {
        let tokens = match self.chapter {
            Some(_) => Tokens::count(&Prose::new(self.own_text().as_bytes(), ReadAs::Instructions).sent),
            None => self.file.doc.tokens,
        };
        editor.counted.count(tokens)
    }

    /// Returns the files that are sent only because this text imports them, at first or second hand.
    pub fn dependents<'e>(&self, editor: &Editor<'e>) -> Vec<&'e Instruction> {
        let graph = editor.import_graph();
        let Some(own) = graph.position(&self.file.file.real) else { return Vec::new() };
        if self.chapter.is_none() {
            return graph.with_dependents(own)[1..].iter().map(|&position| &graph.files[position]).collect();
        }
        let folder = self.file.file.real.parent().unwrap_or(&self.file.file.real);
        let imports = &self.file.doc.imports;
        let first = imports.partition_point(|import| import.span.start < self.span.start);
        let mut positions = Vec::new();
        for import in imports[first..].iter().take_while(|import| import.span.start < self.span.end) {
            let path = editor.loaded.site.import_path(&import.target, folder);
            let Some(imported) = path.and_then(|path| graph.position(&path)) else { continue };
            let mut ways = graph.incoming_imports(imported).iter();
            let is_only_here = ways.all(|(from, import)| *from == own && self.span.contains(&import.span.start));
            if is_only_here && graph.files[imported].kind == Kind::Import {
                positions.extend(graph.with_dependents(imported));
            }
        }
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| &graph.files[position]).collect()
    }

    /// Returns the orders with their whole quotes. They are kept, since a move and its doubts both ask for them, for each
    /// destination that is tried.
    pub(super) fn found_orders(&self) -> &[FoundOrder] {
        self.found_orders.get_or_init(|| orders::find(self.own_text()))
    }

    /// Returns the orders as replies have them. In source code and data, "never" seldom orders anyone, so only an order
    /// for every task counts there.
    pub fn orders(&self) -> Vec<Order> {
        let is_prose = is_prose(&self.file.file.real);
        let mut orders = Vec::new();
        for order in self.found_orders().iter().filter(|order| is_prose || order.is_for_every_task) {
            orders.push(Order {
                path: self.file.file.path.clone(),
                line: self.text.index.line_at(self.span.start + order.span.start),
                text: excerpt(&order.quote, MAX_QUOTED),
                for_every_task: order.is_for_every_task,
            });
        }
        orders
    }
}

/// Whether the file's name says that it is prose, as opposed to source code or data.
pub(crate) fn is_prose(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_build_file = pattern!(r"(?i)^(?:[a-z]+file|requirements.*\.txt|cmakelists\.txt)$").is_match(name);
    pattern!(r"(?i)\.(?:md|txt|text|rst|adoc|markdown|mdc|org)$|^\.?[^.]+$").is_match(name) && !is_build_file
}
