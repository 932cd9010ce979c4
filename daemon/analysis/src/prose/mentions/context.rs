//! What the words around a mention say of it.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::markdown::prose::Prose;

/// How much of its line on each side counts.
const CONTEXT_BYTES: usize = 300;
/// And how far up the head of its table, its section's title or the start of its sentence is looked for.
const LINES_ABOVE: usize = 40;

/// In lower case.
pub(super) struct Context<'p> {
    pub before: &'p str,
    pub after: &'p str,
    /// All that precedes its line.
    above: &'p str,
}

impl<'p> Context<'p> {
    pub fn of(prose: &'p Prose, span: &Span) -> Self {
        let (line, text) = (prose.source.line_around(span.start), &prose.lower);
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
            || [self.before, self.after, self.lead_in()].into_iter().any(speaks_of_the_past)
            || self.is_in_history()
    }

    pub fn is_example(&self) -> bool {
        pattern!(
            r"(?:\be\.g\.|\bfor example|\bexamples?:|\bsuch as|例[:：え]|예[:：]|例如)[^.)。]*(?:\.[a-z][^.)。]*)*$"
        )
        .is_match(self.before)
    }

    /// The head of its table, or the line that its sentence comes from.
    fn lead_in(&self) -> &'p str {
        let above = self.above.lines().rev().take(LINES_ABOVE);
        if self.before.trim_start().starts_with('|') {
            return above.take_while(|line| line.trim_start().starts_with('|')).last().unwrap_or_default();
        }
        let starts_anew = pattern!(r"^\s*(?:[-*+#]|[0-9]+\.) ").is_match(self.before);
        self.above
            .lines()
            .next_back()
            .filter(|line| !starts_anew && !line.trim_end().ends_with('.'))
            .unwrap_or_default()
    }

    fn is_in_history(&self) -> bool {
        let title = self.above.lines().rev().take(LINES_ABOVE).find(|line| line.starts_with("##"));
        let of_history = pattern!(
            r"\b(?:changelog|history|recent changes|provenance|removed|retired)\b|变更记录|変更履歴|변경 이력"
        );
        title.is_some_and(|title| of_history.is_match(title))
    }
}

fn speaks_of_the_past(text: &str) -> bool {
    // The signs around a word keep out one that is part of a path.
    let gone = pattern!(
        r"(?:^|[\s(\[*_~\x22|])(?:removed|deleted|dropped|retired|renamed|(?:was|were|been|is now) (?:moved|split|merged)|replace[sd]",
        r"|(?:moved|migrated|ported|extracted|absorbed|rewired)(?: \S+){0,4} from|superseded|supersedes|former(?:ly)?|previous(?:ly)?|used to",
        r"|no longer|not exist|n't exist|no(?: \S+){1,4} exists|(?:is|are) gone|obsolete|deprecated|the old|legacy|there is no|has no",
        r"|instead of|if (?:it )?(?:exists|present|available)|optional)(?:$|[\s)\],:;*_~|]|\.(?:\s|$))|\| *(?:old|before|was)\b",
        "|삭제|제거|폐기|더 이상|없습니다|없다|존재하지 않|削除|廃止|存在しな|存在しま|ありません|删除|移除|废弃|不再|不存在",
    );
    gone.is_match(text)
}
