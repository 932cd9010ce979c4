//! The `<example>` blocks in an agent's description move to its prompt.

use ctxc_syntax::frontmatter::edit::{parsed, set_field};
use ctxc_syntax::text::lines::line_end;

use crate::rules::prelude::*;

/// Between two examples, more than this is a sentence of the description, and stays in it.
const MAX_LABEL_CHARACTERS: usize = 40;
/// In the prompt, they would else read as conversations that the agent is to imitate.
const HEADING: &str = "## Examples of when you are called";

static TO_BODY: FixKind = FixKind { name: "examples-to-body", phase: Phase::ById, joined_title: None };

pub(super) fn offer(agent: &Agent) -> Option<LazyFix> {
    if !agent.is_loaded() || !agent.doc.text_field("description")?.contains("</example>") {
        return None;
    }
    let (name, file) = (agent.name.clone(), agent.file.clone());
    Some(LazyFix::new(&TO_BODY, move |editor| {
        let edit = editor.rewrite(&file, with_examples_in_body)?;
        let title = format!("Move the examples of the agent {name} from its description into its prompt");
        let price = "Claude no longer sees the examples when it decides whether to call the agent.";
        Some(Fix::new(editor.show(&file.path), title, [edit]).doubt(price))
    }))
}

fn with_examples_in_body(text: &str) -> Option<String> {
    // Claude Code reads a literal `\n` in an agent's description as a line break.
    let description = parsed(text).scalar("description")?.replace("\\n", "\n");
    let (stays, examples) = split(&description)?;
    let newline = line_end(text);
    let added = format!("\n\n{HEADING}\n\n{examples}\n").replace('\n', newline);
    Some(set_field(text, "description", &stays).ok()?.trim_end().to_owned() + &added)
}

/// What stays in the description, and the examples with their labels. `None` if nothing would stay.
fn split(description: &str) -> Option<(String, String)> {
    let (mut stays, mut examples) = (Vec::new(), Vec::new());
    let mut done = 0;
    for block in pattern!(r"(?s)<examples>.*?</examples>|<example\b[^<>]*>.*?</example>").find_iter(description) {
        let before = &description[done..block.start()];
        let is_label = done > 0 && before.trim().chars().count() <= MAX_LABEL_CHARACTERS;
        let label_start = if is_label { 0 } else { start_of_label(before) };
        stays.push(before[..label_start].trim());
        examples.push(description[done + label_start..block.end()].trim());
        done = block.end();
    }
    stays.push(description[done..].trim());
    stays.retain(|part| !part.is_empty());
    if stays.is_empty() || examples.is_empty() { None } else { Some((stays.join(" "), examples.join("\n\n"))) }
}

/// Of a last sentence such as "For example:", and the list marker after it.
fn start_of_label(text: &str) -> usize {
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
        let (stays, examples) = split(&description).unwrap();
        assert_eq!(stays, format!("Reviews code. {rule}"));
        assert_eq!(examples, "Examples:\n- <example>A</example>\n\n- <example>B</example>\n\n<example>C</example>");
        assert_eq!(split("<example>A</example>"), None);
    }
}
