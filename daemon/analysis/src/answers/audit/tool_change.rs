//! An answer in the review such as `add Bash`, as a change to the agent's frontmatter.

use ctxc_common::bom;
use ctxc_project::claude::wiring::KnownNames;
use ctxc_project::error::Error;
use ctxc_proto::audit::{ChangedTools, ToolChange, UnknownTool};
use ctxc_syntax::frontmatter::edit::{parsed, set_field};
use ctxc_syntax::frontmatter::{self, split_names};
use ctxc_syntax::text::splice::Splice;
use ctxc_syntax::tool_rule::ToolRule;

use crate::project::LoadedProject;
use crate::prose::near_misses::near_miss;

const GRANTED: &str = "tools";
const DENIED: &str = "disallowedTools";

impl LoadedProject {
    /// Returns the text of an agent's file after the change, and the new names that Claude Code has no tool for.
    pub fn change_tools(&self, text: &str, change: ToolChange, tools: &str) -> Result<ChangedTools, Error> {
        changed(text, change, tools, &self.loaded.claude.names)
    }
}

fn changed(text: &str, change: ToolChange, tools: &str, known: &KnownNames) -> Result<ChangedTools, Error> {
    let fields = parsed(text);
    let named: Vec<_> = split_names(tools).collect();
    let old = ToolLists {
        granted: fields.names(GRANTED).unwrap_or_default(),
        denied: fields.names(DENIED).unwrap_or_default(),
    };
    let new = old.after(change, &named)?;

    let mut text = text.to_owned();
    if new.granted != old.granted {
        text = with_list(&text, GRANTED, &new.granted)?;
    }
    if new.denied != old.denied {
        text = with_list(&text, DENIED, &new.denied)?;
    }
    let new_names = named.iter().filter(|name| !old.mentions(name));
    Ok(ChangedTools { text, unknown: new_names.filter_map(|name| unknown_tool(name, known)).collect() })
}

/// An agent's `tools` and `disallowedTools`.
#[derive(Clone)]
struct ToolLists<'a> {
    granted: Vec<&'a str>,
    denied: Vec<&'a str>,
}

impl<'a> ToolLists<'a> {
    fn after(&self, change: ToolChange, named: &[&'a str]) -> Result<Self, Error> {
        let inherits = self.granted.is_empty() || self.granted.contains(&"*");
        let mut lists = self.clone();
        match change {
            ToolChange::Set => {
                lists.granted = named.to_vec();
                lists.denied = without(&self.denied, named);
            }
            ToolChange::Add => {
                // An agent that inherits every tool would lose all the others to a list of only these.
                if !inherits {
                    lists.granted.extend(without(named, &self.granted));
                }
                lists.denied = without(&self.denied, named);
            }
            ToolChange::Remove if inherits => lists.denied.extend(without(named, &self.denied)),
            ToolChange::Remove => {
                if let Some(absent) = named.iter().find(|name| !self.granted.iter().any(|tool| covers(name, tool))) {
                    return Err(Error(format!("`{absent}` is not among its tools: {}", self.granted.join(", "))));
                }
                lists.granted = without(&self.granted, named);
            }
        }
        if lists.granted.is_empty() && !self.granted.is_empty() {
            return Err(Error("an empty `tools` would give it every tool; leave at least one".to_owned()));
        }
        Ok(lists)
    }

    fn mentions(&self, name: &str) -> bool {
        self.granted.iter().chain(&self.denied).any(|tool| covers(name, tool))
    }
}

/// Whether `name` stands for the listed `tool`, as `Bash` does for itself and for `Bash(git *)`.
fn covers(name: &str, tool: &str) -> bool {
    name == tool || name == ToolRule::parse(tool).leading_name()
}

fn without<'a>(tools: &[&'a str], unwanted: &[&str]) -> Vec<&'a str> {
    tools.iter().copied().filter(|tool| !unwanted.iter().any(|name| covers(name, tool))).collect()
}

/// Returns the text with the field set to these tools, or without the field if there are none.
fn with_list(text: &str, field: &str, tools: &[&str]) -> Result<String, Error> {
    if tools.is_empty() {
        return Ok(without_field(text, field));
    }
    set_field(text, field, &tools.join(", ")).map_err(|error| Error(error.to_string()))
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

fn unknown_tool(rule: &str, known: &KnownNames) -> Option<UnknownTool> {
    let name = ToolRule::parse(rule).leading_name();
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
        changed(&format!("---\nname: a\n{fields}---\n"), change, tools, &LATEST.names)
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
