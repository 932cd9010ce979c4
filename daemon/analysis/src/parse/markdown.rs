//! What is kept of every Markdown file, whatever it is read as.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Parser;
use super::directives::{self, Disabled};
use super::facts::Facts;
use super::frontmatter::Frontmatter;
use super::json::Node;
use super::limits::Limit;
use super::lines::LineIndex;
use super::prose::Prose;
use super::source::Encoding;
use crate::claude_code::Names;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Markdown {
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    pub lines: LineIndex,
    /// By its comments.
    pub disabled_rules: Vec<Disabled>,
    pub facts: Facts,
    pub exceeded: Vec<Limit>,
    #[serde(skip)]
    hooks: OnceLock<Option<Box<Node>>>,
}

/// The fields of frontmatter that hold commands or permission rules, whose arguments can be passwords.
pub(crate) const FIELDS_WITH_ARGUMENTS: Names =
    Names("hooks mcpServers tools allowed-tools disallowed-tools disallowedTools");

impl Markdown {
    /// Whether one of its hooks, servers or tools has more than a name.
    pub fn has_arguments(&self) -> bool {
        let has_commands = ["hooks", "mcpServers"].iter().any(|field| self.frontmatter.key(field).is_some());
        let mut tools = FIELDS_WITH_ARGUMENTS.iter().filter_map(|field| self.frontmatter.names(field)).flatten();
        has_commands || tools.any(|tool| tool.contains('('))
    }

    pub(super) fn of(prose: Prose, parser: &Parser) -> Self {
        Self {
            disabled_rules: directives::find(&prose),
            facts: Facts::read(&prose, parser.scanners),
            exceeded: prose.exceeded.into_limits(),
            encoding: prose.source.encoding,
            frontmatter: prose.frontmatter,
            lines: prose.source.lines,
            hooks: OnceLock::new(),
        }
    }

    /// Those of the frontmatter. They are kept, since finding their places for each load would take long.
    pub fn hooks(&self) -> Option<&Node> {
        self.hooks.get_or_init(|| Node::of_field(&self.frontmatter, "hooks").map(Box::new)).as_deref()
    }
}
