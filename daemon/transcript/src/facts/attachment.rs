//! What Claude Code puts into the conversation by itself.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::facts::{Fact, Mark, Sink, Text, id_of, id_of_row, used};
use crate::hooks::{self, Hints};
use crate::row::{Row, Str, parsed};
use crate::thing::{Recorded, Sort, Thing};

/// The fields of all types that matter, but for hooks.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: Str<'a>,
    content: Option<&'a RawValue>,
    files: Option<&'a RawValue>,
    style: Option<&'a RawValue>,
    server: Option<Str<'a>>,
    filename: Option<Str<'a>>,
    condition: Option<Str<'a>>,
    names: Option<Vec<Str<'a>>>,
    #[serde(alias = "addedTypes")]
    added_names: Vec<Str<'a>>,
    #[serde(alias = "addedBlocks")]
    added_lines: Vec<Str<'a>>,
    failed_mcp_servers: Vec<Named<'a>>,
    system_prompt: Vec<Str<'a>>,
    cli_prefix: Option<Str<'a>>,
    #[serde(alias = "entries")]
    tools: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct File<'a> {
    path: Str<'a>,
    content: Str<'a>,
}

/// A tool, a server or a style.
#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Named<'a> {
    name: Str<'a>,
    schema: Option<&'a RawValue>,
    prompt: Option<Str<'a>>,
}

pub(super) fn facts(row: &Row, hints: &mut Hints, sink: Sink) {
    let Some(attachment) = row.attachment.and_then(parsed::<Attachment>) else { return };
    match &*attachment.kind {
        "instructions" => {
            sink(Fact::Records(Recorded::EVERYTHING));
            for file in attachment.files.and_then(parsed::<Vec<File>>).unwrap_or_default() {
                sink(Fact::Attached(Thing::new(Sort::File, &file.path), Text::Plain(&file.content)));
            }
        }
        "nested_memory" => {
            let Some(file) = attachment.content.and_then(parsed::<File>) else { return };
            let thing = Thing::new(Sort::File, &file.path);
            sink(used(id_of_row(row), thing.clone()));
            sink(Fact::Attached(thing, Text::Plain(&file.content)));
        }
        "output_style_instructions" => {
            if let Some(Named { name, prompt: Some(prompt), .. }) = attachment.style.and_then(parsed) {
                sink(Fact::Attached(Thing::new(Sort::Style, &name), Text::Plain(&prompt)));
            }
        }
        "skill_listing" => {
            sink(Fact::Records(Recorded::SKILLS));
            let listing: Str = attachment.content.and_then(parsed).unwrap_or_default();
            for (name, line) in skill_lines(&listing, attachment.names.as_deref()) {
                sink(Fact::Attached(Thing::of_skill(name), Text::Plain(line)));
            }
        }
        "agent_listing_delta" => {
            sink(Fact::Records(Recorded::AGENTS));
            attachment.additions(|name| Thing::new(Sort::Agent, name), sink);
        }
        "mcp_instructions_delta" => attachment.additions(|name| Thing::new(Sort::Server, name), sink),
        "deferred_tools_delta" => {
            attachment.additions(Thing::of_tool, sink);
            for server in &attachment.failed_mcp_servers {
                // It is announced again after each compaction.
                let id = id_of(&[row.session_id.as_deref().unwrap_or(id_of_row(row)), &server.name]);
                sink(Fact::Marked { id, thing: Thing::new(Sort::Server, &server.name), mark: Mark::Failed });
            }
        }
        "deferred_tools_record" => attachment.tools().for_each(|(thing, schema)| sink(Fact::Attached(thing, schema))),
        "prompt_snapshot" => {
            sink(Fact::Records(Recorded::EVERYTHING));
            let prompt = attachment.cli_prefix.iter().chain(&attachment.system_prompt);
            let prompt = prompt.map(|part| (Thing::new(Sort::SystemPrompt, "Claude Code"), Text::Plain(part)));
            sink(Fact::Prompt {
                parts: prompt.chain(attachment.tools()).collect(),
                has_tools: attachment.tools.is_some(),
            });
        }
        "edited_text_file" => attachment.filename.iter().for_each(|path| sink(Fact::Edited(path))),
        "mcp_resource" => {
            attachment.server.iter().for_each(|server| sink(used(id_of_row(row), Thing::new(Sort::Server, server))));
        }
        "goal_status" => attachment.condition.iter().for_each(|condition| hints.add_goal(condition)),
        kind if kind.starts_with("hook_") => hooks::of_attachment(row, kind, hints, sink),
        _ => {}
    }
}

impl<'a> Attachment<'a> {
    /// What a later delta removes stays in the conversation, and so in the count.
    fn additions(&self, thing: fn(&str) -> Thing, sink: Sink) {
        for (index, name) in self.added_names.iter().enumerate() {
            sink(Fact::Attached(thing(name), Text::Plain(self.added_lines.get(index).unwrap_or(name))));
        }
    }

    fn tools(&self) -> impl Iterator<Item = (Thing, Text<'a>)> {
        self.tools.iter().flatten().filter_map(|&tool| {
            let Named { name, schema, .. } = parsed(tool)?;
            Some((Thing::of_tool(&name), Text::Json(schema.unwrap_or(tool).get())))
        })
    }
}

/// Each name with its entry, which can run over several lines and have a list of its own.
fn skill_lines<'l>(listing: &'l str, names: Option<&[Str]>) -> Vec<(&'l str, &'l str)> {
    let is_listed = |name: &str| match names {
        Some(names) => names.iter().any(|known| &**known == name),
        None => !name.is_empty() && !name.contains(char::is_whitespace),
    };
    let name_in = |line: &'l str| {
        let label = line.strip_prefix("- ")?.split(": ").next()?.trim_end();
        [label, label.split(" (").next()?].into_iter().find(|name| is_listed(name))
    };
    let (mut starts, mut offset) = (Vec::new(), 0);
    for line in listing.split_inclusive('\n') {
        starts.extend(name_in(line).map(|name| (name, offset)));
        offset += line.len();
    }
    let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([listing.len()]);
    starts.iter().zip(ends).map(|(&(name, start), end)| (name, listing[start..end].trim_end())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_keeps_its_own_lines_and_lists() {
        let listing = "- a: One.\nUse for:\n- two things: x\n- kit:b\n- kit:c (c): Three.";
        let expected =
            [("a", "- a: One.\nUse for:\n- two things: x"), ("kit:b", "- kit:b"), ("kit:c", "- kit:c (c): Three.")];
        assert_eq!(skill_lines(listing, None), expected);

        let names: Vec<Str> = serde_json::from_str(r#"["my skill"]"#).unwrap();
        assert_eq!(skill_lines("- my skill: A.\n- b: B.", Some(&names)), [("my skill", "- my skill: A.\n- b: B.")]);
    }
}
