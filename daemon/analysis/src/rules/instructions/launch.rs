//! Which instruction files the rules may offer to move.

use ctxc_proto::entry::Scope;

use crate::rules::prelude::*;

/// Whether all who launch Claude Code here get the file, and its patterns would start here.
pub(crate) fn is_shared_at_launch(file: &Instruction, subject: &Subject) -> bool {
    file.scope == Scope::Project && file.is_always_on() && file.anchor == subject.loaded.site.dir.path
}
