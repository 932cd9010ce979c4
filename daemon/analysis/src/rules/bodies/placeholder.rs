//! Text that was left for later in a skill or an agent.

use ctxc_proto::audit::Quote;

use crate::prose::placeholders;
use crate::rules::audited::{check_skills_and_agents, note};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: RuleId::new("placeholder"),
    title,
    class: Class::Audit(&[Deduction::skill(Criterion::Content, 1), Deduction::agent(Criterion::SystemPrompt, 1)]),
    severity: Severity::Warning,
    effort: Effort::Small,
    what: "A body has text that was left for later, such as `TODO:` or \"coming soon\". Talk about TODO comments and fill-in marks in templates are left out.",
    why: "The model takes it for an instruction.",
    remedy: "Write the text, or remove the line.",
    applies: Applies::IN_AUDITS,
    needs: &[Need::fact::<Placeholders>()],
    check,
};

messages! {
    title() {
        en: "Placeholder text",
        ko: "임시 문구가 남아 있음",
        ja: "仮のテキストが残っています",
        zh: "残留占位文本",
    }
    remove(line, text) {
        en: "Remove the placeholder on line {line}: {text}",
        ko: "{line}번째 줄의 임시 문구를 지우세요: {text}",
        ja: "{line} 行目の仮のテキストを削除してください: {text}",
        zh: "删除第 {line} 行的占位文本：{text}",
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Placeholders(pub Vec<Quote>);

impl Fact for Placeholders {
    const KINDS: &[ReadAs] = &[ReadAs::Skill, ReadAs::Agent];

    fn read(prose: &Prose) -> Self {
        Self(placeholders::find(prose))
    }
}

fn check(subject: &Subject) -> Verdict {
    check_skills_and_agents(subject, |file| {
        let Placeholders(quotes) = file.facts().get();
        let Quote { line, text } = quotes.first()?;
        Some(note(file.at_line(*line), title(), remove(line.to_string(), text)))
    })
}

#[test]
fn examples() {
    use crate::tests::examples::*;

    fn body(text: &str) -> String {
        skill("a", "description: A", text)
    }

    fn left_over(text: &str) -> Example {
        faulty(body(text), ["skills/a/SKILL.md:4 Placeholder text. Remove the placeholder on line 4"])
    }

    let examples = [
        clean(body("Flag any TODO comments.")),
        clean(body("- TODO count: [N]")),
        clean(body("## TODO")),
        clean(body("Search for:\n- TODO\n- FIXME")),
        clean(body("```\nTODO: x\n```")),
        left_over("TODO: write this"),
        left_over("- TBD"),
        left_over("<!-- TODO: more -->"),
        left_over("Steps: [TODO: list them]"),
        faulty(agent("a", "description: A", "Coming soon."), ["agents/a.md:5"]),
    ];
    verify(&RULE, examples);
}
