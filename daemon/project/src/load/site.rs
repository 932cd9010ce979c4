//! The folders that Claude Code looks in.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{self, CLAUDE_DIR, MCP_FILE};
use ctxc_common::{memory_dir, repository};
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::request::Launch;
use ctxc_syntax::paths::{is_among_samples, normalized, relative_link};

use super::Viewpoint;
use super::reader::Reader;
use crate::documents::Files;
use crate::error::Error;
use crate::fs::walk::real_dir;
use crate::fs::{Found, ReadFault};

/// Where one launch takes place: its folder, its repository, and the configuration of the user and the machine.
#[derive(Clone)]
pub struct Site {
    pub viewpoint: Viewpoint,
    /// The launch directory.
    pub dir: Found,
    /// The launch directory and its ancestors, nearest first.
    pub upward: Vec<Found>,
    /// The repository root, or the launch directory outside git.
    pub root: Found,
    pub in_git: bool,
    /// The repository's main checkout, if `root` is a linked worktree.
    pub main_checkout: Option<Found>,
    pub home: Option<Utf8PathBuf>,
    pub real_home: Option<Utf8PathBuf>,
    /// Where the user's configuration is, or would be.
    pub config_path: Option<Utf8PathBuf>,
    pub config: Option<Found>,
    pub state_file: Option<Utf8PathBuf>,
    pub managed: Option<Found>,
    pub variables: Vec<(String, String)>,
    /// Where Claude Code keeps the project's transcripts, and its auto memory unless the settings name another place.
    pub records_dir: Option<Utf8PathBuf>,
    pub has_claude_dir: bool,
    pub has_mcp_file: bool,
}

impl Site {
    pub fn locate(files: &mut Files, launch: &Launch, viewpoint: Viewpoint) -> Result<Self, Error> {
        let real = match files.find(&launch.dir) {
            Ok(found) if found.is_dir && launch.dir.is_absolute() => found.real,
            Ok(_) => return Err(Error(format!("{} is not a folder", launch.dir))),
            Err(ReadFault::Io(kind)) => return Err(Error(format!("cannot read {}: {kind}", launch.dir))),
            Err(_) => return Err(Error(format!("{} does not exist", launch.dir))),
        };
        let repository = repository::find_root(real.ancestors(), |path| files.find(path).is_ok());
        let mut site = Self {
            viewpoint: Viewpoint::Team,
            dir: real_dir(&real),
            root: real_dir(repository.unwrap_or(&real)),
            in_git: repository.is_some(),
            main_checkout: None,
            home: None,
            real_home: None,
            config_path: None,
            config: None,
            state_file: None,
            managed: None,
            records_dir: None,
            variables: Vec::new(),
            has_claude_dir: false,
            has_mcp_file: false,
            upward: real.ancestors().map(real_dir).collect(),
        };
        match viewpoint {
            Viewpoint::Personal => site.add_personal(files, launch),
            Viewpoint::Team => site = site.shared(),
        }
        site.has_claude_dir = !site.is_home(&site.dir) && files.dir_in(&site.dir, CLAUDE_DIR).is_some();
        site.has_mcp_file = !site.is_home(&site.dir) && files.find_in(&site.dir, MCP_FILE).is_ok();
        Ok(site)
    }

    fn add_personal(&mut self, files: &mut Files, launch: &Launch) {
        let env = &launch.env;
        self.viewpoint = Viewpoint::Personal;
        let main_checkout = repository::main_checkout(files, &self.root.real);
        self.main_checkout = find_if_set(files, main_checkout.as_deref());
        self.home.clone_from(&env.home);
        self.config_path = project::user_dir(env);
        self.state_file = env.config_dir.as_ref().or(env.home.as_ref()).map(|dir| dir.join(".claude.json"));
        self.variables.clone_from(&env.variables);
        self.records_dir = memory_dir::transcripts_dir(env, self.project_key());
        self.real_home = find_if_set(files, env.home.as_deref()).map(|home| home.real);
        self.config = find_if_set(files, self.config_path.as_deref());
        self.managed = find_if_set(files, env.managed_dir.as_deref());
    }

