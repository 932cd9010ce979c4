//! Where Claude Code keeps a project's auto memory and transcripts.

use camino::{Utf8Path, Utf8PathBuf};

const MAX_FOLDER_NAME: usize = 200;

/// `config` is `~/.claude` or what stands in for it.
pub fn of_project(config: &Utf8Path, project: &Utf8Path) -> Utf8PathBuf {
    of_transcripts(config, project).join("memory")
}

/// Of the sessions that were launched in `dir`.
pub fn of_transcripts(config: &Utf8Path, dir: &Utf8Path) -> Utf8PathBuf {
    transcript_folders(config).join(folder_name(dir.as_str()))
}

pub fn transcript_folders(config: &Utf8Path) -> Utf8PathBuf {
    config.join("projects")
}

/// Several paths can have the same.
pub fn folder_name(project: &str) -> String {
    let plain = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let name: String = project.encode_utf16().map(plain).collect();
    if name.len() <= MAX_FOLDER_NAME {
        return name;
    }
    let hash = project.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    format!("{}-{}", &name[..MAX_FOLDER_NAME], base36(hash.unsigned_abs()))
}

fn base36(number: u32) -> String {
    let higher = if number >= 36 { base36(number / 36) } else { String::new() };
    higher.chars().chain(char::from_digit(number % 36, 36)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folder_names_count_utf16_units_and_hash_long_paths() {
        assert_eq!(folder_name("/a b/프로😀"), "-a-b-----");
        assert_eq!(folder_name(&format!("/{}", "a".repeat(250))), format!("-{}-feo44x", "a".repeat(199)));
    }
}
