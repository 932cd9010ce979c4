//! `credential`: tokens, keys and passwords in text that is sent or shared.

use ctxc_common::secrets::credentials::{self, Credential};

use crate::probes::credentials::SharedCredential;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("credential"),
    title,
    class: Class::Advice,
    severity: Severity::Critical,
    effort: Effort::Small,
    what: "A token, key or password stands in instructions, memory, the description of a skill or agent, the shared `settings.json` or `.mcp.json`. The patterns are those of gitleaks. The finding never shows the value.",
    why: "Instructions go to the model and into every transcript, and a shared file to everyone who clones the project.",
    remedy: "Revoke it. Then read it from the environment, as `${NAME}` in `.mcp.json`, or keep it in `.claude/settings.local.json`.",
    applies: Applies::IN_EVERY_FOLDER.and_after_each_edit(),
    needs: &[Need::fact::<Credentials>()],
    check,
};

messages! {
    title() { en: "Credential in the open", ko: "노출된 자격 증명", ja: "認証情報の露出", zh: "凭据暴露" }
    in_text(kind) {
        en: "A credential ({kind}) stands in text that is sent to the model.",
        ko: "모델에 전송되는 텍스트에 자격 증명({kind})이 있습니다.",
        ja: "モデルに送られるテキストに認証情報（{kind}）があります。",
        zh: "发送给模型的文本中含有凭据（{kind}）。",
    }
    name_variable() {
        en: "Revoke it, and name an environment variable in its place.",
        ko: "폐기하고 그 자리에는 환경 변수 이름을 적으세요.",
        ja: "失効させ、代わりに環境変数の名前を書いてください。",
        zh: "请将其吊销，并改为写出环境变量的名称。",
    }
    in_shared_file(kind) {
        en: "A credential ({kind}) stands in a file that everyone with the project gets.",
        ko: "프로젝트를 받는 모든 사람에게 전달되는 파일에 자격 증명({kind})이 있습니다.",
        ja: "プロジェクトを入手した全員に渡るファイルに認証情報（{kind}）があります。",
        zh: "所有获得此项目的人都会拿到的文件中含有凭据（{kind}）。",
    }
    keep_it_out() {
        en: "Revoke it. Write `${{NAME}}` in .mcp.json, or keep it in .claude/settings.local.json.",
        ko: "폐기하세요. .mcp.json에는 `${{NAME}}` 형태로 쓰거나 .claude/settings.local.json에 보관하세요.",
        ja: "失効させてください。.mcp.json では `${{NAME}}` と書くか、.claude/settings.local.json に置いてください。",
        zh: "请将其吊销。在 .mcp.json 中写 `${{NAME}}`，或将其保存在 .claude/settings.local.json 中。",
    }
}

/// The credentials in the part of a file that is always sent.
#[derive(Serialize, Deserialize)]
struct Credentials(Vec<Credential>);

impl Fact for Credentials {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions, ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        let text = &*prose.source.text;
        let sent = match prose.read_as {
            ReadAs::Instructions => 0..text.len(),
            _ => prose.frontmatter.key("description").map(|key| key.bytes.clone()).unwrap_or_default(),
        };
        let mut found = credentials::find(&text[sent.clone()]);
        for Credential { span, .. } in &mut found {
            *span = sent.start + span.start..sent.start + span.end;
        }
        Self(found)
    }
}

fn check(subject: &Subject) -> Verdict {
    let instructions = subject.editable_instructions().map(|file| file as &dyn MarkdownFile);
    let files = instructions.chain(subject.memory().map(|memory| memory as _)).chain(subject.working_files());
    let mut findings = Vec::new();
    for file in files {
        for Credential { kind, span } in file.facts().get::<Credentials>().0 {
            findings.push(Finding::new(file.at_bytes(span), in_text(&kind), name_variable()).about(kind));
        }
    }
    if !subject.is_package() {
        for SharedCredential { kind, place } in &subject.judged.probes.credentials {
            findings.push(Finding::new(place.clone(), in_shared_file(kind), keep_it_out()).about(kind));
        }
    }
    findings.into_iter().collect()
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let token = format!("ghp_{}", random_key(36));
    let in_env = format!("{{\"env\": {{\n\"A\": \"{token}\"}}}}");
    let in_server = server(&format!(r#"{{"env": {{"A": "{token}"}},}}"#));
    let examples = [
        clean(claude_md("Set GITHUB_TOKEN=ghp_your_token_here.")),
        clean(file(".claude/settings.local.json", &in_env) + &skill("a", "description: A", &token)),
        clean(in_server.clone() + &file(".gitignore", ".mcp.json")),
        faulty(
            claude_md(&format!("One.\nPush with {token}.")),
            ["CLAUDE.md:2 A credential (github-pat) stands in text that is sent"],
        ),
        faulty(
            memory(&token) + &skill("a", &format!("description: Uses {token}"), ""),
            ["projects/-p/memory/MEMORY.md:1", "skills/a/SKILL.md:2"],
        ),
        faulty(
            settings(&in_env) + &in_server,
            ["settings.json:2 A credential (github-pat) stands in a file", ".mcp.json:2"],
        ),
    ];
    verify(&RULE, examples);
}
