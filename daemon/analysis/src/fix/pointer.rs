//! The one line that stays where text has left, in the language of its file.

use std::sync::LazyLock;

use ctxc_common::text::Text;
use ctxc_common::{messages, pattern};
use ctxc_proto::language::Language;
use ctxc_syntax::frontmatter;
use ctxc_syntax::markdown::outline::MarkdownOutline;
use ctxc_syntax::text::source::{characters, excerpt};
use regex::Regex;

use super::markdown::titles::leading_number;

const MAX_SUBJECTS: usize = 10;
const MAX_SUBJECT_CHARACTERS: usize = 80;

/// The files with which Claude Code brings a scoped text back.
pub(crate) struct ScopedFiles {
    /// The folders or patterns, as a reader sees them.
    pub shown: String,
    /// Whether the line has room to name them. A long list would eat the saving.
    pub are_few_folders: bool,
}

/// Returns the line that points to a file which Claude has to read by itself. `subjects` may be empty.
pub(crate) fn to_read(path: &str, subjects: &str) -> Text {
    if subjects.is_empty() { read_before_work(path) } else { read_for(path, subjects) }
}

/// Returns the line that points to a section which Claude Code brings back with the `files`.
///
/// A section on a folder often binds that folder's callers too, and only a reader can tell. So the line says what the
/// section covers, and has Claude read it where Claude Code would not bring it.
pub(crate) fn to_scoped_section(title: &str, section: &str, path: &str, files: ScopedFiles) -> Text {
    let title = numbered_title(title);
    let mut subsections = main_headings(section);
    subsections.retain(|heading| *heading != title);
    let subject = match (title.is_empty(), subsections.is_empty()) {
        (true, true) => return arrives(path, files.shown),
        (true, false) => subsections.join("; "),
        (false, true) => title,
        (false, false) => format!("{title} ({})", subsections.join("; ")),
    };
    if files.are_few_folders {
        arrives_with_folders(subject, path, files.shown)
    } else {
        arrives_with_its_files(subject, path)
    }
}

/// Whether the line may stand for a section that has left, and so belongs to no other.
pub(crate) fn is_pointer(line: &str) -> bool {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        let any = "\0";
        let forms = [
            read_for(any, any),
            read_before_work(any),
            arrives(any, any),
            arrives_with_folders(any, any, any),
            arrives_with_its_files(any, any),
        ];
        let languages = [Language::En, Language::Ko, Language::Ja, Language::Zh];
        let lines = forms.iter().flat_map(|form| languages.map(|language| form.in_language(language)));
        let patterns: Vec<_> = lines.map(|line| regex::escape(&line).replace(any, ".+")).collect();
        Regex::new(&format!("^(?:{})$", patterns.join("|"))).expect("the forms are escaped")
    });
    line.contains('`') && FORMS.is_match(line)
}

/// Returns what a text covers, for a line that leads to it.
pub(crate) fn subjects(text: &str) -> String {
    main_headings(text).join("; ")
}

/// Returns the first heading of a text and those one level below it, as plain words. A part of a long list would seem
/// to be all that the text has, so then it returns the first heading alone.
fn main_headings(text: &str) -> Vec<String> {
    let outline = MarkdownOutline::parse(text, frontmatter::body_start(text));
    let headings: Vec<_> = outline.headings(text).collect();
    let main_level = headings.iter().skip(1).map(|(level, ..)| *level).min();
    let mut subjects = Vec::new();
    for (position, (level, _, title)) in headings.into_iter().enumerate() {
        let title = if position == 0 { numbered_title(title) } else { plain_title(title) };
        let is_main = position == 0 || Some(level) == main_level;
        if is_main && title.contains(char::is_alphabetic) && !subjects.contains(&title) {
            subjects.push(title);
        }
        if subjects.len() > MAX_SUBJECTS {
            subjects.truncate(1);
            break;
        }
    }
    subjects
}

/// Returns the plain title with its number, by which other text may refer to it. The number is written "§3", because
/// "3. Jobs" would make the line a list item.
fn numbered_title(title: &str) -> String {
    let Some(number) = leading_number(title) else { return plain_title(title) };
    let number = number.trim_matches(|c: char| !c.is_alphanumeric());
    let mark = if number.starts_with(char::is_numeric) { "§" } else { "" };
    format!("{mark}{number} {}", plain_title(title)).trim_end().to_owned()
}

/// Returns the title without its number, its pictures, a remark in brackets that names code, and any Markdown marks.
fn plain_title(title: &str) -> String {
    let left_out =
        pattern!(r"[(（][^()（）]*[`/][^()（）]*[)）]|\]\([^()]*\)|\{#\S*\}|[`*@<>\[\]#~\\\p{So}\p{Cf}\x{fe0f}]");
    let title = left_out.replace_all(&title[leading_number(title).map_or(0, str::len)..], "");
    let mut words = title.split_whitespace().collect::<Vec<_>>().join(" ");
    // A title that is too long loses its remark before any word is cut.
    if characters(&words) > MAX_SUBJECT_CHARACTERS {
        words.truncate(words.rfind(" (").unwrap_or(words.len()));
    }
    excerpt(words.trim_matches([' ', ',', '.', ':', '?', '-', '+', '_']), MAX_SUBJECT_CHARACTERS)
}

