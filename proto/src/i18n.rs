//! Text for people, in four languages. The wording is in `locales/`.

use std::borrow::Cow;

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Ko,
    Ja,
    Zh,
}

impl Language {
    fn source(self) -> &'static str {
        match self {
            Self::En => include_str!("../locales/en.ftl"),
            Self::Ko => include_str!("../locales/ko.ftl"),
            Self::Ja => include_str!("../locales/ja.ftl"),
            Self::Zh => include_str!("../locales/zh.ftl"),
        }
    }
}

/// A message that has not been given a language yet. Build one with [`text!`](crate::text).
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Text {
    id: Cow<'static, str>,
    arguments: Vec<(&'static str, Argument)>,
}

impl Text {
    /// `id` is `message` or `message.attribute`.
    pub fn new(id: impl Into<Cow<'static, str>>) -> Self {
        Self { id: id.into(), arguments: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Into<Argument>) -> Self {
        self.arguments.push((name, value.into()));
        self
    }
}

#[macro_export]
macro_rules! text {
    ($id:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::Text::new($id)$(.with(stringify!($name), $value))*
    };
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Argument {
    Count(usize),
    Verbatim(String),
    Text(Text),
}

impl From<usize> for Argument {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Verbatim(text)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Verbatim(text.to_owned())
    }
}

impl From<Text> for Argument {
    fn from(text: Text) -> Self {
        Self::Text(text)
    }
}

pub struct Catalog(FluentBundle<FluentResource>);

impl Catalog {
    pub fn new(language: Language) -> Self {
        let locale: unic_langid::LanguageIdentifier = language.to_string().parse().unwrap_or_default();
        let resource = FluentResource::try_new(language.source().to_owned()).unwrap_or_else(|(valid, _)| valid);
        let mut bundle = FluentBundle::new(vec![locale]);
        // Terminals show the marks that isolate right-to-left text as boxes.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(grouped(number.value as usize)),
            _ => None,
        }));
        bundle.add_resource_overriding(resource);
        Self(bundle)
    }

    pub fn say(&self, text: &Text) -> String {
        let pattern = match text.id.split_once('.') {
            Some((id, attribute)) => self.0.get_message(id).and_then(|m| Some(m.get_attribute(attribute)?.value())),
            None => self.0.get_message(&text.id).and_then(|message| message.value()),
        };
        debug_assert!(pattern.is_some(), "no message {}", text.id);
        let Some(pattern) = pattern else {
            return text.id.to_string();
        };
        let mut arguments = FluentArgs::new();
        for (name, argument) in &text.arguments {
            match argument {
                Argument::Count(count) => arguments.set(*name, *count),
                Argument::Verbatim(verbatim) => arguments.set(*name, verbatim.as_str()),
                Argument::Text(inner) => arguments.set(*name, self.say(inner)),
            }
        }
        let mut errors = Vec::new();
        let said = self.0.format_pattern(pattern, Some(&arguments), &mut errors).into_owned();
        debug_assert!(errors.is_empty(), "{}: {errors:?}", text.id);
        said
    }
}

/// `12345` as `12,345`, which all four languages use.
pub fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    /// Each message and attribute, with the variables that it uses.
    fn inventory(language: Language) -> BTreeMap<String, BTreeSet<String>> {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        let (mut message, mut id) = ("", String::new());
        for line in language.source().lines().filter(|line| !line.starts_with('#')) {
            match line.split_once(" =") {
                Some((name, _)) if !line.starts_with(' ') => (message, id) = (name, name.to_owned()),
                Some((name, _)) if name.trim().starts_with('.') => id = format!("{message}{}", name.trim()),
                _ => {}
            }
            let variables = line.split('$').skip(1).filter_map(|rest| rest.split([' ', '}']).next());
            found.entry(id.clone()).or_default().extend(variables.map(str::to_owned));
        }
        found
    }

    #[test]
    fn every_language_has_every_message_with_the_same_variables() {
        let english = inventory(Language::En);
        for language in Language::VARIANTS.iter().map(|name| name.parse::<Language>().unwrap()) {
            assert!(FluentResource::try_new(language.source().to_owned()).is_ok(), "{language} has a syntax error");
            let translated = inventory(language);
            for (id, variables) in &english {
                assert_eq!(translated.get(id), Some(variables), "{id} in {language}");
            }
            assert_eq!(translated.len(), english.len(), "{language} has messages that English lacks");
        }
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([0, 999, 1000, 12_034_005].map(grouped), ["0", "999", "1,000", "12,034,005"]);
    }
}
