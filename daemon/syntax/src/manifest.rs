//! The names that a `package.json`, a makefile or a justfile defines.

use ctxc_common::pattern;

use crate::text::source::decoded;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Runner {
    /// Also pnpm, yarn and bun.
    Npm,
    Make,
    Just,
}

#[derive(Default)]
pub struct Manifest {
    pub names: Vec<String>,
    /// It may define more than it shows, by an include or a pattern.
    pub is_open: bool,
}

impl Runner {
    /// By the file's name.
    pub fn of(path: &str) -> Option<Self> {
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
        let text = decoded(bytes);
        match self {
            Self::Npm => match serde_json::from_str::<serde_json::Value>(&text) {
                Ok(package) => Manifest {
                    names: package["scripts"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect(),
                    is_open: false,
                },
                Err(_) => Manifest::default(),
            },
            Self::Make => {
                let rules = pattern!(r"(?m)^ *([^\s#=:][^#=:\n]*)::?(?:[^=]|$)").captures_iter(&text);
                let targets = rules.flat_map(|rule| rule.extract::<1>().1[0].split_whitespace());
                let is_open = pattern!(
                    r"(?m)^ *(?:-?s?include |\$\(eval |\.DEFAULT *:|[A-Za-z0-9_-]*(?:%|\$[({][^)}]*[)}])[A-Za-z0-9_-]* *:(?:[^=]|$))"
                );
                Manifest { names: targets.map(str::to_owned).collect(), is_open: is_open.is_match(&text) }
            }
            Self::Just => {
                let recipe = pattern!(r"(?m)^(?:alias +|mod\?? +|@)?([A-Za-z_][A-Za-z0-9_-]*)");
                let names = recipe.captures_iter(&text).map(|found| found[1].to_owned());
                Manifest {
                    names: names.collect(),
                    is_open: pattern!(r"(?m)^(?:import\?? |set fallback)").is_match(&text),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_gives_its_names() {
        let make = Runner::Make.read(b"CC := cc\r\nbuild test: deps\r\n\tlint: x\r\ndocs::\r\n");
        assert_eq!((make.names, make.is_open), (["build", "test", "docs"].map(String::from).into(), false));
        assert!(Runner::Make.read(b"test-%:\n").is_open && !Runner::Make.read(b"%.o: %.c\n").is_open);
        assert_eq!(Runner::Just.read(b"@fmt *args='':\n  lint\nalias f := fmt\nmod web\n").names, ["fmt", "f", "web"]);
        assert_eq!(Runner::Npm.read("\u{feff}{\"scripts\": {\"a:b\": \"\"}}".as_bytes()).names, ["a:b"]);
    }
}
