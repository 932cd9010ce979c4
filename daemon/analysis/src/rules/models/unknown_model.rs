//! An agent or a skill names a model that Claude Code has no alias or id for.

use ctxc_project::claude::models::Tier;
use ctxc_syntax::frontmatter::edit::set_field;
use ctxc_syntax::names::Names;

use crate::prose::excerpts::quotable;
use crate::prose::intent::AuthorIntent;
use crate::prose::near_misses::near_miss;
use crate::rules::name_lists::write;
use crate::rules::prelude::*;

/// The suffix with which a model's name asks for the long context window.
const LONG_WINDOW: &str = "[1m]";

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
    let has_gateway = subject.loaded.settings.has_gateway();
    subject.working_files().filter_map(|file| finding(subject, file, has_gateway)).collect()
}

fn finding(subject: &Subject, file: &dyn MarkdownFile, has_gateway: bool) -> Option<Finding> {
    let written = file.frontmatter().scalar("model")?;
    let aliases = subject.loaded.claude.names.model_aliases;
    let lower = written.to_ascii_lowercase();
    let model = lower.trim_end_matches(LONG_WINDOW);
    if aliases.contains(model) || may_work(model) || subject.loaded.settings.names_model(written) {
        return None;
    }
    let meant = match near_miss(model, aliases.iter()) {
        Some(alias) => alias,
        // A gateway may know any name.
        None if has_gateway => return None,
        None => alias_for_tier(model),
    };
    let mut finding = Finding::new(file.at_field("model"), found(quotable(written)), write(format!("model: {meant}")));
    if !has_gateway && let Some(respelling) = Respelling::find(&lower, aliases) {
        finding = finding.with_fixes([fix(file.found().clone(), respelling)]);
    }
    // The makers of these models serve Claude Code directly, through a variable that may be set in the shell.
    let is_served_directly = pattern!("^(?:glm|kimi|deepseek|qwen|minimax)").is_match(model);
    Some(finding.only_noted_if(is_served_directly))
}

/// Whether a name is the id of a Claude model, a cloud provider's name for one, or a template's placeholder.
fn may_work(model: &str) -> bool {
    let id = pattern!(r"^claude-(?:[0-9]-)*(?:opus|sonnet|haiku|fable|mythos)(?:-[a-z0-9]+)+(?:@[0-9a-z]+)?$");
    let cloud_or_template = pattern!(r"anthropic[./]|^arn:|[${<]");
    id.is_match(model) || cloud_or_template.is_match(model)
}

fn alias_for_tier(model: &str) -> &'static str {
    match Tier::for_model(model) {
        Some(Tier::Haiku) => "haiku",
        Some(Tier::Sonnet) => "sonnet",
        Some(Tier::Opus) => "opus",
        None => "inherit",
    }
}

/// A name that works for the model that the author meant.
struct Respelling {
    model: String,
    doubt: Option<&'static str>,
}

impl Respelling {
    /// Returns `None` unless the name shows which model is meant. Having another stand in for it would be a guess.
    fn find(lower: &str, aliases: Names) -> Option<Self> {
        let model = lower.trim_end_matches(LONG_WINDOW);
        let window = &lower[model.len()..];
        let family_and_version = pattern!(r"^(?:claude[- ])?(opus|sonnet|haiku|fable)[- ]?([4-9])(?:[.-]([0-9]))?$");
        if let Some(parts) = family_and_version.captures(model) {
            let minor = parts.get(3).map(|minor| format!("-{}", minor.as_str())).unwrap_or_default();
            return Some(Self {
                model: format!("claude-{}-{}{minor}{window}", &parts[1], &parts[2]),
                doubt: Some("The id is made from the name, and no such model may be on offer."),
            });
        }
        if model == "default" {
            let doubt = Some("It will run on the session's model, whichever that is.");
            return Some(Self { model: "inherit".to_owned(), doubt });
        }
        let name = model.strip_prefix("claude-").unwrap_or(model);
        // An alias would lose the version that a digit stands for.
        if name.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // Too many words are one letter from `best`.
        let alias = near_miss(name, aliases.iter().filter(|alias| *alias != "best"))?;
        let doubt = if name == model { None } else { Some("It may be a gateway's name for a model.") };
        Some(Self { model: format!("{alias}{window}"), doubt })
    }
}

fn fix(file: Found, Respelling { model, doubt }: Respelling) -> LazyFix {
    LazyFix::new(&RESPELL, move |editor| {
        let edit = editor.rewrite(&file, |text| set_field(text, "model", &model).ok())?;
        let shown = editor.show(&file.path);
        let fix = Fix::new(&shown, format!("Write `model: {model}` in {shown}"), [edit]).doubts(doubt);
        Some(fix.doubts(AuthorIntent::read(editor.text(&file.real)?.body()).doubt_about_any_change()))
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
