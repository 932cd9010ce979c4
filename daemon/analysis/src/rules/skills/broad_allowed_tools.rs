//! A skill that may use more tools without approval than it needs.

use ctxc_syntax::tool_rule::ToolRule;

use crate::prose::ordered_work::{orders_running, orders_writing};
use crate::rules::audited::{check_skills, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("broad-allowed-tools"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::AllowedTools, 1)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A skill's `allowed-tools` has `*`, or all of `Bash` although the skill only reads.",
    why: "While the skill runs, those tools need no approval.",
    remedy: "Name the tools, and scope Bash, as in `Bash(git log:*)`.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<OnlyReads>()],
    check,
};

messages! {
    title() {
        en: "Skill is allowed too much",
        ko: "스킬의 허용 범위가 너무 넓음",
        ja: "スキルへの許可が広すぎます",
        zh: "技能的权限过宽",
    }
    replace_wildcard() {
        en: "Replace `*` with the tools that it needs",
        ko: "`*` 대신 필요한 도구를 적으세요",
        ja: "`*` を必要なツールに置き換えてください",
        zh: "将 `*` 替换为所需的工具",
    }
    scope_bash() {
        en: "It only reads: scope Bash, as in `Bash(git log:*)`",
        ko: "읽기만 하는 스킬입니다. `Bash(git log:*)`처럼 Bash의 범위를 좁히세요",
        ja: "読み取りしかしません。`Bash(git log:*)` のように Bash の範囲を絞ってください",
        zh: "它只读取：请像 `Bash(git log:*)` 那样限定 Bash 的范围",
    }
}

/// Whether neither the skill's description nor its body speaks of writing or running anything.
#[derive(Serialize, Deserialize)]
struct OnlyReads(bool);

impl Fact for OnlyReads {
    const KINDS: &[ReadAs] = &[ReadAs::Skill];

    fn read(prose: &Prose) -> Self {
        let acts = pattern!(
            r"\b(?:writ|edit|creat|fix|implement|updat|generat|run|build|deploy|install|commit|format|sync|push|execut)"
        );
        Self(!acts.is_match(&prose.field("description")) && !orders_writing(prose) && !orders_running(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills(subject, |skill| {
        let advice = how_to_narrow(skill)?;
        Some(note(skill.at_field("allowed-tools"), title(), advice))
    })
}

/// Returns `None` if the skill's tools are narrow enough.
fn how_to_narrow(skill: &Skill) -> Option<Text> {
    let tools = skill.frontmatter().names("allowed-tools")?;
    if tools.contains(&"*") {
        return Some(replace_wildcard());
    }
    let has_all_of_bash = tools.iter().any(|tool| ToolRule::parse(tool).covers_tool("Bash"));
    let may_write = tools.contains(&"Write") || tools.contains(&"Edit");
    if !has_all_of_bash || may_write {
        return None;
    }
    let OnlyReads(only_reads) = skill.facts().get();
    if only_reads { Some(scope_bash()) } else { None }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        clean(skill("a", "allowed-tools: Bash(git log:*)", "Explain the history.")),
        clean(skill("a", "allowed-tools: Bash", "Run the tests.")),
        faulty(skill("a", "allowed-tools: Bash", "Explain the history."), ["skills/a/SKILL.md:2"]),
        faulty(skill("a", "allowed-tools: \"*\"", "Run the tests."), ["skills/a/SKILL.md:2"]),
    ];
    verify(&RULE, examples);
}
