//! The files, project commands and skills that a text names.

pub mod commands;
mod context;
pub mod paths;

use ctxc_project::documents::{Document, Parser};
use ctxc_syntax::markdown::prose::{Prose, ReadAs};

use self::commands::NamedCommand;
use self::paths::NamedPath;

/// A document of its own, since only a report needs it and no prompt should wait for it.
pub(crate) struct Mentions {
    /// Whether there are more of either than are followed.
    pub is_over_limit: bool,
    pub paths: Vec<NamedPath>,
    pub commands: Vec<NamedCommand>,
}

impl Document for Mentions {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Instructions);
        let paths = paths::find(&prose);
        let commands = commands::find(&prose);
        Self { paths, commands, is_over_limit: !prose.exceeded.into_limits().is_empty() }
    }
}
