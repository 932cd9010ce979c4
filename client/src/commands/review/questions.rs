//! The four questions about an agent.

use ctxc_proto::audit::{AgentScore, Criterion};

use crate::console;
use crate::page::{Line, Page, Tone};

const MODELS: [&str; 5] = ["haiku", "sonnet", "opus", "fable", "inherit"];

/// Why an agent's questions end early.
pub enum Interruption {
    Skip,
    Stale,
    Quit,
    Failed(anyhow::Error),
}

impl From<anyhow::Error> for Interruption {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

/// A field's new value, or `None` to keep it.
pub type FieldAnswer = Result<Option<String>, Interruption>;

pub fn description(agent: &AgentScore) -> FieldAnswer {
    let question = "1. Is the description specific enough to distinguish this agent from similar ones?";
    ask_field(question, "n = rewrite", agent.suggested_description.clone(), |answer| {
        if !matches!(answer, "n" | "no") {
            return Ok(None);
        }
        let description = ask("  New description:")?;
        Ok(if description.is_empty() { None } else { Some(description) })
    })
}

pub fn model(agent: &AgentScore) -> FieldAnswer {
    let question = "2. Is the model tier right for what this agent does?";
    let suggestion = (agent.model.mismatch || agent.model.declared.is_none()).then(|| agent.model.inferred.clone());
    ask_field(question, "haiku / sonnet / opus / inherit", suggestion, |answer| {
        let is_model = MODELS.contains(&answer) || answer.starts_with("claude-");
        Ok(is_model.then(|| answer.to_owned()))
    })
}

pub fn tools(agent: &AgentScore) -> FieldAnswer {
    if agent.tools.is_none() {
        let warning = "This agent has no `tools` field, so it can do whatever the session can, writing included.";
        console::show(Page::default().text(Tone::Bad.on(warning)))?;
    }
    let (question, choices) = ("3. Are the tools correctly scoped?", "add TOOL, … / remove TOOL, … / set TOOL, …");
    let suggestion = agent.suggested_tools.as_ref().map(|tools| tools.join(", "));
    ask_field(question, choices, suggestion, |answer| Ok(changed_tools(agent, answer)))
}

pub fn wants_to_edit_prompt(agent: &AgentScore) -> Result<bool, Interruption> {
    console::show(Page::default().text(Tone::Strong.on("4. Anything to update in the system prompt?")))?;
    let on_prompt = agent.card.notes.iter().filter(|notes| notes.criterion == Criterion::SystemPrompt);
    for note in on_prompt.flat_map(|notes| &notes.notes) {
        suggest(note)?;
    }
    match ask("  (n / e = open it in your editor)") {
        Ok(answer) => Ok(matches!(&*answer, "e" | "edit" | "y" | "yes")),
        // There is nothing left to skip.
        Err(Interruption::Skip) => Ok(false),
        Err(interruption) => Err(interruption),
    }
}

/// The `tools` field after an answer such as `add Read, Grep`.
fn changed_tools(agent: &AgentScore, answer: &str) -> Option<String> {
    let (verb, list) = answer.split_once(' ')?;
    let named: Vec<_> = list
        .split(',')
        .flat_map(|part| if part.contains('(') { vec![part.trim()] } else { part.split_whitespace().collect() })
        .collect();
    let others = agent.tools.iter().flatten().map(String::as_str).filter(|tool| *tool != "*" && !named.contains(tool));
    let tools: Vec<_> = match verb {
        "add" => others.chain(named.iter().copied()).collect(),
        "remove" => others.collect(),
        "set" => named.clone(),
        _ => return None,
    };
    // An empty list would grant every tool.
    if tools.is_empty() { None } else { Some(tools.join(", ")) }
}

/// Asks until `understand` finds a value in the answer. `a` takes the suggestion.
fn ask_field(
    question: &str,
    choices: &str,
    suggestion: Option<String>,
    understand: impl Fn(&str) -> FieldAnswer,
) -> FieldAnswer {
    console::show(Page::default().text(Tone::Strong.on(question)))?;
    if let Some(suggestion) = &suggestion {
        suggest(suggestion)?;
    }
    let accept = if suggestion.is_some() { " / a = accept the suggestion" } else { "" };
    loop {
        match &*ask(&format!("  (y{accept} / {choices})"))? {
            "" | "y" | "yes" => return Ok(None),
            "a" if suggestion.is_some() => return Ok(suggestion),
            other => match understand(other)? {
                Some(value) => return Ok(Some(value)),
                None => console::say("That is not one of the answers.")?,
            },
        }
    }
}

fn suggest(text: &str) -> anyhow::Result<()> {
    console::show(Page::default().item(Line::from("Suggested:").and(Tone::Good.on(text)), []))
}

fn ask(question: &str) -> Result<String, Interruption> {
    match console::ask(question)?.as_deref() {
        None | Some("quit" | "q") => Err(Interruption::Quit),
        Some("skip") => Err(Interruption::Skip),
        Some("stale") => Err(Interruption::Stale),
        Some(answer) => Ok(answer.to_owned()),
    }
}
