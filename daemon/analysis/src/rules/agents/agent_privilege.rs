//! An agent that reviews or audits can change files.

use super::agent_not_loaded;
use crate::prose::tool_needs::forbids_writing;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agent-privilege"),
    title,
    class: Class::Check(18),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An agent with the word review, reviewer, audit or auditor in its name can't Write or Edit, by its `tools` or by inheriting all tools. It is only noted unless the prompt forbids changes, since many reviewers write a report.",
    why: "A reviewer that can change files may mend what it should report.",
    remedy: "List only the tools that it reads with, such as `tools: Read, Grep, Glob`.",
    applies: Applies::AT_LAUNCH.unless(&[Yield::InFile(&agent_not_loaded::RULE)]),
    needs: &[Need::fact::<IsReadOnlyReviewer>()],
    check,
};

messages! {
    title() {
        en: "Agent least privilege",
        ko: "에이전트 최소 권한",
        ja: "エージェントの最小権限",
        zh: "智能体最小权限",
    }
    reason(bad, all) {
        en: "{bad} of {all} reviewers can write",
        ko: "리뷰어 {all}개 중 {bad}개에 쓰기 권한 있음",
        ja: "レビュアー {all} 件中 {bad} 件が書き込み可能",
        zh: "{all} 个审查智能体中有 {bad} 个可写入",
    }
    has_tools(name, tools) {
        en: "{name} reviews, but has {tools}.",
        ko: "{name} 에이전트는 리뷰용이지만 {tools} 도구를 사용할 수 있습니다.",
        ja: "{name} はレビュー用ですが、{tools} を使用できます。",
        zh: "{name} 用于审查，却拥有 {tools}。",
    }
    inherits(name) {
        en: "{name} reviews, but inherits every tool, including those that write.",
        ko: "{name} 에이전트는 리뷰용이지만 쓰기 도구를 포함한 모든 도구를 상속합니다.",
        ja: "{name} はレビュー用ですが、書き込み用を含むすべてのツールを継承しています。",
        zh: "{name} 用于审查，却继承了包括写入工具在内的所有工具。",
    }
    list_readers() {
        en: "List only tools that read, such as `tools: Read, Grep, Glob`. `memory` also grants Write and Edit.",
        ko: "`tools: Read, Grep, Glob`처럼 읽기 도구만 지정하세요. `memory`도 Write와 Edit 권한을 부여합니다.",
        ja: "`tools: Read, Grep, Glob` のように、読み取り用のツールだけを指定してください。`memory` を指定した場合も Write と Edit が付与されます。",
        zh: "只列出只读工具，例如 `tools: Read, Grep, Glob`。`memory` 也会授予 Write 和 Edit。",
    }
    no_reviewers() {
        en: "no reviewer or auditor agents",
        ko: "리뷰 또는 감사용 에이전트 없음",
        ja: "レビュー用・監査用のエージェントなし",
        zh: "没有审查或审计智能体",
    }
}

fn check(subject: &Subject) -> Verdict {
    let reviewers: Vec<_> = subject.agents().into_iter().filter(|agent| is_reviewer(agent.own_name())).collect();
    if reviewers.is_empty() {
        return Verdict::not_applicable(no_reviewers());
    }
    Verdict::unless_any(Outcome::Fail, reason, reviewers.len(), reviewers.into_iter().filter_map(finding))
}

/// Whether a name has "review" or "audit" as a word of its own, in kebab case or in camel case.
fn is_reviewer(name: &str) -> bool {
    pattern!("(?:(?:^|[^A-Za-z])(?i-u:review(?:er)?|audit(?:or)?)|Review(?:er)?|Audit(?:or)?)(?:[^a-z]|$)")
        .is_match(name)
}

fn finding(agent: &Agent) -> Option<Finding> {
    let tools = agent.doc.among_its_tools(&["Write", "Edit"]);
    if tools.is_empty() {
        return None;
    }
    let message = match agent.doc.granted_tools() {
        Some(_) => has_tools(&agent.name, tools.join(", ")),
        None => inherits(&agent.name),
    };
    let IsReadOnlyReviewer(is_read_only) = agent.facts().get();
    let place = agent.at_field(granting_field(agent, &tools));
    Some(Finding::new(place, message, list_readers()).only_noted_if(!is_read_only))
}

/// Returns the field that gives the agent these tools.
fn granting_field(agent: &Agent, tools: &[&str]) -> &'static str {
    let Some(listed) = agent.frontmatter().names("tools") else { return "tools" };
    let is_any_listed = tools.iter().any(|tool| listed.contains(tool));
    if !is_any_listed && agent.frontmatter().get("memory").is_some() { "memory" } else { "tools" }
}

/// Whether the agent may be a reviewer, and its prompt forbids it to change files.
#[derive(Serialize, Deserialize)]
struct IsReadOnlyReviewer(bool);

impl Fact for IsReadOnlyReviewer {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        // An agent whose `name` is no text goes by the name of its file, which a fact can't see.
        let name = prose.frontmatter.get("name").and_then(|name| name.as_string()).unwrap_or_default();
        let may_be_reviewer = name.is_empty() || is_reviewer(name);
        Self(may_be_reviewer && forbids_writing(prose))
    }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let examples = [
        not_applicable(agent("previewer", "description: A", "")),
        clean(agent("code-reviewer", "tools: Read, Bash", "")),
        clean(agent("auditor", "disallowedTools: Write, Edit", "")),
        faulty(agent("auditor", "tools: Read, Edit", ""), ["agents/auditor.md:3 auditor reviews, but has Edit."])
            .rated(Severity::Info),
        faulty(agent("auditor", "tools: Read, Edit", "Never modify files."), ["agents/auditor.md:3"])
            .rated(Severity::Warning),
        faulty(
            agent("CodeReview", "description: A", ""),
            ["agents/CodeReview.md:1-4 CodeReview reviews, but inherits"],
        ),
        faulty(agent("auditor", "tools: Read\nmemory: user", ""), ["agents/auditor.md:4"]),
    ];
    verify(&RULE, examples);
}
