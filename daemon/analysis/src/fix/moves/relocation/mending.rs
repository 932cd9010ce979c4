//! Making every link, import and anchor lead where it did, once some lines stand in another file.

use std::collections::BTreeSet;

use camino::Utf8Path;
use ctxc_project::error::Error;
use ctxc_project::fs::Found;
use ctxc_project::model::skill::SKILL_FILE;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::text::splice::{Splice, spliced};

use super::Relocation;
use crate::fix::Editor;
use crate::fix::links::ResolvedLink;
use crate::fix::markdown::targets::Form;
use crate::fix::markdown::{Structure, anchors};
use crate::fix::moves::Changes;
use crate::fix::moves::receiver::Receiver;

pub(super) struct LinkMender<'a, 'e> {
    pub relocation: &'a Relocation<'a>,
    pub editor: &'a Editor<'e>,
    /// The text of the old file.
    pub body: &'a str,
    pub structure: &'a Structure,
    /// The new file, if it exists already.
    pub receiver: Option<&'a Receiver>,
}

impl LinkMender<'_, '_> {
    /// Returns the text that moves, as it must read in its new file.
    pub fn moved_text(&self) -> String {
        let Relocation { from, span, to, .. } = self.relocation;
        // A skill's imports, and bundled paths outside a skill, start at the project and so mean the same in any file.
        let form_to_keep = if from.real.ends_with(SKILL_FILE) { Form::Import } else { Form::Bundled };
        let mut splices = Vec::new();
        for target in self.structure.targets_in(span) {
            if target.form != form_to_keep {
                splices.push(Splice::new(target.span.clone(), self.rewritten(&target.span, target.form, to)));
            }
        }
        // A label that is defined in the text that stays becomes an inline target.
        for definition in self.structure.definitions.iter().filter(|definition| !span.contains(&definition.span.start))
        {
            for label in definition.uses.iter().filter(|label| span.contains(&(label.start - 1))) {
                let target = self.rewritten(&definition.target, Form::Link, to);
                splices.push(Splice::new(label.clone(), format!("({target})")));
            }
        }
        for splice in &mut splices {
            splice.range = splice.range.start - span.start..splice.range.end - span.start;
        }
        splices.sort_by_key(|splice| splice.range.start);
        splices.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        spliced(&self.body[span.clone()], &splices).trim_end().to_owned()
    }

    /// Returns a target of the old file as it must be written in `home`.
    fn rewritten(&self, target: &Span, form: Form, home: &Utf8Path) -> String {
        let from = &self.relocation.from.real;
        let written = &self.body[target.clone()];
        let Some(link) = self.editor.links.follow(from, written, form) else { return written.to_owned() };
        let after = self.after_move(&link);
        if after == link && link.path != *from && home.parent() == from.parent() {
            return written.to_owned();
        }
        after.written_in(home, self.editor.loaded.root())
    }

    /// Returns where a link must lead once the text has moved. Anchors of one name are numbered, so the fragments of
    /// those that stay can change too.
    fn after_move(&self, link: &ResolvedLink) -> ResolvedLink {
        let Relocation { from, span, to, line, .. } = self.relocation;
        let mut after = link.clone();
        if !link.leads_to(from) {
            return after;
        }
        let old = &self.structure.anchors;
        match link.fragment().and_then(|fragment| old.named(&fragment)) {
            Some(anchor) if span.contains(&anchor.offset) => {
                let in_receiver = self
                    .receiver
                    .map_or(0, |receiver| receiver.text.structure().anchors.count(&anchor.stem, 0..receiver.offset));
                let in_moved_text = old.count(&anchor.stem, span.start..anchor.offset);
                after.suffix = anchors::fragment(&anchor.stem, in_receiver + in_moved_text);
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
        let anchors = self.structure.anchors.within(&self.relocation.span);
        let stems: BTreeSet<_> = anchors.iter().map(|anchor| &*anchor.stem).collect();
        self.mend_backlinks(&stems, changes);
        self.inline_moved_definitions(changes);
        self.ensure_no_links_are_taken_over(&stems)
    }

    /// `stems` are those of the anchors that move.
    fn mend_backlinks(&self, stems: &BTreeSet<&str>, changes: &mut Changes) {
        let Relocation { from, span, line, .. } = self.relocation;
        let backlinks = self.editor.backlinks(from);
        let to_deleted_file = if line.is_none() { &backlinks.to_whole_file[..] } else { &[] };
        for backlink in stems.iter().flat_map(|stem| backlinks.to_stem(stem)).chain(to_deleted_file) {
            let after = self.after_move(&backlink.link);
            let moves_along = backlink.file == from.real && span.contains(&backlink.target.span.start);
            if !moves_along && after != backlink.link {
                let written = after.written_in(&backlink.file, self.editor.loaded.root());
                changes.splice(&backlink.file, Splice::new(backlink.target.span.clone(), written));
            }
        }
    }

    /// Gives an inline target to each link that stays while the definition of its label moves.
    fn inline_moved_definitions(&self, changes: &mut Changes) {
        let Relocation { from, span, .. } = self.relocation;
        for definition in self.structure.definitions.iter().filter(|definition| span.contains(&definition.span.start)) {
            for label in definition.uses.iter().filter(|label| !span.contains(&(label.start - 1))) {
                let target = self.rewritten(&definition.target, Form::Link, &from.real);
                changes.splice(&from.real, Splice::new(label.clone(), format!("({target})")));
            }
        }
    }

    /// A moved anchor that lands above one of the same name would get that one's fragment.
    fn ensure_no_links_are_taken_over(&self, stems: &BTreeSet<&str>) -> Result<(), Error> {
        let Some(receiver) = self.receiver else { return Ok(()) };
        let to = self.relocation.to;
        let anchors_there = &receiver.text.structure().anchors;
        for stem in stems.iter().filter(|stem| anchors_there.count(stem, receiver.offset..usize::MAX) > 0) {
            if !self.editor.backlinks(&Found::real_file(to)).to_stem(stem).is_empty() {
                return Err(Error(format!("it would take over the links to `#{stem}` in {}", self.editor.show(to))));
            }
        }
        Ok(())
    }
}
