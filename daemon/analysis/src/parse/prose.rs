//! What the wording of a skill or an agent prompt says. Every test errs towards no alarm.

use std::cell::OnceCell;

use ctxc_proto::audit::Quote;
use regex::Regex;

use super::comments;
use super::frontmatter::{self, Frontmatter};
use super::outline::{Outline, Span};
use super::source::{Source, shortened};
use crate::pattern::pattern;

const MAX_QUOTES: usize = 20;
const QUOTE_LENGTH: usize = 160;
/// How far around a phrase, and how many lines above a list item, its meaning is looked for.
const CONTEXT_BYTES: usize = 200;
const LEAD_IN_LINES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadAs {
    /// A `CLAUDE.md`, a rule file, an import or `MEMORY.md`.
    Instructions,
    /// Also a command.
    Skill,
    Agent,
}

pub(crate) struct Prose<'a> {
    pub read_as: ReadAs,
    pub source: Source<'a>,
    pub frontmatter: Frontmatter,
    pub outline: Outline,
    /// The whole file with ASCII in lower case, so that offsets still hold.
    pub lower: String,
    /// Of the body.
    pub start: usize,
    /// Those that Claude Code removes, which it does only from instructions.
    pub comments: Vec<Span>,
    /// What the model gets: the body without those comments, trimmed.
    pub sent: String,
    labels: OnceCell<String>,
}

impl<'a> Prose<'a> {
    pub fn new(bytes: &'a [u8], read_as: ReadAs) -> Self {
        let source = Source::decode(bytes);
        let start = frontmatter::body_start(&source.text);
        let outline = Outline::parse(&source.text, start);
        let comments = if read_as == ReadAs::Instructions { comments::removed(&source, &outline) } else { Vec::new() };
        Self {
            frontmatter: Frontmatter::parse(&source),
            lower: source.text.to_ascii_lowercase(),
            sent: comments::without(&source.text, start, &comments),
            labels: OnceCell::new(),
            read_as,
            source,
            outline,
            start,
            comments,
        }
    }

    /// In lower case. Empty if there is none.
    pub fn field(&self, key: &str) -> String {
        self.frontmatter.scalar(key).unwrap_or_default().to_lowercase()
    }

    /// What comes before the first text, and the removed comments.
    pub fn unsent(&self) -> impl Iterator<Item = Span> {
        let text = &self.source.text;
        std::iter::once(0..text.len() - text[self.start..].trim_start().len()).chain(self.comments.iter().cloned())
    }

    /// That, and fenced code, in order.
    pub fn not_prose(&self) -> Vec<Span> {
        let mut spans: Vec<_> = self.unsent().chain(self.outline.fenced_code.iter().cloned()).collect();
        spans.sort_by_key(|span| span.start);
        spans
    }

    /// The start of the body, in lower case.
    pub fn opening(&self, bytes: usize) -> &str {
        &self.lower[self.start..self.lower.floor_char_boundary(self.start + bytes)]
    }

    /// Matches in the body, outside fenced code.
    pub fn matches<'p>(&'p self, pattern: &'p Regex) -> impl Iterator<Item = Span> + 'p {
        let spans = pattern
            .find_iter(&self.lower[self.start..])
            .map(|found| self.start + found.start()..self.start + found.end());
        spans.filter(|span| !self.outline.in_fence(span.end - 1))
    }

    pub fn says(&self, pattern: &Regex) -> bool {
        self.matches(pattern).next().is_some()
    }

    /// Headings, and the bold labels and XML tags that stand in for them.
    pub fn labels(&self) -> &str {
        self.labels.get_or_init(|| self.find_labels())
    }

    fn find_labels(&self) -> String {
        let headings = self.outline.headings(&self.lower).map(|(_, _, title)| title);
        let lines = self.lower[self.start..].lines().map(str::trim).filter(|line| line.len() < 80);
        let stand_ins =
            lines.filter(|line| line.starts_with("**") || line.starts_with('<') || line.ends_with([':', '：']));
        headings.chain(stand_ins).collect::<Vec<_>>().join("\n").replace('_', " ")
    }

    /// Whether some sentence orders a change to files.
    pub fn orders_writing(&self) -> bool {
        self.says(pattern!(
            r"(?m)(?:^[-*#> \t0-9.)\[\]]*|[.:,] \**|\b(?:and|then|to|you|will|must) )",
            r"(?:write|edit|create|fix|implement|update|delete|remove|add|save|generate|refactor|apply|modify|rename|move|commit|format|scaffold|append)\b",
            "|작성|수정|생성|저장|作成|修正|保存|編集|创建|修改|生成|写入",
        ))
    }

