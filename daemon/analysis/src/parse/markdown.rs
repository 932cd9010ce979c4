//! What is kept of every Markdown file, whatever it is read as.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Parser;
use super::directives::{self, Disabled};
use super::facts::Facts;
use super::frontmatter::Frontmatter;
use super::json::Node;
use super::lines::LineIndex;
use super::prose::Prose;
use super::source::Encoding;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Markdown {
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    pub lines: LineIndex,
    /// By its comments.
    pub disabled_rules: Vec<Disabled>,
    pub facts: Facts,
    #[serde(skip)]
    hooks: OnceLock<Option<Box<Node>>>,
}

impl Markdown {
    pub(super) fn of(prose: Prose, parser: &Parser) -> Self {
        Self {
            disabled_rules: directives::find(&prose),
            facts: Facts::read(&prose, parser.scanners),
            encoding: prose.source.encoding,
            frontmatter: prose.frontmatter,
            lines: prose.source.lines,
            hooks: OnceLock::new(),
        }
    }

    /// Those of the frontmatter. They are kept, since masking them for each load would take long.
    pub fn hooks(&self) -> Option<&Node> {
        self.hooks.get_or_init(|| Node::of_field(&self.frontmatter, "hooks").map(Box::new)).as_deref()
    }
}
