//! The structure that docs/architecture.md describes, held against the sources.

mod imports;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use imports::Imports;
use walkdir::WalkDir;

/// The sources of every crate and program.
const SOURCES: [&str; 8] = [
    "proto/src",
    "common/src",
    "client/src",
    "daemon/src",
    "daemon/syntax/src",
    "daemon/project/src",
    "daemon/transcript/src",
    "daemon/analysis/src",
];

/// The top modules of a crate, lowest first. Each may use only those before it.
const LAYERS: [(&str, &[&str]); 2] = [
    ("daemon/project/src", &["error", "fs", "claude", "documents", "model", "load", "window", "lib"]),
    (
        "daemon/analysis/src",
        &[
            "prose",
            "probes",
            "fix",
            "engine",
            "rules",
            "project",
            "packages",
            "body_edits",
            "assessment",
            "answers",
            "planner",
            "lib",
            "tests",
        ],
    ),
];

const MAX_FOLDER_ENTRIES: usize = 30;

fn layer(layers: &[&str], file: &str) -> usize {
    let module = file.split(['/', '.']).next().unwrap();
    layers.iter().position(|layer| *layer == module).unwrap_or_else(|| panic!("give `{module}` its place in LAYERS"))
}

fn upward<'a>(layers: &[&str], imports: &'a Imports) -> Vec<(&'a str, &'a str)> {
    imports.pairs().filter(|(user, used)| layer(layers, user) < layer(layers, used)).collect()
}

#[test]
fn layers_only_look_down() {
    let mut found = Vec::new();
    for (sources, layers) in LAYERS {
        let imports = Imports::read(sources);
        found.extend(upward(layers, &imports).iter().map(|(user, used)| format!("{sources}/{user} uses {used}")));
    }
    assert!(found.is_empty(), "{found:#?}");

    let wrong = Imports::from_files(&[("lib.rs", ""), ("low/a.rs", "use crate::high::A;"), ("high/mod.rs", "")]);
    assert_eq!(upward(&["low", "high"], &wrong), [("low/a.rs", "high/mod.rs")]);
}

#[test]
fn no_files_form_a_circle() {
    let mut found = Vec::new();
    for sources in SOURCES {
        let imports = Imports::read(sources);
        assert!(imports.pairs().count() > 0, "{sources} was not read");
        for circle in imports.circles() {
            let within = imports.pairs().filter(|(user, used)| circle.contains(user) && circle.contains(used));
            let steps: BTreeSet<_> = within.map(|(user, used)| format!("{user} uses {used}")).collect();
            found.push((sources, steps));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_source_folder_is_crowded() {
    let mut crowded = Vec::new();
    for sources in SOURCES {
        for entry in WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(sources)) {
            let path = entry.unwrap().into_path();
            if path.is_dir() && fs::read_dir(&path).unwrap().count() > MAX_FOLDER_ENTRIES {
                crowded.push(path);
            }
        }
    }
    assert!(crowded.is_empty(), "{crowded:#?}");
}