messages! {
    read_for(path, subjects) {
        en: "Read `{path}` when you need: {subjects}.",
        ko: "다음 내용이 필요하면 `{path}` 파일을 읽으세요: {subjects}.",
        ja: "次の内容が必要なときは `{path}` を読むこと: {subjects}。",
        zh: "需要以下内容时请阅读 `{path}`：{subjects}。",
    }
    read_before_work(path) {
        en: "Read `{path}` before work that depends on what is in it.",
        ko: "그 내용과 관련된 작업 전에 `{path}` 파일을 읽으세요.",
        ja: "その内容に関わる作業の前に `{path}` を読むこと。",
        zh: "处理依赖其内容的工作前，请先阅读 `{path}`。",
    }
    pub(crate) arrives(path, files) {
        en: "`{path}` loads when you read a file in {files}.",
        ko: "{files}의 파일을 읽으면 `{path}` 파일이 로드됩니다.",
        ja: "{files} のファイルを読むと `{path}` が読み込まれます。",
        zh: "读取 {files} 中的文件时会加载 `{path}`。",
    }
    arrives_with_folders(subject, path, files) {
        en: "{subject}: `{path}` loads with the files in {files}. Read it before related work anywhere else.",
        ko: "{subject}: `{path}` 파일은 {files}의 파일과 함께 로드됩니다. 다른 곳에서 관련 작업을 하기 전에도 읽으세요.",
        ja: "{subject}: `{path}` は {files} のファイルと一緒に読み込まれる。ほかの場所で関連する作業をする前にも読むこと。",
        zh: "{subject}：`{path}` 会随 {files} 中的文件加载。在其他位置做相关工作前，也请先阅读。",
    }
    arrives_with_its_files(subject, path) {
        en: "{subject}: `{path}` loads with the files that it is about. Read it before related work anywhere else.",
        ko: "{subject}: `{path}` 파일은 해당하는 파일과 함께 로드됩니다. 다른 곳에서 관련 작업을 하기 전에도 읽으세요.",
        ja: "{subject}: `{path}` は対象のファイルと一緒に読み込まれる。ほかの場所で関連する作業をする前にも読むこと。",
        zh: "{subject}：`{path}` 会随其适用的文件加载。在其他位置做相关工作前，也请先阅读。",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scoped(files: &str) -> ScopedFiles {
        ScopedFiles { shown: format!("`{files}`"), are_few_folders: files.ends_with('/') }
    }

    #[test]
    fn subjects_are_the_main_headings_as_plain_words() {
        let text = "# 📦 Billing\n## 1. Refunds (new)\n### Partial\n## See @x.md `now`\n## 請求書\n";
        assert_eq!(subjects(text), "Billing; Refunds (new); See x.md now; 請求書");
        assert_eq!(
            subjects("# TL;DR\n## `phase-{N}.md`\n## Известные ложные тревоги аудита"),
            "TL;DR; phase-{N}.md; Известные ложные тревоги аудита"
        );
        let long = format!("# Why {}? (found on 2026-08-14)", "so ".repeat(20).trim_end());
        assert_eq!(subjects(&long), format!("Why {}", "so ".repeat(20).trim_end()));
        let entries: String = (0..MAX_SUBJECTS).map(|number| format!("## Entry{number}\n")).collect();
        assert_eq!(subjects(&format!("# Journal\n{entries}")), "Journal");
        assert_eq!(["## 2.1. Jobs", "## Step 3: Jobs", "No heading."].map(subjects), ["§2.1 Jobs", "Step 3 Jobs", ""]);
    }

    #[test]
    fn the_line_for_a_scoped_section_says_what_it_covers() {
        let subject = |title: &str, below: &str| {
            let line = to_scoped_section(title, &format!("## {title}\n{below}"), "a.md", scoped("web/"));
            line.in_english().split("`a.md`").next().unwrap().to_owned()
        };
        assert_eq!(subject("Web (`web/`)", "### Forms\n#### Fields\n### Routes\n"), "Web (Forms; Routes): ");
        assert_eq!(subject("4. (`web/`)", "### Forms\n"), "§4 (Forms): ");
        assert_eq!(subject("(`web/`)", "### Forms\n"), "Forms: ");
        assert_eq!(subject("(`web/`)", "Text.\n"), "");
    }

    #[test]
    fn a_pointer_is_known_again_in_any_language() {
        let to_folder = to_scoped_section("Worker", "## Worker", "a.md", scoped("worker/"));
        let to_pattern = to_scoped_section("Worker", "## Worker", "a.md", scoped("**/*.py"));
        let order = "Read it before related work anywhere else.";
        assert_eq!(to_folder.in_english(), format!("Worker: `a.md` loads with the files in `worker/`. {order}"));
        assert_eq!(to_pattern.in_english(), format!("Worker: `a.md` loads with the files that it is about. {order}"));
        for line in [to_folder, to_pattern] {
            assert!(is_pointer(&line.in_english()) && is_pointer(&line.in_language(Language::Ja)));
        }
        assert!(!is_pointer("Read `a.md` first."));
    }
}
