//! `claudeMdExcludes`, from every layer of the settings.

use globset::GlobSet;

use super::place::Place;
use super::settings::Settings;
use crate::fs::Found;
use crate::globs;

pub(super) struct Excludes {
    globs: GlobSet,
    /// Where each of them is set.
    places: Vec<Place>,
}

impl Excludes {
    pub fn of(settings: &Settings) -> Self {
        let patterns = globs::within_limits(settings.excludes(), |pattern| pattern.value);
        let compiled = patterns.filter_map(|pattern| Some((globs::compile(pattern.value).ok()?, pattern.place())));
        let (globs, places): (Vec<_>, _) = compiled.unzip();
        Self { globs: GlobSet::new(globs).unwrap_or_default(), places }
    }

    /// A pattern that matches the file, by its name or where that leads.
    pub fn matching(&self, file: &Found) -> Option<&Place> {
        let mut matches = [&file.path, &file.real].into_iter().flat_map(|path| self.globs.matches(path));
        Some(&self.places[matches.next()?])
    }
}
