//! Signs that the author wants a file as it is. A match only turns a safe fix into an offer, and is
//! quoted there, so a wrong one costs a question.
//!
//! Most of a file is about its subject, where "on purpose" says nothing of the file. So a word
//! counts in a comment, in the opening lines, or beside a word for the file or its loading.

use std::ops::Range;

use ctxc_common::pattern;
use ctxc_common::pattern::Pattern;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::directives::remark_in;
use ctxc_syntax::markdown::outline::MarkdownOutline;
use ctxc_syntax::markdown::removal::says_something_is_gone;
use ctxc_syntax::markdown::statements::sentences;
use ctxc_syntax::text::source::excerpt;

const QUOTED_LENGTH: usize = 80;
const OPENING_LINES: usize = 3;
/// A comment with more bytes is a sentence, which may say anything in any language.
const LONGEST_LABEL: usize = 40;

/// A file's lines, by how likely they are to speak of the file itself.
pub(crate) struct AuthorIntent<'a> {
    /// The frontmatter.
    fields: &'a str,
    /// The lines of HTML comments, and of comments in the frontmatter.
    remarks: Vec<&'a str>,
    /// The lines of the body that are neither blank nor in a code block.
    prose: Vec<&'a str>,
}

impl<'a> AuthorIntent<'a> {
    pub fn read(text: &'a str) -> Self {
        let yaml = frontmatter::as_meant(text).unwrap_or_default();
        let outline = MarkdownOutline::parse(text, frontmatter::body_start(text));
        let in_yaml = pattern!(r"(?m)(?:^|[ \t])#(?:[ \t].*|[A-Za-z]{2}.*)").find_iter(&text[yaml.clone()]);
        let in_body = pattern!(r"(?s)<!--.*?-->").find_iter(text).filter(|comment| !outline.in_code(comment.start()));
        let remarks = in_yaml.chain(in_body).flat_map(|comment| remark_in(comment.as_str()).lines()).collect();
        let mut prose = Vec::new();
        for line in pattern!(r"(?m)^.*\w.*$").find_iter(text) {
            if line.start() < yaml.end || outline.in_fence(line.start()) {
                continue;
            }
            let words = remark_in(line.as_str());
            if !words.is_empty() {
                prose.push(words);
            }
        }
        Self { fields: &text[yaml], remarks, prose }
    }

    /// Quotes the line in which the file says that it is generated, or not to be edited.
    pub fn generated_notice(&self) -> Option<String> {
        let marks = pattern!(
            r"(?i)\b(?:auto-?generated|(?:generated|managed|synced|copied|vendored|mirrored) (?:automatically|by|from|with))\b|@generated",
            r"|\b(?:do not|don't|never) (?:manually |hand-)?(?:edit|modify|change|touch)(?: this| by hand| manually| directly|\W*$)",
            "|自動生成|編集しない|編集禁止|自动生成|请勿(?:手动)?(?:编辑|修改)|자동 ?생성|수정하지 마",
        );
        let names_this_file = pattern!(
            r"(?i)\bthis (?:file|rule|document|skill|agent) (?:is|was)|\b(?:edit|modify|change) this",
            "|このファイル|[此本该]文件|이 파일",
        );
        let opening = self.prose.iter().copied().take(OPENING_LINES).filter(|line| starts_with_match(marks, line));
        let elsewhere = self.prose.iter().copied().filter(|line| names_this_file.is_match(line));
        first_match(marks, self.remarks.iter().copied().chain(opening).chain(elsewhere))
    }

    /// A doubt about scoping a rule file that may be meant to load for everything.
    pub fn doubt_about_scoping(&self) -> Option<String> {
        let about_itself: Vec<_> = self.about_itself().collect();
        self.doubt(self.claim_to_apply_everywhere(&about_itself, &self.prose))
    }

