//! Running rules, as the project has set them up.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_common::messages;
use ctxc_project::window::counted::Counted;
use ctxc_proto::context::Load;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Saving;
use super::judged::Judged;
use super::judgement::Judgement;
use super::policy::Policy;
use super::rule::Rule;
use super::subject::{Occasion, Subject};
use super::verdict::Verdict;

pub(crate) struct Judge<'a> {
    counted: &'a Counted<'a>,
    policy: &'a Policy,
    occasion: Occasion,
    judged: Judged<'a>,
    /// For each name in a `ctxc-disable` comment, the files that have such a comment.
    disabled_by_comment: FxHashMap<&'a str, Vec<&'a Utf8Path>>,
    /// The files that teammates always get but this user doesn't.
    unsent: FxHashSet<&'a Utf8Path>,
}

impl<'a> Judge<'a> {
    pub fn new(counted: &'a Counted, policy: &'a Policy, occasion: Occasion, judged: Judged<'a>) -> Self {
        let mut disabled_by_comment = FxHashMap::<_, Vec<_>>::default();
        for (file, _, markdown) in judged.markdown_files() {
            for disabled in &markdown.disabled_rules {
                disabled_by_comment.entry(&*disabled.name).or_default().push(&*file.path);
            }
        }
        let unsent = if occasion == Occasion::Launch { unsent_files(counted) } else { FxHashSet::default() };
        Self { counted, policy, occasion, judged, disabled_by_comment, unsent }
    }

    /// Runs those of the rules that apply on this occasion.
    pub fn judge(&self, rules: impl IntoIterator<Item = &'static Rule>) -> Judgement {
        let applying = rules.into_iter().filter(|rule| self.runs(rule));
        Judgement { verdicts: applying.map(|rule| (rule, Arc::new(self.verdict(rule).without_fixes()))).collect() }
    }

    /// Whether the rule runs, by its own declaration or because the project has given it a severity.
    pub fn runs(&self, rule: &Rule) -> bool {
        rule.applies_to(self.occasion)
            || (self.occasion == Occasion::Launch && self.policy.severity(&rule.id).is_some())
    }

    pub fn verdict(&self, rule: &'static Rule) -> Verdict {
        if self.policy.disables(&rule.id) {
            return Verdict::not_applicable(switched_off());
        }
        let subject = self.subject(rule);
        let mut verdict = (rule.check)(&subject);
        // A scored check leaves exempt files out before it counts. Any other rule may leave that to this.
        if rule.check_number().is_none() {
            verdict.findings.retain(|finding| subject.covers(&finding.place.path));
        }
        let severity = self.policy.severity(&rule.id);
        for finding in &mut verdict.findings {
            finding.severity = severity.or(finding.severity);
            if finding.saving.always_on() > 0 && self.unsent.contains(&*finding.place.path) {
                finding.saving = Saving::None;
            }
        }
        verdict
    }

    pub fn subject(&self, rule: &'static Rule) -> Subject<'_> {
        let comments = self.disabled_by_comment.iter().filter(|(name, _)| rule.is_named(name));
        Subject {
            loaded: self.counted.loaded,
            counted: self.counted,
            judged: &self.judged,
            policy: self.policy,
            occasion: self.occasion,
            rule: &rule.id,
            disabled_in: comments.flat_map(|(_, files)| files).copied().collect(),
        }
    }
}

fn unsent_files<'a>(counted: &Counted<'a>) -> FxHashSet<&'a Utf8Path> {
    let sent: FxHashSet<_> =
        counted.entries_that_load(Load::Always).filter_map(|entry| Some(entry.file?.real.as_str())).collect();
    let shared = counted.loaded.shared.always_on().filter(|file| !sent.contains(file.file.real.as_str()));
    shared.map(|file| &*file.file.path).collect()
}

messages! {
    switched_off() {
        en: "switched off in .ctxc.toml",
        ko: ".ctxc.toml에서 비활성화됨",
        ja: ".ctxc.toml で無効化",
        zh: "已在 .ctxc.toml 中关闭",
    }
}
