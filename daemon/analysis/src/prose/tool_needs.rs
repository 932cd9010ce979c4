//! The tools that an agent's words call for.

use ctxc_common::pattern;
use ctxc_project::claude::LATEST;
use ctxc_project::documents::facts::Fact;
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use serde::{Deserialize, Serialize};

use super::ordered_work::{orders_running, orders_writing};
use super::terms::own_words;
use super::work::{self, JobKind};

/// What an agent's work takes. Only the audit reads this, since it costs many searches of the prompt.
#[derive(Serialize, Deserialize)]
pub(crate) struct ToolNeeds {
    pub writes_files: bool,
    /// There is positive reason to think that the agent changes nothing.
    pub only_reads: bool,
    pub runs_commands: bool,
    /// The search for this errs towards yes, since the web tools change nothing.
    pub uses_the_web: bool,
    pub uses_a_server: bool,
    /// Claude Code's tools that the prompt names, as in "the Skill tool" or `TodoWrite`.
    pub named_tools: Vec<String>,
}

impl Fact for ToolNeeds {
    const KINDS: &[ReadAs] = &[ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let summary = format!("{} {}", prose.field("name"), own_words(&prose.field("description")));
        let is_told_to_only_read = forbids_writing(prose);
        let writes_files = says_it_makes(&summary) || (!is_told_to_only_read && orders_writing(prose));
        let only_looks = prose.outline.fenced_code.is_empty() && says_it_looks(&summary);
        Self {
            writes_files,
            only_reads: !writes_files && (is_told_to_only_read || only_looks),
            runs_commands: orders_running(prose) || prose.says(pattern!(r"\b(?:bash|shell|git|gh|npm|cargo|cli)\b")),
            uses_the_web: uses_the_web(&summary, prose),
            uses_a_server: prose.says(pattern!(r"\bmcp(?:\b|__)|\bbrowser_[a-z]")),
            named_tools: named_tools(prose),
        }
    }
}

/// Whether the prompt itself says that the agent changes no files.
pub(crate) fn forbids_writing(prose: &Prose) -> bool {
    prose.says(pattern!(
        r"\byou are (?:a |strictly )?read-only\b",
        r"|\b(?:do not|don't|never|must not) (?:edit|modify|write|change)(?: or [a-z]+)? (?:any )?files\b",
    ))
}

/// Whether the prompt says why the agent needs every tool.
pub(crate) fn justifies_all_tools(prose: &Prose) -> bool {
    prose.says(pattern!(
        r"\b(?:all|every|any|unrestricted|full) tools?\b[^.\n]*\b(?:because|since|needed|required|so that)\b",
        r"|\b(?:needs?|requires?) (?:access to )?(?:all|every|unrestricted|full) tools?\b|\bgeneral[- ]purpose\b",
    ))
}

fn says_it_makes(summary: &str) -> bool {
    let makes = pattern!(
        r"\b(?:writ|edit|creat|fix|implement|updat|generat|refactor|build|develop|maintain|produc|draft|author|engineer|programm|design)"
    );
    makes.is_match(summary)
}

fn says_it_looks(summary: &str) -> bool {
    pattern!(r"\b(?:review|audit|analy|explor|search|inspect|summari|count|find|read-only)").is_match(summary)
}

fn uses_the_web(summary: &str, prose: &Prose) -> bool {
    let web = pattern!(
        r"\b(?:web ?search|web ?fetch|the web|websites?|online|internet|urls?|google)\b|https?://|웹|ウェブ|网络|网页"
    );
    let does_research = work::named_in(summary).any(|(_, work)| work.job == Some(JobKind::Research));
    does_research || web.is_match(summary) || prose.says(web)
}

fn named_tools(prose: &Prose) -> Vec<String> {
    let mut tools = Vec::new();
    if prose.says(pattern!(r"\b(?:use|invoke|call|run|load) (?:\S+ ){1,3}skills?\b|\bslash command")) {
        tools.push("Skill".to_owned());
    }
    // A name of one word, such as Read, counts only in backticks or before "tool".
    let marked_name = pattern!(r"\b[A-Z][a-z]+[A-Z][A-Za-z]+\b|`[A-Z][a-z]+`|\b[A-Z][a-z]+ tool\b");
    for found in marked_name.find_iter(&prose.sent) {
        let name = found.as_str().trim_matches('`').trim_end_matches(" tool");
        if !tools.iter().any(|known| known == name) && LATEST.names.is_tool(name) {
            tools.push(name.to_owned());
        }
    }
    tools
}
