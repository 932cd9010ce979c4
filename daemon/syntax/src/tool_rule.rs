//! The parser of `Tool` or `Tool(argument)`, as permission rules, hook conditions and lists of tools write it.

/// A tool's name, with or without an argument.
///
/// Text that doesn't end with its closing parenthesis has no argument: Claude Code takes all of it for a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolRule<'a> {
    /// The tool's name as it is written.
    pub name: &'a str,
    /// The tool that the name stands for. It differs from `name` only for `Task`, the former name of `Agent`.
    pub tool: &'a str,
    /// The text between the first opening parenthesis and the final closing one, which may be empty.
    pub argument: Option<&'a str>,
}

impl<'a> ToolRule<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (name, argument) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((name, argument)) => (name, Some(argument)),
            None => (text, None),
        };
        let tool = if name == "Task" { "Agent" } else { name };
        Self { name, tool, argument }
    }

    /// Returns the written name up to its first parenthesis, even if that is never closed: `Bash` for `Bash(git`.
    pub fn leading_name(self) -> &'a str {
        self.name.split_once('(').map_or(self.name, |(name, _)| name)
    }

    /// Returns whether the rule holds for every use of `tool`.
    pub fn covers_tool(self, tool: &str) -> bool {
        self.tool == tool && matches!(self.argument, None | Some("*"))
    }

    /// Returns the argument, if the rule is for `tool` and the argument isn't empty.
    pub fn argument_for(self, tool: &str) -> Option<&'a str> {
        match self.argument {
            Some(argument) if self.tool == tool && !argument.is_empty() => Some(argument),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_at_the_first_and_the_last_parenthesis() {
        let rule = ToolRule::parse("Bash(echo $(date))");
        assert_eq!(rule, ToolRule { name: "Bash", tool: "Bash", argument: Some("echo $(date)") });
    }

    #[test]
    fn keeps_a_former_name_as_written() {
        assert_eq!(ToolRule::parse("Task(a)"), ToolRule { name: "Task", tool: "Agent", argument: Some("a") });
    }

    #[test]
    fn an_unclosed_rule_is_all_name() {
        let rule = ToolRule::parse("Bash(git");
        assert_eq!(rule, ToolRule { name: "Bash(git", tool: "Bash(git", argument: None });
        assert_eq!(rule.leading_name(), "Bash");
    }
}
