//! The layers of docs/architecture.md, held against the sources.

mod imports;

use std::collections::BTreeSet;

use imports::Imports;

/// The modules of `ctxc-analysis`, lowest first. Each may use only those before it.
const LAYERS: [&str; 28] = [
    "error",
    "paths",
    "globs",
    "claude_code",
    "model",
    "plan",
    "fs",
    "parse",
    "transcript",
    "git",
    "load",
    "edit",
    "rules",
    "project",
    "packages",
    "assessment",
    "context",
    "usage",
    "findings",
    "snapshot",
    "aftermath",
    "report",
    "shareable",
    "gate",
    "audit",
    "optimize",
    "lib",
    "tests",
];

fn layer(file: &str) -> usize {
    let module = file.split(['/', '.']).next().unwrap();
    LAYERS.iter().position(|layer| *layer == module).unwrap_or_else(|| panic!("give `{module}` its place in LAYERS"))
}

fn upward(imports: &Imports) -> Vec<(&str, &str)> {
    imports.pairs().filter(|(user, used)| layer(user) < layer(used)).collect()
}

#[test]
fn layers_only_look_down() {
    let imports = Imports::of_crate("daemon/analysis/src");
    assert!(imports.pairs().any(|pair| pair == ("rules/mod.rs", "parse/facts.rs")), "the sources were not read");
    assert_eq!(upward(&imports), []);

    let wrong = Imports::of_files(&[("lib.rs", ""), ("load/a.rs", "use crate::rules::A;"), ("rules/mod.rs", "")]);
    assert_eq!(upward(&wrong), [("load/a.rs", "rules/mod.rs")]);
}

#[test]
fn no_files_of_the_daemon_form_a_circle() {
    let imports = Imports::of_crate("daemon/src");
    assert!(imports.pairs().any(|pair| pair == ("projects.rs", "project.rs")), "the sources were not read");
    assert_eq!(imports.circles(), [] as [BTreeSet<&str>; 0]);
}
