//! Skills and agents, as a header that is always in the window and a body that loads when it is used.
//!
//! Loading looks at headers alone. So an edit that leaves the header as it was changes nothing about the rest of the
//! project, and the new document can take the old one's place.

use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::prose::ReadAs;
use ctxc_syntax::text::source::Encoding;

use super::Document;
use super::agent::AgentFile;
use super::markdown::Markdown;
use super::skill::SkillFile;

pub trait OnDemandDocument: Document {
    const READ_AS: ReadAs;
    /// Tells the stored facts of this kind from every other stored document.
    const FACTS_TAG: u8;

    fn markdown(&self) -> &Markdown;
    fn header(&self) -> DocumentHeader<'_>;
}

/// All of a document but its body's size, facts and positions.
///
/// The functions that make it name every field, so that a new one must be sorted into header or body.
#[derive(PartialEq)]
pub struct DocumentHeader<'a> {
    /// Encoded, which makes it comparable down to the position of each key.
    frontmatter: Vec<u8>,
    encoding: Encoding,
    disabled_rules: Vec<&'a str>,
    exceeded: &'a [Limit],
    /// The body's first line stands in for a missing description.
    first_line: Option<&'a str>,
    /// Loading looks for the files that the body links to.
    link_targets: Vec<&'a str>,
}

impl<'a> DocumentHeader<'a> {
    fn new(markdown: &'a Markdown) -> Self {
        let Markdown { frontmatter, encoding, disabled_rules, exceeded, lines: _, facts: _, hooks: _ } = markdown;
        Self {
            frontmatter: postcard::to_stdvec(frontmatter).expect("frontmatter is plain data"),
            encoding: *encoding,
            disabled_rules: disabled_rules.iter().map(|disabled| &*disabled.name).collect(),
            exceeded,
            first_line: None,
            link_targets: Vec::new(),
        }
    }
}

impl OnDemandDocument for SkillFile {
    const READ_AS: ReadAs = ReadAs::Skill;
    const FACTS_TAG: u8 = b'S';

    fn markdown(&self) -> &Markdown {
        &self.markdown
    }

    fn header(&self) -> DocumentHeader<'_> {
        let Self { markdown, first_line, links, body_tokens: _, file_lines: _ } = self;
        DocumentHeader {
            first_line: first_line.as_deref(),
            link_targets: links.iter().map(|link| &*link.target).collect(),
            ..DocumentHeader::new(markdown)
        }
    }
}

impl OnDemandDocument for AgentFile {
    const READ_AS: ReadAs = ReadAs::Agent;
    const FACTS_TAG: u8 = b'A';

    fn markdown(&self) -> &Markdown {
        &self.markdown
    }

    fn header(&self) -> DocumentHeader<'_> {
        // The memory tools follow from the frontmatter.
        let Self { markdown, memory_tools: _, body_tokens: _, prompt_lines: _ } = self;
        DocumentHeader::new(markdown)
    }
}
