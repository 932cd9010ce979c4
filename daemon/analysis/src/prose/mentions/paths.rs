//! What may be the path of a file. Most are not: they are examples, routes and members of objects.

use ctxc_common::pattern;
use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::outline::{Span, covers, is_shell};
use ctxc_syntax::markdown::prose::Prose;
use rustc_hash::FxHashSet;

use super::context::Context;

pub(crate) struct NamedPath {
    /// Without `./` or the project's folder at its start.
    pub path: Box<str>,
    pub span: Span,
    /// It stands in a block of code that is no shell's.
    pub may_be_sample: bool,
}

pub(super) fn find(prose: &Prose) -> Vec<NamedPath> {
    let text = &*prose.source.text;
    let runs = pattern!(r"[\p{L}\p{N}_@./+-]*[./][\p{L}\p{N}_@./+-]*[A-Za-z0-9]").find_iter(&text[prose.start..]);
    let named = runs.filter_map(|run| named(text, prose.start + run.start()..prose.start + run.end()));
    let samples: Vec<_> =
        prose.outline.fenced_code.iter().filter(|fence| !is_shell(&text[(*fence).clone()])).cloned().collect();
    let trusted_until = prose.outline.first_nested_fence(text).unwrap_or(text.len());

    let (mut found, mut known_to_be_gone) = (Vec::new(), FxHashSet::default());
    for (path, span) in
        prose.exceeded.take(Limit::Mentions, named.filter(|(_, span)| !covers(&prose.comments, span.start)))
    {
        let context = Context::of(prose, &span);
        if context.says_it_is_gone() || is_to_be_made(&context) {
            known_to_be_gone.insert(path);
        } else if !context.is_example() && !is_compiler_output(&context) {
            let may_be_sample = span.start >= trusted_until || covers(&samples, span.start);
            found.push(NamedPath { path: path.into(), span, may_be_sample });
        }
    }
    found.retain(|named| !known_to_be_gone.contains(&*named.path));
    found
}

fn named(text: &str, span: Span) -> Option<(&str, Span)> {
    let (before, run, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    // Japanese and Chinese put no space before a path.
    let glued = pattern!(r"^[^\x00-\x7f]+[A-Za-z.]").find(run).map_or(0, |found| found.end() - 1);
    let of_project = pattern!(r"^CLAUDE_PROJECT_DIR/").find(run).map(|found| found.end());
    let is_after_project = run.starts_with('/') && before.trim_end_matches(['}', '"']).ends_with("CLAUDE_PROJECT_DIR");
    let skipped = of_project.or(is_after_project.then_some(1));
    let is_part = before.ends_with(['$', '~', '\\', '{', '<', '%'])
        || run.starts_with(['/', '.', '-', '_']) && before.ends_with(['*', '}', '>', ']', ')', ':']);
    let is_abbreviation = matches!(run, "e.g" | "i.e");
    if skipped.is_none() && (is_part || run.starts_with('@')) || after.starts_with(['/', '{']) || is_abbreviation {
        return None;
    }
    let start = skipped.unwrap_or(glued);
    Some((run[start..].trim_start_matches("./"), span.start + start..span.end))
}

fn is_compiler_output(context: &Context) -> bool {
    pattern!(r"^(?::[0-9]+:[0-9]+|\([0-9]+,[0-9]+\)):? (?:- )?(?:error|warning)\b").is_match(context.after)
}

/// Whether the text has it written, or warns against it.
fn is_to_be_made(Context { before, after, .. }: &Context) -> bool {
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
