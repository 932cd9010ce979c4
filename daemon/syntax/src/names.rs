//! A fixed list of names, as short to write as a sentence.

/// A list of names, written with a space between them.
#[derive(Clone, Copy, Hash)]
pub struct Names(pub &'static str);

impl Names {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split(' ')
    }

    pub fn contains(self, name: &str) -> bool {
        // Splitting bytes is several times quicker than splitting text.
        self.0.as_bytes().split(|byte| *byte == b' ').any(|known| known == name.as_bytes())
    }
}
