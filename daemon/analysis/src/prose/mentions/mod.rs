//! The files and project commands that a text names.

pub mod commands;
mod context;
pub mod paths;

use ctxc_project::documents::{Document, Parser};
use ctxc_syntax::markdown::prose::{Prose, ReadAs};

use self::commands::CommandMention;
use self::paths::PathMention;

/// The mentions are a document of their own, since only a report needs them and no prompt should wait for them.
pub(crate) struct TextMentions {
    /// The text names more paths or commands than are followed.
    pub is_over_limit: bool,
    pub paths: Vec<PathMention>,
    pub commands: Vec<CommandMention>,
}

impl Document for TextMentions {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Instructions);
        let paths = paths::find(&prose);
        let commands = commands::find(&prose);
        Self { paths, commands, is_over_limit: !prose.exceeded.into_limits().is_empty() }
    }
}
