//! `CLAUDE.md` names a skill that doesn't exist. This is the check of `cross-references`, on fewer files.

use ctxc_proto::entry::Kind;

use super::cross_references;
use super::skill_names::SkillNames;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("claude-md-skills"),
    title,
    class: Class::Check(20),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Every `/name` that `CLAUDE.md` presents as a skill or command exists, in some scope or built in, and none names a skill that never loads. Paths, routes and other programs' commands are left out.",
    why: "The model is told to use something that it doesn't have.",
    remedy: "Correct the name. If the skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    applies: Applies::IN_EVERY_FOLDER.and_after_each_edit().unless(&[Yield::AtPlace(&cross_references::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() {
        en: "CLAUDE.md and skills in sync",
        ko: "CLAUDE.md와 스킬 동기화",
        ja: "CLAUDE.md とスキルの整合性",
        zh: "CLAUDE.md 与技能保持同步",
    }
}

fn check(subject: &Subject) -> Verdict {
    let files = subject.instructions().filter(|file| file.origin == Kind::ClaudeMd && file.kind != Kind::RuleFile);
    SkillNames::new(subject).check_mentions(files).verdict()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("GET /health") + &rule_file("a", "Run the `/ghost` skill.")),
        clean(claude_md("Run `/clear`, then the `/ship` skill.") + &file(".claude/commands/ship.md", "Ship.")),
        faulty(
            claude_md("@a.md") + &file("a.md", "One.\n\nRun the `/ghost` skill."),
            ["a.md:3 There is no skill or command /ghost."],
        ),
        faulty(
            claude_md("Shortcuts: `/tdd`. See `.claude/skills/tdd.md`.")
                + &file(".claude/skills/tdd.md", "---\nname: tdd\n---\n"),
            ["CLAUDE.md:1 /tdd names a skill that never loads."],
        ),
    ];
    verify(&RULE, examples);
}
