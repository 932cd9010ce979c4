//! Writes a case into a scratch folder, and runs `ctxc` there with none of the real user's configuration.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::case::{Case, FileContent};

/// A program that runs longer than this is taken to hang, and fails its case.
const TIME_LIMIT: Duration = Duration::from_secs(60);

static SLUG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{SLUG:([^}]*)\}").unwrap());

pub struct ScratchProject {
    _folder: TempDir,
    pub root: PathBuf,
    pub cwd: PathBuf,
    variables: BTreeMap<String, String>,
}

impl ScratchProject {
    pub fn new<E>(case: &Case<E>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let root = dunce::canonicalize(folder.path())?;
        let project = Self { _folder: folder, cwd: root.join(&case.cwd), root, variables: case.env.clone() };
        for repository in &case.repositories {
            project.git(".", &["init", "-q", repository])?;
        }
        for (worktree, repository) in &case.worktrees {
            let worktree = project.root.join(worktree);
            project.git(repository, &["commit", "-q", "--allow-empty", "-m", "start"])?;
            project.git(repository, &["worktree", "add", "-q", "--detach", &worktree.to_string_lossy()])?;
        }
        for (name, content) in &case.files {
            project.write(name, content).with_context(|| format!("can't write {name}"))?;
        }
        fs::create_dir_all(project.root.join("home"))?;
        fs::create_dir_all(&project.cwd)?;
        Ok(project)
    }

    /// Runs a command of `ctxc` on the launch folder, without a daemon, and returns its JSON answer.
    pub fn ctxc<T: DeserializeOwned>(&self, arguments: &[&str]) -> Result<T> {
        let mut command = self.command(env!("CARGO_BIN_EXE_ctxc"));
        command.args(arguments).args(["--json", "--no-daemon"]).arg(&self.cwd);
        for (name, value) in &self.variables {
            command.env(name, self.expand(value));
        }
        let name = format!("ctxc {}", arguments.join(" "));
        let answer = run(&mut command).with_context(|| name.clone())?;
        serde_json::from_str(&answer).with_context(|| format!("can't read the answer of {name}"))
    }

    fn git(&self, folder: &str, arguments: &[&str]) -> Result<()> {
        let mut command = self.command("git");
        command.args(["-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments);
        run(&mut command).with_context(|| format!("git {}", arguments.join(" ")))?;
        Ok(())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear();
        // Programs on Windows need `SystemRoot` to start.
        for name in ["PATH", "SystemRoot"] {
            if let Some(value) = env::var_os(name) {
                command.env(name, value);
            }
        }
        command.env("HOME", self.root.join("home"));
        command.env("USERPROFILE", self.root.join("home"));
        command.env("CTXC_HOME", self.root.join("ctxc"));
        command.env("CTXC_MANAGED_DIR", self.root.join("managed"));
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    fn write(&self, name: &str, content: &FileContent) -> io::Result<()> {
        let path = self.root.join(self.expand(name));
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent)?;
        }
        match content {
            FileContent::Text(text) => fs::write(path, self.expand(text)),
            FileContent::Repeated { text, times } => fs::write(path, text.repeat(*times)),
            FileContent::NotUtf8 { percent_encoded } => {
                fs::write(path, Vec::from_iter(percent_decode_str(percent_encoded)))
            }
            FileContent::Executable { script } => write_executable(&path, &self.expand(script)),
            FileContent::Link { symlink } => write_link(&path, &self.expand(symlink)),
        }
    }

    /// Fills in `{ROOT}` and `{SLUG:dir}`.
    fn expand(&self, text: &str) -> String {
        let text = SLUG.replace_all(text, |found: &Captures| {
            self.root.join(&found[1]).to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
        });
        text.replace("{ROOT}", &self.root.to_string_lossy())
    }
}

/// Returns the standard output of a command, which must succeed within the time limit.
fn run(command: &mut Command) -> Result<String> {
    // The output goes to files, since a pipe could fill up while this thread only watches the clock.
    let outputs = tempfile::tempdir()?;
    let stdout = outputs.path().join("stdout");
    let stderr = outputs.path().join("stderr");
    let mut child =
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn()?;
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{status}: {}", fs::read_to_string(stderr)?.trim());
            return Ok(fs::read_to_string(stdout)?);
        }
        if started.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            bail!("no answer within {TIME_LIMIT:?}");
        }
        thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
fn write_executable(path: &Path, script: &str) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    fs::write(path, script)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

#[cfg(unix)]
fn write_link(path: &Path, target: &str) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(not(unix))]
fn write_executable(_path: &Path, _script: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
fn write_link(_path: &Path, _target: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
