//! What the folders below the launch directory add, once Claude reads a file in them.

pub mod walk;

use camino::Utf8Path;
use ctxc_common::messages;
use ctxc_common::project::CLAUDE_DIR;
use ctxc_proto::context::{Kind, Scope};
use ctxc_syntax::paths::relative_link;
use rustc_hash::FxHashSet;

use super::Loaded;
use super::instructions::{Instructions, Pass};
use super::skills::{Nesting, Skills};
use super::walk::{LeftOut, Problem, Reader};
use crate::documents::PlainText;
use crate::fs::Found;
use crate::fs::git::Ignores;

#[derive(Default)]
pub struct LoadedPackages {
    /// Each after those that it lies in.
    pub all: Vec<Package>,
    /// There were too many folders to look in them all.
    pub is_cut_short: bool,
}

pub struct Package {
    pub dir: Found,
    pub instructions: Instructions,
    pub skills: Skills,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

impl LoadedPackages {
    /// Of those folders that have anything.
    pub fn read(reader: &mut Reader, loaded: &Loaded, dirs: &[Found]) -> Self {
        let Loaded { site, settings, .. } = loaded;
        let excludes = reader.files.document_in::<PlainText>(&site.root, ".git/info/exclude");
        let mut ignores = Ignores::new(&site.root.real, excludes.as_ref().map_or("", |excludes| &excludes.0));
        let mut pass = Pass::new(reader, site, settings).after(&loaded.instructions);
        let launch_skills = loaded.skills.all.iter().map(|skill| &*skill.name).collect();
        let mut packages = Self::default();
        for dir in dirs {
            let instructions = pass.below(dir, &loaded.instructions);
            let reader = &mut *pass.reader;
            let skills = packages.skills_of(reader, loaded, &launch_skills, dir, &mut ignores);
            note_launch_only(reader, dir);
            let (left_out, problems) = (std::mem::take(&mut reader.left_out), std::mem::take(&mut reader.problems));
            let counts = [instructions.files.len(), instructions.skipped.len(), skills.all.len(), skills.orphans.len()];
            if counts.iter().sum::<usize>() + left_out.len() + problems.len() > 0 {
                packages.all.push(Package { dir: dir.clone(), instructions, skills, left_out, problems });
            }
        }
        packages
    }

    fn skills_of(
        &self,
        reader: &mut Reader,
        loaded: &Loaded,
        launch_skills: &FxHashSet<&str>,
        dir: &Found,
        ignores: &mut Ignores,
    ) -> Skills {
        let Loaded { site, settings, .. } = loaded;
        let Some(skills_dir) = reader.find_in(dir, &format!("{CLAUDE_DIR}/skills"), (Kind::Skill, Scope::Project))
        else {
            return Skills::default();
        };
        let above = || self.around(&dir.path).flat_map(|package| &package.skills.all);
        let is_taken = |name: &str| launch_skills.contains(name) || above().any(|skill| skill.name == name);
        let nesting = Nesting { package: &relative_link(&site.dir.path, &dir.path), is_taken: &is_taken };
        let skills = Skills::nested(reader, site, settings, &skills_dir, &nesting);
        let read = |path: &Utf8Path| {
            let file = reader.files.find(path).ok()?;
            Some(reader.files.document::<PlainText>(&file).ok()?.0.clone())
        };
        if !site.in_git || !ignores.covers(&site.root.real, &skills_dir.path, true, read) {
            return skills;
        }
        for skill in skills.all {
            reader.leave_out(skill.file, (Kind::Skill, Scope::Project), skill.name, git_ignored());
        }
        Skills::default()
    }

    /// Those that the path lies in, outermost first.
    pub fn around<'a>(&'a self, path: &'a Utf8Path) -> impl Iterator<Item = &'a Package> {
        let mut dirs: Vec<_> = path.ancestors().collect();
        dirs.reverse();
        let position = |dir: &Utf8Path| self.all.binary_search_by(|package| package.dir.path.as_path().cmp(dir)).ok();
        dirs.into_iter().filter_map(position).map(|position| &self.all[position])
    }
}

/// Commands and agents load only for a launch in their own folder, or below it.
fn note_launch_only(reader: &mut Reader, dir: &Found) {
    for (name, kind) in [("commands", Kind::Command), ("agents", Kind::Agent)] {
        let Some(top) = reader.files.dir_in(dir, &format!("{CLAUDE_DIR}/{name}")) else { continue };
        for file in reader.markdown_below(&top, (kind, Scope::Project)) {
            let name = file.path.file_stem().unwrap_or_default().to_owned();
            reader.leave_out(file, (kind, Scope::Project), name, launch_only());
        }
    }
}

messages! {
    git_ignored() {
        en: "skills in a folder that git ignores are not found",
        ko: "git이 무시하는 폴더의 스킬은 발견되지 않음",
        ja: "git が無視するフォルダー内のスキルは見つけられません",
        zh: "git 忽略的文件夹中的技能不会被发现",
    }
    launch_only() {
        en: "it loads only when Claude Code starts in its package",
        ko: "Claude Code를 해당 패키지에서 시작할 때만 로드됨",
        ja: "Claude Code をそのパッケージで起動したときだけ読み込まれます",
        zh: "只有在其所在的包中启动 Claude Code 时才会加载",
    }
}