    /// A doubt about moving a text that says of itself that it is for every task.
    ///
    /// Far down a long text, "every session" is more likely about the project's product, and so doesn't count.
    pub fn doubt_about_moving(&self) -> Option<String> {
        let itself = pattern!(
            r"(?i)\bth(?:is|ese) (?:file|rule|document|section|guideline|instruction)s?\b|このルール|[此本该]规则|이 규칙"
        );
        let (opening, rest) = self.prose.split_at(self.prose.len().min(OPENING_LINES));
        let later = rest.iter().copied().flat_map(sentences).filter(|sentence| itself.is_match(sentence));
        let lines: Vec<_> = self.remarks.iter().chain(opening).copied().chain(later).collect();
        self.claim_to_apply_everywhere(&lines, &lines).as_deref().map(meant_as_it_is)
    }

    /// Quotes the line which says that the text always applies. Weak wording counts only in the lines `about_itself`.
    fn claim_to_apply_everywhere(&self, about_itself: &[&str], anywhere: &[&str]) -> Option<String> {
        let always = pattern!(
            r"(?i)\balways[- ](?:on|loaded|load|loads|applied|apply|applies|active|in (?:context|effect|force))\b",
            r"|\b(?:appl(?:y|ies)|loads?|loaded|holds?|needed)\b.{0,24}\b(?:always|everywhere|globally|unconditionally|at all times|regardless",
            r"|(?:all|every|any|each) (?:files?(?:\W*$| in the (?:repo|project)|,)|sessions?|requests?|conversations?|tasks?|turns?)|(?:whole|entire) (?:repo|project|codebase))",
            r"|\b(?:repo|repository|project)-wide\b|\bunscoped\b|(?:\bnot|n't|\bnever) (?:be )?scope|\b(?:(?-i:Cursor)|copilot|windsurf)\b",
            "|常時|常に(?:適用|読み込|ロード)|始终(?:加载|生效|适用)|总是(?:加载|生效)|全局(?:生效|适用)|항상 ?(?:적용|로드)|상시",
        );
        // These phrases say where the text applies, wherever they stand in it.
        let everywhere = pattern!(
            r"(?i)\b(?:regardless of|no matter|whatever|whichever)\b.{0,16}\b(?:files?|folders?|director|task|you|part)",
            r"|\b(?:covers?|appl(?:y|ies) to|holds? for|throughout|across) the (?:whole|entire) (?:repo|project|codebase)",
            r"|\b(?:every|all|each) (?:sessions?|conversations?)\b",
            r"|\bth(?:is|ese) (?:file|rule|document)s?\b.{0,40}\b(?:in context|at (?:launch|start)|from the (?:start|first)|up front)",
            "|どの(?:ファイル|作業|セッション)|(?:すべて|全て|あらゆる)の?(?:ファイル|作業|セッション)|(?:リポジトリ|プロジェクト)全体",
            "|(?:无论|不论|不管).{0,12}文件|(?:所有|任何|每个|每次)(?:文件|会话|任务)|整个(?:仓库|项目)",
            "|(?:모든|어떤|어느) ?(?:파일|세션|작업)|(?:저장소|프로젝트) 전체",
        );
        let said = first_match(always, self.fields.lines().chain(about_itself.iter().copied()));
        said.or_else(|| first_match(everywhere, self.fields.lines().chain(anywhere.iter().copied())))
    }

    /// A doubt about removing text that may stand in two places for a reason.
    pub fn doubt_about_removing_copy(&self) -> Option<String> {
        let repeated = pattern!(
            r"(?i)\b(?:duplicated|repeated|repeats|repeating|restated|restates|mirrors|in sync|emphasis|self-contained|stand-?alone|reminder|(?:in|keep) both)\b",
            "|再掲|重複して|重申|重复强调|반복해서|다시 강조",
        );
        self.doubt(first_match(repeated, self.about_itself()))
    }

