//! Checks on how the instructions are put.

use ctxc_proto::report::{Outcome, Severity};

use super::{Class, Effort, Finding, Rule, Verdict};
use crate::load::place::Place;

pub(crate) static RULE_KEYWORDS: Rule = Rule {
    name: "rule-keywords",
    title: crate::rules::words::rule_keywords,
    class: Class::Check(19),
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[],
    what: "Some rule uses must, should, never or always, or their Korean, Japanese or Chinese equivalents.",
    why: "The model can't tell an order from a remark unless the wording does.",
    remedy: "Word what is binding with MUST or NEVER, and what is preferred with SHOULD.",
    facts: &[],
    check: |subject| {
        let rules = subject.rule_files();
        let Some(first) = rules.first() else {
            return Verdict::not_applicable(crate::rules::words::none_rules());
        };
        let firm = rules.iter().filter(|rule| rule.doc.has_firm_words).count();
        let finding = Finding::new(
            Place { lines: first.doc.all_lines(), ..Place::start_of(&first.file.path) },
            crate::rules::words::rule_keywords_found(),
            crate::rules::words::rule_keywords_fix(),
        );
        let outcome = if firm > 0 { Outcome::Pass } else { Outcome::Fail };
        Verdict::new(outcome, crate::rules::words::rule_keywords_reason(firm, rules.len()), [finding])
    },
};

pub(crate) static CONTEXT_SAVING: Rule = Rule {
    name: "context-saving",
    title: crate::rules::words::context_saving,
    class: Class::Check(23),
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[],
    what: "Half: `.claude/scratch/` is named in `.gitignore`, or holds something besides ctxc's reports. Half: an instruction says to save output there.",
    why: "Long output that goes to a file can be searched instead of filling the window.",
    remedy: "Add `.claude/scratch/` to `.gitignore`, and to an always-on instruction file a line such as \"Save long command output to .claude/scratch/ and read only what you need.\"",
    facts: &[],
    check: |subject| {
        let is_told = subject.instructions().any(|file| file.doc.says_to_use_scratch);
        let first = subject.always_on().next().map(|file| &*file.file.path);
        // A new CLAUDE.md would stop an AGENTS.md from loading.
        let fix_both = crate::rules::words::context_saving_fix_both(
            first.map_or("CLAUDE.md".to_owned(), |path| subject.show(path)),
        );
        let (outcome, reason, fix) = match (subject.loaded.scratch.in_use, is_told) {
            (true, true) => return Verdict::new(Outcome::Pass, crate::rules::words::context_saving_both(), []),
            (true, false) => (
                Outcome::Warn,
                crate::rules::words::context_saving_folder_only(),
                crate::rules::words::context_saving_fix_instruction(),
            ),
            (false, true) => (
                Outcome::Warn,
                crate::rules::words::context_saving_instruction_only(),
                crate::rules::words::context_saving_fix_folder(),
            ),
            (false, false) => (Outcome::Fail, crate::rules::words::context_saving_neither(), fix_both),
        };
        let first = first.unwrap_or(&subject.loaded.site.dir.path);
        Verdict::new(
            outcome,
            reason.clone(),
            [Finding::new(Place::start_of(first), crate::rules::words::context_saving_found(reason), fix)],
        )
    },
};
