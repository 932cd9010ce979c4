//! What instructions, memory, skills and agents have in common.

use std::ops::Range;

use camino::Utf8Path;
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::text::lines::Lines;

use super::agent::Agent;
use super::instruction::Instruction;
use super::memory::Memory;
use super::place::Place;
use super::skill::Skill;
use crate::documents::facts::Facts;
use crate::documents::markdown::Markdown;
use crate::fs::Found;

pub trait MarkdownFile {
    fn found(&self) -> &Found;
    fn markdown(&self) -> &Markdown;

    fn path(&self) -> &Utf8Path {
        &self.found().path
    }

    fn frontmatter(&self) -> &Frontmatter {
        &self.markdown().frontmatter
    }

    fn facts(&self) -> &Facts {
        &self.markdown().facts
    }

    fn at_start(&self) -> Place {
        Place::start_of(self.path())
    }

    fn at_bytes(&self, bytes: Range<usize>) -> Place {
        Place::from_bytes(self.path(), &self.markdown().lines, bytes)
    }

    fn at_lines(&self, lines: Lines) -> Place {
        Place::from_lines(self.path(), &self.markdown().lines, lines)
    }

    fn at_line(&self, line: usize) -> Place {
        self.at_lines(Lines::one(line))
    }

    fn at_all_lines(&self) -> Place {
        self.at_lines(Lines { first: 1, last: self.markdown().lines.count().max(1) })
    }

    /// Returns where a field of the frontmatter is, or would go.
    fn at_field(&self, key: &str) -> Place {
        self.at_lines(self.frontmatter().field_lines(key))
    }
}

macro_rules! markdown_files {
    ($($type:ty),+) => {$(
        impl MarkdownFile for $type {
            fn found(&self) -> &Found {
                &self.file
            }

            fn markdown(&self) -> &Markdown {
                &self.doc.markdown
            }
        }
    )+};
}

markdown_files!(Instruction, Memory, Skill, Agent);
