//! Whether the scripts of hooks, servers and the status line can run.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_syntax::paths::normalized;
use ctxc_syntax::shell::{self, Call, Runner, Word};

use crate::claude::ClaudeCode;
use crate::documents::{Document, Files, Parser};
use crate::fs::{self, Found};
use crate::load::Viewpoint;
use crate::load::place::Place;
use crate::load::site::Site;
use crate::load::uncommitted::Uncommitted;

#[derive(Clone)]
pub struct DeadCommand {
    pub place: Place,
    pub user: User,
    /// The script, from the project if it lies there.
    pub script: String,
    /// The real path of the file that is meant, if that is there.
    pub file: Option<Utf8PathBuf>,
    /// As opposed to a program and a list of arguments.
    pub is_shell_line: bool,
    pub obstacle: Obstacle,
}

#[derive(Clone)]
pub enum User {
    /// By its event.
    Hook(String),
    Server(String),
    StatusLine,
}

#[derive(Clone)]
pub enum Obstacle {
    Missing,
    NotExecutable,
    Crlf,
    /// It lies in its plugin's or skill's folder, at this path, but is looked for in the project.
    InOwnFolder(String),
    /// With the variable to write instead.
    Unexpanded {
        variable: String,
        instead: &'static str,
    },
    HasArguments,
    /// It looks like a space, but a shell takes it for a letter.
    OddSpace(char),
}

