//! The scored check that long output has a scratch folder to go to.

use ctxc_common::project::CLAUDE_MD;
use ctxc_proto::entry::Scope;

use crate::prose::scratch::says_to_use_scratch;
use crate::rules::budget::largest::at_project;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("context-saving"),
    title,
    class: Class::Convention(23),
    severity: Severity::Info,
    effort: Effort::Small,
    what: "Half: `.claude/scratch/` is named in `.gitignore`, or holds something besides ctxc's reports. Half: an instruction says to save output there. With neither, a project that has no rules, skills, commands or agents is not scored.",
    why: "Long output that goes to a file can be searched instead of filling the window.",
    remedy: "Add `.claude/scratch/` to `.gitignore`, and to an always-on instruction file a line such as \"Save long command output to .claude/scratch/ and read only what you need.\"",
    applies: Applies::AT_LAUNCH,
    needs: &[Need::fact::<SaysToUseScratch>()],
    check,
};

messages! {
    title() { en: "Context saving", ko: "컨텍스트 절약", ja: "コンテキストの節約", zh: "上下文节省" }
    both() {
        en: "a scratch folder, and an instruction to use it",
        ko: "스크래치 폴더와 사용 지침이 모두 있음",
        ja: "スクラッチフォルダーと、それを使う指示あり",
        zh: "有暂存文件夹，也有使用它的指令",
    }
    folder_only() {
        en: "a scratch folder, but no instruction to use it",
        ko: "스크래치 폴더는 있지만 사용 지침이 없음",
        ja: "スクラッチフォルダーはあるが、使う指示なし",
        zh: "有暂存文件夹，但没有使用它的指令",
    }
    instruction_only() {
        en: "an instruction, but no scratch folder",
        ko: "지침은 있지만 스크래치 폴더가 없음",
        ja: "指示はあるが、スクラッチフォルダーなし",
        zh: "有指令，但没有暂存文件夹",
    }
    neither() {
        en: "no scratch folder, and no instruction to use one",
        ko: "스크래치 폴더와 사용 지침이 모두 없음",
        ja: "スクラッチフォルダーも、使う指示もなし",
        zh: "既没有暂存文件夹，也没有使用它的指令",
    }
    lean() {
        en: "no rules, skills, commands or agents",
        ko: "규칙, 스킬, 명령, 에이전트 없음",
        ja: "ルール、スキル、コマンド、エージェントなし",
        zh: "没有规则、技能、命令或智能体",
    }
    found(state) {
        en: "Long output has nowhere to go: {state}.",
        ko: "긴 출력을 보관할 곳이 없습니다: {state}.",
        ja: "長い出力の保存先がありません: {state}。",
        zh: "较长的输出无处存放：{state}。",
    }
    add_instruction() {
        en: "Add the line \"Save long command output to .claude/scratch/\".",
        ko: "\"긴 명령 출력은 .claude/scratch/ 폴더에 저장하세요\"라는 줄을 추가하세요.",
        ja: "「長いコマンド出力は .claude/scratch/ に保存する」という行を追加してください。",
        zh: "添加一行“将较长的命令输出保存到 .claude/scratch/”。",
    }
    add_folder() {
        en: "Add .claude/scratch/ to .gitignore.",
        ko: ".gitignore에 .claude/scratch/ 경로를 추가하세요.",
        ja: ".gitignore に .claude/scratch/ を追加してください。",
        zh: "将 .claude/scratch/ 添加到 .gitignore。",
    }
    add_both(file) {
        en: "Add .claude/scratch/ to .gitignore, and the line \"Save long command output to .claude/scratch/\" to {file}.",
        ko: ".gitignore에 .claude/scratch/ 경로를 추가하고, {file} 파일에 \"긴 명령 출력은 .claude/scratch/ 폴더에 저장하세요\"라는 줄을 추가하세요.",
        ja: ".gitignore に .claude/scratch/ を、{file} に「長いコマンド出力は .claude/scratch/ に保存する」という行を追加してください。",
        zh: "将 .claude/scratch/ 添加到 .gitignore，并在 {file} 中添加一行“将较长的命令输出保存到 .claude/scratch/”。",
    }
}

#[derive(Serialize, Deserialize)]
struct SaysToUseScratch(bool);

impl Fact for SaysToUseScratch {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        Self(says_to_use_scratch(&prose.sent))
    }
}

fn check(subject: &Subject) -> Verdict {
    let has_folder = subject.judged.probes.scratch.in_use;
    let has_instruction = subject.instructions().any(|file| file.facts().get::<SaysToUseScratch>().0);
    // The line goes in a file that exists, since a new CLAUDE.md would stop an AGENTS.md from loading.
    let (place, file) = match subject.always_on().next() {
        Some(first) => (first.at_start(), subject.show(first.path())),
        None => (at_project(subject), CLAUDE_MD.to_owned()),
    };
    let (outcome, reason, advice) = match (has_folder, has_instruction) {
        (true, true) => return Verdict::new(Outcome::Pass, both(), []),
        (true, false) => (Outcome::Warn, folder_only(), add_instruction()),
        (false, true) => (Outcome::Warn, instruction_only(), add_folder()),
        (false, false) if is_lean(subject) => return Verdict::not_applicable(lean()),
        (false, false) => (Outcome::Fail, neither(), add_both(file)),
    };
    Verdict::new(outcome, reason.clone(), [Finding::new(place, found(reason), advice).about_project()])
}

/// Whether the project has no rule files, skills, commands or agents.
fn is_lean(subject: &Subject) -> bool {
    let has_skills = subject.editable_skills().any(|skill| skill.scope == Scope::Project);
    subject.rule_files().is_empty() && !has_skills && subject.agents().is_empty()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let told = claude_md("Save long output to .claude/scratch/.");
    let ignored = file(".gitignore", ".claude/scratch/\n");
    let saved_report = file(".claude/scratch/ctxcraft-report.md", "");
    let examples = [
        clean(told.clone() + &ignored),
        clean(told.clone() + &file(".claude/scratch/build.log", "")),
        faulty(told + &saved_report + &file(".gitignore", ".claude/\n"), ["CLAUDE.md:1"]).warns(),
        faulty(claude_md("Write it from scratch.") + &ignored, ["CLAUDE.md:1"]).warns(),
        not_applicable(claude_md("Text.") + &file("/home/.claude/commands/mine.md", "Mine.")),
        faulty(
            file("AGENTS.md", "Text.") + &file(".claude/commands/a.md", "A."),
            ["AGENTS.md:1 Long output has nowhere to go"],
        ),
    ];
    verify(&RULE, examples);
}
