//! Finds the hooks, servers and status lines that Claude Code starts, but whose script can't run.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_project::documents::{Document, Files, Parser};
use ctxc_project::fs::{Found, ReadFault};
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_project::load::{Loaded, Viewpoint};
use ctxc_project::model::hook::Hook;
use ctxc_project::model::owner::{OwnerKind, WiringOwner};
use ctxc_project::model::place::Place;
use ctxc_project::model::server::Server;
use ctxc_proto::entry::Scope;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::shell::{self, Call, Runner, Word};

#[derive(Clone)]
pub(crate) struct DeadCommand {
    pub place: Place,
    pub caller: CommandCaller,
    /// The script's path for a message, from the project if it lies there.
    pub script: String,
    /// The real path of the file that is meant, if that is there.
    pub file: Option<Utf8PathBuf>,
    /// False for a program with a list of arguments, which no shell sees.
    pub is_shell_line: bool,
    pub obstacle: ScriptObstacle,
}

#[derive(Clone)]
pub(crate) enum CommandCaller {
    Hook { event: String },
    Server { name: String },
    StatusLine,
}

#[derive(Clone)]
pub(crate) enum ScriptObstacle {
    Missing,
    NotExecutable,
    Crlf,
    /// The script lies at this path in its plugin's or skill's folder, but is looked for in the project.
    InOwnFolder(String),
    /// The path starts with a variable that isn't filled in there.
    Unexpanded {
        variable: String,
        instead: &'static str,
    },
    /// The program's name has its arguments in it.
    HasArguments,
    /// This character looks like a space, but a shell takes it for a letter.
    OddSpace(char),
}

pub(super) fn find(files: &mut Files, loaded: &Loaded) -> Vec<DeadCommand> {
    let mut search = ScriptSearch { files, site: &loaded.site, uncommitted: Uncommitted::new(&loaded.site) };
    let mut dead = Vec::new();
    for server in loaded.wiring.servers.judged() {
        dead.extend(search.check_server(server));
    }
    for event in loaded.wiring.hooks.judged_events() {
        dead.extend(event.hooks().filter_map(|hook| search.check_hook(hook)));
    }
    for (scope, top) in loaded.settings.files().filter(|(scope, _)| *scope != Scope::Managed) {
        let Some(line) = top.child("statusLine").and_then(|setting| setting.text("command")) else { continue };
        let owner = WiringOwner::new(OwnerKind::Settings, scope);
        let source = CommandSource { place: &line.place, caller: CommandCaller::StatusLine, owner: &owner };
        dead.extend(search.check_line(&line.text, &source));
    }
    dead
}

/// Where a command is written, and whose it is.
struct CommandSource<'a> {
    place: &'a Place,
    caller: CommandCaller,
    owner: &'a WiringOwner,
}

impl CommandSource<'_> {
    /// Returns whether the command runs only in this project. If not, its relative paths prove nothing.
    fn is_bound_to_project(&self) -> bool {
        match self.owner.kind {
            _ if self.owner.plugin.is_some() => false,
            OwnerKind::Skill | OwnerKind::Agent => self.owner.scope == Scope::Project,
            _ => self.owner.scope != Scope::User,
        }
    }

    fn dead(&self, script: String, obstacle: ScriptObstacle, is_shell_line: bool) -> DeadCommand {
        DeadCommand {
            place: self.place.clone(),
            caller: self.caller.clone(),
            script,
            file: None,
            is_shell_line,
            obstacle,
        }
    }
}

/// What fills in a command's variables. Each knows other variables, and other ways to write them.
#[derive(Clone, Copy, PartialEq)]
enum Expansion {
    Shell,
    HookArguments,
    Server,
}

/// What is wrong with a script's line ends.
struct ScriptLineEnds {
    has_crlf_shebang: bool,
    /// Whether it has a line that no shell can parse with a carriage return at its end.
    has_crlf_keyword: bool,
}

impl Document for ScriptLineEnds {
    fn max_bytes(_: &ClaudeCode) -> u64 {
        1 << 20
    }

    fn parse(bytes: &[u8], _: &Parser) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self {
            has_crlf_shebang: pattern!(r"\A#![^\n]*\r\n").is_match(&text),
            has_crlf_keyword: pattern!(r"(?m)(?:\bthen|; *do|^ *(?:fi|do|done|esac|exit [0-9]|set -[a-z ]+))\r$")
                .is_match(&text),
        }
    }
}

struct ScriptSearch<'s, 'f> {
    files: &'s mut Files<'f>,
    site: &'s Site,
    uncommitted: Uncommitted<'s>,
}

impl ScriptSearch<'_, '_> {
    fn check_hook(&mut self, hook: &Hook) -> Option<DeadCommand> {
        let command = hook.command.as_ref()?;
        let caller = CommandCaller::Hook { event: hook.event.clone() };
        let source = CommandSource { place: &command.place, caller, owner: &hook.owner };
        let Some(arguments) = &hook.arguments else { return self.check_line(&command.text, &source) };
        let words: Vec<_> = [&command.text].into_iter().chain(arguments).map(String::as_str).collect();
        self.check_words(&words, Expansion::HookArguments, &source)
    }

