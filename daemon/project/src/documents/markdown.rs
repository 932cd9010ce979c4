//! What is kept of every Markdown file, whatever it is read as.

use std::sync::OnceLock;

use ctxc_common::pattern;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::json::JsonNode;
use ctxc_syntax::markdown::directives::{self, Disabled};
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::prose::Prose;
use ctxc_syntax::text::lines::LineIndex;
use ctxc_syntax::text::source::Encoding;
use serde::{Deserialize, Serialize};

use super::Parser;
use super::facts::Facts;

#[derive(Debug, Serialize, Deserialize)]
pub struct Markdown {
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    pub lines: LineIndex,
    /// The rules that its comments switch off.
    pub disabled_rules: Vec<Disabled>,
    pub facts: Facts,
    pub exceeded: Vec<Limit>,
    #[serde(skip)]
    pub(super) hooks: OnceLock<Option<Box<JsonNode>>>,
}

/// Whether a field of frontmatter is for commands or permission rules, whose arguments can be passwords. A misspelt
/// one, such as `allowedTools`, has them too.
pub fn may_hold_arguments(field: &str) -> bool {
    pattern!("(?i-u)tool|hook|mcp|permissions").is_match(field)
}

/// Whether one of the hooks, servers or tools in the frontmatter has more than a name.
pub(super) fn has_arguments(frontmatter: &Frontmatter) -> bool {
    let mut fields = frontmatter.keys.iter().map(|key| &*key.name);
    fields.any(|field| may_hold_arguments(field) && !is_list_of_tool_names(frontmatter, field))
}

fn is_list_of_tool_names(frontmatter: &Frontmatter, field: &str) -> bool {
    field.to_ascii_lowercase().ends_with("tools")
        && frontmatter.names(field).is_some_and(|names| !names.iter().any(|name| name.contains('(')))
}

impl Markdown {
    pub fn has_arguments(&self) -> bool {
        has_arguments(&self.frontmatter)
    }

    pub(super) fn new(prose: Prose, parser: &Parser) -> Self {
        Self {
            disabled_rules: directives::find(&prose),
            facts: parser.scanners.read_at_parsing(&prose),
            exceeded: prose.exceeded.into_limits(),
            encoding: prose.source.encoding,
            frontmatter: prose.frontmatter,
            lines: prose.source.lines,
            hooks: OnceLock::new(),
        }
    }

    /// The hooks in the frontmatter. They are kept, since finding their places for each load would take long.
    pub fn hooks(&self) -> Option<&JsonNode> {
        self.hooks.get_or_init(|| JsonNode::from_frontmatter(&self.frontmatter, "hooks").map(Box::new)).as_deref()
    }
}
