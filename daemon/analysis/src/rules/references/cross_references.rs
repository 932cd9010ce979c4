//! The skills, imports and links in instructions lead somewhere.
//!
//! This rule only counts. The findings are those of `claude-md-skills`, `import-missing` and `skill-links`.

use ctxc_project::model::instruction::ImportOutcome;

use super::skill_links;
use super::skill_names::SkillNames;
use super::tally::ReferenceTally;
use crate::rules::instructions::import_missing;
use crate::rules::prelude::*;
use crate::rules::stale::stale_path;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("cross-references"),
    title,
    class: Class::Check(25),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Every skill reference, import and relative link in `CLAUDE.md` and the rules leads somewhere. An `@word` counts only if it looks like a file. A link to something that git ignores is fine.",
    why: "The model is pointed to something that isn't there.",
    remedy: "Correct the name or path. If a skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    applies: Applies::IN_EVERY_FOLDER
        .and_after_each_edit()
        .unless(&[Yield::AtPlace(&import_missing::RULE), Yield::AroundPlace(&stale_path::RULE)]),
    needs: &[],
    check,
};

messages! {
    title() { en: "Cross-references", ko: "상호 참조", ja: "相互参照", zh: "交叉引用" }
}

fn check(subject: &Subject) -> Verdict {
    let mut tally = SkillNames::new(subject).check_mentions(subject.instructions());
    for file in subject.instructions().filter(|file| file.is_markdown()) {
        count_imports(subject, file, &mut tally);
        count_links(file, &mut tally);
    }
    tally.verdict()
}

fn count_imports(subject: &Subject, file: &Instruction, tally: &mut ReferenceTally) {
    for (import, outcome) in file.imports() {
        if let Some(finding) = import_missing::broken_import(subject, file, import, outcome) {
            tally.broken.push(finding);
        } else if *outcome != ImportOutcome::Ignored {
            tally.valid += 1;
        }
    }
}

fn count_links(file: &Instruction, tally: &mut ReferenceTally) {
    for (link, is_valid) in file.links() {
        if is_valid {
            tally.valid += 1;
        } else {
            tally.broken.push(skill_links::broken_link(file, link).severity(Severity::Warning));
        }
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(claude_md("Ask @someone about /api/users.\n\n```\nRun the /ghost skill\n```")),
        clean(claude_md("@a.md") + &file("a.md", "Run `/clear`.")),
        faulty(
            claude_md("@gone.md") + &rule_file("a", "> See also: /ghost"),
            ["rules/a.md:1 There is no skill", "CLAUDE.md:1 @gone.md"],
        ),
        clean(
            rule_file("a", "[a](docs/a.md#top) [b](../../docs/) [c](https://example.com/c.md)")
                + &file("docs/a.md", ""),
        ),
        clean(
            claude_md("[a](dist/a.html) [b](lib/b.md)")
                + &file(".gitignore", "dist/")
                + &file(".gitmodules", "path = lib"),
        ),
        not_applicable(claude_md("[a](../elsewhere/a.md)\n\n<!-- [b](b.md) -->")),
        faulty(claude_md("One.\nSee [the guide](docs/guide.md)."), ["CLAUDE.md:2 docs/guide.md does not exist."]),
    ];
    verify(&RULE, examples);
}
