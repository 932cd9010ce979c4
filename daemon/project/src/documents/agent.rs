//! An agent definition.

use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use ctxc_syntax::tokens::Tokens;
use ctxc_syntax::tool_rule::ToolRule;
use ctxc_syntax::yaml::Value;
use serde::{Deserialize, Serialize};

use super::markdown::Markdown;
use super::{Document, Parser, Storage};

#[derive(Debug, Serialize, Deserialize)]
pub struct AgentFile {
    pub markdown: Markdown,
    /// What `memory` grants besides `tools`.
    pub(super) memory_tools: Vec<String>,
    pub body_tokens: Tokens,
    pub prompt_lines: usize,
}

impl Document for AgentFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'a', |file| file.markdown.has_arguments()));

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Agent);
        let memory_tools = match prose.frontmatter.scalar("memory") {
            Some("user" | "project" | "local") => parser.claude.memory_tools.iter().map(str::to_owned).collect(),
            _ => Vec::new(),
        };
        Self {
            memory_tools,
            body_tokens: Tokens::count(&prose.sent),
            prompt_lines: prose.sent.lines().count(),
            markdown: Markdown::new(prose, parser),
        }
    }
}

impl AgentFile {
    /// Returns a field as it is written, if it is a string that isn't empty.
    pub fn text_field(&self, key: &str) -> Option<&str> {
        self.markdown.frontmatter.get(key).and_then(Value::as_string).filter(|text| !text.is_empty())
    }

    pub fn has_wildcard(&self) -> bool {
        self.markdown.frontmatter.names("tools").is_some_and(|tools| tools.contains(&"*"))
    }

    pub fn disallowed_tools(&self) -> Vec<&str> {
        self.markdown.frontmatter.names("disallowedTools").unwrap_or_default()
    }

    /// Returns the tools that the agent ends up with, or `None` for all that aren't disallowed.
    pub fn granted_tools(&self) -> Option<Vec<&str>> {
        let mut tools = self.markdown.frontmatter.names("tools")?;
        if tools.is_empty() || tools.contains(&"*") {
            return None;
        }
        for tool in &self.memory_tools {
            if !tools.contains(&tool.as_str()) {
                tools.push(tool);
            }
        }
        let disallowed = self.disallowed_tools();
        tools.retain(|tool| !disallowed.contains(tool));
        Some(tools)
    }

    /// Returns whether a session that runs as this agent is offered the tool at all.
    pub fn is_offered(&self, tool: &str) -> bool {
        let is_granted = match self.markdown.frontmatter.names("tools") {
            Some(tools) => tools.contains(&"*") || names_tool(&tools, tool),
            None => true,
        };
        is_granted && !names_tool(&self.disallowed_tools(), tool)
    }

    /// Returns the names in `Agent(a, b)`, if the agent may spawn only those.
    pub fn spawnable_agents(&self) -> Option<Vec<&str>> {
        let tools = self.markdown.frontmatter.names("tools")?;
        match tools.into_iter().find_map(|tool| ToolRule::parse(tool).argument_for("Agent"))? {
            "*" => None,
            names => Some(names.split(',').map(str::trim).collect()),
        }
    }

    /// Returns the tools among `wanted` that the agent can use, by name or by inheriting all tools.
    pub fn among_its_tools(&self, wanted: &[&'static str]) -> Vec<&'static str> {
        let mut tools = wanted.to_vec();
        if let Some(granted) = self.granted_tools() {
            tools.retain(|tool| granted.iter().any(|name| ToolRule::parse(name).leading_name() == *tool));
        } else {
            let disallowed = self.disallowed_tools();
            tools.retain(|tool| !disallowed.contains(tool));
        }
        tools
    }
}

fn names_tool(rules: &[&str], tool: &str) -> bool {
    rules.iter().any(|rule| ToolRule::parse(rule).tool == tool)
}