    /// A doubt about loading a skill or an agent that may be meant to stay off. `path` is from the project's root.
    pub fn doubt_about_switching_on(&self, path: &str) -> Option<String> {
        let in_path = pattern!(
            r"(?i)(?:^|[^a-z])(?:drafts?|wip|disabled|off|deprecated|retired|archived?|old|unused|bak|backup|templates?|examples?|samples?|index)(?:[^a-z]|$)|/_"
        );
        if let Some(word) = in_path.find(path) {
            return Some(format!(
                "The `{}` in its path suggests that it is not meant to load.",
                word.as_str().trim_matches(['/', '.', '-'])
            ));
        }
        let off = pattern!(
            r"\b(?:DRAFT|WIP|DISABLED|DEPRECATED|ARCHIVED|RETIRED|OBSOLETE)\b",
            r"|(?i)^(?:(?:enabled?|active|published): *\W?(?:false|no)|(?:draft|disabled|deprecated|archived|template): )",
            r"|(?:^\W*|\b(?:status|description):\W*|\b(?:is|was|been) (?:a |an |just |only |currently |now )*)(?:draft(?:\W*$|[^\w ]| -)|template(?:\W*$|[^\w ])|disabled|deprecated|retired|archived|obsolete|parked|(?:switched|turned) off)",
            r"|\b(?:not (?:ready|finished|a skill|an agent|in use)|no longer used|work in progress)\b|(?:\bnot|n't|\bnever) (?:be |get )?load",
            "|非推奨|下書き|無効化|已弃用|已禁用|草稿|비활성|초안|사용 중단",
        );
        self.doubt(first_match(off, self.fields.lines().chain(self.about_itself())))
    }

    /// A doubt about any change to a file whose oddities may be meant.
    pub fn doubt_about_any_change(&self) -> Option<String> {
        self.doubt(None)
    }

    /// The doubt that follows from the quotation in `said`, or else from any general sign of intent.
    fn doubt(&self, said: Option<String>) -> Option<String> {
        let on_purpose = pattern!(
            r"(?i)\b(?:intentional(?:ly)?|deliberate(?:ly)?|on purpose|purposely|by design)\b",
            "|意図的|あえて|わざと|故意|有意|刻意|의도적|일부러",
        );
        let in_remarks = pattern!(
            r"(?i)\b(?:always|global|everywhere|intended|meant|cursor|copilot|windsurf|codex|gemini|cline|kiro|other tools?|ignored?",
            r"|disabled?|off|draft|wip|deprecated|unused|parked|leave|as is|loads?|loaded|paths|scoped?|twice|again|not|never|only|copy|duplicate|sync)\b|n't",
            "|常に|そのまま|ないで|専用|始终|保持|不要|请勿|仅|항상|그대로|지 마|전용",
        );
        let said = said
            .or_else(|| first_match(on_purpose, self.fields.lines().chain(self.about_itself())))
            .or_else(|| first_match(in_remarks, self.remarks.iter().copied()))
            .or_else(|| self.remarks.iter().copied().find(|line| line.trim().len() > LONGEST_LABEL).map(quote))?;
        Some(meant_as_it_is(&said))
    }

    /// The lines that are likely to speak of the file itself, rather than of its subject.
    fn about_itself(&self) -> impl Iterator<Item = &'a str> {
        let itself = pattern!(
            r"(?i)\b(?:th(?:is|ese) (?:file|rule|document|section|skill|agent|copy|list|text|note|import|guideline|instruction)s?",
            r"|frontmatter|globs?|applyto|(?:un)?scoped|loads|loaded|flat file|duplicated|repeated|restated|here too|claude\.md|claude code)\b",
            "|このファイル|このルール|再掲|[此本该](?:文件|规则)|이 (?:파일|규칙)",
        );
        let (opening, rest) = self.prose.split_at(self.prose.len().min(OPENING_LINES));
        self.remarks.iter().chain(opening).chain(rest.iter().filter(|line| itself.is_match(line))).copied()
    }
}

/// The signs that another tool writes a file, or a part of it.
pub(crate) struct ToolMarks {
    /// The bytes from the first comment that starts a block which some tool rewrites, up to the last that ends one.
    pub block: Range<usize>,
    /// A quotation of the line in which the file says that it is generated, or not to be edited.
    pub notice: Option<String>,
    /// A tool that marks its own block leaves the rest alone, so only a notice outside is about all of the file.
    pub notice_outside_block: Option<String>,
}

impl ToolMarks {
    pub fn find(text: &str) -> Self {
        let block = marked_block(text);
        let notice = AuthorIntent::read(text).generated_notice();
        let notice_outside_block = if block.is_empty() {
            notice.clone()
        } else {
            let outside = [&text[..block.start], &text[block.end..]].concat();
            AuthorIntent::read(&outside).generated_notice()
        };
        Self { block, notice, notice_outside_block }
    }
}

