//! Credentials in the JSON files that go to everyone who clones the project.

use ctxc_common::project::MCP_FILE;
use ctxc_common::secrets::credentials::Credential;
use ctxc_project::documents::Files;
use ctxc_project::documents::json::{Json, Schema};
use ctxc_project::fs::Found;
use ctxc_project::load::servers::ServersSchema;
use ctxc_project::load::settings::{SHARED_SETTINGS, SettingsSchema};
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_project::model::place::Place;

pub(crate) struct SharedCredential {
    /// The name of the pattern that matched. The value itself is never kept.
    pub kind: String,
    pub place: Place,
}

pub(super) fn find(files: &mut Files, site: &Site) -> Vec<SharedCredential> {
    let mut found = Vec::new();
    if !site.is_home(&site.dir) {
        found.extend(in_file::<SettingsSchema>(files, &site.dir, SHARED_SETTINGS));
    }
    for dir in site.upward.iter().filter(|dir| site.contains(&dir.real) && !site.is_home(dir)) {
        found.extend(in_file::<ServersSchema>(files, dir, MCP_FILE));
    }
    let mut uncommitted = Uncommitted::new(site);
    found.retain(|credential| !uncommitted.covers(files, &credential.place.path));
    found
}

/// Finds them even in a file that Claude Code refuses, or that is no JSON.
fn in_file<S: Schema>(files: &mut Files, dir: &Found, name: &str) -> Vec<SharedCredential> {
    let Some(json) = files.document_in::<Json<S>>(dir, name) else { return Vec::new() };
    let mut found = Vec::new();
    for Credential { kind, span } in &json.credentials {
        let place = Place::from_bytes(&dir.path.join(name), &json.lines, span.clone());
        found.push(SharedCredential { kind: kind.clone(), place });
    }
    found
}
