//! The two limits of a check that measures something.

use ctxc_common::messages;
use ctxc_proto::report::Outcome;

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
}

messages! {
    pub longest(file, lines, limit) {
        en: "longest: {file} (lines: {lines}, limit {limit})",
        ko: "가장 긴 파일: {file}, {lines}줄 (한도 {limit})",
        ja: "最長: {file}、{lines} 行（上限 {limit}）",
        zh: "最长：{file}，{lines} 行（上限 {limit}）",
    }
}
