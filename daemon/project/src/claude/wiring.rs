//! The names that hooks, permission rules and frontmatter can use.

use ctxc_common::pattern;
use ctxc_syntax::names::Names;

use super::spelling::{MIN_TYPO_LENGTH, near_miss};

#[derive(Clone, Hash)]
pub struct KnownNames {
    events: &'static [(Names, Matched)],
    /// Each type of hook, with the events that skip it.
    skipped_types: &'static [(Names, Names)],
    /// The built-in tools. Some exist only on one platform or behind a flag.
    pub tools: Names,
    /// Earlier names that still stand for a tool.
    pub tool_aliases: Names,
    /// Tools that are gone. Naming one is harmless beside a tool that exists.
    pub former_tools: Names,
    /// For the tools that also take a command or a path: the parameter that holds it, and the others.
    parameters: &'static [(&'static str, Parameters)],
    pub model_aliases: Names,
    pub builtin_styles: Names,
}

/// A deny or ask rule can test a tool's parameter, as in `Bash(description:*production*)`.
#[derive(Clone, Copy, Hash)]
pub struct Parameters {
    /// The parameter that a rule tests without naming it. Under its name, it matches nothing.
    pub primary: &'static str,
    pub others: Names,
}

/// What the matchers of an event are held against.
#[derive(Clone, Copy, Hash)]
pub enum Matched {
    Tool,
    OneOf(Names),
    /// The event matches names that can't be known, or nothing at all.
    Anything,
}

impl KnownNames {
    /// Returns what the event's matchers are held against, or `None` for a name that is no event.
    pub fn matched_by(&self, event: &str) -> Option<Matched> {
        self.events.iter().find(|(names, _)| names.contains(event)).map(|(_, matched)| *matched)
    }

    pub fn events(&self) -> impl Iterator<Item = &'static str> {
        self.events.iter().flat_map(|(names, _)| names.iter())
    }

    pub fn skips(&self, event: &str, hook_type: &str) -> bool {
        self.skipped_types.iter().any(|(types, events)| types.contains(hook_type) && events.contains(event))
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &'static str> {
        self.tools.iter().chain(self.tool_aliases.iter())
    }

    pub fn tool_parameters(&self, tool: &str) -> Option<Parameters> {
        self.parameters.iter().find(|(name, _)| *name == tool).map(|(_, parameters)| *parameters)
    }

    pub fn is_tool(&self, name: &str) -> bool {
        self.tools.contains(name) || self.tool_aliases.contains(name)
    }

    /// Returns whether the name is or was a tool's.
    pub fn is_or_was_tool(&self, name: &str) -> bool {
        self.is_tool(name) || self.former_tools.contains(name)
    }

    /// Returns whether the name is spelt as tools are, and is close to none that is or was one.
    /// `EditWrite` and `WriteFile` are close to `Write`.
    pub fn may_be_newer_tool(&self, name: &str) -> bool {
        let mut endings = self.tool_names().filter_map(|first| name.strip_prefix(first));
        name.len() >= MIN_TYPO_LENGTH
            && pattern!("^(?:[A-Z]+[a-z0-9]*)+$").is_match(name)
            && near_miss(name, self.tool_names().chain(self.former_tools.iter())).is_none()
            && !endings.any(|rest| self.is_tool(rest) || matches!(rest, "File" | "Files" | "Tool"))
    }

    /// Judges a name in a skill's or an agent's list of tools. What a server offers can't be told from here.
    pub fn is_unknown_tool(&self, name: &str) -> bool {
        !self.is_tool(name) && name != "*" && !name.starts_with("mcp__")
    }
}

const fn parameters(primary: &'static str, others: &'static str) -> Parameters {
    Parameters { primary, others: Names(others) }
}

const fn one_of(words: &'static str) -> Matched {
    Matched::OneOf(Names(words))
}

pub(super) const LATEST: KnownNames = KnownNames {
    events: &[
        (
            Names("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied PreSkillShellCommand"),
            Matched::Tool,
        ),
        (Names("SessionStart"), one_of("startup resume clear compact fork")),
        (Names("SessionEnd"), one_of("clear resume logout prompt_input_exit other bypass_permissions_disabled")),
        (Names("Setup"), one_of("init maintenance")),
        (Names("PreCompact PostCompact"), one_of("manual auto")),
        (Names("ConfigChange"), one_of("user_settings project_settings local_settings policy_settings skills")),
        (Names("InstructionsLoaded"), one_of("session_start nested_traversal path_glob_match include compact")),
        (
            Names(
                "Stop StopFailure SubagentStart SubagentStop Notification UserPromptSubmit UserPromptExpansion \
                PostToolBatch MessageDisplay CwdChanged FileChanged DirectoryAdded Elicitation ElicitationResult \
                TaskCreated TaskCompleted TeammateIdle WorktreeCreate WorktreeRemove Interrupt PreModelSwitch \
                PostModelSwitch",
            ),
            Matched::Anything,
        ),
    ],
    skipped_types: &[
        (Names("http"), Names("SessionStart Setup")),
        (Names("prompt agent"), Names("SessionStart Setup InstructionsLoaded SessionEnd MessageDisplay")),
        (Names("prompt"), Names("SubagentStart CwdChanged PreSkillShellCommand")),
    ],
    tools: Names(
        "Read Write Edit Bash Glob Grep Agent Skill WebFetch WebSearch NotebookEdit PowerShell AskUserQuestion \
        TodoWrite TaskCreate TaskGet TaskList TaskStop TaskUpdate EnterPlanMode ExitPlanMode EnterWorktree \
        ExitWorktree ToolSearch LSP Monitor Workflow CronCreate CronDelete CronList ScheduleWakeup ListAgents \
        SendMessage SendUserFile SendUserMessage SendFeedback SetGoal SubagentHandback ListMcpResourcesTool \
        ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools WaitForMcpServers Artifact ClaudeDesign \
        EndConversation OfferChromeSetup Projects propose_skills PushNotification ReadNotifications RemoteTrigger \
        ReportFindings ShareOnboardingGuide ShowOnboardingRolePicker StructuredOutput",
    ),
    tool_aliases: Names(
        "Task KillShell KillBash ListPeers Brief ProposeGoal ListMcpResources ReadMcpResource ReadMcpResourceDir",
    ),
    former_tools: Names(
        "MultiEdit LS NotebookRead TodoRead BashOutput TaskOutput SlashCommand MCPSearch TeamCreate TeamDelete",
    ),
    parameters: &[
        ("Bash", parameters("command", "timeout description run_in_background dangerouslyDisableSandbox")),
        ("PowerShell", parameters("command", "timeout description run_in_background dangerouslyDisableSandbox")),
        ("Read", parameters("file_path", "offset limit pages allow_large")),
        ("Write", parameters("file_path", "content")),
        ("Edit", parameters("file_path", "old_string new_string replace_all")),
        ("NotebookEdit", parameters("notebook_path", "cell_id new_source cell_type edit_mode")),
        ("Glob", parameters("path", "pattern")),
        (
            "Grep",
            parameters("path", "pattern glob output_mode -A -B -C context -n -i -o type head_limit offset multiline"),
        ),
    ],
    model_aliases: Names("sonnet opus haiku fable inherit best opusplan"),
    builtin_styles: Names("default Explanatory Learning Concise Proactive"),
};
