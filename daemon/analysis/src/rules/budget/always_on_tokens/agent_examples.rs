//! The fix that moves the `<example>` blocks in an agent's description into its prompt.

use ctxc_syntax::frontmatter::edit::{parsed, set_field};
use ctxc_syntax::frontmatter::with_line_breaks;
use ctxc_syntax::text::lines::line_end;

use crate::rules::prelude::*;

/// Longer text between two examples is no label but a sentence of the description, and stays there.
const MAX_LABEL_CHARACTERS: usize = 40;
/// Without this heading, the examples would read as conversations that the agent is to imitate.
const HEADING: &str = "## Examples of when you are called";

static TO_BODY: FixKind = FixKind { name: "examples-to-body", phase: Phase::ById, joined_title: None };

pub(super) fn offer(agent: &Agent) -> Option<LazyFix> {
    if !agent.is_loaded() || !agent.doc.text_field("description")?.contains("</example>") {
        return None;
    }
    let name = agent.name.clone();
    let file = agent.file.clone();
    Some(LazyFix::new(&TO_BODY, move |editor| {
        let edit = editor.rewrite(&file, with_examples_in_body)?;
        let title = format!("Move the examples of the agent {name} from its description into its prompt");
        let price = "Claude no longer sees the examples when it decides whether to call the agent.";
        Some(Fix::new(editor.show(&file.path), title, [edit]).doubt(price))
    }))
}

fn with_examples_in_body(text: &str) -> Option<String> {
    let description = with_line_breaks(parsed(text).scalar("description")?);
    let SplitDescription { kept, examples } = split(&description)?;
    let added = format!("\n\n{HEADING}\n\n{examples}\n").replace('\n', line_end(text));
    let shortened = set_field(text, "description", &kept).ok()?;
    Some(format!("{}{added}", shortened.trim_end()))
}

#[derive(Debug, PartialEq)]
struct SplitDescription {
    /// The sentences that stay in the description.
    kept: String,
    /// The examples, with their labels.
    examples: String,
}

/// Returns `None` if there is no example, or nothing but examples.
fn split(description: &str) -> Option<SplitDescription> {
    let mut kept = Vec::new();
    let mut examples = Vec::new();
    let mut done = 0;
    for block in pattern!(r"(?s)<examples>.*?</examples>|<example\b[^<>]*>.*?</example>").find_iter(description) {
        let before = &description[done..block.start()];
        let is_all_label = done > 0 && before.trim().chars().count() <= MAX_LABEL_CHARACTERS;
        let label_start = if is_all_label { 0 } else { closing_label_start(before) };
        kept.push(before[..label_start].trim());
        examples.push(description[done + label_start..block.end()].trim());
        done = block.end();
    }
    kept.push(description[done..].trim());
    kept.retain(|part| !part.is_empty());
    if kept.is_empty() || examples.is_empty() {
        return None;
    }
    Some(SplitDescription { kept: kept.join(" "), examples: examples.join("\n\n") })
}

/// Returns where a last sentence such as "For example:", or a last list marker, starts. Without one, it is the end.
fn closing_label_start(text: &str) -> usize {
    let label = pattern!(r"(?:[.!?]\s|。|\n)\s*([^.!?。\n]{1,40}[:：][*\s-]*(?:1\.\s*)?)\z|(\n\s*(?:[-*]|1\.)\s*)\z");
    let found = label.captures(text).and_then(|found| found.get(1).or(found.get(2)));
    found.map_or(text.len(), |label| label.start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn examples_take_their_labels_along_and_sentences_stay() {
        let rule = "Never call it for a change that touches only the documentation.";
        let description = format!(
            "Reviews code. Examples:\n- <example>A</example>\n- <example>B</example> {rule} <example>C</example>"
        );
        let SplitDescription { kept, examples } = split(&description).unwrap();
        assert_eq!(kept, format!("Reviews code. {rule}"));
        assert_eq!(examples, "Examples:\n- <example>A</example>\n\n- <example>B</example>\n\n<example>C</example>");
        assert_eq!(split("<example>A</example>"), None);
    }
}