    /// The same launch on a machine that has nothing but the repository.
    pub fn shared(&self) -> Self {
        Self {
            viewpoint: Viewpoint::Team,
            upward: self.upward.iter().filter(|dir| self.contains(&dir.real)).cloned().collect(),
            main_checkout: None,
            home: None,
            config_path: None,
            config: None,
            state_file: None,
            managed: None,
            records_dir: None,
            variables: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether a folder below the launch holds test data, or a template for other projects.
    pub fn is_sample(&self, dir: &Utf8Path) -> bool {
        dir.strip_prefix(&self.dir.real).is_ok_and(|below| is_among_samples(&relative_link("".into(), below)))
    }

    pub fn contains(&self, real: &Utf8Path) -> bool {
        real.starts_with(&self.root.real)
    }

    /// Whether the path is in the project, and not in the user's configuration that happens to lie inside it.
    pub fn owns(&self, real: &Utf8Path) -> bool {
        self.contains(real) && (!self.is_in_config(real) || self.is_in_config(&self.root.real))
    }

    /// Whether the path is in the folder of the user's configuration.
    pub fn is_in_config(&self, real: &Utf8Path) -> bool {
        self.config.as_ref().is_some_and(|config| real.starts_with(&config.real))
    }

    /// Whether this is the home folder, whose `.claude` is the user's and never a project's.
    pub fn is_home(&self, dir: &Found) -> bool {
        self.real_home.as_ref() == Some(&dir.real)
    }

    /// Whether the folder is in the main checkout but outside this worktree. A worktree that lies inside its main
    /// checkout must not get the checkout's shared files as well.
    pub fn is_beside_worktree(&self, dir: &Found) -> bool {
        !self.contains(&dir.real) && self.main_checkout.as_ref().is_some_and(|main| dir.real.starts_with(&main.real))
    }

    pub fn folder_scope(&self, dir: &Found) -> Scope {
        if self.contains(&dir.real) { Scope::Project } else { Scope::Ancestor }
    }

    /// What Claude Code keys its own records of the project by.
    pub fn project_key(&self) -> &Utf8Path {
        &self.main_checkout.as_ref().unwrap_or(&self.root).real
    }

    /// Expands `~/` at the start of the path. Returns `None` if it has one and there is no home.
    pub fn expand(&self, path: &str) -> Option<Utf8PathBuf> {
        match path.strip_prefix("~/") {
            Some(rest) => Some(self.home.as_ref()?.join(rest)),
            None => Some(path.into()),
        }
    }

    /// Where an import leads from the folder `base`. `None` for what is not for this viewpoint to judge.
    pub fn import_path(&self, target: &str, base: &Utf8Path) -> Option<Utf8PathBuf> {
        let path = normalized(&base.join(self.expand(target)?));
        if self.may_judge(&path) { Some(path) } else { None }
    }

    /// Whether the path's presence or absence means anything. A teammate's machine has only what is inside the repository.
    pub fn may_judge(&self, path: &Utf8Path) -> bool {
        self.viewpoint == Viewpoint::Personal || self.contains(path)
    }

    /// The path as a message gives it: short, and the same on every machine for a file of the project.
    pub fn show(&self, path: &Utf8Path) -> String {
        let short = if let Ok(inside) = path.strip_prefix(&self.root.real) {
            inside.to_owned()
        } else if let Some(home) = &self.home
            && let Ok(inside) = path.strip_prefix(home)
        {
            Utf8Path::new("~").join(inside)
        } else {
            path.to_owned()
        };
        short.as_str().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The folders `.claude/NAME` above the repository, where Claude Code doesn't look for them.
    pub fn component_dirs_above(&self, files: &mut Files, name: &str) -> Vec<Found> {
        if !self.in_git {
            return Vec::new();
        }
        let relative = format!("{CLAUDE_DIR}/{name}");
        let mut found = Vec::new();
        for above in self.upward.iter().take_while(|dir| !self.is_home(dir)) {
            // A main checkout's folders are copies of the worktree's own, or else stand in for them.
            if self.contains(&above.real) || self.is_beside_worktree(above) {
                continue;
            }
            if let Some(dir) = files.dir_in(above, &relative)
                && !self.is_in_config(&dir.real)
            {
                found.push(dir);
            }
        }
        found
    }

    /// The `skills`, `commands`, `agents`, `workflows` or `output-styles` folders, the one that wins a name first.
    pub fn component_dirs(&self, reader: &mut Reader, name: &str, kind: Kind) -> Vec<(Found, Scope)> {
        let relative = format!("{CLAUDE_DIR}/{name}");
        let project = self.project_component_dirs(reader, &relative, kind);
        let managed = self.managed.as_ref().and_then(|dir| component_dir(reader, dir, &relative, kind, Scope::Managed));
        let user = self.config.as_ref().and_then(|dir| component_dir(reader, dir, name, kind, Scope::User));
        match kind {
            Kind::Skill | Kind::Command => managed.into_iter().chain(user).chain(project).collect(),
            _ => managed.into_iter().chain(project).chain(user).collect(),
        }
    }

    /// The folders at `relative` from the launch directory upward, and the main checkout's if a worktree has none.
    fn project_component_dirs(&self, reader: &mut Reader, relative: &str, kind: Kind) -> Vec<(Found, Scope)> {
        let mut found = Vec::new();
        for dir in &self.upward {
            if self.is_home(dir) || (self.in_git && !self.contains(&dir.real)) {
                break;
            }
            found.extend(component_dir(reader, dir, relative, kind, self.folder_scope(dir)));
        }
        if let Some(main) = &self.main_checkout
            && reader.claude().worktrees_borrow_components
            && !found.iter().any(|(dir, _)| dir.path == self.root.path.join(relative))
        {
            found.extend(component_dir(reader, main, relative, kind, Scope::Ancestor));
        }
        found
    }
}

fn component_dir(
    reader: &mut Reader,
    base: &Found,
    relative: &str,
    kind: Kind,
    scope: Scope,
) -> Option<(Found, Scope)> {
    let found = reader.find_in(base, relative, (kind, scope))?;
    // While a command runs, Claude Code's sandbox leaves an empty file in the place of each folder that is absent.
    if found.is_dir { Some((found, scope)) } else { None }
}

fn find_if_set(files: &mut Files, path: Option<&Utf8Path>) -> Option<Found> {
    files.find(path?).ok()
}
