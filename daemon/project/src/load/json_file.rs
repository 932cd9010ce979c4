//! Reads a JSON file as Claude Code does, which takes all of it or nothing.

use std::ops::Range;
use std::sync::Arc;

use camino::Utf8Path;
use ctxc_syntax::json::shape::BadValue;
use ctxc_syntax::text::lines::Lines;

use crate::documents::Files;
use crate::documents::json::{Json, Schema};
use crate::fs::{Found, ReadFault};
use crate::model::place::Place;
use crate::model::refusal::{KeyAndLine, Refusal, RefusalCause};

/// A JSON object, with the path that Claude Code knows it by.
pub struct JsonFile<S> {
    pub file: Found,
    pub json: Arc<Json<S>>,
}

impl<S: Schema> JsonFile<S> {
    /// Returns `None` if there is no such file.
    pub fn read(files: &mut Files, dir: &Found, name: &str) -> Option<Result<Self, Refusal>> {
        let read = match files.find_in(dir, name).and_then(|file| Ok(Self { json: files.document(&file)?, file })) {
            Ok(read) => read,
            Err(ReadFault::Absent) => return None,
            Err(fault) => {
                let place = Place::start_of(&dir.path.join(name));
                return Some(Err(Refusal { place, cause: RefusalCause::Unreadable(fault) }));
            }
        };
        if let Err(error) = &read.json.root {
            let place = Place::from_lines(&dir.path.join(name), &read.json.lines, Lines::one(error.line));
            return Some(Err(Refusal { place, cause: RefusalCause::NotJson(error.slip) }));
        }
        Some(Ok(read))
    }

    pub fn path(&self) -> &Utf8Path {
        &self.file.path
    }

    pub fn place(&self, bytes: &Range<usize>) -> Place {
        Place::from_bytes(self.path(), &self.json.lines, bytes.clone())
    }

    /// Returns a refusal if the file has any bad value.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal_for(|_| true)
    }

    /// Returns a refusal for the bad values that `counts` picks, if there are any.
    pub fn refusal_for(&self, counts: impl Fn(&BadValue) -> bool) -> Option<Refusal> {
        let mut bad_values = self.json.bad_values.iter().filter(|(bad_value, _)| counts(bad_value));
        let (first, bytes) = bad_values.next()?;
        let others = bad_values
            .map(|(bad_value, bytes)| KeyAndLine { key: bad_value.key(), line: self.json.lines.line_at(bytes.start) })
            .collect();
        let cause = RefusalCause::BadValues { first: Box::new(first.clone()), others };
        Some(Refusal { place: self.place(bytes), cause })
    }
}
