//! The words of a text that may be the path of a file. Most are not: they are examples, routes and members of objects.

use ctxc_common::pattern;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::outline::{Span, covers, is_shell};
use ctxc_syntax::markdown::prose::Prose;
use rustc_hash::FxHashSet;

use super::context::MentionContext;

pub(crate) struct PathMention {
    /// The path without `./` or the project's folder at its start.
    pub path: Box<str>,
    pub span: Span,
    /// The path stands in a block of code that is no shell's.
    pub may_be_sample: bool,
}

pub(super) fn find(prose: &Prose) -> Vec<PathMention> {
    let text = &*prose.source.text;
    let runs = pattern!(r"[\p{L}\p{N}_@./+-]*[./][\p{L}\p{N}_@./+-]*[A-Za-z0-9]").find_iter(&text[prose.start..]);
    let spans = runs.filter_map(|run| path_within(text, prose.start + run.start()..prose.start + run.end()));
    let spans = spans.filter(|span| !covers(&prose.comments, span.start));
    let samples: Vec<_> =
        prose.outline.fenced_code.iter().filter(|fence| !is_shell(&text[(*fence).clone()])).cloned().collect();
    let trusted_until = prose.outline.first_nested_fence(text).unwrap_or(text.len());

    let mut found = Vec::new();
    let mut known_to_be_gone = FxHashSet::default();
    for span in prose.exceeded.take(Limit::Mentions, spans) {
        let path = text[span.clone()].trim_start_matches("./");
        let context = MentionContext::new(prose, &span);
        if context.says_it_is_gone() || is_to_be_made(&context) {
            known_to_be_gone.insert(path);
        } else if !context.is_example() && !is_compiler_output(&context) {
            let may_be_sample = span.start >= trusted_until || covers(&samples, span.start);
            found.push(PathMention { path: path.into(), span, may_be_sample });
        }
    }
    found.retain(|mention| !known_to_be_gone.contains(&*mention.path));
    found
}

/// The bytes of the path in a run of characters that a path can have. `None` for a part of a pattern or an address.
fn path_within(text: &str, span: Span) -> Option<Span> {
    let before = &text[..span.start];
    let run = &text[span.clone()];
    if text[span.end..].starts_with(['/', '{']) || matches!(run, "e.g" | "i.e") {
        return None;
    }
    if let Some(rest) = run.strip_prefix("CLAUDE_PROJECT_DIR/") {
        return Some(span.end - rest.len()..span.end);
    }
    if run.starts_with('/') && before.trim_end_matches(['}', '"']).ends_with("CLAUDE_PROJECT_DIR") {
        return Some(span.start + 1..span.end);
    }
    let is_part = before.ends_with(['$', '~', '\\', '{', '<', '%'])
        || (run.starts_with(['/', '.', '-', '_']) && before.ends_with(['*', '}', '>', ']', ')', ':']));
    if is_part || run.starts_with('@') {
        return None;
    }
    // Japanese and Chinese put no space before a path.
    let glued_bytes = pattern!(r"^[^\x00-\x7f]+[A-Za-z.]").find(run).map_or(0, |found| found.end() - 1);
    Some(span.start + glued_bytes..span.end)
}

fn is_compiler_output(context: &MentionContext) -> bool {
    pattern!(r"^(?::[0-9]+:[0-9]+|\([0-9]+,[0-9]+\)):? (?:- )?(?:error|warning)\b").is_match(context.after)
}

/// Whether the text tells the reader to make the file, or warns against having it.
fn is_to_be_made(MentionContext { before, after, .. }: &MentionContext) -> bool {
    let lead = pattern!(
        r"(?:\b(?:(?:re-?)?creat(?:e|es|ed|ing)|generat(?:e|es|ed)|produces?|emits?|outputs?|touch|(?:writes?|written|saves?|saved)(?: [a-z]+){0,3} (?:to|as|in)",
        r"|like|no|not(?: in| to| from)?|never (?:add|commit|use)|n't (?:add|commit|use)|delete|remove|rm)\b(?: an?| the| new| file| -[a-z]+)*[,:]?|>|-o)[ `*\x22'(]*$",
    );
    let is_quote_mark = before.trim_matches([' ', '`', '*']) == ">";
    lead.is_match(before) && !is_quote_mark
        || pattern!("^[`*]* ?(?:を(?:作成|生成|出力)|に(?:保存|出力)|[을를] ?(?:생성|작성)|에 ?저장)").is_match(after)
}

#[cfg(test)]
mod tests {
    use ctxc_syntax::markdown::prose::ReadAs;

    use super::*;

    fn paths(text: &str) -> Vec<Box<str>> {
        find(&Prose::new(text.as_bytes(), ReadAs::Instructions)).into_iter().map(|named| named.path).collect()
    }

    #[test]
    fn a_path_is_found_however_it_is_set() {
        let texts = [
            "Never edit src/legacy.ts:12.",
            "**`./src/legacy.ts`**",
            "[the code](src/legacy.ts#L3)",
            "参见src/legacy.ts文件",
            "src/legacy.ts를 보세요",
            "```\nnode \"$CLAUDE_PROJECT_DIR\"/src/legacy.ts\n```",
        ];
        for text in texts {
            assert_eq!(paths(text), ["src/legacy.ts".into()], "{text}");
        }
    }

    #[test]
    fn parts_of_patterns_and_what_is_said_to_be_gone_or_new() {
        let texts = [
            "src/<name>/view.ts, *.test.ts, ${ROOT}/a.ts and ~/.zshrc",
            "See https://example.com/a.md and @docs/a.md",
            "`src/a.ts` was removed; do not bring it back.",
            "Create a new `src/a.ts`, and save the plan to `plan.md`.",
            "`src/a.ts` は削除済み",
            "`src/a.ts` doesn't exist.",
            "<!-- src/a.ts -->",
            "Put it in the router, not in `src/a.ts`.",
            "Do not recreate `src/a.ts`.",
            "src/a.ts:42:7 - error TS7006: no type",
            "Name it in CamelCase (e.g., `src/A.vue`, `src/B.vue`)",
            "| Old | New |\n|---|---|\n| `src/a.ts` | the router |",
            "The steps were ported from\n`src/a.ts` in May.",
            "See `src/a.ts`.\n\n`src/a.ts`는 존재하지 않습니다.",
        ];
        for text in texts {
            assert_eq!(paths(text), [], "{text}");
        }
    }
}
