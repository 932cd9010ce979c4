//! The folders that Claude Code looks in.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::{self, CLAUDE_DIR, MCP_FILE};
use ctxc_common::{memory_dir, repository};
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::request::Launch;
use ctxc_syntax::paths::{is_among_samples, normalized, relative_link};

use super::Viewpoint;
use super::walk::{Reader, Role};
use crate::documents::{Files, PlainText};
use crate::error::Error;
use crate::fs::{Fault, Found};

#[derive(Clone)]
pub struct Site {
    pub viewpoint: Viewpoint,
    pub dir: Found,
    /// The launch directory and its ancestors, nearest first.
    pub upward: Vec<Found>,
    /// The repository root, or the launch directory outside git.
    pub root: Found,
    pub in_git: bool,
    /// Set when `root` is a linked worktree.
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
            Err(Fault::Io(kind)) => return Err(Error(format!("cannot read {}: {kind}", launch.dir))),
            Err(_) => return Err(Error(format!("{} does not exist", launch.dir))),
        };
        let folder = |dir: &Utf8Path| Found { path: dir.to_owned(), real: dir.to_owned(), is_dir: true };
        let repository = repository::find_root(real.ancestors(), |path| files.find(path).is_ok());
        let mut site = Self {
            viewpoint: Viewpoint::Team,
            dir: folder(&real),
            root: folder(repository.unwrap_or(&real)),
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
            upward: real.ancestors().map(folder).collect(),
        };
        match viewpoint {
            Viewpoint::Personal => site.add_personal(files, launch),
            Viewpoint::Team => site = site.shared(),
        }
        site.has_claude_dir = !site.is_home(&site.dir) && files.dir_in(&site.dir, CLAUDE_DIR).is_some();
        site.has_mcp_file = !site.is_home(&site.dir) && files.find_in(&site.dir, MCP_FILE).is_ok();
        Ok(site)
    }

    fn add_personal(&mut self, files: &mut Files, Launch { env, .. }: &Launch) {
        self.viewpoint = Viewpoint::Personal;
        self.main_checkout = main_checkout(files, &self.root);
        self.home.clone_from(&env.home);
        self.config_path = project::user_dir(env);
        self.state_file = env.config_dir.as_ref().or(env.home.as_ref()).map(|dir| dir.join(".claude.json"));
        self.variables.clone_from(&env.variables);
        self.records_dir = memory_dir::of_transcripts(env, self.project_key());
        let mut find = |path: &Option<Utf8PathBuf>| files.find(path.as_ref()?).ok();
        self.real_home = find(&env.home).map(|home| home.real);
        self.config = find(&self.config_path);
        self.managed = find(&env.managed_dir);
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

    /// In the project, and not the user's configuration that happens to lie inside it.
    pub fn owns(&self, real: &Utf8Path) -> bool {
        self.contains(real)
            && self
                .config
                .as_ref()
                .is_none_or(|config| !real.starts_with(&config.real) || self.root.real.starts_with(&config.real))
    }

    /// The home folder's `.claude` is the user's, never a project's.
    pub fn is_home(&self, dir: &Found) -> bool {
        self.real_home.as_ref() == Some(&dir.real)
    }

    /// A worktree inside its main checkout must not get the checkout's shared files as well.
    pub fn is_beside_worktree(&self, dir: &Found) -> bool {
        !self.contains(&dir.real) && self.main_checkout.as_ref().is_some_and(|main| dir.real.starts_with(&main.real))
    }

    pub fn scope_of(&self, dir: &Found) -> Scope {
        if self.contains(&dir.real) { Scope::Project } else { Scope::Ancestor }
    }

    /// What Claude Code keys its own records of the project by.
    pub fn project_key(&self) -> &Utf8Path {
        &self.main_checkout.as_ref().unwrap_or(&self.root).real
    }

    /// Expands `~/`. `None` when there is no home.
    pub fn expand(&self, path: &str) -> Option<Utf8PathBuf> {
        match path.strip_prefix("~/") {
            Some(rest) => Some(self.home.as_ref()?.join(rest)),
            None => Some(path.into()),
        }
    }

    /// Where an import leads from the folder `base`. `None` for what is not for this viewpoint to judge.
    pub fn import_path(&self, target: &str, base: &Utf8Path) -> Option<Utf8PathBuf> {
        Some(normalized(&base.join(self.expand(target)?))).filter(|path| self.may_judge(path))
    }

    /// A teammate's machine has only what is inside the repository.
    pub fn may_judge(&self, path: &Utf8Path) -> bool {
        self.viewpoint == Viewpoint::Personal || self.contains(path)
    }

    /// Short, and the same on every machine for a file of the project.
    pub fn show(&self, path: &Utf8Path) -> String {
        let in_home = || Some(Utf8Path::new("~").join(path.strip_prefix(self.home.as_ref()?).ok()?));
        let short = path.strip_prefix(&self.root.real).map(Utf8Path::to_owned).ok().or_else(in_home);
        short.as_deref().unwrap_or(path).as_str().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// The same folders above the repository, where Claude Code doesn't look for them.
    pub fn component_dirs_above(&self, files: &mut Files, name: &str) -> Vec<Found> {
        let above = self.upward.iter().take_while(|dir| self.in_git && !self.is_home(dir));
        let above = above.filter(|dir| !self.contains(&dir.real));
        // A main checkout's are copies of the worktree's own, or else stand in for them.
        let above = above.filter(|dir| !self.is_beside_worktree(dir));
        let dirs = above.filter_map(|dir| files.dir_in(dir, &format!("{CLAUDE_DIR}/{name}")));
        dirs.filter(|dir| self.config.as_ref().is_none_or(|config| !dir.real.starts_with(&config.real))).collect()
    }

    /// The `skills`, `commands`, `agents`, `workflows` or `output-styles` folders, the one that wins a name first.
    pub fn component_dirs(&self, reader: &mut Reader, name: &str, kind: Kind) -> Vec<(Found, Scope)> {
        let relative = format!("{CLAUDE_DIR}/{name}");
        let borrows = reader.claude().worktrees_borrow_components;
        let mut find = |dir: &Found, relative: &str, role: Role| {
            // While a command runs, Claude Code's sandbox leaves an empty file in the place of each that is absent.
            let found = reader.find_in(dir, relative, role)?;
            found.is_dir.then_some((found, role.1))
        };
        let searched =
            self.upward.iter().take_while(|dir| !self.is_home(dir) && (!self.in_git || self.contains(&dir.real)));
        let mut project: Vec<_> = searched.filter_map(|dir| find(dir, &relative, (kind, self.scope_of(dir)))).collect();
        if let Some(main) = &self.main_checkout
            && borrows
            && !project.iter().any(|(found, _)| found.path == self.root.path.join(&relative))
        {
            project.extend(find(main, &relative, (kind, Scope::Ancestor)));
        }
        let managed = self.managed.as_ref().and_then(|dir| find(dir, &relative, (kind, Scope::Managed)));
        let user = self.config.as_ref().and_then(|dir| find(dir, name, (kind, Scope::User)));
        match kind {
            Kind::Skill | Kind::Command => managed.into_iter().chain(user).chain(project).collect(),
            _ => managed.into_iter().chain(project).chain(user).collect(),
        }
    }
}

/// A worktree's `.git` is a file that leads, through `commondir`, to the main repository.
fn main_checkout(files: &mut Files, root: &Found) -> Option<Found> {
    let pointer = files.document_in::<PlainText>(root, repository::DOT_GIT)?;
    let git_dir = files.dir_in(root, repository::linked_git_dir(&pointer.0)?)?;
    let common = files.document_in::<PlainText>(&git_dir, "commondir")?;
    let common = files.dir_in(&git_dir, common.0.trim())?.real;
    let checkout = if common.file_name() == Some(repository::DOT_GIT) { common.parent()? } else { &common };
    files.find(checkout).ok()
}
