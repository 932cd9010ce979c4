//! The fix that gives `paths` to a rule file about certain files, and removes the imports that would undo them.

use camino::Utf8Path;
use ctxc_project::model::rule_scope::{is_meant_to_be_always_on, scope_key};

use crate::fix::moves::offered::{evidence_for, on_evidence};
use crate::fix::moves::{MoveDestination, Passage};
use crate::rules::prelude::*;

static ADD_PATHS: FixKind = FixKind { name: "add-paths", phase: Phase::Narrow, joined_title: None };

pub(super) fn offer(rule_file: &Instruction) -> Option<LazyFix> {
    // An always-on file with `paths` is left to `scoped-rule-imported`, and one that only tries to have a scope and
    // isn't imported is left to `rule-scope-ignored`.
    let has_own_finding =
        rule_file.frontmatter().is_scoped() || (rule_file.imported_by.is_empty() && scope_key(rule_file).is_some());
    if has_own_finding || is_meant_to_be_always_on(rule_file) {
        return None;
    }
    Some(LazyFix::for_file(&ADD_PATHS, &rule_file.file, add_paths))
}

fn add_paths(editor: &Editor, real: &Utf8Path) -> Option<Fix> {
    let file = editor.instruction(real)?;
    let rule_file = Passage::whole(editor, file).ok()?;
    let evidence = evidence_for(editor, &rule_file)?;
    if evidence.patterns.is_empty() || evidence.patterns.has_folder_that_is_no_pattern() {
        return None;
    }
    let fix = on_evidence(editor, &rule_file, &MoveDestination::Paths(evidence.patterns.clone()), &evidence)?;
    Some(Fix { key: editor.show(file.path()), ..fix })
}
