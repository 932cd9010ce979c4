//! Frontmatter that Claude Code can't read, or reads only in part.

use ctxc_syntax::frontmatter::edit::parsed;
use ctxc_syntax::frontmatter::{Frontmatter, FrontmatterKey, FrontmatterState, ValueCut};

use crate::fix::mend::mend;
use crate::prose::intent::AuthorIntent;
use crate::rules::prelude::*;

static QUOTE: FixKind = FixKind { name: "quote", phase: Phase::Spelling, joined_title: None };

/// Frontmatter that is there, but gives no fields.
pub(crate) struct Unreadable {
    pub line: usize,
    pub cause: Text,
    pub advice: Text,
}

impl Unreadable {
    pub fn from_frontmatter(frontmatter: &Frontmatter) -> Option<Self> {
        let (line, cause, advice) = match frontmatter.state {
            FrontmatterState::Unreadable { line } => (line, invalid(), quote_values()),
            FrontmatterState::OverLimit => (1, over_limit(), keep_within_limits()),
            FrontmatterState::Misplaced => (1, misplaced(), move_to_the_top()),
            FrontmatterState::Absent | FrontmatterState::Valid | FrontmatterState::Repaired { .. } => return None,
        };
        Some(Self { line, cause, advice })
    }
}

/// Whether the author left the field out. A field that is lost with its frontmatter is another rule's fault.
pub(crate) fn lacks_field(file: &dyn MarkdownFile, field: &str) -> bool {
    let frontmatter = file.frontmatter();
    if frontmatter.is_readable() { frontmatter.scalar(field).is_none() } else { frontmatter.key(field).is_none() }
}

/// Returns the fix for a skill or an agent whose frontmatter is unreadable or cut.
pub(crate) fn quoting(definition: &dyn MarkdownFile) -> Option<LazyFix> {
    let frontmatter = definition.frontmatter();
    if frontmatter.is_readable() && frontmatter.keys.iter().all(|key| key.cut.is_none()) {
        return None;
    }
    let file = definition.found().clone();
    let frontmatter = frontmatter.clone();
    Some(LazyFix::new(&QUOTE, move |editor| quote(editor, &file, &frontmatter)))
}

fn quote(editor: &Editor, file: &Found, frontmatter: &Frontmatter) -> Option<Fix> {
    let text = editor.text(&file.real)?;
    let shown = editor.show(&file.path);
    let mended = mend(text.body(), editor.loaded.claude)?;
    let preloading = editor.safety.doubt_about_preloading(&parsed(&mended.text).names("skills").unwrap_or_default());
    let edit = editor.rewrite(file, |_| Some(mended.text))?;
    let mut fix = Fix::new(&file.path, format!("Quote the frontmatter of {shown}"), [edit]).doubts(preloading);
    if frontmatter.keys.iter().any(|key| may_end_in_a_remark(key, text.body())) {
        fix = fix.doubt("The text after `#` may be meant as a comment.");
    }
    let wording = AuthorIntent::read(text.body());
    let intent = if frontmatter.is_readable() {
        wording.doubt_about_any_change()
    } else {
        wording.doubt_about_switching_on(&shown)
    };
    Some(fix.doubts(mended.doubt).doubts(editor.safety.doubt_about_listing(file)).doubts(intent))
}

/// ` # ` and ` #word` read as remarks, where ` #12` and ` #N` don't.
fn may_end_in_a_remark(key: &FrontmatterKey, text: &str) -> bool {
    key.cut == Some(ValueCut::Comment) && pattern!(r" #(?:\s|$|\p{L}{2})").is_match(&text[key.bytes.clone()])
}

messages! {
    invalid() {
        en: "the frontmatter is not valid YAML",
        ko: "프런트매터가 유효한 YAML이 아님",
        ja: "フロントマターが有効な YAML ではありません",
        zh: "frontmatter 不是有效的 YAML",
    }
    quote_values() {
        en: "Put values that have special characters or several lines in quotes.",
        ko: "특수 문자가 있거나 여러 줄인 값은 따옴표로 감싸세요.",
        ja: "特殊文字を含む値や複数行の値は、引用符で囲んでください。",
        zh: "给含特殊字符或跨多行的值加上英文引号。",
    }
    over_limit() {
        en: "the frontmatter is too large or too deeply nested for ctxc to read",
        ko: "프런트매터가 너무 크거나 중첩이 깊어 ctxc가 읽을 수 없음",
        ja: "フロントマターが大きすぎるかネストが深すぎるため、ctxc で読み取れません",
        zh: "frontmatter 过大或嵌套过深，ctxc 无法读取",
    }
    keep_within_limits() {
        en: "Keep it under 256 KiB and 100 levels, with few aliases.",
        ko: "크기는 256 KiB, 중첩은 100단계 미만으로 유지하고 별칭은 적게 쓰세요.",
        ja: "256 KiB 未満、100 階層未満に収め、エイリアスは少なくしてください。",
        zh: "保持小于 256 KiB、嵌套少于 100 层，并少用别名。",
    }
    misplaced() {
        en: "the frontmatter does not start on line 1, or is never closed",
        ko: "프런트매터가 첫 줄에서 시작하지 않거나 닫히지 않음",
        ja: "フロントマターが 1 行目から始まっていないか、閉じられていません",
        zh: "frontmatter 未从第 1 行开始，或没有闭合",
    }
    move_to_the_top() {
        en: "Put `---` on line 1, and another after the last field.",
        ko: "첫 줄과 마지막 필드 다음 줄에 각각 `---`를 넣으세요.",
        ja: "1 行目と最後のフィールドの後に、それぞれ `---` を置いてください。",
        zh: "在第 1 行写上 `---`，并在最后一个字段之后再写一行。",
    }
}