    /// Whether some sentence orders a command to be run.
    pub fn orders_running(&self) -> bool {
        self.says(pattern!(
            r"(?m)(?:^[-*#> \t0-9.)\[\]]*|[.:,] \**|\b(?:and|then|to|you|will|must) )(?:run|execute|install|build|deploy|push|start|launch)\b",
            "|실행|実行|运行|执行",
        )) || pattern!(r"```(?:bash|sh|shell|zsh|console|powershell)").is_match(&self.lower)
    }

    /// Text left for later. Talk about TODO comments and fill-in marks in templates are not that.
    pub fn placeholders(&self) -> Vec<Quote> {
        let marks = pattern!(
            r"(?m)^[-*#> \t0-9.]*(?:<!-- ?|\[)?(?:todo|fixme|tbd)(?:\([a-z-]+\))?(?::|\]|[ \t\r]*$)",
            r"|\[(?:todo|tbd):|\blorem ipsum dolor\b",
            r"|^[-*> \t(\[]*(?:coming soon|to be (?:written|filled in|completed)|placeholder(?: text)?|fill (?:this|me) in)[.)\]*\r ]*$",
            r"|^[\[<](?:your|insert|add|write) [a-z ]*(?:instructions|prompt|content|description) here[\]>]",
        );
        let is_left_over = |span: &Span| {
            let written = &self.source.text[span.clone()];
            let is_title = written.contains("Todo") || written.starts_with('#') && !written.ends_with(':');
            !is_title
                && !self.outline.in_code(span.end - 1)
                && !pattern!(r"\b(?:markers?|comments?|tags?|look for|search|scan|grep)\b")
                    .is_match(self.lead_in(span.start))
        };
        self.quotes(self.matches(marks).filter(is_left_over))
    }

    /// Orders to ask a person, get approval or wait for it.
    pub fn waits_for_human(&self) -> Vec<Quote> {
        let orders = pattern!(
            r"\b(?:ask|prompt|consult|(?:confirm|check|clarify) with) (?:the |your |a )?(?:user|human|operator|requester)\b",
            r"|\bask (?:for )?(?:more |any |explicit |user )?(?:clarif[a-z]+|confirmation|approval|permission|guidance|before|first)\b",
            r"|\b(?:unsure|uncertain|unclear|ambiguous|in doubt),? (?:stop and |always |just )?ask(?:[.,;!\r\n]|$| (?:rather|instead|for|about|them|a))",
            r#"|\bask[:*]* ["“](?:may|should|shall|can|would|do) (?:i|you|we)\b"#,
            r#"|\b(?:(?:wait|pause|stop) for|await) (?:the |an? |their )?(?:explicit )?(?:user\b|human\b|approval|confirmation|sign-?off|go-ahead|["“]yes)"#,
            r"|\bwait until the user\b|\blet the user (?:decide|choose|confirm)\b",
            r"|\b(?:get|obtain|request|seek) (?:the )?(?:explicit )?(?:user |user's |human )?(?:approval|confirmation|permission|consent|sign-?off)\b",
            r"|\bconfirm before (?:delet|remov|overwrit|proceed|continu|writ|mak|apply|push|execut|runn)",
            r"|\b(?:use|call|invoke) (?:the )?`?askuserquestion\b",
            "|사용자(?:에게|의) ?(?:먼저 )?(?:확인|질문|물어|묻|승인|선택을? 요청)|승인을 (?:받|기다)",
            "|ユーザー(?:に|の)(?:確認|質問|尋ね|承認)|承認を(?:得|待)",
            "|(?:询问|请示)用户|向用户(?:确认|询问|提问)|等待用户",
        );
        self.quotes(self.matches(orders).filter(|span| self.is_an_order(span)))
    }

    fn is_an_order(&self, span: &Span) -> bool {
        let line = self.source.line_around(span.start);
        let before = &self.lower
            [self.lower.ceil_char_boundary(line.start.max(span.start.saturating_sub(CONTEXT_BYTES)))..span.start];
        let after =
            &self.lower[span.end..self.lower.floor_char_boundary(line.end.min(span.end + CONTEXT_BYTES).max(span.end))];
        let sentence = before.rsplit(['.', ';', '!', '?', '|', '。']).next().unwrap_or_default();
        // In "if it does not exist, ask the user" the negation belongs to the condition.
        let is_conditional = pattern!(r"\b(?:if|when|unless)\b").is_match(sentence);
        let clause = if is_conditional {
            sentence.rsplit([',', ':', '—', '→']).next().unwrap_or_default()
        } else {
            sentence
        };
        let negated = pattern!(
            r"\b(?:not|never|no|without|cannot|avoid|instead of|rather than|nor|unable)\b|n['’]t\b|❌|不要|无需|不得|禁止|不能"
        );
        let someone_else = pattern!(
            r"\b(?:orchestrator|caller|parent|main agent|skill|lead|it|they)\b(?: (?:will|can|may|should|must|to|then|would))+ $|\bthey $"
        );
        let taken_back = pattern!(
            r"^[^.;。]{0,40}(?:\b(?:prohibited|forbidden|not allowed)\b|지 않|지 말|지 마|없이|ない|せず|不要|禁止)|^ from (?:the )?(?:`|[a-z]+-[a-z]+)"
        );
        let forbidding_list =
            pattern!(r"\b(?:not|never|forbidden|prohibited|anti-patterns?|avoid)\b[^.]{0,12}$|n['’]ts?\b[^.]{0,12}$");
        !(negated.is_match(clause)
            || someone_else.is_match(clause)
            || taken_back.is_match(after)
            || forbidding_list.is_match(self.lead_in(span.start)))
    }

