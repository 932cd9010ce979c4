//! Which writing system a text uses.

use std::iter::Sum;

use ctxc_proto::language::Language;
use serde::{Deserialize, Serialize};

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7af}' | '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}')
}

pub fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}')
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}')
}

pub fn is_cjk(c: char) -> bool {
    is_hangul(c) || is_kana(c) || is_han(c)
}

/// Counts of lines of prose, by their writing system.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct ScriptLines {
    all: usize,
    hangul: usize,
    kana: usize,
    han_only: usize,
}

impl ScriptLines {
    pub fn for_line(line: &str) -> Self {
        let hangul = line.chars().any(is_hangul);
        let kana = !hangul && line.chars().any(is_kana);
        let han_only = !hangul && !kana && line.chars().any(is_han);
        let is_prose = line.chars().any(char::is_alphabetic) && !line.trim_start().starts_with('@');
        Self { all: is_prose.into(), hangul: hangul.into(), kana: kana.into(), han_only: han_only.into() }
    }

    /// Returns `None` unless most lines have Korean, Japanese or Chinese in them.
    pub fn language(self) -> Option<Language> {
        let cjk = self.hangul + self.kana + self.han_only;
        if cjk * 2 <= self.all {
            None
        } else if self.hangul * 2 > cjk {
            Some(Language::Ko)
        } else if self.kana * 5 > cjk {
            // Japanese headings and table cells often have no kana.
            Some(Language::Ja)
        } else {
            Some(Language::Zh)
        }
    }
}

impl Sum for ScriptLines {
    fn sum<I: Iterator<Item = Self>>(lines: I) -> Self {
        lines.fold(Self::default(), |a, b| Self {
            all: a.all + b.all,
            hangul: a.hangul + b.hangul,
            kana: a.kana + b.kana,
            han_only: a.han_only + b.han_only,
        })
    }
}
