//! What the words around a mention say of it.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;
use ctxc_syntax::markdown::removal::says_something_is_gone;

/// How much of the line on each side of a mention counts.
const CONTEXT_BYTES: usize = 300;
/// How far above a mention the head of its table, or the title of its section, is looked for.
const LINES_ABOVE: usize = 40;

/// The text around a mention, in lower case.
pub(super) struct MentionContext<'p> {
    pub before: &'p str,
    pub after: &'p str,
    /// The lines above the mention's own.
    above: &'p str,
}

impl<'p> MentionContext<'p> {
    pub fn new(prose: &'p Prose, span: &Span) -> Self {
        let text = &prose.lower;
        let line = prose.source.line_around(span.start);
        let start = text.ceil_char_boundary(line.start.max(span.start.saturating_sub(CONTEXT_BYTES)));
        let end = text.floor_char_boundary(line.end.min(span.end + CONTEXT_BYTES)).max(span.end);
        let top = text.ceil_char_boundary(line.start.saturating_sub(LINES_ABOVE * CONTEXT_BYTES));
        Self { before: &text[start..span.start], after: &text[span.end..end], above: &text[top..line.start] }
    }

    /// Whether the text itself says that the thing is gone, or may not be there.
    pub fn says_it_is_gone(&self) -> bool {
        let is_struck_out = self.before.trim_end_matches('`').ends_with("~~");
        let has_successor = pattern!("^`? ?(?:→|->|=>) ").is_match(self.after);
        let is_denied = pattern!(r"\bno(?: \S+){0,3} `?$").is_match(self.before)
            && pattern!(r"^`?(?: \S+)? exists").is_match(self.after);
        is_struck_out
            || has_successor
            || is_denied
            || [self.before, self.after, self.lead_in()].into_iter().any(says_it_may_be_absent)
            || self.is_in_history()
    }

    pub fn is_example(&self) -> bool {
        pattern!(
            r"(?:\be\.g\.|\bfor example|\bexamples?:|\bsuch as|例[:：え]|예[:：]|例如)[^.)。]*(?:\.[a-z][^.)。]*)*$"
        )
        .is_match(self.before)
    }

    /// The head of the mention's table, or the line above if its sentence starts there.
    fn lead_in(&self) -> &'p str {
        let above = self.above.lines().rev().take(LINES_ABOVE);
        if self.before.trim_start().starts_with('|') {
            return above.take_while(|line| line.trim_start().starts_with('|')).last().unwrap_or_default();
        }
        let starts_anew = pattern!(r"^\s*(?:[-*+#]|[0-9]+\.) ").is_match(self.before);
        let previous = self.above.lines().next_back().unwrap_or_default();
        if starts_anew || previous.trim_end().ends_with('.') { "" } else { previous }
    }

    fn is_in_history(&self) -> bool {
        let title = self.above.lines().rev().take(LINES_ABOVE).find(|line| line.starts_with("##"));
        let names_history = pattern!(
            r"\b(?:changelog|history|recent changes|provenance|removed|retired)\b|变更记录|変更履歴|변경 이력"
        );
        title.is_some_and(|title| names_history.is_match(title))
    }
}

/// Whether the text says that something is gone, has moved, or is optional.
///
/// The weaker words here excuse a missing file, but not a missing skill: "use the `/ship` skill instead of a script".
fn says_it_may_be_absent(text: &str) -> bool {
    // The signs around a word keep out one that is part of a path.
    let weaker = pattern!(
        r"(?:^|[\s(\[*_~\x22|])(?:dropped|(?:was|were|been|is now) (?:moved|split|merged)",
        r"|(?:moved|migrated|ported|extracted|absorbed|rewired)(?: \S+){0,4} from|previous(?:ly)?|used to",
        r"|no(?: \S+){1,4} exists|the old|there is no|has no",
        r"|instead of|if (?:it )?(?:exists|present|available)|optional)(?:$|[\s)\],:;*_~|]|\.(?:\s|$))|\| *(?:old|before|was)\b",
        "|삭제|제거|더 이상|없습니다|없다|削除|存在しま|ありません|删除|移除|不再",
    );
    says_something_is_gone(text) || weaker.is_match(text)
}
