//! Doubts about the files that a fix touches, keeps or brings in: whose they are, and who has them.
//!
//! A doubt is a sentence for the user. A function that returns `None` has none.

mod edits;
mod owners;
mod privacy;

use camino::Utf8Path;
use ctxc_project::documents::{Files, Parser};
use ctxc_project::fs::git::{GitStatus, Repository};
use ctxc_project::fs::{FileSystem, Found, Record, Stat};
use ctxc_project::load::site::Site;
use ctxc_project::model::skill::SKILL_FILE;

use self::owners::OtherOwners;
pub(crate) use self::owners::is_editable;
use self::privacy::{is_private, is_private_note};
use super::indexes::ProjectIndexes;

pub(crate) struct Safety<'a> {
    fs: &'a dyn FileSystem,
    parser: Parser<'a>,
    repository: &'a Repository<'a>,
    site: Site,
    owners: OtherOwners<'a>,
    /// The indexes are held here because they too last for a whole plan.
    pub indexes: ProjectIndexes<'a>,
}

impl<'a> Safety<'a> {
    pub fn new(fs: &'a dyn FileSystem, parser: Parser<'a>, repository: &'a Repository, site: &Site) -> Self {
        let owners = OtherOwners::new(fs, parser, repository, site);
        Self { fs, parser, repository, site: site.clone(), owners, indexes: ProjectIndexes::new(fs, repository, site) }
    }

    /// A doubt about taking text from a file that people or other tools read too.
    pub fn doubt_about_other_readers(&self, file: &Found) -> Option<String> {
        self.owners.doubt_about_readers(&file.real).or_else(|| self.doubt_about_link(file))
    }

    /// A doubt about putting text into a file which git doesn't track, and which may therefore be someone's own.
    pub fn doubt_about_untracked_receiver(&self, path: &Utf8Path, source: &Utf8Path) -> Option<String> {
        let leaves_git = self.status(source) == GitStatus::Tracked && self.status(path) == GitStatus::Untracked;
        if !leaves_git || self.fs.stat(path) == Stat::Absent {
            return None;
        }
        Some(format!("git does not track {}, so teammates lose this text unless you `git add` it.", self.show(path)))
    }

    /// A doubt about writing what is true of this user alone into a tracked file.
    pub fn doubt_about_personal_file(&self, path: &Utf8Path) -> Option<String> {
        if self.status(path) != GitStatus::Tracked {
            return None;
        }
        Some(format!("git tracks {}, so teammates would get this too.", self.show(path)))
    }

    /// A doubt about a file that is reached through a link.
    pub fn doubt_about_link(&self, file: &Found) -> Option<String> {
        if file.path == file.real {
            return None;
        }
        Some(format!("{} is reached through a link, so other projects or tools may read it.", self.show(&file.path)))
    }

    /// A doubt about removing text from `from` because `kept` has it too.
    pub fn doubt_about_kept_copy(&self, kept: &Utf8Path, from: &Utf8Path) -> Option<String> {
        let name = self.show(kept);
        if is_private(self.inside(kept)) {
            Some(format!("The copy that stays is in {name}, which teammates may not have."))
        } else if self.repository.nested_repository(kept).is_some() {
            Some(format!("The copy that stays is in {name}, which is another repository's."))
        } else if self.status(kept) < self.status(from) {
            Some(format!("The copy that stays is in {name}, which git does not track."))
        } else {
            self.doubt_about_unread_index()
        }
    }

    /// A doubt about a file that starts to load because of an edit to `cause`.
    pub fn doubt_about_loading(&self, file: &Found, cause: &Utf8Path) -> Option<String> {
        let status = self.status(&file.real);
        let why = if status == GitStatus::Ignored {
            "is kept out of git"
        } else if is_private(self.inside(&file.real)) {
            "may be private"
        } else if status < self.status(cause) {
            "is not tracked by git"
        } else if file.path != file.real {
            "is a link"
        } else if self.site.contains(cause) && !self.site.contains(&file.real) {
            "is outside the project"
        } else {
            return self.doubt_about_unread_index();
        };
        Some(format!("{} {why}, and would be sent to the model.", self.show(&file.path)))
    }

    /// A doubt about a skill or an agent whose description starts to load.
    pub fn doubt_about_listing(&self, file: &Found) -> Option<String> {
        let is_personal = self.site.contains(&file.path) && is_private_note(self.inside(&file.path));
        if !is_personal && !self.is_ignored(&file.real) {
            return None;
        }
        Some(format!("{} may be private, and more of it would be sent to the model.", self.show(&file.path)))
    }

    /// A doubt about an agent that starts to load, and would start with these skills.
    pub fn doubt_about_preloading(&self, skills: &[&str]) -> Option<String> {
        let skills_dir = self.site.dir.real.join(".claude/skills");
        let ignored = skills.iter().find(|name| self.is_ignored(&skills_dir.join(name).join(SKILL_FILE)))?;
        Some(format!("The agent would start with the skill {ignored}, which is kept out of git."))
    }

    fn doubt_about_unread_index(&self) -> Option<String> {
        if self.repository.is_unreadable() { Some("git could not say which files it tracks.".to_owned()) } else { None }
    }

    /// A reader of the files on disk, whose record is thrown away.
    pub(super) fn files(&self) -> Files<'a> {
        self.parser.files(self.fs, Record::default())
    }

    pub fn repository(&self) -> &Repository<'a> {
        self.repository
    }

    /// Whether text that moves between the two files would neither enter git nor leave it.
    pub fn are_shared_alike(&self, a: &Utf8Path, b: &Utf8Path) -> bool {
        self.is_ignored(a) == self.is_ignored(b)
    }

    pub fn is_ignored(&self, path: &Utf8Path) -> bool {
        self.status(path) == GitStatus::Ignored
    }

    pub fn status(&self, path: &Utf8Path) -> GitStatus {
        self.repository.status(path, false)
    }

    /// The path from the project's root, since the folders above that say nothing about a file in it.
    fn inside<'p>(&self, path: &'p Utf8Path) -> &'p Utf8Path {
        path.strip_prefix(&self.site.root.real).unwrap_or(path)
    }

    fn show(&self, path: &Utf8Path) -> String {
        self.site.show(path)
    }
}
