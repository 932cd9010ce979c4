//! A text's reach, from its place, its title, the paths that it names and the files that exist.

use std::collections::BTreeSet;

use ctxc_common::pattern;

use super::paths::{named_paths, paths_in_full};
use super::{MANY_NAMESAKES, Reach, folder_of};
use crate::edit::layout::Layout;
use crate::paths::is_among_samples;
use crate::rules::common::moving::subjects::{
    CODE, is_a_map, is_about_all_code, is_about_working, is_common_folder, joins_subjects, subject_of, telling_words,
};

const MAX_FOLDERS: usize = 6;
/// Of a folder that has a title's word for its name.
const MAX_DEPTH: usize = 5;
/// With no other sign, fewer give only a guess.
const MIN_NAMED_PATHS: usize = 3;
const OPENING_LINES: usize = 3;

impl Reach {
    /// Each line of `title` is one name for the text.
    pub fn of(title: &str, text: &str, layout: &Layout) -> Option<Self> {
        // "README" and "Architecture" are about the whole project, whatever folder has its name.
        let is_about_everything = telling_words(title.lines().next()?).is_empty() && !is_about_all_code(title);
        if is_about_working(title) || is_about_everything {
            return None;
        }
        let named = named_paths(text, layout);
        let by_title = || title.lines().find_map(|title| Self::of_title(title, text, &named, layout));
        let by_paths = || Self::of_named(&paths_in_full(text, layout), layout).filter(|_| !is_a_map(title));
        let mut reach = match Self::of_opening(text, layout) {
            Some(reach) => reach,
            None if is_about_all_code(title) => return Self::of_all_code(layout),
            None => by_title().or_else(by_paths)?,
        };
        // A type of file is meant wherever the examples lie.
        if reach.names.is_empty() {
            named.iter().for_each(|path| reach.add_place_of(path));
        }
        (reach.folder_patterns().len() <= MAX_FOLDERS && reach.is_a_part(layout)).then_some(reach)
    }

    /// Of a document that lies among the files it is about, as `server/docs/api.md` does.
    pub fn of_place(path: &str, layout: &Layout) -> Option<Self> {
        let among_documents = pattern!(r"(?i)(?:^|/)(?:docs?|documentation|\.[^/]+)/").find(path);
        let folder = among_documents.map_or(folder_of(path), |found| folder_of(&path[..=found.start()]));
        let mut reach = Self::default();
        reach.add_folder(folder);
        // One script doesn't make a folder of notes a package.
        (layout.sources_in(folder) > layout.documents_in(folder) && reach.is_a_part(layout)).then_some(reach)
    }

    /// Of the files with these names, as far as they exist or the text has them.
    fn of_names(names: &[&'static str], text: &str, layout: &Layout) -> Option<Self> {
        let is_named = |name: &str| name.len() > "*.ext*".len() && text.contains(name.trim_matches(['*', '/']));
        let has_some = names.iter().any(|name| layout.files_named(name) > 0);
        let names = names.iter().copied().filter(|name| layout.files_named(name) > 0 || is_named(name));
        has_some.then(|| Self { names: names.collect(), ..Self::default() })
    }

    fn of_folders<'p>(paths: impl IntoIterator<Item = &'p str>, layout: &Layout) -> Option<Self> {
        let mut reach = Self::default();
        let is_of_code = |path: &&str| path.ends_with('/') && layout.sources_in(path) > layout.documents_in(path);
        paths.into_iter().filter(is_of_code).for_each(|folder| reach.add_folder(folder));
        (!reach.is_empty()).then_some(reach)
    }

    /// Of a first line such as "These rules apply to `api/`."
    fn of_opening(text: &str, layout: &Layout) -> Option<Self> {
        let says_where = pattern!(
            r"(?i-u)\b(?:paths?:|scope\b|appl(?:y|ies) to|(?:files?|code|everything|anything|work(?:ing)?) (?:in|under|inside))"
        );
        let mut opening = text.lines().filter(|line| line.contains(char::is_alphanumeric)).take(OPENING_LINES);
        Self::of_folders(paths_in_full(opening.find(|line| says_where.is_match(line))?, layout), layout)
    }

    fn of_title(title: &str, text: &str, named: &BTreeSet<&str>, layout: &Layout) -> Option<Self> {
        if let Some(reach) = Self::of_folders(named_paths(title, layout), layout) {
            return Some(reach);
        }
        let (mut reach, words) = (Self::default(), telling_words(title));
        for word in words.iter().filter(|word| !is_common_folder(word)) {
            let (subject, folders) = (subject_of(word), folders_for(word, named, layout));
            // One word among several may be there by chance.
            let is_borne_out = named.iter().any(|path| folders.iter().any(|folder| path.starts_with(folder)));
            if words.len() == 1 || !joins_subjects(title) && (is_borne_out || subject.is_some() && words.len() == 2) {
                let by_name = subject.and_then(|subject| Self::of_names(subject.files, text, layout));
                reach.names.extend(by_name.into_iter().flat_map(|by_name| by_name.names));
                if subject.is_none_or(|subject| !subject.folders.is_empty()) {
                    folders.into_iter().for_each(|folder| reach.add_folder(folder));
                }
            }
        }
        (!reach.is_empty()).then_some(reach)
    }

