//! The two limits of a check that measures something.

use ctxc_common::messages;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_proto::report::Outcome;

use super::finding::Finding;
use super::subject::Subject;
use super::verdict::Verdict;

pub(crate) struct Limits {
    /// The most that passes, and so the target.
    pub pass: usize,
    /// The most that doesn't fail.
    pub warn: usize,
}

impl Limits {
    pub fn outcome(&self, value: usize) -> Outcome {
        if value <= self.pass {
            Outcome::Pass
        } else if value <= self.warn {
            Outcome::Warn
        } else {
            Outcome::Fail
        }
    }

    /// Judges files by their lines. The longest decides, and each one over the target gets a finding. `None` without files.
    pub fn judge_lengths<F: MarkdownFile>(
        &self,
        subject: &Subject,
        files: &[&F],
        lines: fn(&F) -> usize,
        finding: impl Fn(&F) -> Finding,
    ) -> Option<Verdict> {
        let worst = files.iter().copied().max_by_key(|file| lines(file))?;
        let findings = files.iter().copied().filter(|file| lines(file) > self.pass).map(finding);
        let reason = longest(subject.show(worst.path()), lines(worst), self.pass);
        Some(Verdict::new(self.outcome(lines(worst)), reason, findings))
    }
}

messages! {
    longest(file, lines, limit) {
        en: "longest: {file} (lines: {lines}, limit {limit})",
        ko: "가장 긴 파일: {file}, {lines}줄 (한도 {limit})",
        ja: "最長: {file}、{lines} 行（上限 {limit}）",
        zh: "最长：{file}，{lines} 行（上限 {limit}）",
    }
}
