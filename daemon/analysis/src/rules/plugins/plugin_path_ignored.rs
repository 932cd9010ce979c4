//! `plugin-path-ignored`: paths and folders of a published plugin that give nothing.

use camino::Utf8PathBuf;
use ctxc_project::model::plugin::DeadPath;
use ctxc_project::model::published::{PublishedPlugin, UnnamedFiles};
use ctxc_project::model::skill::SKILL_FILE;
use ctxc_syntax::json::edit::secrets::has_secret;
use ctxc_syntax::paths::normalized;

use crate::fix::folders::{self, FolderMentions, MovingFolder};
use crate::rules::name_lists::name_list;
use crate::rules::prelude::*;

const REACHES_USERS: &str = "It starts to load for everyone who installs the plugin.";

static REPOINT: FixKind = FixKind {
    name: "plugin-path",
    phase: Phase::Spelling,
    joined_title: Some(|count, file| format!("Correct {count} paths in {file}")),
};
static LIFT: FixKind = FixKind { name: "lift-plugin-folder", phase: Phase::Move, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("plugin-path-ignored"),
    title,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "In a plugin that the project publishes, a path in the manifest leads nowhere, the manifest's paths leave out files of `commands/` or `agents/`, or a folder of components lies inside `.claude-plugin/`.",
    why: "The plugin installs and loads, but without those parts.",
    remedy: "Correct or add the path. Components belong beside `.claude-plugin/`, not in it.",
    applies: Applies::AT_LAUNCH,
    needs: &[],
    check,
};

