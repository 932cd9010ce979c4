//! One fault that a rule has found, before it is given a language.

use ctxc_common::text::Text;
use ctxc_project::model::place::Place;
use ctxc_proto::rule::Severity;

use crate::fix::LazyFix;

#[derive(Clone)]
pub(crate) struct Finding<Fixes = Vec<LazyFix>> {
    pub place: Place,
    pub about: About,
    pub message: Text,
    /// What to do about it.
    pub advice: Text,
    /// The other place, for a duplicate or a shadowed name.
    pub related: Option<Place>,
    /// Every name, where the message has room for only some.
    pub names: Vec<String>,
    pub saving: Saving,
    /// Set where the finding's severity is not the rule's.
    pub severity: Option<Severity>,
    /// The ways to mend it.
    pub fixes: Fixes,
}

/// Stands for the fixes in what is kept for answers. Only the planner writes fixes, and it runs the rules itself.
#[derive(Clone, Copy)]
pub(crate) struct HasFixes(pub bool);

/// What a finding is about. With its rule and file, this identifies it across edits, which change lines and messages.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum About {
    File,
    /// One of several things in its file, by name.
    Part(String),
    /// All files together, whichever of them it points to.
    Project,
}

/// What following the advice saves. The distance to a limit is no saving.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    None,
    /// Always-on tokens in the finding's own place.
    Place(usize),
    /// Always-on tokens from anywhere in the file.
    File(usize),
    /// What the related file adds at launch, which the finding's place imports.
    Related(usize),
    /// Tokens on each use of a skill or a scoped rule file.
    OnDemand(usize),
}

impl Saving {
    pub fn always_on(self) -> usize {
        match self {
            Self::Place(tokens) | Self::File(tokens) | Self::Related(tokens) => tokens,
            Self::None | Self::OnDemand(_) => 0,
        }
    }

    pub fn on_demand(self) -> usize {
        if let Self::OnDemand(tokens) = self { tokens } else { 0 }
    }
}

impl Finding {
    pub fn new(place: Place, message: Text, advice: Text) -> Self {
        Self {
            place,
            about: About::File,
            message,
            advice,
            related: None,
            names: Vec::new(),
            saving: Saving::None,
            severity: None,
            fixes: Vec::new(),
        }
    }

    pub fn about(self, part: impl Into<String>) -> Self {
        Self { about: About::Part(part.into()), ..self }
    }

    pub fn about_project(self) -> Self {
        Self { about: About::Project, ..self }
    }

    pub fn saves(self, saving: Saving) -> Self {
        Self { saving, ..self }
    }

    pub fn related(self, place: Place) -> Self {
        Self { related: Some(place), ..self }
    }

    pub fn with_fixes(mut self, fixes: impl IntoIterator<Item = LazyFix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    pub fn without_fixes(self) -> Finding<HasFixes> {
        let Self { place, about, message, advice, related, names, saving, severity, fixes } = self;
        Finding { place, about, message, advice, related, names, saving, severity, fixes: HasFixes(!fixes.is_empty()) }
    }

    /// Lowers the finding to a note where it is true, but few would act on it.
    pub fn only_noted_if(self, is_minor: bool) -> Self {
        if is_minor { self.severity(Severity::Info) } else { self }
    }
}
