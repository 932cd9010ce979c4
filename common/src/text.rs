//! Text for people, in four languages. Each message stands beside the code that says it.

use std::sync::Arc;

pub use ctxc_proto::language::Language;

/// Something to say, before its language is chosen. [`messages!`](crate::messages) makes them.
#[derive(Clone)]
pub enum Text {
    Count(usize),
    /// Text that is the same in every language, such as a name or a path.
    Verbatim(String),
    Message(Arc<dyn Fn(Language) -> String + Send + Sync>),
}

impl Text {
    pub fn in_language(&self, language: Language) -> String {
        match self {
            Self::Count(count) => grouped(*count),
            Self::Verbatim(text) => text.clone(),
            Self::Message(word) => word(language),
        }
    }

    pub fn in_english(&self) -> String {
        self.in_language(Language::En)
    }
}

impl From<usize> for Text {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::Verbatim(text)
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        Self::Verbatim(text.clone())
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::Verbatim(text.to_owned())
    }
}

/// Makes a function that gives a [`Text`] of each message.
///
/// The wordings are format strings, so a missing language or argument doesn't compile:
///
/// ```
/// ctxc_common::messages! {
///     saves(tokens) { en: "saves {tokens}", ko: "{tokens} 절약", ja: "{tokens} 削減", zh: "节省 {tokens}" }
/// }
/// assert_eq!(saves(1200).in_english(), "saves 1,200");
/// ```
///
/// ```compile_fail
/// ctxc_common::messages! {
///     saves(tokens) { en: "saves {tokens}", ko: "절약", ja: "{tokens} 削減", zh: "节省 {tokens}" }
/// }
/// ```
#[macro_export]
macro_rules! messages {
    ($(
        $(#[$doc:meta])*
        $visibility:vis $name:ident($($argument:ident),*) {
            en: $en:literal, ko: $ko:literal, ja: $ja:literal, zh: $zh:literal $(,)?
        }
    )+) => {$(
        $(#[$doc])*
        $visibility fn $name($($argument: impl Into<$crate::text::Text>),*) -> $crate::text::Text {
            $(let $argument: $crate::text::Text = $argument.into();)*
            $crate::text::Text::Message(::std::sync::Arc::new(move |language| {
                $(let $argument = $argument.in_language(language);)*
                match language {
                    $crate::text::Language::En => format!($en $(, $argument = $argument)*),
                    $crate::text::Language::Ko => format!($ko $(, $argument = $argument)*),
                    $crate::text::Language::Ja => format!($ja $(, $argument = $argument)*),
                    $crate::text::Language::Zh => format!($zh $(, $argument = $argument)*),
                }
            }))
        }
    )+};
}

/// Writes `12345` as `12,345`, which all four languages use.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    messages! {
        outer(inner) { en: "<{inner}>", ko: "({inner})", ja: "「{inner}」", zh: "“{inner}”" }
        inner(name) { en: "en {name}", ko: "ko {name}", ja: "ja {name}", zh: "zh {name}" }
    }

    #[test]
    fn an_inner_message_takes_the_language_and_a_name_stays_as_it_is() {
        assert_eq!(outer(inner("{name}")).in_language(Language::Ja), "「ja {name}」");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0, 999, 1000, 12_034_005].map(grouped), ["0", "999", "1,000", "12,034,005"]);
    }
}
