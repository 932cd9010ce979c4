//! Permission rules that Claude Code skips, or that can match nothing, and what each was meant to say.

use ctxc_common::pattern;
use ctxc_syntax::tool_rule::ToolRule;

use super::spelling::{letters, near_miss};
use super::wiring::KnownNames;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PermissionList {
    Deny,
    Ask,
    Allow,
}

impl PermissionList {
    pub const ALL: [Self; 3] = [Self::Deny, Self::Ask, Self::Allow];

    /// Returns the list's key under `permissions`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Allow => "allow",
        }
    }
}

/// The first thing that is wrong with a rule. It may hide further mistakes.
#[derive(Clone)]
pub struct RuleMistake {
    pub fault: RuleFault,
    /// A rule that works, to show in advice. It may be a guess or an example.
    pub meant: Option<String>,
    /// The rules that together say what this one was to say. Empty where that would be a guess.
    pub replacements: Vec<String>,
    pub doubt: Option<RuleDoubt>,
}

#[derive(Clone)]
pub enum RuleFault {
    NoSuchTool(String),
    Unclosed,
    EmptyArgument,
    SeveralRules,
    /// What stands before `:*` has a wildcard or a space of its own.
    PrefixIsLiteral,
    PrefixOnlyAtEnd,
    NeedsDomain,
    /// This sign in a path is taken as a part of the file's name.
    LiteralSign(String),
    BracesAreLiteral,
    /// Only the rules of this other tool are asked about paths.
    PathsBelongTo(&'static str),
    /// The rule names this parameter, which is tested without its name.
    NamesPrimaryParameter(String),
    ParameterInAllow,
    StarAfterColon,
    McpTakesNoArgument,
    WildcardInAllow,
    /// A path of the machine starts with one slash, which stands for the project.
    OneSlash,
}

/// Why the replacements may not be what the user wants.
#[derive(Clone, Copy)]
pub enum RuleDoubt {
    HoldsForOtherTools,
    ValueLosesItsName,
    MayBeOtherName,
    MayBeNote,
    TakenForCommand,
    TakenForPath,
    HoldsForEveryUse,
    MayBeNewerParameter,
    SlashDependsOnFile,
    MayBeNamePrefix,
    MayBeRegex,
    MayBeFutureFolder,
}

impl RuleMistake {
    pub fn meaning(meant: String, fault: RuleFault) -> Self {
        Self { fault, replacements: vec![meant.clone()], meant: Some(meant), doubt: None }
    }

    fn unclear(fault: RuleFault) -> Self {
        Self { fault, meant: None, replacements: Vec::new(), doubt: None }
    }

    pub fn doubted(self, doubt: RuleDoubt) -> Self {
        Self { doubt: Some(doubt), ..self }
    }

    fn doubted_if(self, is_in_doubt: bool, doubt: RuleDoubt) -> Self {
        if is_in_doubt { self.doubted(doubt) } else { self }
    }