    /// The deepest folder that holds nearly all of them. Paths alone are weak evidence, so it must be a small part.
    fn of_named(named: &BTreeSet<&str>, layout: &Layout) -> Option<Self> {
        // They are sorted, so the middle one lies in any folder that holds most.
        let middle = named.iter().nth(named.len() / 2).filter(|middle| named.len() > 1 || middle.ends_with('/'))?;
        let holds_most =
            |folder: &&str| named.iter().filter(|path| path.starts_with(folder)).count() * 5 >= named.len() * 4;
        let folder = middle.rmatch_indices('/').map(|(slash, _)| &middle[..=slash]).find(holds_most)?;
        let reach =
            Self::of_folders([folder], layout).filter(|reach| reach.sources(layout) * 2 <= layout.source_count)?;
        Some(Self { is_guess: named.len() < MIN_NAMED_PATHS, ..reach })
    }

    /// `None` for a project that is mostly in some other language.
    fn of_all_code(layout: &Layout) -> Option<Self> {
        let known: usize = CODE.iter().map(|name| layout.files_named(name)).sum();
        Self::of_names(CODE, "", layout).filter(|_| known * 2 >= layout.source_count)
    }
}

/// A namesake deep in the tree is one by chance, unless the text names a path in it or there are many.
fn folders_for<'l>(word: &str, named: &BTreeSet<&str>, layout: &'l Layout) -> Vec<&'l str> {
    let usual = |name: &str| {
        let mut folders: Vec<_> = layout.folders_named(name).collect();
        folders.retain(|folder| !folder.starts_with('.') && !is_among_samples(folder));
        let are_many = folders.len() >= MANY_NAMESAKES;
        folders.retain(|folder| {
            are_many || folder.matches('/').count() <= MAX_DEPTH || named.iter().any(|path| path.starts_with(folder))
        });
        folders
    };
    // "Backend" may mean `server` or `apps/api`, but a package's own `api` is only a part of it.
    let by_other_name = |name: &&str| {
        let mut folders = usual(name);
        let is_whole = |folder: &&str| pattern!("^(?:(?:apps|packages|services)/)?[^/]+/$").is_match(folder);
        folders.retain(|folder| is_whole(folder) || subject_of(word).is_some_and(|subject| !subject.files.is_empty()));
        folders
    };
    let own = [word, &format!("{word}s")].map(usual);
    let other_names = subject_of(word).into_iter().flat_map(|subject| subject.folders);
    own.into_iter().chain(other_names.map(by_other_name)).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout() -> Layout {
        let files = "package.json app.py src/api/a.ts src/api/b.ts src/api/v2/c.ts src/ui/A.tsx src/ui/A.test.tsx src/[id]/p.ts \
            src/main.ts src/util.ts src/x.ts worker/job.py worker/b.py worker/docs/jobs.md notes/a.md notes/b.md notes/run.sh";
        Layout::new(files.split_whitespace())
    }

    fn reach(title: &str, text: &str) -> Option<String> {
        Some(Reach::of(title, text, &layout())?.patterns().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_title_or_the_named_paths_give_the_patterns_that_match_a_file() {
        let cases = [
            ("API conventions", "", "src/api/**"),
            ("API conventions", "See `worker/job.py` and package.json.", "src/api/** worker/**"),
            ("API", "Keep app.py thin.", "app.py src/api/**"),
            ("Jobs (`worker/`)", "", "worker/**"),
            ("python-style", "See src/main.ts.", "**/*.py"),
            ("Next.js specific", "", "**/*.tsx"),
            ("テスト規約", "", "**/*.test.*"),
            ("Errors", "In src/api/a.ts, src/api/b.ts and `src/api/v2/`.", "src/api/**"),
            ("Handlers", "# Handlers\nFor all code in `worker/`.", "worker/**"),
            ("Coding standards", "", "**/*.py **/*.ts **/*.tsx"),
            ("Testing", "Put them in `__tests__`.", "**/*.test.* **/__tests__/**"),
        ];
        for (title, text, patterns) in cases {
            assert_eq!(reach(title, text).as_deref(), Some(patterns), "{title}");
        }
    }

    #[test]
    fn text_for_every_task_or_for_no_file_has_none() {
        let in_api = "src/api/a.ts src/api/b.ts src/api/v2/c.ts";
        let cases = [
            ("Rust", ""),
            ("Errors", "In api/a.ts, b.ts and `api/v2/`."),
            ("Environment and testing", ""),
            ("README\nWorker", in_api),
            ("Architecture", in_api),
            ("Git workflow", in_api),
            ("Key files", in_api),
            ("Calling the billing API", ""),
            ("Errors", "See src/api/a.ts."),
            ("Errors", "src/api/a.ts src/ui/A.tsx src/main.ts worker/job.py"),
            ("Errors", "GET /src/api/a.ts, https://x.io/src/api/b.ts, /api/v2"),
        ];
        for (title, text) in cases {
            assert_eq!(reach(title, text), None, "{title}: {text}");
        }
    }

    #[test]
    fn a_path_or_two_make_only_a_guess() {
        let is_guess = |text| Reach::of("Errors", text, &layout()).unwrap().is_guess;
        assert_eq!(
            ["In `worker/`.", "src/api/a.ts src/api/b.ts", "src/api/a.ts src/api/b.ts src/api/v2"].map(is_guess),
            [true, true, false]
        );
        assert!(Reach::of("Naming", "", &Layout::new(["a.hs", "b.hs", "c.js"].into_iter())).is_none());
    }

    #[test]
    fn a_document_belongs_to_the_package_that_it_lies_in() {
        let folder = |path| Some(Reach::of_place(path, &layout())?.folder()?.to_owned());
        let folders = ["worker/docs/jobs.md", "src/api/README.md", "notes/a.md", "docs/a.md", "a.md"].map(folder);
        assert_eq!(folders, [Some("worker/".to_owned()), Some("src/api/".to_owned()), None, None, None]);
    }
}
