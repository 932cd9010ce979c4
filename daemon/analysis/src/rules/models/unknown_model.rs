use ctxc_project::claude::models::Tier;
use ctxc_syntax::frontmatter::edit::set_field;
use ctxc_syntax::names::Names;

use crate::prose::intent::Wording;
use crate::rules::name_lists::{near_miss, quotable, write};
use crate::rules::prelude::*;

static RESPELL: FixKind = FixKind { name: "model", phase: Phase::Spelling, joined_title: None };

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("unknown-model"),
    title,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "The `model` of an agent or skill is neither an alias nor the id of a Claude model, such as `sonet`, `sonnet-4.5`, `default` or `gpt-4o`. Behind a gateway (`ANTHROPIC_BASE_URL`) or on Foundry, only a near miss of an alias counts. A model that is commonly used that way, such as `glm-5`, is only noted.",
    why: "Claude Code sends the name as it is, and the request fails only once the agent or skill is used.",
    remedy: "Write `sonnet`, `opus`, `haiku`, `inherit` or a full id.",
    applies: Applies::IN_EVERY_FOLDER,
    needs: &[],
    check,
};

messages! {
    title() { en: "Model is unknown", ko: "알 수 없는 모델", ja: "不明なモデル", zh: "未知的模型" }
    found(model) {
        en: "`{model}` is no alias or id of a Claude model, and is sent to the API as it is.",
        ko: "`{model}` 값은 Claude 모델의 별칭이나 ID가 아니며 그대로 API에 전송됩니다.",
        ja: "`{model}` は Claude モデルの別名でも ID でもなく、そのまま API に送られます。",
        zh: "`{model}` 不是 Claude 模型的别名或 ID，会被原样发送给 API。",
    }
}

fn check(subject: &Subject) -> Verdict {
    let settings = &subject.loaded.settings;
    let has_gateway = settings.has_gateway();
    let finding = |file: &dyn MarkdownFile| {
        let model = file.frontmatter().scalar("model").filter(|model| !settings.names_model(model))?;
        let meant = meant_by(&model.to_ascii_lowercase(), subject.loaded.claude.wiring.model_aliases, has_gateway)?;
        let finding = Finding::new(file.at_field("model"), found(quotable(model)), write(format!("model: {meant}")));
        let aliases = subject.loaded.claude.wiring.model_aliases;
        let repair = respelt(&model.to_ascii_lowercase(), aliases).filter(|_| !has_gateway);
        let finding = finding.with_fixes(repair.map(|(model, doubt)| setting(file.found().clone(), model, doubt)));
        // Their makers serve Claude Code directly, through a variable that may be set in the shell.
        Some(finding.only_noted_if(pattern!("(?i-u)^(?:glm|kimi|deepseek|qwen|minimax)").is_match(model)))
    };
    subject.working_files().filter_map(finding).collect()
}

/// `None` for a name that may well work.
fn meant_by(model: &str, aliases: Names, has_gateway: bool) -> Option<&'static str> {
    let model = model.trim_end_matches("[1m]");
    let is_id = pattern!(r"^claude-(?:[0-9]-)*(?:opus|sonnet|haiku|fable|mythos)(?:-[a-z0-9]+)+(?:@[0-9a-z]+)?$")
        .is_match(model);
    let is_of_cloud_or_template = pattern!(r"anthropic[./]|^arn:|[${<]").is_match(model);
    if aliases.contains(model) || is_id || is_of_cloud_or_template {
        return None;
    }
    let by_tier = match Tier::of(model) {
        Some(Tier::Haiku) => "haiku",
        Some(Tier::Sonnet) => "sonnet",
        Some(Tier::Opus) => "opus",
        None => "inherit",
    };
    near_miss(model, aliases.iter()).or((!has_gateway).then_some(by_tier))
}

/// The same model under a name that works, and any doubt. Which one should stand in for another is a guess.
fn respelt(written: &str, aliases: Names) -> Option<(String, Option<&'static str>)> {
    let model = written.trim_end_matches("[1m]");
    let (name, window) = (model.strip_prefix("claude-").unwrap_or(model), &written[model.len()..]);
    if let Some(named) =
        pattern!(r"^(?:claude[- ])?(opus|sonnet|haiku|fable)[- ]?([4-9])(?:[.-]([0-9]))?$").captures(model)
    {
        let minor = named.get(3).map(|minor| format!("-{}", minor.as_str())).unwrap_or_default();
        let id = format!("claude-{}-{}{minor}{window}", &named[1], &named[2]);
        Some((id, Some("The id is made from the name, and no such model may be on offer.")))
    } else if model == "default" {
        Some(("inherit".to_owned(), Some("It will run on the session's model, whichever that is.")))
    } else {
        // Too many words are one letter from `best`.
        let alias = near_miss(name, aliases.iter().filter(|alias| *alias != "best"))?;
        let doubt = (name != model).then_some("It may be a gateway's name for a model.");
        (!name.contains(|c: char| c.is_ascii_digit())).then(|| (format!("{alias}{window}"), doubt))
    }
}

fn setting(file: Found, model: String, doubt: Option<&'static str>) -> LazyFix {
    LazyFix::new(&RESPELL, move |editor| {
        let (edit, shown) =
            (editor.rewrite(&file, |text| set_field(text, "model", &model).ok())?, editor.show(&file.path));
        let fix = Fix::new(&shown, format!("Write `model: {model}` in {shown}"), [edit]).doubts(doubt);
        Some(fix.doubts(Wording::of(editor.text(&file.real)?.body()).to_be_as_it_is()))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    let on = |model: &str| agent("a", &format!("description: A\nmodel: {model}"), "");
    let examples = [
        clean(on("Sonnet[1m]")),
        clean(on("claude-3-5-haiku-20241022")),
        clean(on("team-large") + &settings(r#"{"env": {"CLAUDE_CODE_USE_FOUNDRY": "1"}}"#)),
        clean(on("team-large") + &settings(r#"{"model": "team-large"}"#)),
        clean(on("us.anthropic.claude-opus-4-1-20250805-v1:0")),
        clean(on("glm-5") + &settings(r#"{"env": {"ANTHROPIC_BASE_URL": "https://example.com"}}"#)),
        faulty(
            on("sonet"),
            [
                "agents/a.md:4 `sonet` is no alias or id of a Claude model, and is sent to the API as it is. Write `model: sonnet`.",
            ],
        ).fixed(".claude/agents/a.md", "---\nname: a\ndescription: A\nmodel: sonnet\n---\n"),
        faulty(on("claude-opus-4.5"), ["agents/a.md:4"]).rated(Severity::Warning)
            .fixed(".claude/agents/a.md", "---\nname: a\ndescription: A\nmodel: claude-opus-4-5\n---\n"),
        faulty(on("glm-5"), ["agents/a.md:4"]).rated(Severity::Info),
        faulty(skill("a", "model: default", ""), ["skills/a/SKILL.md:2"]),
    ];
    verify(&RULE, examples);
}