messages! {
    title() {
        en: "Part of a plugin does not load",
        ko: "플러그인의 일부가 로드되지 않음",
        ja: "プラグインの一部が読み込まれない",
        zh: "插件的一部分不会加载",
    }
    leads_nowhere(path) {
        en: "{path} is not in the plugin, so nothing loads from it.",
        ko: "{path} 경로가 플러그인 안에 없어 아무것도 로드되지 않습니다.",
        ja: "{path} はプラグイン内にないため、何も読み込まれません。",
        zh: "{path} 不在插件中，因此不会加载任何内容。",
    }
    correct_path() {
        en: "Correct the path, which starts from the plugin's folder and must stay inside it.",
        ko: "경로를 고치세요. 플러그인 폴더에서 시작하며 그 안에 있어야 합니다.",
        ja: "パスを直してください。プラグインのフォルダーが起点で、その外には出られません。",
        zh: "更正路径：它从插件文件夹算起，且不能超出该文件夹。",
    }
    is_file(path) {
        en: "{path} is a file, but `skills` takes folders.",
        ko: "{path} 경로는 파일이지만 `skills`에는 폴더를 지정해야 합니다.",
        ja: "{path} はファイルですが、`skills` に指定できるのはフォルダーです。",
        zh: "{path} 是文件，但 `skills` 只接受文件夹。",
    }
    name_folder() {
        en: "Name the folder that holds the SKILL.md.",
        ko: "SKILL.md가 있는 폴더를 지정하세요.",
        ja: "SKILL.md があるフォルダーを指定してください。",
        zh: "请指定 SKILL.md 所在的文件夹。",
    }
    replaced(dir, files) {
        en: "These paths take the place of {dir}/, and leave out {files}.",
        ko: "이 경로가 {dir}/ 폴더를 대체하여 다음 파일이 빠집니다: {files}.",
        ja: "これらのパスが {dir}/ の代わりになるため、{files} が読み込まれません。",
        zh: "这些路径取代了 {dir}/，因此漏掉了 {files}。",
    }
    add_or_remove_key() {
        en: "Add them, or remove the key so that the whole folder loads.",
        ko: "해당 파일을 추가하거나, 키를 삭제해 폴더 전체가 로드되게 하세요.",
        ja: "それらを追加するか、キーを削除してフォルダー全体を読み込ませてください。",
        zh: "把它们加进去，或删除该键以加载整个文件夹。",
    }
    inside_manifest_dir() {
        en: "Nothing loads from a folder inside .claude-plugin/.",
        ko: ".claude-plugin/ 안의 폴더에서는 아무것도 로드되지 않습니다.",
        ja: ".claude-plugin/ 内のフォルダーからは何も読み込まれません。",
        zh: ".claude-plugin/ 内的文件夹不会被加载。",
    }
    move_up() {
        en: "Move it up, beside .claude-plugin/.",
        ko: ".claude-plugin/ 옆으로 한 단계 올리세요.",
        ja: "一つ上の、.claude-plugin/ と同じ階層へ移してください。",
        zh: "将它上移一级，与 .claude-plugin/ 并列。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let mut verdict: Verdict = subject.loaded.published.plugins.iter().flat_map(plugin_findings).collect();
    // Plugins can share a folder.
    verdict.drop_repeats();
    verdict
}

fn plugin_findings(own: &PublishedPlugin) -> Vec<Finding> {
    // A refused manifest is told of first, and its paths change when it is mended.
    if own.plugin.dropped.is_some() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for dead in &own.plugin.parts.dead_paths {
        findings.push(dead_path(dead).with_fixes(repoint(own, dead)));
    }
    findings.extend(own.unnamed_files.iter().map(unnamed_files));
    for dir in &own.misplaced_dirs {
        let finding = Finding::new(Place::start_of(&dir.path), inside_manifest_dir(), move_up());
        findings.push(finding.with_fixes([lift(dir.real.clone())]));
    }
    findings
}

fn dead_path(dead: &DeadPath) -> Finding {
    let path = dead.path.as_str();
    let (message, advice) =
        if dead.is_file { (is_file(path), name_folder()) } else { (leads_nowhere(path), correct_path()) };
    Finding::new(dead.place.clone(), message, advice).about(path)
}

fn unnamed_files(unnamed: &UnnamedFiles) -> Finding {
    let folder = unnamed.replaced.dir.path.file_name().unwrap_or_default();
    let names = name_list(unnamed.files.iter().map(|file| file.path.file_name().unwrap_or_default()));
    let finding = Finding::new(unnamed.replaced.by.clone(), replaced(folder, names), add_or_remove_key()).about(folder);
    // Picking some of a folder's files may well be meant.
    finding.only_noted_if(unnamed.is_partly_named)
}

/// Repairs a path to a skill's file rather than its folder, and one that starts from `.claude-plugin/`.
fn repoint(own: &PublishedPlugin, DeadPath { path, place, is_file }: &DeadPath) -> Option<LazyFix> {
    let old = path.to_string();
    let root = own.plugin.root.as_ref()?.real.clone();
    let place = place.clone();
    let new =
        if *is_file { old.strip_suffix(SKILL_FILE)?.to_owned() } else { format!("./{}", old.strip_prefix("./../")?) };
    let meant = normalized(&root.join(&new));
    let as_written = normalized(&root.join(&old));
    let is_file = *is_file;
    Some(LazyFix::new(&REPOINT, move |editor| {
        // What lies beside the plugin is named on purpose, though it never gets installed.
        let is_plain = !editor.is_free(&meant) && meant.starts_with(&root) && (is_file || editor.is_free(&as_written));
        if !is_plain || has_secret(editor.text(&place.path)?.body()) {
            return None;
        }
        let splice = Splice::new(place.bytes.clone(), serde_json::Value::from(&*new).to_string());
        let edit = editor.splice(&Found::real_file(&place.path), [splice])?;
        let shown = editor.show(&place.path);
        Some(
            Fix::new(format!("{shown}:{old}"), format!("Write `{new}` for `{old}` in {shown}"), [edit])
                .doubt(REACHES_USERS),
        )
    }))
}

/// Moves a folder out of `.claude-plugin/`, into the plugin's root.
fn lift(from: Utf8PathBuf) -> LazyFix {
    LazyFix::new(&LIFT, move |editor| {
        let root = from.parent()?.parent()?;
        let folders = [MovingFolder::new(editor, &from, root.join(from.file_name()?), root)?];
        let mentions = FolderMentions::find(editor, &folders);
        let [folder] = &folders;
        let edits = folders::edits(editor, &[folder], &mentions)?;
        if edits.is_empty() {
            return None;
        }
        let shown = editor.show(&from);
        let title = format!("Move {shown} to {}", editor.show(&folder.to));
        let fix = Fix::new(shown, title, edits);
        Some(fix.doubt(REACHES_USERS).doubts(folder.doubts(editor, &mentions)))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let plugin = |fields: &str| {
        file(".claude-plugin/plugin.json", &format!("{{\"name\": \"p\",\n{fields}}}"))
            + &file("skills/a/SKILL.md", "A")
            + &file("commands/b.md", "B")
            + &file("more/c.md", "C")
    };
    let examples = [
        clean(plugin(r#""skills": ["./skills/a"], "commands": ["./commands", "./more/c.md"]"#)),
        faulty(plugin(r#""skills": ["./../a"]"#), [".claude-plugin/plugin.json:2 ./../a is not in the plugin"]),
        faulty(
            plugin(r#""skills": "./skills/a/SKILL.md""#),
            [".claude-plugin/plugin.json:2 ./skills/a/SKILL.md is a file"],
        )
        .fixed(".claude-plugin/plugin.json", "{\"name\": \"p\",\n\"skills\": \"./skills/a/\"}"),
        faulty(plugin(r#""skills": "./../skills""#), [".claude-plugin/plugin.json:2"])
            .fixed(".claude-plugin/plugin.json", "{\"name\": \"p\",\n\"skills\": \"./skills\"}"),
        faulty(
            plugin(r#""commands": "./more""#),
            [".claude-plugin/plugin.json:2 These paths take the place of commands/, and leave out b.md."],
        ),
        faulty(
            plugin(r#""version": "1""#) + &file(".claude-plugin/agents/d.md", "D"),
            [".claude-plugin/agents:1 Nothing loads"],
        )
        .fixed("agents/d.md", "D"),
    ];
    verify(&RULE, examples);
}