    fn guessed_if(self, is_guess: bool) -> Self {
        if is_guess { Self { replacements: Vec::new(), ..self } } else { self }
    }
}

/// Finds the mistake of a rule under a hook's `if`.
pub fn mistake_in_condition(text: &str, known: &KnownNames) -> Option<RuleMistake> {
    if text == "*" {
        let example = RuleMistake::meaning("Bash(git *)".to_owned(), RuleFault::NoSuchTool(text.to_owned()));
        return Some(example.guessed_if(true));
    }
    // What a parameter does under `if` isn't known, so it is left as it is.
    if NamedParameter::find(ToolRule::parse(text), known).is_some_and(|parameter| !parameter.is_primary) {
        return None;
    }
    mistake_anywhere(text, known)
}

/// Finds the mistake of a rule in `deny`, `ask` or `allow`.
pub fn mistake_in_list(list: PermissionList, text: &str, known: &KnownNames) -> Option<RuleMistake> {
    let rule = ToolRule::parse(text);
    let is_wildcard = rule.name.contains('*') && !rule.name.contains(':');
    if list == PermissionList::Allow && is_wildcard && !pattern!(r"^mcp__[^*]+__").is_match(rule.name) {
        return Some(RuleMistake::unclear(RuleFault::WildcardInAllow));
    }
    if let Some(parameter) = NamedParameter::find(rule, known) {
        return parameter.mistake(list);
    }
    mistake_anywhere(text, known).or_else(|| path_under_wrong_tool(rule)).or_else(|| mcp_mistake(list, rule))
}

fn path_under_wrong_tool(rule: ToolRule) -> Option<RuleMistake> {
    let path = rule.argument?;
    let decider = path_decider(rule.name)?;
    if path == "*" || decider == rule.name {
        return None;
    }
    let mistake = RuleMistake::meaning(format!("{decider}({path})"), RuleFault::PathsBelongTo(decider));
    Some(mistake.doubted(RuleDoubt::HoldsForOtherTools))
}

fn mcp_mistake(list: PermissionList, rule: ToolRule) -> Option<RuleMistake> {
    if !rule.name.starts_with("mcp__") {
        return None;
    }
    let Some(argument) = rule.argument else {
        let name = rule.name.strip_suffix(":*")?.trim_end_matches('_');
        let names_a_tool = name.matches("__").count() > 1;
        let meant = if names_a_tool { name.to_owned() } else { format!("{name}__*") };
        return Some(RuleMistake::meaning(meant, RuleFault::NoSuchTool(rule.name.to_owned())));
    };
    let may_test_parameter = list != PermissionList::Allow && argument.contains(':');
    if may_test_parameter {
        return None;
    }
    let is_for_all = matches!(argument, "" | "*" | ":*");
    Some(RuleMistake::meaning(rule.name.to_owned(), RuleFault::McpTakesNoArgument).guessed_if(!is_for_all))
}

/// A rule of the form `Tool(name:value)`, where the tool has a parameter of that name.
struct NamedParameter<'r> {
    tool: &'r str,
    name: &'r str,
    value: &'r str,
    is_primary: bool,
}

impl<'r> NamedParameter<'r> {
    fn find(rule: ToolRule<'r>, known: &KnownNames) -> Option<Self> {
        let tool = rule.name;
        let (name, value) = rule.argument?.split_once(':')?;
        let name = name.trim();
        let parameters = known.tool_parameters(tool)?;
        let takes_path = path_decider(tool).is_some();
        // `Bash(timeout:*)` is also the prefix of a command.
        if value == "*" && !takes_path {
            return None;
        }
        let is_primary = name == parameters.primary;
        // A newer version may have more. No file is named like these, but a command such as `pg_dump` is.
        let may_be_newer = takes_path && value != "*" && is_spelt_as_parameter(name);
        if !is_primary && !parameters.others.contains(name) && !may_be_newer {
            return None;
        }
        Some(Self { tool, name, value, is_primary })
    }

    fn mistake(&self, list: PermissionList) -> Option<RuleMistake> {
        let Self { tool, name, value, is_primary } = *self;
        if is_primary {
            let fault = RuleFault::NamesPrimaryParameter(name.to_owned());
            let mistake = RuleMistake::meaning(format!("{tool}({})", value.trim()), fault);
            return Some(mistake.doubted(RuleDoubt::ValueLosesItsName).guessed_if(value.trim().is_empty()));
        }
        // To Bash the argument is a command with a colon in it, which may be meant.
        path_decider(tool)?;
        if list == PermissionList::Allow {
            return Some(RuleMistake::unclear(RuleFault::ParameterInAllow));
        }
        // Claude Code takes `:*` for a misplaced prefix, and skips the rule. A space after the colon is ignored.
        if value.starts_with('*') && tool != "Grep" {
            return Some(RuleMistake::meaning(format!("{tool}({name}: {value})"), RuleFault::StarAfterColon));
        }
        None
    }
}

fn is_spelt_as_parameter(name: &str) -> bool {
    pattern!("^[a-z]+(?:(?:_[a-z]+)+|(?:[A-Z][a-z]+)+)$").is_match(name)
}

