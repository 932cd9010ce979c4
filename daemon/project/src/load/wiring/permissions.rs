//! The permission rules of every settings file.

use ctxc_common::pattern;
use ctxc_proto::context::Scope;
use ctxc_syntax::json::Node;

use crate::documents::Files;
use crate::load::Viewpoint;
use crate::load::definition::Written;
use crate::load::settings::Settings;
use crate::load::site::Site;
use crate::load::uncommitted::Uncommitted;

const LISTS: [&str; 3] = ["deny", "ask", "allow"];

pub struct Permission {
    /// `deny`, `ask` or `allow`.
    pub list: &'static str,
    pub rule: Written,
    pub scope: Scope,
    /// Its path has one slash at the start, and is of the machine rather than of the project.
    pub is_meant_from_root: bool,
}

pub(super) fn read(files: &mut Files, site: &Site, settings: &Settings) -> Vec<Permission> {
    let (mut all, mut uncommitted) = (Vec::new(), Uncommitted::of(site));
    for (scope, top) in settings.files() {
        for list in LISTS {
            let rules = top.get("permissions").and_then(|lists| lists.get(list)).and_then(Node::as_list);
            for (node, text) in rules.into_iter().flatten().filter_map(|node| Some((node, node.as_str()?))) {
                let is_meant_from_root = top_folder(text, site).is_some_and(|folder| {
                    let path = site.dir.real.join(folder);
                    scope == Scope::User || files.find(&path).is_err() && !uncommitted.covers(files, &path)
                });
                let rule = Written { text: text.to_owned(), place: top.place(node) };
                all.push(Permission { list, rule, scope, is_meant_from_root });
            }
        }
    }
    all
}

/// Of a path with one slash, if a machine has such a folder at its root.
fn top_folder<'r>(rule: &'r str, site: &Site) -> Option<&'r str> {
    let path = rule.strip_prefix("Read(/").or_else(|| rule.strip_prefix("Edit(/"))?;
    let folder = path.split(['/', ')']).next()?;
    let is_usual =
        pattern!("^(?:Users|Volumes|home|root|etc|usr|var|tmp|opt|mnt|private|proc|sys|dev|boot|workspaces?)$");
    let is_above_project = site.viewpoint == Viewpoint::Personal && site.dir.real.iter().nth(1) == Some(folder);
    (is_usual.is_match(folder) || is_above_project).then_some(folder)
}
