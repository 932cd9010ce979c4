//! No bytes make a parser, a rule or a fix panic.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::load;
use crate::fs::Document;
use crate::parse::agent::AgentFile;
use crate::parse::instruction::InstructionFile;
use crate::parse::skill::SkillFile;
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

fn parse_as_everything(bytes: &[u8]) {
    let file = InstructionFile::parse(bytes);
    assert!(file.imports.iter().all(|import| (1..=file.file_lines).contains(&import.line)));
    assert!(SkillFile::parse(bytes).file_lines <= file.file_lines);
    assert!(AgentFile::parse(bytes).prompt_lines <= file.file_lines);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_parse(text in text(), noise in prop::collection::vec(any::<u8>(), 0..6), at in any::<prop::sample::Index>()) {
        let (start, end) = text.as_bytes().split_at(at.index(text.len() + 1));
        parse_as_everything(text.as_bytes());
        parse_as_everything(&[start, &noise, end].concat());
    }

    #[test]
    fn any_text_is_judged(text in text()) {
        let files = ["CLAUDE.md", ".claude/rules/a.md", ".claude/skills/a/SKILL.md", ".claude/agents/a.md"];
        let loaded = load(&files.map(|path| format!("//- {path}\n{text}")).concat());
        let totals = loaded.assess(&Preferences::default()).summary().totals;
 prop_assert!(totals.saveable_tokens <= totals.always_tokens);
        prop_assert!(loaded.audit_skills().skills.len() == 1 && loaded.audit_agents().agents.len() == 1);
    }

    #[test]
    fn setting_a_field_changes_no_other(text in text(), value in text()) {
        if let Ok(edited) = set_field(&text, "effort", &value) {
            let [before, after] = [text, edited].map(|text| SkillFile::parse(text.as_bytes()));
            for key in ["name", "description", "paths", "tools"] {
                prop_assert_eq!(before.frontmatter.get(key), after.frontmatter.get(key));
            }
        }
    }
}