/// Finds what is wrong both in a list and under `if`.
fn mistake_anywhere(text: &str, known: &KnownNames) -> Option<RuleMistake> {
    let rule = ToolRule::parse(text);
    if pattern!(r"^[A-Za-z]+(?:\([^()]*\))? *(?:,|\|\|?) *[A-Z][A-Za-z]+(?:[(,|]|$)").is_match(text) {
        let mut mistake = RuleMistake::unclear(RuleFault::SeveralRules);
        if pattern!(r"^(?:[A-Z][A-Za-z]+(?:\([^()]*\))?(?: *[,|]+ *|$))+$").is_match(text) {
            let rules = pattern!(r"[A-Za-z]+(?:\([^()]*\))?").find_iter(text);
            mistake.replacements = rules.map(|rule| rule.as_str().to_owned()).collect();
        }
        return Some(mistake);
    }
    if rule.argument.is_none() && pattern!(r"^[A-Za-z_ -]+\(").is_match(text) {
        let closed = match text.rfind(')') {
            Some(end) => text[..=end].to_owned(),
            None => format!("{text})"),
        };
        let loses_text = !closed.starts_with(text.trim_end_matches([' ', ',', ';']));
        return Some(RuleMistake::meaning(closed, RuleFault::Unclosed).guessed_if(loses_text));
    }
    if !known.is_or_was_tool(rule.name) && !rule.name.starts_with("mcp__") {
        return unknown_tool_mistake(text, known);
    }
    argument_mistake(rule.name, rule.argument?)
}

fn unknown_tool_mistake(text: &str, known: &KnownNames) -> Option<RuleMistake> {
    let ToolRule { name, argument, .. } = ToolRule::parse(text);
    let fault = RuleFault::NoSuchTool(name.to_owned());
    if !name.contains('*')
        && let Some(tool) = near_miss(name.trim(), known.tool_names())
    {
        let meant = match argument {
            Some(argument) => format!("{tool}({argument})"),
            None => tool.to_owned(),
        };
        // A bare `grep` may as well be the command.
        let is_plain = argument.is_some() && letters(name.trim()) == letters(tool);
        return Some(RuleMistake::meaning(meant, fault).doubted_if(!is_plain, RuleDoubt::MayBeOtherName));
    }
    if let Some(found) = pattern!("^([A-Za-z]+)[: ]+(.+)$").captures(text)
        && known.is_or_was_tool(&found[1])
    {
        return Some(
            RuleMistake::meaning(format!("{}({})", &found[1], &found[2]), fault).doubted(RuleDoubt::MayBeNote),
        );
    }
    // JSON has no comments, so people write them as rules.
    if text.starts_with(['#', '_']) || text.starts_with("//") && text.contains(' ') || text.trim().is_empty() {
        return None;
    }
    if argument.is_none() && text.contains(' ') {
        let is_command = pattern!(r"^[a-z][\w.-]* (?:.*[-*/]|\S+$)").is_match(text);
        let mistake = RuleMistake::meaning(format!("Bash({text})"), fault);
        return Some(mistake.doubted(RuleDoubt::TakenForCommand).guessed_if(!is_command));
    }
    if argument.is_none() && text.contains(['/', '.']) {
        return Some(RuleMistake::meaning(format!("Read({text})"), fault).doubted(RuleDoubt::TakenForPath));
    }
    if name.starts_with(|c: char| c.is_ascii_lowercase()) {
        return Some(RuleMistake::meaning(format!("Bash({name} *)"), fault).guessed_if(true));
    }
    // A newer version may have the tool.
    None
}

fn argument_mistake(tool: &str, argument: &str) -> Option<RuleMistake> {
    if argument.is_empty() || argument == ":*" {
        let mistake = RuleMistake::meaning(tool.to_owned(), RuleFault::EmptyArgument);
        return Some(mistake.doubted(RuleDoubt::HoldsForEveryUse).guessed_if(argument.is_empty()));
    }
    match tool {
        "Bash" => command_mistake(argument),
        "WebFetch" if argument != "*" => address_mistake(argument),
        _ if path_decider(tool).is_some() => path_mistake(tool, argument),
        _ => None,
    }
}

