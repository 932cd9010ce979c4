//! YAML within limits, as loosely typed values.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Serialize};

const MAX_BYTES: usize = 256 << 10;
const MAX_NESTING: usize = 100;
/// Aliases can make a small text expand without bound. Each value costs its length plus a fee.
const MAX_EXPANDED_BYTES: usize = 2 << 20;
const BYTES_PER_VALUE: usize = 64;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Null,
    /// A number or a boolean, as JavaScript would print it.
    Literal(String),
    String(String),
    List(Vec<Value>),
    /// The last duplicate wins.
    Map(BTreeMap<String, Value>),
}

impl Value {
    pub fn as_string(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_scalar(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// Returns a string as a list of one, or the strings of a list.
    pub fn strings(&self) -> impl Iterator<Item = &str> + Clone {
        let items = match self {
            Self::List(items) => items.as_slice(),
            other => std::slice::from_ref(other),
        };
        items.iter().filter_map(Self::as_string)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        entries.get(key)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum YamlError {
    Syntax { line: usize },
    OverLimit,
}

pub fn parse(yaml: &str) -> Result<Value, YamlError> {
    if yaml.len() > MAX_BYTES || bracket_depth(yaml) > MAX_NESTING {
        return Err(YamlError::OverLimit);
    }
    let budget = Cell::new(Some(MAX_EXPANDED_BYTES));
    Budgeted(&budget).deserialize(serde_yaml::Deserializer::from_str(yaml)).map_err(|error| {
        if budget.get().is_none() || error.to_string().contains("limit exceeded") {
            YamlError::OverLimit
        } else {
            YamlError::Syntax { line: error.location().map_or(1, |at| at.line()) }
        }
    })
}

/// Returns the deepest nesting of brackets. The parser takes quadratic time in it, so it is measured first.
fn bracket_depth(yaml: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for byte in yaml.bytes() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Builds values while it spends the bytes that are left. The budget is `None` once it is overspent.
#[derive(Clone, Copy)]
struct Budgeted<'a>(&'a Cell<Option<usize>>);

impl Budgeted<'_> {
    fn spend<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(bytes)));
        self.0.get().map(drop).ok_or_else(|| E::custom("too large"))
    }
}

impl<'de> DeserializeSeed<'de> for Budgeted<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.spend(BYTES_PER_VALUE)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_literals {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<E>(self, literal: $type) -> Result<Value, E> {
            Ok(Value::Literal(literal.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for Budgeted<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any YAML value")
    }

    visit_literals!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len())?;
        Ok(Value::String(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(self).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some((key, value)) = map.next_entry_seed(self, self)? {
            entries.insert(key.as_scalar().unwrap_or_default().to_owned(), value);
        }
        Ok(Value::Map(entries))
    }

    /// A `!tag` is dropped and its value kept.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        tagged.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alias_bombs_deep_nesting_and_huge_texts_are_refused() {
        let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x]\n");
        for level in 1..30 {
            bomb += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(", "));
        }
        let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), vec!["*a"; 5000].join(","));
        let deep_block = format!("a:\n  {}x", "- ".repeat(5000));
        for yaml in [bomb, wide, deep_block, format!("a: {}", "[".repeat(20_000)), "x".repeat(MAX_BYTES + 1)] {
            assert_eq!(parse(&yaml), Err(YamlError::OverLimit), "{:.40}", yaml);
        }
    }

    #[test]
    fn the_last_duplicate_wins_and_tags_are_dropped() {
        let value = parse("a: 1\na: !x two").unwrap();
        assert_eq!(value.get("a"), Some(&Value::String("two".into())));
    }
}
