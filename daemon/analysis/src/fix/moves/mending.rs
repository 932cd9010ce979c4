//! Making every link, import and anchor lead where it did, once some lines stand in another file.

use std::collections::BTreeSet;

use camino::Utf8Path;
use ctxc_project::error::Error;
use ctxc_project::fs::Found;
use ctxc_project::load::skills::SKILL_FILE;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::splice::{Splice, spliced};

use super::receiver::Receiver;
use super::{Changes, Relocation};
use crate::fix::Editor;
use crate::fix::links::{Form, Link, anchors};
use crate::fix::structure::Structure;

pub(super) struct Mending<'a, 'e> {
    pub relocation: &'a Relocation<'a>,
    pub editor: &'a Editor<'e>,
    /// The text of the old file.
    pub body: &'a str,
    pub structure: &'a Structure,
    pub receiver: Option<&'a Receiver>,
}

impl Mending<'_, '_> {
    /// As it must read in its new file.
    pub fn moved_text(&self) -> String {
        let Relocation { from, span, to, .. } = self.relocation;
        let is_skill = from.real.ends_with(SKILL_FILE);
        let mut splices = Vec::new();
        for target in self.structure.targets_in(span) {
            let starts_at_project = target.form == if is_skill { Form::Import } else { Form::Bundled };
            if !starts_at_project {
                splices.push(Splice::new(target.span.clone(), self.rewritten(&target.span, target.form, to)));
            }
        }
        for definition in self.structure.definitions.iter().filter(|it| !span.contains(&it.span.start)) {
            for label in definition.uses.iter().filter(|label| span.contains(&(label.start - 1))) {
                splices.push(Splice::new(
                    label.clone(),
                    format!("({})", self.rewritten(&definition.target, Form::Link, to)),
                ));
            }
        }
        for splice in &mut splices {
            splice.range = splice.range.start - span.start..splice.range.end - span.start;
        }
        splices.sort_by_key(|splice| splice.range.start);
        splices.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        spliced(&self.body[span.clone()], &splices).trim_end().to_owned()
    }

    /// A target of the old file, as it must stand in `home`.
    fn rewritten(&self, target: &Span, form: Form, home: &Utf8Path) -> String {
        let (from, written) = (&self.relocation.from.real, &self.body[target.clone()]);
        let Some(link) = Link::follow(self.editor, from, written, form) else { return written.to_owned() };
        let after = self.afterwards(&link);
        if after == link && link.path != *from && home.parent() == from.parent() {
            return written.to_owned();
        }
        after.written_in(home, self.editor.loaded.root())
    }

    /// Where a link must lead once the text has moved. Anchors of one name are numbered, so those that stay change too.
    fn afterwards(&self, link: &Link) -> Link {
        let Relocation { from, span, to, line, .. } = self.relocation;
        let mut after = link.clone();
        if link.path != from.real && link.path != from.path {
            return after;
        }
        let old = &self.structure.anchors;
        match link.fragment().and_then(|fragment| old.named(&fragment)) {
            Some(anchor) if span.contains(&anchor.offset) => {
                let there = self.receiver.map_or(0, |it| it.text.structure().anchors.count(&anchor.stem, 0..it.offset));
                after.suffix =
                    anchors::fragment(&anchor.stem, there + old.count(&anchor.stem, span.start..anchor.offset));
                after.path = (*to).to_owned();
            }
            Some(anchor) if anchor.offset > span.start && old.count(&anchor.stem, span.clone()) > 0 => {
                let earlier = old.count(&anchor.stem, 0..anchor.offset) - old.count(&anchor.stem, span.clone());
                after.suffix = anchors::fragment(&anchor.stem, earlier);
            }
            None if line.is_none() => after.path = (*to).to_owned(),
            _ => {}
        }
        after
    }

    pub fn mend_links_that_stay(&self, changes: &mut Changes) -> Result<(), Error> {
        let Relocation { from, span, to, line, .. } = self.relocation;
        let root = self.editor.loaded.root();
        let stems: BTreeSet<_> = self.structure.anchors.within(span).iter().map(|anchor| &*anchor.stem).collect();
        let backlinks = self.editor.backlinks(from);
        let to_file = if line.is_none() { backlinks.to_stem(None) } else { &[] };
        for backlink in stems.iter().flat_map(|stem| backlinks.to_stem(Some(stem))).chain(to_file) {
            let after = self.afterwards(&backlink.link);
            let moves_along = backlink.file == from.real && span.contains(&backlink.target.span.start);
            if !moves_along && after != backlink.link {
                changes.splice(
                    &backlink.file,
                    Splice::new(backlink.target.span.clone(), after.written_in(&backlink.file, root)),
                );
            }
        }
        for definition in self.structure.definitions.iter().filter(|it| span.contains(&it.span.start)) {
            for label in definition.uses.iter().filter(|label| !span.contains(&(label.start - 1))) {
                let target = self.rewritten(&definition.target, Form::Link, &from.real);
                changes.splice(&from.real, Splice::new(label.clone(), format!("({target})")));
            }
        }
        let Some(receiver) = self.receiver else { return Ok(()) };
        let anchors_there = &receiver.text.structure().anchors;
        for stem in stems.iter().filter(|stem| anchors_there.count(stem, receiver.offset..usize::MAX) > 0) {
            if !self.editor.backlinks(&Found::real_file(to)).to_stem(Some(stem)).is_empty() {
                return Err(Error(format!("it would take over the links to `#{stem}` in {}", self.editor.show(to))));
            }
        }
        Ok(())
    }
}