/// Whose command it is, which decides where its paths start.
#[derive(Clone, Copy)]
pub(super) enum Home<'a> {
    Project,
    /// It runs in every project, so its relative paths prove nothing.
    User,
    Plugin(&'a Found),
    /// With its folder, and whether it is the project's.
    Skill(&'a Found, bool),
}

#[derive(Clone, Copy, PartialEq)]
enum Expansion {
    Shell,
    HookArguments,
    Server,
}

/// What is wrong with a script's line ends.
struct Script {
    has_crlf_shebang: bool,
    /// A line that no shell can parse with a carriage return at its end.
    has_crlf_keyword: bool,
}

impl Document for Script {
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

pub(super) struct Commands<'c, 'f> {
    files: &'c mut Files<'f>,
    site: &'c Site,
    uncommitted: Uncommitted<'c>,
    pub dead: Vec<DeadCommand>,
}

impl<'c, 'f> Commands<'c, 'f> {
    pub fn new(files: &'c mut Files<'f>, site: &'c Site) -> Self {
        Self { files, site, uncommitted: Uncommitted::of(site), dead: Vec::new() }
    }

    pub fn check_line(&mut self, line: &str, place: &Place, user: &User, home: Home) {
        let calls = shell::calls(line);
        let Some((script, space)) = self.lost_to_odd_space(line, &calls, home) else {
            return self.check_calls(calls, Expansion::Shell, place, user, home);
        };
        self.dead.push(DeadCommand {
            place: place.clone(),
            user: user.clone(),
            script: self.site.show(&script),
            file: None,
            is_shell_line: true,
            obstacle: Obstacle::OddSpace(space),
        });
    }

    /// A script that is there, and would be called if every space were a plain one.
    fn lost_to_odd_space(&mut self, line: &str, calls: &[Call], home: Home) -> Option<(Utf8PathBuf, char)> {
        let is_odd = |c: char| c.is_whitespace() && !c.is_ascii();
        let space = line.chars().find(|c| is_odd(*c))?;
        let lost = shell::calls(&line.replace(is_odd, " ")).into_iter().find(|meant| !calls.contains(meant))?;
        let path = self.path_of(&lost.script, home)?;
        self.files.find(&path).is_ok_and(|file| !file.is_dir).then_some((path, space))
    }

    /// A program and its arguments, which no shell sees.
    pub fn check_words(&mut self, words: &[&str], place: &Place, user: &User, home: Home) {
        let Some(program) = words.first() else { return };
        if has_arguments(program) {
            let script = program.split(' ').next().unwrap_or_default().to_owned();
            return self.dead.push(DeadCommand {
                place: place.clone(),
                user: user.clone(),
                script,
                file: None,
                is_shell_line: false,
                obstacle: Obstacle::HasArguments,
            });
        }
        if let [_, "-c" | "-lc", line, ..] = words
            && program.ends_with("sh")
        {
            return self.check_line(line, place, user, home);
        }
        let known: Vec<_> = words.iter().map_while(|word| Word::literal(word)).collect();
        let expansion = if matches!(user, User::Server(_)) { Expansion::Server } else { Expansion::HookArguments };
        self.check_calls(shell::of_words(&Vec::from_iter(&known)), expansion, place, user, home);
    }

    fn check_calls(&mut self, calls: Vec<Call>, expansion: Expansion, place: &Place, user: &User, home: Home) {
        let first = calls.iter().find_map(|call| Some((&call.script, self.obstacle(call, expansion, home)?)));
        let Some((script, obstacle)) = first else { return };
        let path = self.path_of(script, home);
        let shown = path.as_ref().map(|path| self.site.show(path));
        let meant = match &obstacle {
            Obstacle::Unexpanded { instead, .. } => {
                self.path_of(&Word { variable: Some((*instead).to_owned()), ..script.clone() }, home)
            }
            _ => path,
        };
        let file = meant.and_then(|path| Some(self.files.find(&path).ok()?.real));
        let is_shell_line = expansion == Expansion::Shell;
        let script = shown.unwrap_or_else(|| script.text.trim_start_matches('/').to_owned());
        self.dead.push(DeadCommand { place: place.clone(), user: user.clone(), script, file, is_shell_line, obstacle });
    }

    fn obstacle(&mut self, Call { script, runner }: &Call, expansion: Expansion, home: Home) -> Option<Obstacle> {
        if let Some(variable) = &script.variable
            && let Some(instead) = replacement(variable, expansion, home)
        {
            return Some(Obstacle::Unexpanded { variable: variable.clone(), instead });
        }
        let Some(path) = self.path_of(script, home) else { return self.in_own_folder(script, home) };
        let file = match self.files.find(&path) {
            Ok(file) if !file.is_dir => file,
            Err(fs::Fault::Absent | fs::Fault::DeadLink) => {
                let may_have_suffix = cfg!(windows) && path.extension().is_none();
                let is_excused = may_have_suffix
                    || self.is_found_from_root(script)
                    || self.uncommitted.covers(self.files, &path)
                    || matches!(home, Home::Project) && !self.site.contains(&path) && self.is_in_dotfiles();
                return self.in_own_folder(script, home).or((!is_excused).then_some(Obstacle::Missing));
            }
            _ => return None,
        };
        let is_for_windows = matches!(path.extension(), Some("bat" | "cmd" | "exe" | "ps1"));
        if *runner == Runner::Itself && !is_for_windows && !self.files.is_executable(&file) {
            return Some(Obstacle::NotExecutable);
        }
        // Git Bash takes either line end.
        if *runner == Runner::Interpreter || cfg!(windows) && self.site.viewpoint == Viewpoint::Personal {
            return None;
        }
        let text = self.files.document::<Script>(&file).ok()?;
        let fails = if *runner == Runner::Itself { text.has_crlf_shebang } else { text.has_crlf_keyword };
        fails.then_some(Obstacle::Crlf)
    }

    /// `None` where it can't be known, or is not for this viewpoint to judge.
    fn path_of(&self, Word { variable, text }: &Word, home: Home) -> Option<Utf8PathBuf> {
        let is_of_project = matches!(home, Home::Project | Home::Skill(_, true));
        let base = match (variable.as_deref().map(name_of), home) {
            _ if text.contains([':', '*']) => return None,
            (None, _) if text.starts_with('/') => {
                return (self.site.viewpoint == Viewpoint::Personal && cfg!(unix)).then(|| text.into());
            }
            (Some(_), _) if !text.starts_with('/') => return None,
            (None | Some("CLAUDE_PROJECT_DIR" | "PWD" | "pwd"), _) if is_of_project => &self.site.dir.real,
            (Some("git rev-parse --show-toplevel"), _) if is_of_project => &self.site.root.real,
            (Some("CLAUDE_PLUGIN_ROOT"), Home::Plugin(root) | Home::Skill(root, _)) => &root.real,
            (Some("HOME" | "~"), _) => self.site.home.as_ref()?,
            _ => return None,
        };
        let path = normalized(&base.join(text.trim_start_matches('/')));
        self.site.may_judge(&path).then_some(path)
    }

    fn in_own_folder(&mut self, script: &Word, home: Home) -> Option<Obstacle> {
        let (Home::Plugin(dir) | Home::Skill(dir, _)) = home else { return None };
        let path = script.plain().filter(|path| Utf8Path::new(path).is_relative())?.trim_start_matches("./");
        self.files.find_in(dir, path).is_ok().then(|| Obstacle::InOwnFolder(path.to_owned()))
    }

    /// Such a repository's `.claude` is its owner's `~/.claude`, and names files of that machine.
    fn is_in_dotfiles(&mut self) -> bool {
        [".zshrc", ".bashrc"].iter().any(|name| self.files.find_in(&self.site.root, name).is_ok())
            && self.site.real_home.as_ref() != Some(&self.site.root.real)
    }

    /// Then it was written for a launch there, and works for one.
    fn is_found_from_root(&mut self, script: &Word) -> bool {
        self.site.dir != self.site.root
            && self.files.find_in(&self.site.root, script.text.trim_start_matches('/')).is_ok()
    }
}

/// A path can have spaces too, but not after a bare name or before a flag.
fn has_arguments(program: &str) -> bool {
    pattern!(r"^[A-Za-z0-9_.-]+ +\S|^[^$]* --?[a-z]").is_match(program) && !program.contains(":\\")
}

/// `HOME` of `${HOME:-/root}`, and the command of `$(command 2>/dev/null)`.
fn name_of(variable: &str) -> &str {
    let bare = variable.trim_matches(['$', '{', '}', '(', ')']);
    bare.split(":-").next().unwrap_or(bare).trim_end_matches(" 2>/dev/null")
}

/// For a variable that stays as it is, or is empty.
fn replacement(variable: &str, expansion: Expansion, home: Home) -> Option<&'static str> {
    let (is_braced, has_default) = (variable.starts_with("${"), variable.contains(":-"));
    let has_own_folder = matches!(home, Home::Plugin(_) | Home::Skill(..));
    let project = if expansion == Expansion::Server { "${CLAUDE_PROJECT_DIR:-.}" } else { "${CLAUDE_PROJECT_DIR}" };
    match (name_of(variable), expansion) {
        _ if has_default => None,
        ("CLAUDE_SKILL_DIR", _) if matches!(home, Home::Skill(..)) => Some("${CLAUDE_PLUGIN_ROOT}"),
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
