//! The facts that only the audits need, for which a skill or an agent is read a second time.

use std::marker::PhantomData;
use std::sync::Arc;

use ctxc_syntax::markdown::prose::Prose;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::markdown::has_arguments;
use super::on_demand::OnDemandDocument;
use super::{Document, Files, Parser, Storage};
use crate::error::Error;
use crate::fs::Found;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct RequestedFacts<D> {
    facts: Arc<Facts>,
    has_arguments: bool,
    kind: PhantomData<D>,
}

impl<D: OnDemandDocument> Document for RequestedFacts<D> {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(D::FACTS_TAG, |file| file.has_arguments));

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, D::READ_AS);
        Self {
            facts: Arc::new(parser.scanners.read_on_request(&prose)),
            has_arguments: has_arguments(&prose.frontmatter),
            kind: PhantomData,
        }
    }
}

/// Completes the facts of these documents. They keep them, so asking again costs nothing.
pub fn complete<'d, D: OnDemandDocument>(
    files: &mut Files,
    documents: impl Iterator<Item = (&'d Found, &'d D)>,
) -> Result<(), Error> {
    let incomplete: Vec<_> = documents.filter(|(_, document)| !document.markdown().facts.has_requested()).collect();
    files.preload::<RequestedFacts<D>>(incomplete.iter().map(|(file, _)| *file));
    for (file, document) in incomplete {
        let requested = files.document::<RequestedFacts<D>>(file);
        if !requested.is_ok_and(|requested| document.markdown().facts.add_requested(&requested.facts)) {
            return Err(Error(format!("{} changed while it was being read; try again", file.path)));
        }
    }
    Ok(())
}
