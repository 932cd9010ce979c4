//! Where this program is, for settings that will run it later.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// The names of the folders in which npx, `pnpm dlx` and `pipx run` unpack a package.
const CACHE_NAMES: [&str; 5] = ["_npx", "dlx", ".cache", "Cache", "Caches"];
/// How the names of such folders start for bunx, `yarn dlx` and uvx, whose cache can be anywhere.
const CACHE_PREFIXES: [&str; 4] = ["archive-v", "environments-v", "bunx-", "dlx-"];

/// Returns this program's path, and fails if the path would soon lead nowhere.
pub fn lasting_path() -> Result<String> {
    let program = env::current_exe()?;
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let emptied: Vec<_> = cache.into_iter().chain([env::temp_dir()]).map(real).collect();
    ensure!(
        !is_temporary(&real(program.clone()), &emptied, env::home_dir().map(real).as_deref()),
        "this ctxc runs from a temporary place, {}, which your settings would outlive. \
         Install ctxc first, and then run this again",
        program.display()
    );
    Ok(program.to_string_lossy().into_owned())
}

fn real(path: PathBuf) -> PathBuf {
    dunce::canonicalize(&path).unwrap_or(path)
}

/// `emptied` lists the folders that the system empties from time to time.
fn is_temporary(program: &Path, emptied: &[PathBuf], home: Option<&Path>) -> bool {
    for dir in program.ancestors().skip(1) {
        // A folder that holds the home folder lasts as long as the settings do.
        let holds_home = home.is_some_and(|home| home.starts_with(dir));
        if !holds_home && (is_cache(dir) || emptied.iter().any(|emptied_dir| emptied_dir == dir)) {
            return true;
        }
    }
    false
}

fn is_cache(dir: &Path) -> bool {
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    CACHE_NAMES.contains(&&*name) || CACHE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_runner_unpacks_is_temporary_and_what_is_installed_is_not() {
        let judge = |program: &str, home: &str| is_temporary(program.as_ref(), &["/tmp".into()], Some(home.as_ref()));
        for program in [
            "/home/me/.npm/_npx/5f1c/node_modules/ctxc-linux-x64/bin/ctxc",
            "/data/uv/archive-v0/Zq3/bin/ctxc",
            "/home/me/.cache/pipx/77ab/bin/ctxc",
            "/home/me/Library/Caches/pipx/77ab/bin/ctxc",
            "/tmp/ctxc-0.1.7/bin/ctxc",
        ] {
            assert!(judge(program, "/home/me"), "{program}");
        }
        for program in [
            "/home/me/.local/share/uv/tools/ctxc/bin/ctxc",
            "/home/me/.cargo/bin/ctxc",
            "/usr/lib/node_modules/ctxc/node_modules/ctxc-linux-x64/bin/ctxc",
        ] {
            assert!(!judge(program, "/home/me"), "{program}");
        }
        assert!(!judge("/tmp/box/bin/ctxc", "/tmp/box/home") && !judge("/home/dlx/bin/ctxc", "/home/dlx"));
    }
}
