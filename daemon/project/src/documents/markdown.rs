//! What is kept of every Markdown file, whatever it is read as.

use std::sync::OnceLock;

use ctxc_common::pattern;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::json::Node;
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
    /// By its comments.
    pub disabled_rules: Vec<Disabled>,
    pub facts: Facts,
    pub exceeded: Vec<Limit>,
    #[serde(skip)]
    hooks: OnceLock<Option<Box<Node>>>,
}

/// Whether a field of frontmatter is for commands or permission rules, whose arguments can be passwords. A misspelt
/// one, such as `allowedTools`, has them too.
pub fn may_hold_arguments(field: &str) -> bool {
    pattern!("(?i-u)tool|hook|mcp|permissions").is_match(field)
}

impl Markdown {
    /// Whether one of its hooks, servers or tools has more than a name.
    pub fn has_arguments(&self) -> bool {
        let has_only_names = |field: &str| {
            let names = self.frontmatter.names(field).filter(|_| field.to_ascii_lowercase().ends_with("tools"));
            names.is_some_and(|names| !names.iter().any(|name| name.contains('(')))
        };
        self.frontmatter.keys.iter().any(|key| may_hold_arguments(&key.name) && !has_only_names(&key.name))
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
