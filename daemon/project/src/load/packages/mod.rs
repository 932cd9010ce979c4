//! What the folders below the launch directory add, once Claude reads a file in them.

pub mod walk;

use camino::Utf8Path;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::paths::relative_link;
use rustc_hash::FxHashSet;

use super::Loaded;
use super::git_files::IgnoredPaths;
use super::instructions::Pass;
use super::reader::Reader;
use super::skills::Nesting;
use crate::fs::Found;
use crate::model::instruction::Instructions;
use crate::model::left_out::{LeftOut, Omission, Problem};
use crate::model::skill::Skills;

#[derive(Default)]
pub struct LoadedPackages {
    /// Each package comes after those that it lies in.
    pub all: Vec<LoadedPackage>,
    /// There were too many folders to look in them all.
    pub is_cut_short: bool,
}

/// A folder below the launch directory that has instructions or skills of its own.
pub struct LoadedPackage {
    pub dir: Found,
    pub instructions: Instructions,
    pub skills: Skills,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

impl LoadedPackage {
    fn is_empty(&self) -> bool {
        self.instructions.files.is_empty()
            && self.instructions.skipped.is_empty()
            && self.skills.all.is_empty()
            && self.skills.orphans.is_empty()
            && self.left_out.is_empty()
            && self.problems.is_empty()
    }
}

impl LoadedPackages {
    /// Reads a package from each of the folders that has anything.
    pub fn read(reader: &mut Reader, loaded: &Loaded, dirs: &[Found]) -> Self {
        let Loaded { site, settings, .. } = loaded;
        let mut ignored = IgnoredPaths::in_this_clone(&mut reader.files, &site.root.real);
        let mut pass = Pass::new(reader, site, settings).after(&loaded.instructions);
        let launch_skills = loaded.skills.all.iter().map(|skill| &*skill.name).collect();
        let mut packages = Self::default();
        for dir in dirs {
            let instructions = pass.below(dir, &loaded.instructions);
            let reader = &mut *pass.reader;
            let skills = packages.read_skills(reader, loaded, &launch_skills, dir, &mut ignored);
            note_launch_only(reader, dir);
            let left_out = std::mem::take(&mut reader.left_out);
            let problems = std::mem::take(&mut reader.problems);
            let package = LoadedPackage { dir: dir.clone(), instructions, skills, left_out, problems };
            if !package.is_empty() {
                packages.all.push(package);
            }
        }
        packages
    }

    fn read_skills(
        &self,
        reader: &mut Reader,
        loaded: &Loaded,
        launch_skills: &FxHashSet<&str>,
        dir: &Found,
        ignored: &mut IgnoredPaths,
    ) -> Skills {
        let Loaded { site, settings, .. } = loaded;
        let Some(skills_dir) = reader.find_in(dir, &format!("{CLAUDE_DIR}/skills"), (Kind::Skill, Scope::Project))
        else {
            return Skills::default();
        };
        let nesting = Nesting {
            package: &relative_link(&site.dir.path, &dir.path),
            is_taken: &|name| launch_skills.contains(name) || self.has_skill_around(&dir.path, name),
        };
        let skills = Skills::nested(reader, site, settings, &skills_dir, &nesting);
        if !site.in_git || !ignored.has_folder(&mut reader.files, &skills_dir.path) {
            return skills;
        }
        for skill in skills.all {
            reader.leave_out(skill.file, (Kind::Skill, Scope::Project), skill.name, Omission::GitIgnored);
        }
        Skills::default()
    }

    fn has_skill_around(&self, path: &Utf8Path, name: &str) -> bool {
        self.around(path).flat_map(|package| &package.skills.all).any(|skill| skill.name == name)
    }

    /// The packages that the path lies in, outermost first.
    pub fn around<'a>(&'a self, path: &'a Utf8Path) -> impl Iterator<Item = &'a LoadedPackage> {
        let mut dirs: Vec<_> = path.ancestors().collect();
        dirs.reverse();
        dirs.into_iter().filter_map(|dir| self.at(dir))
    }

    fn at(&self, dir: &Utf8Path) -> Option<&LoadedPackage> {
        let position = self.all.binary_search_by(|package| package.dir.path.as_path().cmp(dir)).ok()?;
        Some(&self.all[position])
    }
}

/// Commands and agents load only for a launch in their own folder, or below it.
fn note_launch_only(reader: &mut Reader, dir: &Found) {
    for (name, kind) in [("commands", Kind::Command), ("agents", Kind::Agent)] {
        let Some(top) = reader.files.dir_in(dir, &format!("{CLAUDE_DIR}/{name}")) else { continue };
        for file in reader.markdown_below(&top, (kind, Scope::Project)) {
            let name = file.path.file_stem().unwrap_or_default().to_owned();
            reader.leave_out(file, (kind, Scope::Project), name, Omission::LaunchOnly);
        }
    }
}
