//! An answer in the review such as `add Bash`, as a change to the agent's frontmatter.

use ctxc_common::bom;
use ctxc_project::claude::wiring::Wiring;
use ctxc_project::error::Error;
use ctxc_proto::audit::{ChangedTools, ToolChange, UnknownTool};
use ctxc_syntax::frontmatter::edit::{parsed, set_field};
use ctxc_syntax::frontmatter::{self, split_names};
use ctxc_syntax::text::splice::Splice;

use crate::project::LoadedProject;
use crate::rules::name_lists::near_miss;

const GRANTED: &str = "tools";
const DENIED: &str = "disallowedTools";

impl LoadedProject {
    pub fn change_tools(&self, text: &str, change: ToolChange, tools: &str) -> Result<ChangedTools, Error> {
        changed(text, change, tools, &self.loaded.claude.wiring)
    }
}

fn changed(text: &str, change: ToolChange, tools: &str, known: &Wiring) -> Result<ChangedTools, Error> {
    let fields = parsed(text);
    let [granted, denied] = [GRANTED, DENIED].map(|field| fields.names(field).unwrap_or_default());
    let named: Vec<_> = split_names(tools).collect();
    let inherits = granted.is_empty() || granted.contains(&"*");
    let (new_granted, new_denied) = match change {
        ToolChange::Set => (named.clone(), without(&denied, &named)),
        // A list of only these would take all the others away.
        ToolChange::Add if inherits => (granted.clone(), without(&denied, &named)),
        ToolChange::Remove if inherits => (granted.clone(), with(&denied, &named)),
        ToolChange::Add => (with(&granted, &named), without(&denied, &named)),
        ToolChange::Remove => {
            if let Some(absent) = named.iter().find(|name| !granted.iter().any(|tool| covers(name, tool))) {
                return Err(Error(format!("`{absent}` is not among its tools: {}", granted.join(", "))));
            }
            (without(&granted, &named), denied.clone())
        }
    };
    if new_granted.is_empty() && !granted.is_empty() {
        return Err(Error("an empty `tools` would give it every tool; leave at least one".to_owned()));
    }
    let mut text = text.to_owned();
    for (field, old, new) in [(GRANTED, &granted, &new_granted), (DENIED, &denied, &new_denied)] {
        if old != new {
            text = if new.is_empty() {
                without_field(&text, field)
            } else {
                set_field(&text, field, &new.join(", ")).map_err(|error| Error(error.to_string()))?
            };
        }
    }
    let new_names = named.iter().filter(|name| !granted.iter().chain(&denied).any(|tool| covers(name, tool)));
    Ok(ChangedTools { text, unknown: new_names.filter_map(|name| unknown(name, known)).collect() })
}

/// `Bash` covers `Bash(git *)`.
fn covers(name: &str, tool: &str) -> bool {
    tool.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
}

fn with<'a>(tools: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
    [tools, &without(more, tools)].concat()
}

fn without<'a>(tools: &[&'a str], unwanted: &[&str]) -> Vec<&'a str> {
    tools.iter().copied().filter(|tool| !unwanted.iter().any(|name| covers(name, tool))).collect()
}

fn without_field(text: &str, field: &str) -> String {
    let (bom, text) = bom::split(text);
    let entries = frontmatter::as_meant(text).map(|yaml| frontmatter::entries(text, yaml)).unwrap_or_default();
    let mut text = text.to_owned();
    for entry in entries.iter().rev().filter(|entry| entry.key == field) {
        let end = text[entry.range.end..].find('\n').map_or(entry.range.end, |at| entry.range.end + at + 1);
        text = Splice::new(entry.range.start..end, "").applied_to(&text);
    }
    [bom, &text].concat()
}

fn unknown(name: &str, known: &Wiring) -> Option<UnknownTool> {
    let name = name.split('(').next()?;
    if !known.is_unknown_tool(name) {
        return None;
    }
    Some(UnknownTool { name: name.to_owned(), meant: near_miss(name, known.tool_names()).map(str::to_owned) })
}

#[cfg(test)]
mod tests {
    use ctxc_project::claude::LATEST;
    use ctxc_proto::audit::ToolChange::{Add, Remove, Set};

    use super::*;

    fn after(fields: &str, change: ToolChange, tools: &str) -> Result<ChangedTools, Error> {
        changed(&format!("---\nname: a\n{fields}---\n"), change, tools, &LATEST.wiring)
    }

    #[test]
    fn a_change_touches_only_the_tools_that_it_names() {
        for (before, change, tools, expected) in [
            ("", Add, "Bash", ""),
            ("tools: \"*\"\n", Add, "Bash", "tools: \"*\"\n"),
            ("disallowedTools: Bash, Write\n", Add, "Bash", "disallowedTools: Write\n"),
            ("disallowedTools:\r\n  - Bash\r\nmodel: opus\r\n", Add, "Bash", "model: opus\r\n"),
            ("", Remove, "Write Edit", "disallowedTools: Write, Edit\n"),
            ("tools: Read\n", Add, "Read, Grep", "tools: Read, Grep\n"),
            ("tools: Read, Bash(git log, git diff)\n", Remove, "Bash", "tools: Read\n"),
            ("disallowedTools: Grep\n", Set, "Read Grep", "tools: Read, Grep\n"),
        ] {
            assert_eq!(after(before, change, tools).unwrap().text, format!("---\nname: a\n{expected}---\n"));
        }
    }

    #[test]
    fn neither_the_last_tool_nor_an_absent_one_is_removed() {
        assert!(after("tools: Read\n", Remove, "Read").is_err_and(|Error(why)| why.contains("every tool")));
        assert!(after("tools: Read\n", Remove, "read").is_err_and(|Error(why)| why.contains("not among")));
    }

    #[test]
    fn only_new_names_are_checked() {
        let unknown = after("tools: Read, Odd\n", Set, "Odd, bash(git *), Teleport, mcp__shop__find").unwrap().unknown;
        let names: Vec<_> = unknown.iter().map(|tool| (&*tool.name, tool.meant.as_deref())).collect();
        assert_eq!(names, [("bash", Some("Bash")), ("Teleport", None)]);
    }
}
