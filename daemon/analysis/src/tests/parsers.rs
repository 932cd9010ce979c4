//! No bytes make a parser, a rule or a fix panic.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ctxc_project::documents::agent::AgentFile;
use ctxc_project::documents::instruction::InstructionFile;
use ctxc_project::documents::skill::SkillFile;
use ctxc_project::fs::FileSystem;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{files, load, parsed, propose};
use crate::assessment::saveable;
use crate::{Preferences, set_field};

const PIECES: &[&str] = &[
    "---",
    "---\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    "\u{feff}",
    "\u{3000}",
    "\0",
    "name: ",
    "description: ",
    "paths:",
    "tools: ",
    "- ",
    "1. ",
    "> ",
    "# ",
    " #",
    ": ",
    "\"",
    "'",
    "`",
    "```",
    "```md\n",
    "\\",
    "@",
    "/",
    "a.md",
    "references/",
    "[",
    "]",
    "](",
    ")",
    "{",
    "&a ",
    "*a",
    "!",
    "|",
    "<!--",
    "-->",
    "<example>",
    "ask the user",
    "TODO:",
    " skill",
    "review",
    "한",
    "字",
    "İ",
    "😀",
];

fn text() -> impl Strategy<Value = String> {
    (select(&["", "---\n"][..]), prop::collection::vec(select(PIECES), 0..40))
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

fn in_every_role(text: &str) -> String {
    let paths = ["CLAUDE.md", ".claude/rules/a.md", ".claude/skills/a/SKILL.md", ".claude/agents/a.md"];
    paths.map(|path| format!("//- {path}\n{text}")).concat()
}

pub(super) fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn parse_as_everything(bytes: &[u8]) {
    let file = parsed::<InstructionFile>(bytes);
    assert!(file.imports.iter().all(|import| (1..=file.file_lines).contains(&import.line)));
    assert!(parsed::<SkillFile>(bytes).file_lines <= file.file_lines);
    assert!(parsed::<AgentFile>(bytes).prompt_lines <= file.file_lines);
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn any_bytes_parse(text in text(), noise in prop::collection::vec(any::<u8>(), 0..6), at in any::<prop::sample::Index>()) {
        let (start, end) = text.as_bytes().split_at(at.index(text.len() + 1));
        parse_as_everything(text.as_bytes());
        parse_as_everything(&[start, &noise, end].concat());
    }

    #[test]
    fn any_text_is_judged(text in text()) {
        let loaded = load(&in_every_role(&text));
        let assessment = loaded.assess(&Preferences::default());
        let saved = saveable(&assessment.judgement.findings());
        prop_assert!(saved <= assessment.summary().totals.always_tokens);
        prop_assert!(super::skills_audit(&in_every_role(&text)).skills.len() == 1);
        prop_assert!(super::agents_audit(&in_every_role(&text)).agents.len() == 1);
    }

    #[test]
    fn setting_a_field_changes_no_other(text in text(), value in text()) {
        if let Ok(edited) = set_field(&text, "effort", &value) {
            let [before, after] = [text, edited].map(|text| parsed::<SkillFile>(text.as_bytes()));
            for key in ["name", "description", "paths", "tools"] {
                prop_assert_eq!(before.markdown.frontmatter.get(key), after.markdown.frontmatter.get(key));
            }
        }
    }
}

/// Random pieces alone would hardly ever make a fault that has a fix, so they are put around some.
#[test]
fn any_text_around_a_fault_gives_fixes_that_apply_and_do_as_predicted() {
    const FAULTS: &[&str] = &[
        "---\nglobs: src/**\n",
        "---\nname: a\ndescription: \"",
        "---\nname: a\ndescription: Fixes #1\nModel: haiku\n",
        "\nSee @b.md\n",
        "\n\nEvery change needs a test that fails without it, and a line in the changelog that a customer would understand.\n\n",
    ];
    let kinds = RefCell::new(BTreeSet::new());
    let check = |(fault, inside, after): (&str, String, String)| {
        let text = format!("{fault}{inside}\n---\n{after}");
        let mut fs =
            files(&format!("{}//- .claude/skills/flat.md\n{text}//- docs/b.md\n{after}", in_every_role(&text)));
        let proposal = propose(&fs);
        kinds.borrow_mut().extend(proposal.fixes.iter().map(|fix| fix.kind.clone()));
        for edit in proposal.fixes.iter().filter(|fix| fix.is_safe()).flat_map(|fix| &fix.edits) {
            prop_assert_eq!(fs.read(&edit.path, u64::MAX).ok(), edit.before.clone().map(String::into_bytes));
            fs.set(&edit.path, edit.after.as_deref());
        }
        let again = propose(&fs);
        prop_assert_eq!(again.before, proposal.after);
        prop_assert!(!again.fixes.iter().any(|fix| fix.is_safe()));
        Ok(())
    };
    let few_pieces = prop::collection::vec(select(PIECES), 0..6).prop_map(|pieces| pieces.concat());
    TestRunner::new(config(300)).run(&(select(FAULTS), few_pieces, text()), check).unwrap();
    assert_eq!(
        kinds.into_inner(),
        ["import", "move-skill", "quote", "remove-copy", "rename-field", "scope"].map(String::from).into()
    );
}
