//! Files that were found, and that add nothing to the window.

use std::sync::Arc;

use ctxc_proto::entry::{Kind, Scope};

use super::owner::PluginName;
use super::place::Place;
use super::plugin::Dropped;
use crate::fs::{Found, ReadFault};

/// A file that should have given text and didn't.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// The file, with no link followed.
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub fault: ReadFault,
}

/// A sound file that Claude Code passes over without a word.
pub struct LeftOut {
    pub file: Found,
    pub kind: Kind,
    pub scope: Scope,
    pub name: String,
    pub plugin: Option<Arc<PluginName>>,
    pub omission: Omission,
}

/// Why a sound file is left out.
#[derive(Clone)]
pub enum Omission {
    AboveRepository,
    PluginDropped(Dropped),
    /// The workflow doesn't start with its name and description.
    NoMeta,
    /// `outputStyle` says `chosen`, which narrowly misses this style's name.
    StyleMisnamed {
        chosen: String,
        place: Place,
    },
    /// The skill lies in a package's folder that git ignores.
    GitIgnored,
    /// The command or agent lies in a package, and loads only for a launch there.
    LaunchOnly,
}

impl Omission {
    /// Returns what to edit to make the file load, if that is a setting.
    pub fn setting(&self) -> Option<&Place> {
        match self {
            Self::PluginDropped(dropped) => Some(&dropped.place),
            Self::StyleMisnamed { place, .. } => Some(place),
            _ => None,
        }
    }
}
