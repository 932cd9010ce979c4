//! A skill, a command or an agent is never used, because another has its name.

use camino::Utf8Path;
use ctxc_project::model::{agent, skill};

use crate::rules::agents::name_clash::{NameClash, NameWinner, Namesakes};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("shadowed"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "Another skill, command or agent has the same name. A user's skill beats the project's, a skill beats a command, and a project's agent beats the user's.",
    why: "The loser is never used, and edits to it change nothing.",
    remedy: "Rename or remove one of the two.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() { en: "Name is taken", ko: "이름 충돌", ja: "名前の衝突", zh: "名称已被占用" }
    loses(name, file) {
        en: "{name} is never used: {file} has the same name and wins.",
        ko: "{name} 항목은 사용되지 않습니다. 이름이 같은 {file} 파일이 우선합니다.",
        ja: "{name} は使われません。同名の {file} が優先されます。",
        zh: "{name} 永远不会被使用：{file} 与其同名且优先。",
    }
    by_order(file, name) {
        en: "{file} is also named {name}. Only one loads, and directory order decides which.",
        ko: "{file} 파일의 이름도 {name}입니다. 디렉터리 순서에 따라 하나만 로드됩니다.",
        ja: "{file} も {name} という名前です。読み込まれるのは一方だけで、どちらになるかはディレクトリ内の順序で決まります。",
        zh: "{file} 也名为 {name}。只会加载其中一个，具体取决于目录顺序。",
    }
    rename_or_remove() {
        en: "Rename or remove one of the two.",
        ko: "둘 중 하나의 이름을 바꾸거나 하나를 삭제하세요.",
        ja: "どちらか一方の名前を変更するか、削除してください。",
        zh: "重命名或删除其中一个。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut findings = skill_findings(subject);
    findings.extend(agent_findings(subject));
    findings.into_iter().collect()
}

fn skill_findings(subject: &Subject) -> Vec<Finding> {
    let mut findings = Vec::new();
    for skill in subject.editable_skills() {
        if let skill::SkillStatus::ShadowedBy(winner) = &skill.status {
            findings.push(finding(skill, winner, loses(&skill.name, subject.show(winner))));
        }
    }
    findings
}

fn agent_findings(subject: &Subject) -> Vec<Finding> {
    let losers: Vec<_> =
        subject.editable_agents().filter(|agent| matches!(agent.status, agent::AgentStatus::ShadowedBy(_))).collect();
    if losers.is_empty() {
        return Vec::new();
    }
    let namesakes = Namesakes::new(subject.fleet());
    let mut findings = Vec::new();
    for agent in losers {
        let Some(NameClash { other, winner }) = namesakes.clash(agent) else { continue };
        let shown = subject.show(other.path());
        let message = if winner == NameWinner::ByDirectoryOrder {
            by_order(shown, &agent.name)
        } else {
            loses(&agent.name, shown)
        };
        findings.push(finding(agent, other.path(), message));
    }
    findings
}

fn finding(loser: &dyn MarkdownFile, winner: &Utf8Path, message: Text) -> Finding {
    Finding::new(loser.at_start(), message, rename_or_remove()).related(Place::start_of(winner))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let a = skill("a", "description: A", "");
    let twin = "---\nname: b\ndescription: B\n---\n";
    let examples = [
        clean(a.clone() + &agent("a", "description: A", "")),
        faulty(
            a.clone() + &file(".claude/commands/a.md", "A"),
            ["commands/a.md:1 a is never used: .claude/skills/a/SKILL.md"],
        ),
        faulty(
            a + &file("/home/.claude/skills/a/SKILL.md", "Mine."),
            ["skills/a/SKILL.md:1 a is never used: ~/.claude"],
        ),
        faulty(
            file(".claude/agents/1.md", twin) + &file(".claude/agents/2.md", twin),
            ["agents/1.md:1 .claude/agents/2.md is also named b."],
        ),
        faulty(
            file(".claude/agents/b.md", twin) + &file("/home/.claude/agents/b.md", twin),
            ["agents/b.md:1 b is never used: .claude/agents/b.md"],
        ),
    ];
    verify(&RULE, examples);
}