fn command_mistake(command: &str) -> Option<RuleMistake> {
    // After other words the colon may belong to a name, as in `npm run test:* --ci`.
    if pattern!(r"^(?:[A-Za-z0-9_-]+|(?:git|gh|rm|sudo|kubectl|terraform)(?: [A-Za-z0-9_-]+)+):\*[^*]")
        .is_match(command)
    {
        let may_be_newer = command.split(':').next().is_some_and(is_spelt_as_parameter);
        let mistake = with_argument("Bash", &command.replace(":*", " *"), RuleFault::PrefixOnlyAtEnd);
        return Some(mistake.doubted_if(may_be_newer, RuleDoubt::MayBeNewerParameter));
    }
    let prefix = command.strip_suffix(":*")?;
    let trimmed = prefix.trim();
    if trimmed == prefix && !pattern!(r"[A-Za-z0-9=-]\*$").is_match(prefix) {
        return None;
    }
    let glob = if trimmed.ends_with('*') { trimmed.to_owned() } else { format!("{trimmed} *") };
    Some(with_argument("Bash", &glob, RuleFault::PrefixIsLiteral))
}

fn address_mistake(argument: &str) -> Option<RuleMistake> {
    let address = match argument.strip_prefix("domain:") {
        Some(address) if !address.contains("://") => return None,
        Some(address) => address,
        None => argument,
    };
    let mut host = address.rsplit("://").next()?.split('/').next()?;
    // Settings can't test a parameter here, as in `WebFetch(prompt:*secret*)`.
    if pattern!(r"^[a-z_]+:[^0-9]").is_match(host) {
        host = "example.com";
    }
    // A rule for one page can't be written.
    let is_whole_host =
        pattern!(r"^(?:(?:domain|url):)?(?:https?://)?[\w*-]+(?:\.[\w-]+)+(?:/\**)?$").is_match(argument);
    Some(with_argument("WebFetch", &format!("domain:{host}"), RuleFault::NeedsDomain).guessed_if(!is_whole_host))
}

fn path_mistake(tool: &str, path: &str) -> Option<RuleMistake> {
    if let Some(variable) = pattern!(r"^\$\{?(HOME|CLAUDE_PROJECT_DIR|PWD)\}?/").captures(path) {
        let is_home = &variable[1] == "HOME";
        let meant = format!("{}{}", if is_home { "~/" } else { "/" }, &path[variable[0].len()..]);
        let mistake = with_argument(tool, &meant, literal(variable[0].trim_end_matches('/')));
        return Some(mistake.doubted_if(!is_home, RuleDoubt::SlashDependsOnFile));
    }
    if let Some(braces) = pattern!(r"\{([^{},]*,[^{}]*)\}").captures(path) {
        let paths = braces[1].split(',').map(|choice| path.replacen(&braces[0], choice.trim(), 1));
        let replacements: Vec<_> = paths.map(|path| format!("{tool}({path})")).collect();
        let first = RuleMistake::meaning(replacements[0].clone(), RuleFault::BracesAreLiteral);
        return Some(RuleMistake { replacements, ..first });
    }
    if let Some(prefix) = path.strip_suffix(":*") {
        let mistake = with_argument(tool, if prefix.is_empty() { "**" } else { prefix }, literal(":*"));
        return Some(mistake.doubted(RuleDoubt::MayBeNamePrefix));
    }
    if pattern!(r"[A-Za-z0-9]\\+[A-Za-z0-9.]").is_match(path) && !path.contains(":\\") {
        let mistake = with_argument(tool, &pattern!(r"\\+").replace_all(path, "/"), literal("\\"));
        return Some(mistake.doubted_if(path.contains("\\."), RuleDoubt::MayBeRegex));
    }
    if path.starts_with([' ', '"', '\'']) {
        return Some(with_argument(tool, path.trim_matches([' ', '"', '\'']), literal(&path[..1])));
    }
    None
}

fn with_argument(tool: &str, argument: &str, fault: RuleFault) -> RuleMistake {
    RuleMistake::meaning(format!("{tool}({argument})"), fault)
}

fn literal(sign: &str) -> RuleFault {
    RuleFault::LiteralSign(sign.to_owned())
}

/// Returns the tool whose rules decide about the paths of `tool`, or `None` if it takes no path.
fn path_decider(tool: &str) -> Option<&'static str> {
    match tool {
        "Read" | "Glob" | "Grep" | "LS" => Some("Read"),
        "Edit" | "Write" | "MultiEdit" | "NotebookEdit" => Some("Edit"),
        _ => None,
    }
}
