//! An agent's file lies beside a folder of the same name that holds another agent.

use camino::Utf8Path;
use ctxc_project::model::agent::{AGENT_FILE, stem};
use rustc_hash::FxHashMap;

use crate::rules::audited::{check_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("stem-conflict"),
    title,
    class: Class::Flag(&[]),
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "An agent `x.md` lies beside a folder `x/` with an `AGENT.md`.",
    why: "They look like one agent, but each loads under its own `name`.",
    remedy: "Rename the file or the folder.",
    applies: Applies::IN_AUDITS,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Agent file and folder share a name",
        ko: "에이전트 파일과 폴더의 이름이 같음",
        ja: "エージェントのファイルとフォルダーが同名です",
        zh: "智能体文件与文件夹同名",
    }
    rename(file, outcome) {
        en: "Rename the file: {file} has the same stem; {outcome}",
        ko: "파일 이름을 바꾸세요. {file} 파일과 기본 이름이 같습니다. {outcome}",
        ja: "ファイル名を変更してください。{file} と基本名が同じです。{outcome}",
        zh: "请重命名文件：{file} 的主干名相同；{outcome}",
    }
    by_order() {
        en: "directory order decides which one loads",
        ko: "어느 쪽이 로드될지는 디렉터리 순서로 정해집니다",
        ja: "どちらが読み込まれるかはディレクトリの順序で決まります",
        zh: "加载哪一个由目录顺序决定",
    }
    both_load() {
        en: "both load, each under its `name`",
        ko: "둘 다 각자의 `name`으로 로드됩니다",
        ja: "両方がそれぞれの `name` で読み込まれます",
        zh: "两者都会以各自的 `name` 加载",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut by_stem = FxHashMap::<_, Vec<&Agent>>::default();
    for &agent in subject.fleet() {
        if agent.is_valid()
            && let Some(key) = folder_and_stem(agent)
        {
            by_stem.entry(key).or_default().push(agent);
        }
    }
    check_agents(subject, |agent| {
        let other = by_stem.get(&folder_and_stem(agent)?)?.iter().find(|other| other.path() != agent.path())?;
        let outcome = if other.name == agent.name { by_order() } else { both_load() };
        Some(note(agent.at_start(), title(), rename(subject.show(other.path()), outcome)).related(other.at_start()))
    })
}

/// Returns `team` and `x` for both `team/x.md` and `team/x/AGENT.md`.
fn folder_and_stem(agent: &Agent) -> Option<(&Utf8Path, &str)> {
    let path = agent.path();
    let named = if path.file_name() == Some(AGENT_FILE) { path.parent()? } else { path };
    Some((named.parent()?, stem(path)))
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let a = agent("a", "description: A", "");
    let other = "---\nname: other\ndescription: B\n---\n";
    let examples = [
        clean(a.clone() + &file(".claude/agents/team/a.md", other)),
        faulty(a + &file(".claude/agents/a/AGENT.md", other), ["agents/a/AGENT.md:1", "agents/a.md:1"]),
    ];
    verify(&RULE, examples);
}
