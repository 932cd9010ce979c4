//! Permission rules such as `Read(/etc/**)`. One slash starts at the project, but the path is the machine's.

use ctxc_common::pattern;
use ctxc_project::documents::Files;
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_project::load::{Loaded, Viewpoint};
use ctxc_project::model::place::Place;
use ctxc_proto::entry::Scope;
use rustc_hash::FxHashSet;

/// Returns the places of such rules. A project's rule is one only if the project has no folder of that name.
pub(super) fn find(files: &mut Files, loaded: &Loaded) -> FxHashSet<Place> {
    let site = &loaded.site;
    let mut uncommitted = Uncommitted::new(site);
    let mut places = FxHashSet::default();
    for permission in &loaded.wiring.permissions {
        let Some(folder) = machine_folder(&permission.rule.text, site) else { continue };
        let path = site.dir.real.join(folder);
        if permission.owner.scope == Scope::User || files.find(&path).is_err() && !uncommitted.covers(files, &path) {
            places.insert(permission.rule.place.clone());
        }
    }
    places
}

/// Returns the first folder of a path with one slash, if a machine has such a folder at its root.
///
/// A rule that lacks its closing parenthesis counts too, so that one repair mends both mistakes.
fn machine_folder<'r>(rule: &'r str, site: &Site) -> Option<&'r str> {
    let path = rule.strip_prefix("Read(/").or_else(|| rule.strip_prefix("Edit(/"))?;
    let folder = path.split(['/', ')']).next()?;
    let usual = pattern!("^(?:Users|Volumes|home|root|etc|usr|var|tmp|opt|mnt|private|proc|sys|dev|boot|workspaces?)$");
    let is_above_project = site.viewpoint == Viewpoint::Personal && site.dir.real.iter().nth(1) == Some(folder);
    if usual.is_match(folder) || is_above_project { Some(folder) } else { None }
}
