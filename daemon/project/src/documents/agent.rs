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
    memory_tools: Vec<String>,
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
            markdown: Markdown::of(prose, parser),
        }
    }
}

impl AgentFile {
    /// As written, when it is a string that isn't empty.
    pub fn text_field(&self, key: &str) -> Option<&str> {
        self.markdown.frontmatter.get(key).and_then(Value::as_string).filter(|text| !text.is_empty())
    }

    pub fn has_wildcard(&self) -> bool {
        self.markdown.frontmatter.names("tools").is_some_and(|tools| tools.contains(&"*"))
    }

    pub fn disallowed_tools(&self) -> Vec<&str> {
        self.markdown.frontmatter.names("disallowedTools").unwrap_or_default()
    }

    /// The tools that it ends up with, or `None` for all that aren't disallowed.
    pub fn granted_tools(&self) -> Option<Vec<&str>> {
        let mut tools =
            self.markdown.frontmatter.names("tools").filter(|tools| !tools.is_empty() && !tools.contains(&"*"))?;
        for tool in &self.memory_tools {
            if !tools.contains(&tool.as_str()) {
                tools.push(tool);
            }
        }
        let disallowed = self.disallowed_tools();
        tools.retain(|tool| !disallowed.contains(tool));
        Some(tools)
    }

    /// Whether a session that runs as this agent is offered the tool at all.
    pub fn is_offered(&self, tool: &str) -> bool {
        let is_among = |names: Vec<&str>| names.into_iter().any(|name| ToolRule::parse(name).tool == tool);
        let is_granted = self.has_wildcard() || self.markdown.frontmatter.names("tools").is_none_or(is_among);
        is_granted && !is_among(self.disallowed_tools())
    }

    /// The names in `Agent(a, b)`, if it may spawn only those.
    pub fn spawnable_agents(&self) -> Option<Vec<&str>> {
        let tools = self.markdown.frontmatter.names("tools")?;
        let names = tools.into_iter().find_map(|tool| ToolRule::parse(tool).argument_for("Agent"))?;
        (names != "*").then(|| names.split(',').map(str::trim).collect())
    }

    /// Those of `wanted` that it can use, by name or by inheriting all tools.
    pub fn among_its_tools(&self, wanted: &[&'static str]) -> Vec<&'static str> {
        let (granted, disallowed) = (self.granted_tools(), self.disallowed_tools());
        let has = |tool: &&str| match &granted {
            Some(granted) => granted.iter().any(|name| name.split('(').next() == Some(*tool)),
            None => !disallowed.contains(tool),
        };
        wanted.iter().copied().filter(has).collect()
    }
}