    fn check_server(&mut self, server: &Server) -> Option<DeadCommand> {
        let definition = &server.definition;
        if definition.bad_value.is_some() || definition.is_meant_to_be_off {
            return None;
        }
        let caller = CommandCaller::Server { name: definition.key.clone() };
        let source = CommandSource { place: &server.place, caller, owner: &server.owner };
        let words: Vec<_> = definition.command.iter().map(String::as_str).collect();
        self.check_words(&words, Expansion::Server, &source)
    }

    fn check_line(&mut self, line: &str, source: &CommandSource) -> Option<DeadCommand> {
        let calls = shell::calls(line);
        self.lost_to_odd_space(line, &calls, source).or_else(|| self.check_calls(&calls, Expansion::Shell, source))
    }

    /// Finds a script that is there, and would be called if every space were a plain one.
    fn lost_to_odd_space(&mut self, line: &str, calls: &[Call], source: &CommandSource) -> Option<DeadCommand> {
        let space = line.chars().find(|c| is_odd_space(*c))?;
        let lost = shell::calls(&line.replace(is_odd_space, " ")).into_iter().find(|meant| !calls.contains(meant))?;
        let path = self.script_path(&lost.script, source)?;
        if self.files.find(&path).ok()?.is_dir {
            return None;
        }
        Some(source.dead(self.site.show(&path), ScriptObstacle::OddSpace(space), true))
    }

    /// Checks a program and its arguments, which no shell sees.
    fn check_words(&mut self, words: &[&str], expansion: Expansion, source: &CommandSource) -> Option<DeadCommand> {
        let program = words.first()?;
        if has_arguments(program) {
            let script = program.split(' ').next().unwrap_or_default().to_owned();
            return Some(source.dead(script, ScriptObstacle::HasArguments, false));
        }
        if let [_, "-c" | "-lc", line, ..] = words
            && program.ends_with("sh")
        {
            return self.check_line(line, source);
        }
        let known: Vec<_> = words.iter().map_while(|word| Word::literal(word)).collect();
        self.check_calls(&shell::command_calls(&Vec::from_iter(&known)), expansion, source)
    }

    /// Reports only the first call that fails.
    fn check_calls(&mut self, calls: &[Call], expansion: Expansion, source: &CommandSource) -> Option<DeadCommand> {
        let (script, obstacle) =
            calls.iter().find_map(|call| Some((&call.script, self.obstacle(call, expansion, source)?)))?;
        let path = self.script_path(script, source);
        let shown = match &path {
            Some(path) => self.site.show(path),
            None => script.text.trim_start_matches('/').to_owned(),
        };
        let meant = match &obstacle {
            ScriptObstacle::Unexpanded { instead, .. } => {
                self.script_path(&Word { variable: Some((*instead).to_owned()), ..script.clone() }, source)
            }
            _ => path,
        };
        let file = meant.and_then(|path| Some(self.files.find(&path).ok()?.real));
        Some(DeadCommand { file, ..source.dead(shown, obstacle, expansion == Expansion::Shell) })
    }

    fn obstacle(&mut self, call: &Call, expansion: Expansion, source: &CommandSource) -> Option<ScriptObstacle> {
        let script = &call.script;
        if let Some(variable) = &script.variable
            && let Some(instead) = replacement(variable, expansion, source.owner)
        {
            return Some(ScriptObstacle::Unexpanded { variable: variable.clone(), instead });
        }
        let Some(path) = self.script_path(script, source) else { return self.in_own_folder(script, source) };
        match self.files.find(&path) {
            Ok(file) if !file.is_dir => self.obstacle_in_file(&file, &path, call),
            Err(ReadFault::Absent | ReadFault::DeadLink) => match self.in_own_folder(script, source) {
                None if !self.may_be_absent(script, &path, source) => Some(ScriptObstacle::Missing),
                obstacle => obstacle,
            },
            _ => None,
        }
    }

    fn obstacle_in_file(&mut self, file: &Found, path: &Utf8Path, call: &Call) -> Option<ScriptObstacle> {
        let runs_itself = call.runner == Runner::Itself;
        let is_for_windows = matches!(path.extension(), Some("bat" | "cmd" | "exe" | "ps1"));
        if runs_itself && !is_for_windows && !self.files.is_executable(file) {
            return Some(ScriptObstacle::NotExecutable);
        }
        // Git Bash takes either line end.
        if call.runner == Runner::Interpreter || cfg!(windows) && self.site.viewpoint == Viewpoint::Personal {
            return None;
        }
        let line_ends = self.files.document::<ScriptLineEnds>(file).ok()?;
        let fails = if runs_itself { line_ends.has_crlf_shebang } else { line_ends.has_crlf_keyword };
        if fails { Some(ScriptObstacle::Crlf) } else { None }
    }

