//! An agent definition.

use ctxc_proto::audit::Quote;
use serde::{Deserialize, Serialize};

use super::markdown::Markdown;
use super::prose::{Prose, ReadAs, trigger_position};
use super::signals::Signals;
use super::terms::{Term, key_terms, own_words};
use super::tokens::Tokens;
use super::yaml::Value;
use super::{Document, Parser, Storage};
use crate::pattern::pattern;

const ROLE_WITHIN_BYTES: usize = 700;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct AgentFile {
    pub markdown: Markdown,
    /// What `memory` grants besides `tools`.
    memory_tools: Vec<String>,
    pub body_tokens: Tokens,
    pub prompt_lines: usize,
    pub prompt: Prompt,
    pub signals: Signals,
    pub terms: Vec<Term>,
    pub name_terms: Vec<Term>,
    /// Characters into the description at which it says when it applies.
    pub trigger_at: Option<usize>,
    /// The key terms of the sentence that says so.
    pub trigger_terms: Vec<Term>,
    pub is_catch_all: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Prompt {
    pub has_role: bool,
    pub has_boundaries: bool,
    pub has_output_format: bool,
    pub justifies_all_tools: bool,
    pub writes_files: bool,
    /// There is positive reason to think that it changes nothing.
    pub only_reads: bool,
    pub runs_commands: bool,
    pub uses_the_web: bool,
    pub placeholders: Vec<Quote>,
    pub waits_for_human: Vec<Quote>,
}

impl Document for AgentFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'a'));

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Agent);
        let frontmatter = &prose.frontmatter;
        let field = |key| frontmatter.scalar(key).unwrap_or_default().to_lowercase();
        let description = field("description");
        let own_words = own_words(&description);
        let trigger = trigger_position(&description);
        let trigger_sentence = trigger.and_then(|at| description[at..].split_terminator(". ").next());
        let has_memory = matches!(frontmatter.scalar("memory"), Some("user" | "project" | "local"));
        let summary = format!("{} {own_words}", field("name"));
        Self {
            memory_tools: if has_memory { parser.claude.memory_tools.iter().map(str::to_owned).collect() } else { Vec::new() },
            body_tokens: Tokens::count(&prose.sent),
            prompt_lines: prose.sent.lines().count(),
            prompt: Prompt::read(&prose, &summary),
            signals: Signals::read(&field("name"), &description, &prose),
            terms: key_terms(&description),
name_terms: key_terms(&field("name")),
            trigger_at: trigger.map(|at| description[..at].chars().count()),
            trigger_terms: trigger_sentence.map(key_terms).unwrap_or_default(),
            is_catch_all: pattern!(r"\b(?:for (?:everything|anything|any task|all tasks)(?:[.,;]|$)|general[- ]purpose|catch-all)|모든 작업|あらゆるタスク|所有任务").is_match(&own_words),
            markdown: Markdown::of(prose, parser),
        }
    }
}

impl Prompt {
    fn read(prose: &Prose, summary: &str) -> Self {
        let labels = prose.labels();
        let role = pattern!(
            r"\b(?:you are|you're|you act|act as|your (?:role|job|task|mission|purpose|goal)|i am|this agent|role|mission|purpose|identity|responsible for|specialist|expert)\b",
            "|당신은|너는|역할|あなたは|役割|你是|角色|职责",
        );
        let limits = pattern!(
            r"\b(?:do not|don't|does not|never|must not|out of scope|not responsible)\b|지 않|지 마|금지|しない|禁止|不要|不得|不负责"
        );
        let contract = pattern!(
            r"\b(?:returns?|respond|reply|output|report|produce|emit)\b[^.\n]{0,50}\b(?:json|markdown|table|yaml|list|format|summary|report|verdict)\b",
            "|출력 형식|出力形式|输出格式",
        );
        let forbids_writing = pattern!(
            r"\byou are (?:a |strictly )?read-only\b|\b(?:do not|don't|never|must not) (?:edit|modify|write|change)(?: or [a-z]+)? (?:any )?files\b"
        );
        let makes = pattern!(
            r"\b(?:writ|edit|creat|fix|implement|updat|generat|refactor|build|develop|maintain|produc|draft|author|engineer|programm|design)"
        );
        let writes_files = makes.is_match(summary) || (prose.orders_writing() && !prose.says(forbids_writing));
        let looks =
            pattern!(r"\b(?:review|audit|analy|explor|search|inspect|summari|count|find|read-only)").is_match(summary);
        Self {
only_reads: !writes_files && (prose.says(forbids_writing) || (looks && prose.outline.fenced_code.is_empty())),
            has_role: role.is_match(prose.opening(ROLE_WITHIN_BYTES)),
            has_boundaries: pattern!(r"\b(?:scope|boundar|constraints|limitations)|범위|제약|範囲|制約|范围|边界").is_match(labels) || prose.says(limits),
            has_output_format: pattern!(r"\b(?:outputs?|format|deliverables?|returns?|report|response)\b|출력|산출물|出力|输出").is_match(labels) || prose.says(contract),
            justifies_all_tools: prose.says(pattern!(r"\b(?:all|every|any|unrestricted|full) tools?\b[^.\n]*\b(?:because|since|needed|required|so that)\b|\b(?:needs?|requires?) (?:access to )?(?:all|every|unrestricted|full) tools?\b|\bgeneral[- ]purpose\b")),
            writes_files,
            runs_commands: prose.orders_running() || prose.says(pattern!(r"\b(?:bash|shell|git|gh|npm|cargo|cli)\b")),
            uses_the_web: prose.says(pattern!(r"\b(?:web ?search|web ?fetch|search the web)\b")),
            placeholders: prose.placeholders(),
            waits_for_human: prose.waits_for_human(),
        }
    }
}

impl AgentFile {
    /// As written, when it is a string that isn't empty.
    pub fn text_field(&self, key: &str) -> Option<&str> {
        self.markdown.frontmatter.get(key).and_then(Value::as_string).filter(|text| !text.is_empty())
    }

    pub fn has_wildcard(&self) -> bool {
        self.markdown.frontmatter.names("tools").is_some_and(|tools| tools.contains(&"*"))
    }

    pub fn disallowed_tools(&self) -> Vec<&str> {
        self.markdown.frontmatter.names("disallowedTools").unwrap_or_default()
    }

    /// The tools that it ends up with, or `None` for all that aren't disallowed.
    pub fn granted_tools(&self) -> Option<Vec<&str>> {
        let mut tools =
            self.markdown.frontmatter.names("tools").filter(|tools| !tools.is_empty() && !tools.contains(&"*"))?;
        for tool in &self.memory_tools {
            if !tools.contains(&tool.as_str()) {
                tools.push(tool);
            }
        }
        let disallowed = self.disallowed_tools();
        tools.retain(|tool| !disallowed.contains(tool));
        Some(tools)
    }

    /// Those of `wanted` that it can use, by name or by inheriting all tools.
    pub fn among_its_tools(&self, wanted: &[&'static str]) -> Vec<&'static str> {
        let (granted, disallowed) = (self.granted_tools(), self.disallowed_tools());
        let has = |tool: &&str| match &granted {
            Some(granted) => granted.iter().any(|name| name.split('(').next() == Some(*tool)),
            None => !disallowed.contains(tool),
        };
        wanted.iter().copied().filter(has).collect()
    }
}
