//! The names that a `package.json`, a makefile or a justfile defines.

use ctxc_common::pattern;

use crate::text::source::decoded;

/// A program that runs the commands which a manifest names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TaskRunner {
    /// npm, pnpm, yarn or bun.
    Npm,
    Make,
    Just,
}

#[derive(Default)]
pub struct Manifest {
    pub names: Vec<String>,
    /// The manifest may define more names than it shows, by an include or a pattern.
    pub is_open: bool,
}

impl TaskRunner {
    /// The runner that reads the file at `path`, to judge by the file's name.
    pub fn for_manifest(path: &str) -> Option<Self> {
        let name = path.rsplit('/').next().unwrap_or(path);
        match name {
            "package.json" => Some(Self::Npm),
            "makefile" | "GNUmakefile" => Some(Self::Make),
            "justfile" | "Justfile" | ".justfile" => Some(Self::Just),
            _ if name.starts_with("Makefile") || name.ends_with(".mk") => Some(Self::Make),
            _ if name.ends_with(".just") => Some(Self::Just),
            _ => None,
        }
    }

    pub fn read(self, bytes: &[u8]) -> Manifest {
        self.parse(&decoded(bytes))
    }

    pub fn parse(self, text: &str) -> Manifest {
        match self {
            Self::Npm => package_scripts(text),
            Self::Make => make_targets(text),
            Self::Just => just_recipes(text),
        }
    }
}

fn package_scripts(text: &str) -> Manifest {
    let Ok(package) = serde_json::from_str::<serde_json::Value>(text) else { return Manifest::default() };
    let Some(scripts) = package["scripts"].as_object() else { return Manifest::default() };
    Manifest { names: scripts.keys().cloned().collect(), is_open: false }
}

fn make_targets(text: &str) -> Manifest {
    let mut names = Vec::new();
    for rule in pattern!(r"(?m)^ *([^\s#=:][^#=:\n]*)::?(?:[^=]|$)").captures_iter(text) {
        names.extend(rule[1].split_whitespace().map(str::to_owned));
    }
    let hides_targets = pattern!(
        r"(?m)^ *(?:-?s?include |\$\(eval |\.DEFAULT *:|[A-Za-z0-9_-]*(?:%|\$[({][^)}]*[)}])[A-Za-z0-9_-]* *:(?:[^=]|$))"
    );
    Manifest { names, is_open: hides_targets.is_match(text) }
}

fn just_recipes(text: &str) -> Manifest {
    let recipe = pattern!(r"(?m)^(?:alias +|mod\?? +|@)?([A-Za-z_][A-Za-z0-9_-]*)");
    let names = recipe.captures_iter(text).map(|found| found[1].to_owned()).collect();
    Manifest { names, is_open: pattern!(r"(?m)^(?:import\?? |set fallback)").is_match(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_gives_its_names() {
        let make = TaskRunner::Make.read(b"CC := cc\r\nbuild test: deps\r\n\tlint: x\r\ndocs::\r\n");
        assert_eq!((make.names, make.is_open), (["build", "test", "docs"].map(String::from).into(), false));
        assert!(TaskRunner::Make.read(b"test-%:\n").is_open && !TaskRunner::Make.read(b"%.o: %.c\n").is_open);
        assert_eq!(
            TaskRunner::Just.read(b"@fmt *args='':\n  lint\nalias f := fmt\nmod web\n").names,
            ["fmt", "f", "web"]
        );
        assert_eq!(TaskRunner::Npm.read("\u{feff}{\"scripts\": {\"a:b\": \"\"}}".as_bytes()).names, ["a:b"]);
    }
}
