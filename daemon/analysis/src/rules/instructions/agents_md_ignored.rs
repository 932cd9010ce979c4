//! An `AGENTS.md` that Claude Code doesn't load, and the fix that imports it.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{CLAUDE_DIR, CLAUDE_MD};
use ctxc_project::documents::imports;
use ctxc_project::model::instruction::{Skip, SkippedInstruction};
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::paths::relative_link;
use ctxc_syntax::text::source::SourceText;
use rustc_hash::FxHashSet;

use crate::fix::pointer::is_pointer;
use crate::prose::shingles::shingles;
use crate::rules::prelude::*;

/// The share of its runs of words that a copy has in common with the original. It is low because a copy has another
/// title and another tool's name, and lags an edit or two behind.
const NEAR_COPY_PERCENT: usize = 70;
/// An `AGENTS.md` up to this size that names `CLAUDE.md` is taken only to point there.
const MAX_POINTER_TOKENS: usize = 150;
/// From this size on, a `CLAUDE.md` is taken to say all that Claude needs.
const FULL_GUIDE_TOKENS: usize = 500;

static IMPORT: FixKind = FixKind { name: "import-agents-md", phase: Phase::Import, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("agents-md-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "An `AGENTS.md` exists, and nothing loads it or nearly the same text. One that only points to `CLAUDE.md` is fine. It is only noted beside a `CLAUDE.md` of 500 tokens or more, or one that ctxc has moved text out of.",
    why: "Claude Code reads `AGENTS.md` only when there is no `CLAUDE.md` or `CLAUDE.local.md` in the launch directory or above it.",
    remedy: "Put `@AGENTS.md` in `CLAUDE.md`. If the file is only for other tools, switch this rule off.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "AGENTS.md does not load",
        ko: "AGENTS.md가 로드되지 않음",
        ja: "AGENTS.md が読み込まれない",
        zh: "AGENTS.md 未加载",
    }
    found() {
        en: "Claude Code does not load AGENTS.md where there is a CLAUDE.md, and nothing imports it.",
        ko: "CLAUDE.md가 있으면 Claude Code는 AGENTS.md를 로드하지 않으며, 이 파일을 임포트하는 곳도 없습니다.",
        ja: "CLAUDE.md がある場合、Claude Code は AGENTS.md を読み込みません。どこからもインポートされていません。",
        zh: "存在 CLAUDE.md 时，Claude Code 不会加载 AGENTS.md，而且也没有文件导入它。",
    }
    found_in_package() {
        en: "Claude Code loads no AGENTS.md in or below a folder that has a CLAUDE.md, and nothing imports this one.",
        ko: "Claude Code는 CLAUDE.md가 있는 폴더와 그 아래의 AGENTS.md를 로드하지 않으며, 이 파일을 임포트하는 곳도 없습니다.",
        ja: "Claude Code は CLAUDE.md があるフォルダーとその下の AGENTS.md を読み込まず、このファイルをインポートする箇所もありません。",
        zh: "在有 CLAUDE.md 的文件夹及其下级中，Claude Code 不会加载 AGENTS.md，也没有文件导入它。",
    }
    import_beside() {
        en: "Put the line @AGENTS.md in a CLAUDE.md beside it, unless the file is only for other tools.",
        ko: "다른 도구 전용 파일이 아니라면, 같은 폴더의 CLAUDE.md에 @AGENTS.md 줄을 넣으세요.",
        ja: "他のツール専用でなければ、同じフォルダーの CLAUDE.md に @AGENTS.md の行を書いてください。",
        zh: "除非该文件仅供其他工具使用，否则请在同一文件夹的 CLAUDE.md 中加入 @AGENTS.md 这一行。",
    }
    too_old(version) {
        en: "Your Claude Code does not read AGENTS.md. That came with version {version}.",
        ko: "사용 중인 Claude Code는 AGENTS.md를 읽지 않습니다. {version} 버전부터 지원됩니다.",
        ja: "お使いの Claude Code は AGENTS.md を読みません。対応はバージョン {version} からです。",
        zh: "你使用的 Claude Code 不会读取 AGENTS.md。该功能自 {version} 版起提供。",
    }
    update_or_import() {
        en: "Update Claude Code, or add a CLAUDE.md with the line @AGENTS.md.",
        ko: "Claude Code를 업데이트하거나, @AGENTS.md 줄이 있는 CLAUDE.md를 추가하세요.",
        ja: "Claude Code を更新するか、@AGENTS.md の行を含む CLAUDE.md を追加してください。",
        zh: "更新 Claude Code，或添加一个包含 @AGENTS.md 这一行的 CLAUDE.md。",
    }
    import_it() {
        en: "Add the line @AGENTS.md to CLAUDE.md, unless the file is only for other tools.",
        ko: "다른 도구 전용 파일이 아니라면 CLAUDE.md에 @AGENTS.md 줄을 추가하세요.",
        ja: "ほかのツール専用のファイルでなければ、CLAUDE.md に @AGENTS.md という行を追加してください。",
        zh: "除非该文件仅供其他工具使用，否则请在 CLAUDE.md 中添加一行 @AGENTS.md。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let skipped = subject.skipped_instructions().filter(|skipped| skipped.scope == Scope::Project);
    skipped.filter_map(|skipped| finding(subject, skipped)).collect()
}

fn finding(subject: &Subject, skipped: &SkippedInstruction) -> Option<Finding> {
    let (message, advice) = match skipped.why {
        Skip::Superseded if is_said_elsewhere(subject, skipped) => return None,
        Skip::Superseded if subject.is_package() => (found_in_package(), import_beside()),
        Skip::Superseded => (found(), import_it()),
        Skip::AgentsMdUnknown(since) => (too_old(since.to_string()), update_or_import()),
        _ => return None,
    };
    let finding = Finding::new(Place::start_of(&skipped.file.path), message, advice);
    if subject.loaded.instructions.files.iter().any(is_full_guide) {
        return Some(finding.severity(Severity::Info));
    }
    Some(finding.with_fixes([importing(skipped.file.clone())]))
}

/// Whether the file is a project's `CLAUDE.md` that is long, or was long until ctxc moved text out of it.
fn is_full_guide(file: &Instruction) -> bool {
    if file.kind != Kind::ClaudeMd || file.scope != Scope::Project {
        return false;
    }
    file.doc.tokens.current >= FULL_GUIDE_TOKENS || file.doc.text.lines().any(is_pointer)
}

/// Whether the skipped file is a near copy of a file that loads, or only sends other tools to that file.
fn is_said_elsewhere(subject: &Subject, skipped: &SkippedInstruction) -> bool {
    let Some(doc) = &skipped.doc else { return false };
    if doc.tokens.current <= MAX_POINTER_TOKENS && doc.text.contains(CLAUDE_MD) {
        return true;
    }
    let own = shingles(&doc.text);
    let loaded = subject.judged.instructions.files.iter().filter(|file| file.origin == Kind::ClaudeMd);
    let sent: FxHashSet<_> = loaded.flat_map(|file| shingles(&file.doc.text)).collect();
    let shared = own.iter().filter(|shingle| sent.contains(shingle)).count();
    shared > 0 && shared * 100 >= own.len() * NEAR_COPY_PERCENT
}

/// Imports the file in the project's `CLAUDE.md`, which is made if there is none.
fn importing(agents_md: Found) -> LazyFix {
    LazyFix::new(&IMPORT, move |editor| {
        let path = importer_path(editor, &agents_md.path)?;
        let target = relative_link(path.parent()?, &agents_md.path);
        let edit = if editor.is_free(&path) {
            FileEdit::Create { path: path.clone(), text: format!("@{target}\n"), source: None }
        } else {
            editor.rewrite(&Found::real_file(&path), |text| with_import(editor, text, &target))?
        };
        let shown = editor.show(&agents_md.path);
        let fix = Fix::new(&shown, format!("Import {shown} in {}", editor.show(&path)), [edit]);
        Some(fix.doubt("The file may be only for other tools."))
    })
}

/// Returns the `CLAUDE.md` of the folder that `agents_md` is for: the one in `.claude/` only if no other exists.
fn importer_path(editor: &Editor, agents_md: &Utf8Path) -> Option<Utf8PathBuf> {
    let parent = agents_md.parent()?;
    let dir = if parent.ends_with(CLAUDE_DIR) { parent.parent()? } else { parent };
    let at_top = dir.join(CLAUDE_MD);
    let in_claude_dir = dir.join(CLAUDE_DIR).join(CLAUDE_MD);
    if editor.is_free(&at_top) && !editor.is_free(&in_claude_dir) { Some(in_claude_dir) } else { Some(at_top) }
}

/// Appends the import after a blank line. Returns `None` if the text ends inside a code block or a comment.
fn with_import(editor: &Editor, text: &str, target: &str) -> Option<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let closing_newlines = text.rsplit(newline).take_while(|line| line.is_empty()).count();
    let missing_newlines = if text.is_empty() { 0 } else { 2_usize.saturating_sub(closing_newlines) };
    let edited = format!("{text}{}@{target}{newline}", newline.repeat(missing_newlines));
    let imports = imports::find(&SourceText::decode(edited.as_bytes()), 0, editor.loaded.claude);
    if imports.iter().any(|import| import.target == target) { Some(edited) } else { None }
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    const TEXT: &str = "Run the tests before each commit, and keep every price in cents until it is shown.";
    let agents_md = file("AGENTS.md", "Two.");
    let examples = [
        clean(agents_md.clone()),
        clean(claude_md("@AGENTS.md") + &agents_md),
        clean(claude_md("Two.") + &agents_md),
        clean(claude_md(&format!("# For Claude\n{TEXT}")) + &file("AGENTS.md", &format!("# For Codex\n{TEXT}"))),
        clean(claude_md(TEXT) + &file("AGENTS.md", "Read CLAUDE.md first.")),
        faulty(claude_md("Run the tests before each commit.") + &file("AGENTS.md", TEXT), ["AGENTS.md:1"]),
        faulty(claude_md("One.") + &agents_md, ["AGENTS.md:1 Claude Code does not load AGENTS.md"])
            .rated(Severity::Warning)
            .fixed("CLAUDE.md", "One.\n\n@AGENTS.md\n"),
        faulty(file(".claude/CLAUDE.md", "One.\n") + &agents_md, ["AGENTS.md:1"])
            .fixed(".claude/CLAUDE.md", "One.\n\n@../AGENTS.md\n"),
        faulty(claude_md(&tokens(500)) + &agents_md, ["AGENTS.md:1"]).rated(Severity::Info),
        faulty(claude_md("Read `docs/a.md` when you need: Billing.") + &agents_md, ["AGENTS.md:1"])
            .rated(Severity::Info),
        faulty(file("CLAUDE.local.md", "One.") + &agents_md, ["AGENTS.md:1"]).fixed("CLAUDE.md", "@AGENTS.md\n"),
    ];
    verify(&RULE, examples);
}
