//! Why Claude Code refuses a whole JSON file.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_common::messages;
use ctxc_common::secrets::credentials::Credential;
use ctxc_common::text::Text;
use ctxc_syntax::json::Slip;
use ctxc_syntax::json::shape::{Flaw, Misfit};
use ctxc_syntax::text::lines::Lines;

use super::definition::Written;
use super::place::Place;
use crate::documents::Files;
use crate::documents::json::{Json, Schema};
use crate::fs::{Fault, Found};

#[derive(Clone)]
pub struct Refusal {
    pub place: Place,
    pub cause: Cause,
}

#[derive(Clone)]
pub enum Cause {
    Unreadable(Fault),
    NotJson(Slip),
    /// The first bad value, and the others with their lines.
    Misfit(Box<Misfit>, Vec<(String, usize)>),
}

/// A JSON object, with the path that Claude Code knows it by.
pub struct JsonFile<S> {
    pub file: Found,
    pub json: Arc<Json<S>>,
}

impl<S: Schema> JsonFile<S> {
    /// `None` if there is no such file.
    pub fn read(files: &mut Files, dir: &Found, name: &str) -> Option<Result<Self, Refusal>> {
        let path = dir.path.join(name);
        let read = files.find_in(dir, name).and_then(|file| Ok(Self { json: files.document(&file)?, file }));
        Some(match read {
            Err(Fault::Absent) => return None,
            Err(fault) => Err(Refusal { place: Place::start_of(&path), cause: Cause::Unreadable(fault) }),
            Ok(read) => match read.json.root {
                Ok(_) => Ok(read),
                Err(error) => {
                    let place = Place::of_lines(&path, &read.json.lines, Lines::one(error.line));
                    Err(Refusal { place, cause: Cause::NotJson(error.slip) })
                }
            },
        })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.file.path
    }

    pub fn place(&self, bytes: &std::ops::Range<usize>) -> Place {
        Place::of_bytes(self.path(), &self.json.lines, bytes.clone())
    }

    /// For the bad values that `counts` picks.
    pub fn refusal(&self, counts: impl Fn(&Misfit) -> bool) -> Option<Refusal> {
        let mut misfits = self.json.misfits.iter().filter(|(misfit, _)| counts(misfit));
        let (first, bytes) = misfits.next()?;
        let others = misfits.map(|(misfit, bytes)| (misfit.key(), self.json.lines.line_at(bytes.start)));
        Some(Refusal { place: self.place(bytes), cause: Cause::Misfit(first.clone().into(), others.collect()) })
    }
}

/// The kind and place of each, even in a file that is no JSON.
pub fn credentials_in<S: Schema>(files: &mut Files, dir: &Found, name: &str) -> Vec<Written> {
    let Some(json) = files.document_in::<Json<S>>(dir, name) else { return Vec::new() };
    let written = |Credential { kind, span }: &Credential| Written {
        text: kind.clone(),
        place: Place::of_bytes(&dir.path.join(name), &json.lines, span.clone()),
    };
    json.credentials.iter().map(written).collect()
}

impl Cause {
    pub fn of(misfit: &Misfit) -> Self {
        Self::Misfit(misfit.clone().into(), Vec::new())
    }

    pub fn describe(&self) -> Text {
        match self {
            Self::Unreadable(fault) => fault.describe(),
            Self::NotJson(_) => not_json(),
            Self::Misfit(misfit, _) => match misfit.flaw {
                Flaw::Wrong(_) => wrong(misfit.key()),
                Flaw::Missing(_) => missing(misfit.key()),
                Flaw::Stray => stray(misfit.key()),
            },
        }
    }
}

messages! {
    not_json() {
        en: "it is not strict JSON",
        ko: "엄격한 JSON 형식이 아님",
        ja: "厳密な JSON ではありません",
        zh: "不是严格的 JSON",
    }
    wrong(key) {
        en: "`{key}` has a value that is not allowed",
        ko: "`{key}`의 값이 허용되지 않음",
        ja: "`{key}` の値は使えません",
        zh: "`{key}` 的值不被允许",
    }
    missing(key) { en: "`{key}` is missing", ko: "`{key}`가 없음", ja: "`{key}` がありません", zh: "缺少 `{key}`" }
    stray(key) {
        en: "`{key}` holds hooks in the wrong place",
        ko: "`{key}`의 훅 위치가 잘못됨",
        ja: "`{key}` のフックは場所が違います",
        zh: "`{key}` 中的钩子位置不对",
    }
}
