use camino::Utf8Path;
use ctxc_project::load::{agents, skills};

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
    let finding = |loser: Place, winner: &Utf8Path, message| {
        Finding::new(loser, message, rename_or_remove()).related(Place::start_of(winner))
    };
    let mut findings = Vec::new();
    for skill in subject.editable_skills() {
        if let skills::Standing::ShadowedBy(winner) = &skill.standing {
            findings.push(finding(skill.at_start(), winner, loses(&skill.name, subject.show(winner))));
        }
    }
    for agent in subject.editable_agents() {
        let agents::Standing::ShadowedBy(winner) = &agent.standing else { continue };
        let agents_dir = agent.path().ancestors().filter(|dir| dir.ends_with("agents")).last();
        let message = if agents_dir.is_some_and(|dir| winner.starts_with(dir)) {
            by_order(subject.show(winner), &agent.name)
        } else {
            loses(&agent.name, subject.show(winner))
        };
        findings.push(finding(agent.at_start(), winner, message));
    }
    findings.into_iter().collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let (a, twin) = (skill("a", "description: A", ""), "---\nname: b\ndescription: B\n---\n");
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
    ];
    verify(&RULE, examples);
}
