//! Imports that are themselves an order, as in "Always follow @style.md". All of such a file binds.

use ctxc_common::pattern;
use ctxc_project::documents::facts::Fact;
use ctxc_project::load::instructions::graph::ImportGraph;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_syntax::markdown::outline::BlockKind;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::words::{heads_orders, is_binding, points_ahead};

/// The lines on which a file has an import that is an order.
#[derive(Serialize, Deserialize)]
pub(crate) struct OrderedImports(Vec<usize>);

impl Fact for OrderedImports {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        let mut lines = Vec::new();
        let mut heading = "";
        let mut previous = "";
        for block in &prose.outline.blocks {
            let text = prose.source.text[block.span.clone()].trim_end();
            if block.is_heading() {
                heading = text;
            } else if text.contains('@') {
                let all_are_orders = leads_in_orders(previous)
                    || heads_orders(heading)
                    || block.kind == BlockKind::Paragraph && is_order(text);
                for (number, line) in (prose.source.line_at(block.span.start)..).zip(text.lines()) {
                    if line.contains('@') && (all_are_orders || is_order(line)) {
                        lines.push(number);
                    }
                }
            }
            previous = if block.kind == BlockKind::Paragraph { text } else { "" };
        }
        Self(lines)
    }
}

/// Whether the paragraph ends with an order that is about what follows it.
fn leads_in_orders(paragraph: &str) -> bool {
    let last_sentence = paragraph.trim_end_matches(['.', '*']).rsplit(". ").next().unwrap_or_default();
    is_order(last_sentence) && (last_sentence.ends_with([':', '：']) || points_ahead(last_sentence))
}

fn is_order(text: &str) -> bool {
    let for_every_task = pattern!(
        r"(?i-u:\b(?:before (?:any|every|each|all|starting|you start)|(?:every|each) (?:task|session|conversation)|in full|at all times|read \w* ?first)\b)"
    );
    is_binding(text) || for_every_task.is_match(text)
}

/// Returns the positions of the files that are imported by an order.
pub(crate) fn ordered_files(graph: &ImportGraph) -> FxHashSet<usize> {
    let mut ordered_lines = FxHashSet::default();
    for (position, file) in graph.files.iter().enumerate().filter(|(_, file)| !file.doc.imports.is_empty()) {
        let OrderedImports(lines) = file.facts().get();
        ordered_lines.extend(lines.into_iter().map(|line| (position, line)));
    }
    let mut ordered = FxHashSet::default();
    for file in 0..graph.files.len() {
        if graph.incoming_imports(file).iter().any(|(from, import)| ordered_lines.contains(&(*from, import.line))) {
            ordered.insert(file);
        }
    }
    ordered
}