    /// The line that introduces the list around `offset`, if there is such a list.
    fn lead_in(&self, offset: usize) -> &str {
        let line = self.source.line_around(offset);
        let is_item = |line: &str| pattern!(r"^[ \t]*(?:[-*+]|[0-9]+[.)]) ").is_match(line);
        if !is_item(&self.lower[line.clone()]) {
            return "";
        }
        let above = self.lower[..line.start].lines().rev().take(LEAD_IN_LINES);
        above
            .map(str::trim_end)
            .find(|line| !line.is_empty() && !is_item(line) && !line.starts_with(' '))
            .unwrap_or_default()
    }

    fn quotes(&self, spans: impl Iterator<Item = Span>) -> Vec<Quote> {
        let quote = |span: Span| {
            let line = self.source.line_around(span.end - 1);
            // On a long line, show the part that matched.
            let from = if span.end - line.start > QUOTE_LENGTH { span.start.max(line.start) } else { line.start };
            Quote {
                line: self.source.line_at(line.start),
                text: shortened(self.source.text[from..line.end].trim(), QUOTE_LENGTH, "…"),
            }
        };
        let mut quotes: Vec<_> = spans.take(MAX_QUOTES).map(quote).collect();
        quotes.dedup_by_key(|quote| quote.line);
        quotes
    }
}

/// Where a description first says when it applies, in any of the four languages.
pub(crate) fn trigger_position(lower_description: &str) -> Option<usize> {
    let triggers = pattern!(
        r"\b(?:use|used|invoke|invoked|call|called|activate[sd]?|appl(?:y|ies)|run|load|spawn(?:ed)?|delegate|useful)\b[^.]{0,40}?\b(?:when|whenever|for|if|after|before|during|proactively|automatically)\b",
        r"|\buse (?:this |it )?(?:skill |agent )?to\b|\b(?:trigger(?:s|ed)?|whenever|when (?:the user|users?|you|asked|[a-z]+ing))\b|^when\b",
        "|때|경우|시 사용|에 사용|트리거|요청 ?시|とき|時に|場合|際に|に使用|に使う|トリガー|时使用|时调用|时触发|当.+时|用于|适用|触发",
    );
    triggers.find(lower_description).map(|found| found.start())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(text: &str, find: fn(&Prose) -> Vec<Quote>) -> usize {
        find(&Prose::new(text.as_bytes(), ReadAs::Agent)).len()
    }

    #[test]
    fn orders_to_wait_for_a_person() {
        let orders = [
            "Ask the user for clarification.",
            "Confirm before deleting.",
            "Show results and wait for approval.",
            "If unsure, ask.",
            "If the file does not exist, ask the user.",
            "4. Get approval before writing files",
            "모호하면 사용자에게 확인한다.",
            "不明な点はユーザーに確認する。",
            "删除前询问用户。",
        ];
        for text in orders {
            assert_eq!(count(text, |prose| prose.waits_for_human()), 1, "{text}");
        }
    }

    #[test]
    fn wording_that_only_resembles_waiting() {
        let harmless = [
            "Confirm that each column has a default.",
            "Never ask the user.",
            "Don't stop, and don't wait for approval.",
            "Return the question for the orchestrator to ask the user.",
            "Wait for the build to finish.",
            "If in doubt, ask: would a reader care?",
            "## Do not\n\n- Ask the user questions",
            "```\nask the user\n```",
            "사용자에게 묻지 않는다.",
        ];
        for text in harmless {
            assert_eq!(count(text, |prose| prose.waits_for_human()), 0, "{text}");
        }
    }

    #[test]
    fn placeholders_are_told_from_talk_about_them() {
        for text in ["TODO: write this", "- TBD", "<!-- TODO: more -->", "Steps: [TODO: list them]", "Coming soon."] {
            assert_eq!(count(text, |prose| prose.placeholders()), 1, "{text}");
        }
        for text in [
            "Flag any TODO comments.",
            "- TODO count: [N]",
            "## TODO",
            "Search for:\n- TODO\n- FIXME",
            "```\nTODO: x\n```",
        ] {
            assert_eq!(count(text, |prose| prose.placeholders()), 0, "{text}");
        }
    }
}
