//! The audit's flag for each of two agents with the same name.

use super::name_clash::{NameClash, NameWinner, Namesakes};
use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("duplicate-name"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "Two agents have the same `name`. The report has this as `shadowed`, for the one that loses.",
    why: "Only one loads, and within one folder directory order decides which.",
    remedy: "Rename one of the two.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agents share a name",
        ko: "에이전트 이름이 중복됨",
        ja: "エージェント名が重複しています",
        zh: "智能体重名",
    }
    rename(file, outcome) {
        en: "Rename it: {file} has the same name, and {outcome}",
        ko: "이름을 바꾸세요. {file} 파일과 이름이 같으며, {outcome}",
        ja: "名前を変更してください。{file} と同じ名前で、{outcome}",
        zh: "请重命名：{file} 与它同名，{outcome}",
    }
    by_order() {
        en: "which one wins depends on directory order",
        ko: "어느 쪽이 쓰일지는 디렉터리 순서에 달려 있습니다",
        ja: "どちらが使われるかはディレクトリの順序で決まります",
        zh: "哪个生效取决于目录顺序",
    }
    other_wins() { en: "that one wins", ko: "그쪽이 우선합니다", ja: "そちらが優先されます", zh: "生效的是那一个" }
    this_wins() { en: "this one wins", ko: "이쪽이 우선합니다", ja: "こちらが優先されます", zh: "生效的是这一个" }
}

fn check(subject: &Subject) -> Verdict {
    let namesakes = Namesakes::new(subject.fleet());
    check_agents(subject, |agent| {
        let NameClash { other, winner } = namesakes.clash(agent)?;
        let outcome = match winner {
            NameWinner::This => this_wins(),
            NameWinner::Other => other_wins(),
            NameWinner::ByDirectoryOrder => by_order(),
        };
        let advice = rename(subject.show(other.path()), outcome);
        Some(note(agent.at_field("name"), title(), advice).related(other.at_field("name")))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let a = agent("a", "description: A", "");
    let text = "---\nname: a\ndescription: A\n---\n";
    let examples = [
        clean(a.clone() + &agent("b", "description: A", "")),
        faulty(a.clone() + &file(".claude/agents/b.md", text), ["agents/a.md:2", "agents/b.md:2"]),
        clean(a.clone() + &file(".claude/agents/b.md", "---\nname: a\n---\n")),
        faulty(
            a.clone() + &file(".claude/agents/b.md", text) + &file(".claude/agents/c.md", text),
            [
                "agents/a.md:2 Agents share a name. Rename it: .claude/agents/c.md",
                "agents/b.md:2 Agents share a name. Rename it: .claude/agents/c.md",
                "agents/c.md:2 Agents share a name. Rename it: .claude/agents/a.md",
            ],
        ),
        faulty(
            a + &file("/home/.claude/agents/mine.md", text),
            [
                "agents/a.md:2 Agents share a name. Rename it: ~/.claude/agents/mine.md has the same name, and this one wins",
                "agents/mine.md:2",
            ],
        ),
    ];
    verify(&RULE, examples);
}
