//! The tools that an agent has, and those that its prompt needs.

use ctxc_project::claude::LATEST;

use crate::prose::ordered_work::{orders_running, orders_writing};
use crate::prose::terms::own_words;
use crate::prose::work::{self, Job};
use crate::rules::prelude::*;

pub(crate) const WRITE_TOOLS: [&str; 3] = ["Bash", "Edit", "Write"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Needs {
    /// The prompt says why it needs every tool.
    pub justifies_all: bool,
    pub writes_files: bool,
    /// There is positive reason to think that it changes nothing.
    pub only_reads: bool,
    /// The prompt says so itself.
    pub is_told_to_only_read: bool,
    pub runs_commands: bool,
    /// It errs towards yes, since these tools change nothing.
    pub uses_the_web: bool,
    pub uses_a_server: bool,
    /// Claude Code's tools that the prompt names, as in "the Skill tool" or `TodoWrite`.
    pub named_tools: Vec<String>,
}

impl Fact for Needs {
    const OF: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let summary = format!("{} {}", prose.field("name"), own_words(&prose.field("description")));
        let forbids_writing = pattern!(
            r"\byou are (?:a |strictly )?read-only\b|\b(?:do not|don't|never|must not) (?:edit|modify|write|change)(?: or [a-z]+)? (?:any )?files\b"
        );
        let makes = pattern!(
            r"\b(?:writ|edit|creat|fix|implement|updat|generat|refactor|build|develop|maintain|produc|draft|author|engineer|programm|design)"
        );
        let looks = pattern!(r"\b(?:review|audit|analy|explor|search|inspect|summari|count|find|read-only)");
        let justifies = pattern!(
            r"\b(?:all|every|any|unrestricted|full) tools?\b[^.\n]*\b(?:because|since|needed|required|so that)\b",
            r"|\b(?:needs?|requires?) (?:access to )?(?:all|every|unrestricted|full) tools?\b|\bgeneral[- ]purpose\b",
        );
        let of_the_web = pattern!(
            r"\b(?:web ?search|web ?fetch|the web|websites?|online|internet|urls?|google)\b|https?://|웹|ウェブ|网络|网页"
        );
        let does_research = work::named_in(&summary).any(|(_, work)| work.job == Some(Job::Research));
        let is_told_to_only_read = prose.says(forbids_writing);
        let writes_files = makes.is_match(&summary) || (orders_writing(prose) && !is_told_to_only_read);
        let only_looks = looks.is_match(&summary) && prose.outline.fenced_code.is_empty();
        Self {
            justifies_all: prose.says(justifies),
            writes_files,
            only_reads: !writes_files && (is_told_to_only_read || only_looks),
            is_told_to_only_read,
            runs_commands: orders_running(prose) || prose.says(pattern!(r"\b(?:bash|shell|git|gh|npm|cargo|cli)\b")),
            uses_the_web: does_research || of_the_web.is_match(&summary) || prose.says(of_the_web),
            uses_a_server: prose.says(pattern!(r"\bmcp(?:\b|__)|\bbrowser_[a-z]")),
            named_tools: named_tools(prose),
        }
    }
}

fn named_tools(prose: &Prose) -> Vec<String> {
    let prompt = &prose.sent;
    let mut tools = Vec::new();
    if prose.says(pattern!(r"\b(?:use|invoke|call|run|load) (?:\S+ ){1,3}skills?\b|\bslash command")) {
        tools.push("Skill".to_owned());
    }
    for found in
        pattern!(r"\b([A-Z][a-z]+[A-Z][A-Za-z]+)\b|`([A-Z][a-z]+)`|\b([A-Z][a-z]+) tool\b").captures_iter(prompt)
    {
        let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
        if LATEST.wiring.is_tool(name) && !tools.iter().any(|known| known == name) {
            tools.push(name.to_owned());
        }
    }
    tools
}

/// `None` if it names none, and so inherits them all.
pub(crate) fn listed(agent: &Agent) -> Option<Vec<&str>> {
    agent.frontmatter().names("tools").filter(|tools| !tools.is_empty())
}

pub(crate) fn has_unexplained_wildcard(agent: &Agent) -> bool {
    agent.doc.has_wildcard() && !agent.facts().get::<Needs>().justifies_all
}

pub(crate) fn is_unconstrained(agent: &Agent) -> bool {
    listed(agent).is_none() || has_unexplained_wildcard(agent)
}

/// Tools that can change things, on an agent that nothing tells to.
pub(crate) fn needless(agent: &Agent) -> Vec<&str> {
    let needs: Needs = agent.facts().get();
    let is_needless = |tool: &&str| match *tool {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => needs.only_reads,
        "Bash" => needs.only_reads && !needs.runs_commands,
        _ => false,
    };
    listed(agent).into_iter().flatten().filter(is_needless).collect()
}

messages! {
    pub unconstrained() {
        en: "Unconstrained: it has every tool of the session",
        ko: "제한 없음: 세션의 모든 도구를 가집니다",
        ja: "制限なし: セッションのすべてのツールを持ちます",
        zh: "不受限制：拥有会话的所有工具",
    }
}
