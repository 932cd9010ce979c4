//! The regular expressions that are built in.

/// A pattern that is compiled on first use. `\b` is the ASCII boundary, which keeps the fast
/// engine running on text in any script.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = concat!($($part),+).replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("built-in patterns are valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;
