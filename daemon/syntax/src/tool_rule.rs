//! `Tool` or `Tool(argument)`, as permission rules, hook conditions and lists of tools write it.

/// `Tool` or `Tool(argument)`, in a list of tools or of permissions.
#[derive(Clone, Copy)]
pub struct ToolRule<'a> {
    pub tool: &'a str,
    argument: Option<&'a str>,
}

impl<'a> ToolRule<'a> {
    pub fn parse(text: &'a str) -> Self {
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let (tool, argument) = call.map_or((text, None), |(tool, argument)| (tool, Some(argument)));
        Self { tool: if tool == "Task" { "Agent" } else { tool }, argument }
    }

    pub fn is_all_of(self, tool: &str) -> bool {
        self.tool == tool && matches!(self.argument, None | Some("*"))
    }

    pub fn argument_of(self, tool: &str) -> Option<&'a str> {
        self.argument.filter(|argument| self.tool == tool && !argument.is_empty())
    }
}
