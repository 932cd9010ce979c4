//! Which file of a crate uses which, read from its sources. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use walkdir::WalkDir;

/// A file, as the path of its module. The crate's root is the empty path.
type Module = Vec<String>;

pub struct Imports(BTreeSet<(String, String)>);

impl Imports {
    /// `src` is from the top of the repository.
    pub fn read(src: &str) -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join(src);
        let mut files = Vec::new();
        for entry in WalkDir::new(&src) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let name = path.strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/");
                files.push((name, fs::read_to_string(&path).unwrap()));
            }
        }
        Self::from_files(&files)
    }

    pub fn from_files(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let names: BTreeMap<_, _> = files.iter().map(|(name, _)| (module_of(name.as_ref()), name.as_ref())).collect();
        let mut imports = BTreeSet::new();
        for (name, text) in files {
            let (name, mut paths) = (name.as_ref(), Vec::new());
            let module = module_of(name);
            collect_paths(text.as_ref().parse().unwrap(), &[], &mut paths);
            for path in paths {
                let path = from_root(&module, &path);
                let target = (0..=path.len()).rev().find_map(|length| names.get(&path[..length])).unwrap();
                if *target != name {
                    imports.insert((name.to_owned(), (*target).to_owned()));
                }
            }
        }
        Self(imports)
    }

    /// Each file with one that it uses.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(user, used)| (user.as_str(), used.as_str()))
    }

    /// Groups of files in which each leads to every other. A file's use of a module that it lies in doesn't count,
    /// since a module and its children are one unit.
    pub fn circles(&self) -> Vec<BTreeSet<&str>> {
        let pairs = self.pairs().filter(|(user, used)| !module_of(user).starts_with(&module_of(used)));
        let graph: DiGraphMap<&str, ()> = DiGraphMap::from_edges(pairs);
        tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1).map(BTreeSet::from_iter).collect()
    }
}

fn module_of(file: &str) -> Module {
    let parts = file.trim_end_matches(".rs").split('/');
    parts.filter(|part| !matches!(*part, "mod" | "lib" | "main")).map(str::to_owned).collect()
}

/// Any path that doesn't start at `crate` or `super` is taken to lead down from the module, so that one
/// into another crate ends at the module itself.
fn from_root(module: &Module, path: &[String]) -> Module {
    let mut resolved = module.clone();
    for segment in path {
        match segment.as_str() {
            "crate" => resolved.clear(),
            "super" => _ = resolved.pop(),
            "self" => {}
            name => resolved.push(name.to_owned()),
        }
    }
    resolved
}

/// Goes by tokens, since a syntax tree leaves the arguments of macros unparsed.
fn collect_paths(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Vec<String>>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let (mut rest, mut path) = (&tokens[..], prefix.to_vec());
    while let [token, after @ ..] = rest {
        let goes_on = matches!(after, [first, second, ..] if is(first, ':') && is(second, ':'));
        let is_path = !path.is_empty();
        rest = after;
        match token {
            TokenTree::Ident(name) if goes_on => {
                path.push(name.to_string());
                rest = &after[2..];
                continue;
            }
            TokenTree::Ident(name) if is_path => paths.push([&path[..], &[name.to_string()]].concat()),
            TokenTree::Punct(_) if is_path && is(token, '*') => paths.push(path.clone()),
            TokenTree::Group(group) if is_test_attribute(group) => rest = after_item(after),
            TokenTree::Group(group) => collect_paths(group.stream(), &path, paths),
            _ => {}
        }
        path = prefix.to_vec();
    }
}

fn is(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

fn is_test_attribute(group: &Group) -> bool {
    matches!(&*group.to_string().replace(' ', ""), "[test]" | "[cfg(test)]")
}

fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_block =
        |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    let end = tokens.iter().position(|token| is(token, ';') || is_block(token)).unwrap();
    &tokens[end + 1..]
}

#[test]
fn every_way_to_name_another_file_is_seen() {
    let sources = [
        ("use crate::b::Thing;", "b/mod.rs"),
        ("use crate::{b::{inner::*}};", "b/inner.rs"),
        ("use super::b::inner::{self as other};", "b/inner.rs"),
        ("fn f() { println!(\"{}\", crate::b::name()); }", "b/mod.rs"),
        ("use crate::Exported;", "lib.rs"),
        ("#[cfg(test)] mod tests { use crate::Exported; } type T = crate::b::Thing;", "b/mod.rs"),
        ("pub(crate) use std::fs; /// crate::Exported\nuse crate::b;", "b/mod.rs"),
    ];
    for (source, used) in sources {
        let imports = Imports::from_files(&[("lib.rs", ""), ("a.rs", source), ("b/mod.rs", ""), ("b/inner.rs", "")]);
        assert_eq!(imports.pairs().collect::<Vec<_>>(), [("a.rs", used)], "{source}");
    }
}

#[test]
fn a_circle_is_found_through_any_number_from_files() {
    let files = [
        ("main.rs", "use a::A;"),
        ("a/mod.rs", "pub use inner::A;"),
        ("a/inner.rs", "use crate::b::B;"),
        ("b.rs", "use crate::a;"),
    ];
    assert_eq!(Imports::from_files(&files).circles(), [BTreeSet::from(["a/inner.rs", "a/mod.rs", "b.rs"])]);
}

#[test]
fn a_module_and_its_children_are_no_circle_but_siblings_are() {
    let family = [("lib.rs", ""), ("a/mod.rs", "use self::x::X;"), ("a/x.rs", "use super::A;")];
    assert!(Imports::from_files(&family).circles().is_empty());
    let siblings = [("lib.rs", ""), ("a/mod.rs", ""), ("a/x.rs", "use super::y::Y;"), ("a/y.rs", "use super::x::X;")];
    assert_eq!(Imports::from_files(&siblings).circles(), [BTreeSet::from(["a/x.rs", "a/y.rs"])]);
}