/// The word by which a comment begins or ends a block that a tool writes, in any case of letters.
pub(crate) fn block_mark_word(comment: &str) -> Option<&str> {
    let word = pattern!(r"(?i-u)\b(?:begin|start|end)\b").find(comment)?;
    Some(word.as_str())
}

/// Whether the whole text is one comment that begins or ends a block, such as `<!-- BEGIN generated -->`.
pub(crate) fn is_block_mark(text: &str) -> bool {
    pattern!(r"\A<!--[^>\n]*-->\z").is_match(text) && block_mark_word(text).is_some()
}

/// The bytes from the first block mark to the last. A single mark reaches to the end of the text.
fn marked_block(text: &str) -> Range<usize> {
    let comments = pattern!(r"<!--[^>\n]*-->").find_iter(text);
    let mut marks = comments.filter(|comment| is_block_mark(comment.as_str()));
    let Some(first) = marks.next() else { return 0..0 };
    let end = marks.last().map_or(text.len(), |last| last.end());
    first.start()..end
}

/// A doubt about repairing an import that may be meant to be absent, or is only talked about.
///
/// `around` is the text that leads up to it.
pub(crate) fn doubt_about_import(around: &str) -> Option<String> {
    let absent = pattern!(
        r"(?i)\b(?:if (?:\w+ ){0,3}(?:present|available|there|have|has|any)|exists?|optional(?:ly)?|create|generated|for example|example:|e\.g|such as",
        r"|only (?:when|if|for)|when(?:ever)? (?:you|working|needed)|(?:as|if) needed|on demand|automatically|huge|too (?:large|long|big)",
        r"|syntax|gone|used to|old|outdated|your own|ignore)\b",
        r"|(?:\bnot|n't|\bnever) (?:\w+ )?(?:read|load|import|use|follow|open|edit|commit)",
        "|あれば|任意|例えば|ない|ません|だけ|とき|場合|如果|可选|例如|不要|无需|别|勿|仅|需要时|있으면|선택|예를|지 마|않|때만|경우",
    );
    let line = around.lines().find(|line| absent.is_match(line) || says_something_is_gone(&line.to_lowercase()))?;
    Some(meant_as_it_is(&quote(line)))
}

/// A doubt about correcting a key that may have been switched off by its spelling, as `_paths` is.
pub(crate) fn doubt_about_key(key: &str) -> Option<String> {
    if key.starts_with('_') || key.ends_with(['_', '-']) {
        return Some(format!("`{key}` may be spelled that way to switch it off."));
    }
    None
}

/// Whether the pattern matches before any other word of the line.
fn starts_with_match(pattern: &'static Pattern, line: &str) -> bool {
    pattern.find(line).is_some_and(|found| !line[..found.start()].contains(char::is_alphanumeric))
}

/// Quotes the first of the lines that the pattern matches.
fn first_match<'t>(pattern: &'static Pattern, mut lines: impl Iterator<Item = &'t str>) -> Option<String> {
    lines.find(|line| pattern.is_match(line)).map(quote)
}

fn quote(line: &str) -> String {
    format!("it says \"{}\"", excerpt(line.trim().trim_end_matches('.'), QUOTED_LENGTH))
}

fn meant_as_it_is(said: &str) -> String {
    format!("The file may be meant as it is: {said}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_reaches_from_its_first_mark_to_its_last() {
        let text = "<!-- a note -->\n<!-- BEGIN tool -->\nText\n<!-- tool:end -->\nMine";
        assert_eq!(&text[marked_block(text)], "<!-- BEGIN tool -->\nText\n<!-- tool:end -->");
        assert_eq!(marked_block("<!-- backend -->"), 0..0);
    }

    #[test]
    fn an_import_that_is_said_to_be_gone_is_doubted() {
        for text in ["Removed: @…", "@… was retired."] {
            assert!(doubt_about_import(text).is_some(), "{text}");
        }
        assert_eq!(doubt_about_import("See @…"), None);
    }
}