    /// Returns whether a script that isn't there may well be there when the command runs.
    fn may_be_absent(&mut self, script: &Word, path: &Utf8Path, source: &CommandSource) -> bool {
        let may_have_suffix = cfg!(windows) && path.extension().is_none();
        let leaves_project = source.is_bound_to_project() && source.owner.folder.is_none() && !self.site.contains(path);
        may_have_suffix
            || self.is_found_from_root(script)
            || self.uncommitted.covers(self.files, path)
            || leaves_project && self.is_dotfiles_repository()
    }

    /// Returns `None` where the path can't be known, or is not for this viewpoint to judge.
    fn script_path(&self, Word { variable, text }: &Word, source: &CommandSource) -> Option<Utf8PathBuf> {
        let is_bound = source.is_bound_to_project();
        let base = match variable.as_deref().map(variable_name) {
            _ if text.contains([':', '*']) => return None,
            None if text.starts_with('/') => {
                let is_for_this_machine = self.site.viewpoint == Viewpoint::Personal && cfg!(unix);
                return if is_for_this_machine { Some(text.into()) } else { None };
            }
            Some(_) if !text.starts_with('/') => return None,
            None | Some("CLAUDE_PROJECT_DIR" | "PWD" | "pwd") if is_bound => &self.site.dir.real,
            Some("git rev-parse --show-toplevel") if is_bound => &self.site.root.real,
            Some("CLAUDE_PLUGIN_ROOT") => &source.owner.folder.as_ref()?.real,
            Some("HOME" | "~") => self.site.home.as_ref()?,
            _ => return None,
        };
        let path = normalized(&base.join(text.trim_start_matches('/')));
        if self.site.may_judge(&path) { Some(path) } else { None }
    }

    fn in_own_folder(&mut self, script: &Word, source: &CommandSource) -> Option<ScriptObstacle> {
        let folder = source.owner.folder.as_ref()?;
        let written = script.plain()?;
        if !Utf8Path::new(written).is_relative() {
            return None;
        }
        let path = written.trim_start_matches("./");
        self.files.find_in(folder, path).ok()?;
        Some(ScriptObstacle::InOwnFolder(path.to_owned()))
    }

    /// The `.claude` of a repository of dotfiles is its owner's `~/.claude`, and names files of that machine.
    fn is_dotfiles_repository(&mut self) -> bool {
        [".zshrc", ".bashrc"].iter().any(|name| self.files.find_in(&self.site.root, name).is_ok())
            && !self.site.is_home(&self.site.root)
    }

    /// A script that is found from the repository's root was written for a launch there, and works for one.
    fn is_found_from_root(&mut self, script: &Word) -> bool {
        self.site.dir != self.site.root
            && self.files.find_in(&self.site.root, script.text.trim_start_matches('/')).is_ok()
    }
}

fn is_odd_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// A path can have spaces too, but not after a bare name or before a flag.
fn has_arguments(program: &str) -> bool {
    pattern!(r"^[A-Za-z0-9_.-]+ +\S|^[^$]* --?[a-z]").is_match(program) && !program.contains(":\\")
}

/// Returns `HOME` for `${HOME:-/root}`, and the command for `$(command 2>/dev/null)`.
fn variable_name(variable: &str) -> &str {
    let bare = variable.trim_matches(['$', '{', '}', '(', ')']);
    bare.split(":-").next().unwrap_or(bare).trim_end_matches(" 2>/dev/null")
}

/// Returns what to write for a variable that stays as it is or is empty, or `None` for one that works.
fn replacement(variable: &str, expansion: Expansion, owner: &WiringOwner) -> Option<&'static str> {
    if variable.contains(":-") {
        return None;
    }
    let is_braced = variable.starts_with("${");
    let has_own_folder = owner.folder.is_some();
    let project = if expansion == Expansion::Server { "${CLAUDE_PROJECT_DIR:-.}" } else { "${CLAUDE_PROJECT_DIR}" };
    match (variable_name(variable), expansion) {
        ("CLAUDE_SKILL_DIR", _) if has_own_folder && owner.plugin.is_none() => Some("${CLAUDE_PLUGIN_ROOT}"),
        ("CLAUDE_PLUGIN_ROOT", _) if !has_own_folder => Some(project),
        ("workspaceFolder", _) => Some(project),
        (_, Expansion::Shell) => None,
        ("CLAUDE_PLUGIN_ROOT", _) if !is_braced => Some("${CLAUDE_PLUGIN_ROOT}"),
        ("CLAUDE_PROJECT_DIR", _) if !is_braced || expansion == Expansion::Server && !has_own_folder => Some(project),
        ("HOME" | "~", Expansion::Server) if !is_braced => Some("${HOME}"),
        ("HOME" | "~", Expansion::HookArguments) => Some("/…"),
        _ => None,
    }
}
