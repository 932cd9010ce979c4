//! The four questions about an agent.

use ctxc_common::text::Text;
use ctxc_proto::audit::{AgentScore, Criterion, ToolChange, UnknownTool};

use crate::console;
use crate::page::{Page, StyledLine, Tone};
use crate::render::Formatter;
use crate::words::review as words;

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

/// What is to change, or `None` to keep things as they are.
type Answer<T> = Result<Option<T>, Interruption>;

pub struct Questions<'a> {
    pub agent: &'a AgentScore,
    pub formatter: &'a Formatter<'a>,
}

impl Questions<'_> {
    pub fn description(&self) -> Answer<String> {
        let suggestion = self.agent.suggested_description.clone();
        self.pose(words::about_description(), suggestion.as_deref())?;
        self.answer(words::rewrite(), suggestion, |answer| {
            if !matches!(answer, "n" | "no") {
                return Ok(None);
            }
            let description = ask(&self.formatter.say(words::new_description()))?;
            Ok(if description.is_empty() { None } else { Some(description) })
        })
    }

    pub fn model(&self) -> Answer<String> {
        let model = &self.agent.model;
        let suggestion = if model.mismatch || model.declared.is_none() { Some(model.inferred.clone()) } else { None };
        self.pose(words::about_model(), suggestion.as_deref())?;
        self.answer("haiku / sonnet / opus / inherit".into(), suggestion, |answer| {
            let is_model = MODELS.contains(&answer) || answer.starts_with("claude-");
            Ok(if is_model { Some(answer.to_owned()) } else { None })
        })
    }

    /// Returns the wanted change, and the list of tools that it is about.
    pub fn tools(&self) -> Answer<(ToolChange, String)> {
        if self.agent.tools.is_none() {
            self.say(Tone::Bad, words::has_every_tool())?;
        }
        let suggestion = self.agent.suggested_tools.as_ref().map(|tools| tools.join(", "));
        self.pose(words::about_tools(), suggestion.as_deref())?;
        let choices = "add TOOL, … / remove TOOL, … / set TOOL, …";
        self.answer(choices.into(), suggestion.map(|tools| (ToolChange::Set, tools)), |answer| {
            Ok(answer.split_once(' ').and_then(|(verb, tools)| Some((verb.parse().ok()?, tools.trim().to_owned()))))
        })
    }

    /// Refuses a misspelt tool. Any other unknown name may be a tool of a later Claude Code, so the user decides.
    pub fn accepts(&self, unknown: &[UnknownTool]) -> Result<bool, Interruption> {
        if let Some((name, meant)) = unknown.iter().find_map(|tool| Some((&tool.name, tool.meant.as_ref()?))) {
            self.say(Tone::Warn, words::misspelt_tool(name, meant))?;
            return Ok(false);
        }
        for UnknownTool { name, .. } in unknown {
            if !matches!(&*ask(&format!("{} [y/N]", self.formatter.say(words::unknown_tool(name))))?, "y" | "yes") {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn wants_to_edit_prompt(&self) -> Result<bool, Interruption> {
        let on_prompt = self.agent.card.notes.iter().filter(|notes| notes.criterion == Criterion::SystemPrompt);
        self.pose(words::about_prompt(), on_prompt.flat_map(|notes| &notes.notes).map(String::as_str))?;
        match ask(&format!("(n / {})", self.formatter.say(words::open_editor()))) {
            Ok(answer) => Ok(matches!(&*answer, "e" | "edit" | "y" | "yes")),
            // There is nothing left to skip.
            Err(Interruption::Skip) => Ok(false),
            Err(interruption) => Err(interruption),
        }
    }

    fn pose<'s>(&self, question: Text, suggestions: impl IntoIterator<Item = &'s str>) -> anyhow::Result<()> {
        self.say(Tone::Strong, question)?;
        for suggestion in suggestions {
            let line = StyledLine::from(self.formatter.say(words::suggested())).and(Tone::Good.on(suggestion));
            console::show(Page::default().item(line, []))?;
        }
        Ok(())
    }

    /// Asks until `understand` finds a value in the answer. `a` takes the suggestion.
    fn answer<T>(&self, choices: Text, suggestion: Option<T>, understand: impl Fn(&str) -> Answer<T>) -> Answer<T> {
        let mut offered = self.formatter.say(choices);
        if suggestion.is_some() {
            offered = format!("{} / {offered}", self.formatter.say(words::accept()));
        }
        loop {
            match &*ask(&format!("(y / {offered})"))? {
                "" | "y" | "yes" => return Ok(None),
                "a" if suggestion.is_some() => return Ok(suggestion),
                other => match understand(other)? {
                    Some(value) => return Ok(Some(value)),
                    None => self.say(Tone::Plain, words::not_an_answer())?,
                },
            }
        }
    }

    fn say(&self, tone: Tone, text: Text) -> anyhow::Result<()> {
        console::show(Page::default().text(tone.on(self.formatter.say(text))))
    }
}

fn ask(question: &str) -> Result<String, Interruption> {
    match console::ask(&format!("  {question}"))?.as_deref() {
        None | Some("quit" | "q") => Err(Interruption::Quit),
        Some("skip") => Err(Interruption::Skip),
        Some("stale") => Err(Interruption::Stale),
        Some(answer) => Ok(answer.to_owned()),
    }
}
