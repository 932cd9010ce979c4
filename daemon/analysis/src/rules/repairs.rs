//! Collecting a rule's findings together with their repairs, so that each file is parsed once for all of them.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;

use crate::engine::finding::About;
use crate::fix::repair::{FileRepairs, Repair, Spot};
use crate::prose::excerpts::quotable;
use crate::rules::prelude::*;

/// A rule's findings, with the repairs that they may have.
pub(crate) struct RepairCollector<'s> {
    subject: &'s Subject<'s>,
    kind: &'static FixKind,
    findings: Vec<Finding>,
    by_file: BTreeMap<Utf8PathBuf, FileRepairs>,
}

impl<'s> RepairCollector<'s> {
    pub fn new(subject: &'s Subject, kind: &'static FixKind) -> Self {
        Self { subject, kind, findings: Vec::new(), by_file: BTreeMap::new() }
    }

    /// `repair` returns `None` where any change would be a guess.
    pub fn add(&mut self, finding: Finding, repair: impl Fn(Spot) -> Option<Repair> + 'static) {
        let Place { path, bytes, .. } = &finding.place;
        // Claude Code's own state is never edited.
        if self.subject.covers(path) && self.subject.loaded.site.state_file.as_ref() != Some(path) {
            let part = if let About::Part(part) = &finding.about { quotable(part) } else { String::new() };
            self.by_file.entry(path.clone()).or_default().add(part, bytes.start, repair);
        }
        self.findings.push(finding);
    }

    /// Adds a finding that has no repair, or that carries its own fix.
    pub fn add_without_repair(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn verdict(self) -> Verdict {
        let mut fixes = Vec::new();
        for (path, repairs) in self.by_file {
            fixes.push(LazyFix::new(self.kind, move |editor| repairs.write(editor, &path)));
        }
        Verdict::from_iter(self.findings).with_fixes(fixes)
    }
}
