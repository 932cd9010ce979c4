//! Where Claude Code keeps a project's auto memory and transcripts.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::Environment;
use ctxc_proto::variables::PROJECT_DIR_NAME;

use crate::user_dir::user_dir;

const MAX_FOLDER_NAME: usize = 200;

/// The name of the auto memory folder, inside the transcript folder of the project's root.
pub const MEMORY: &str = "memory";

/// Returns the transcript folder of the sessions launched in `dir`, or `None` when there is no home folder.
pub fn transcripts_dir(env: &Environment, dir: &Utf8Path) -> Option<Utf8PathBuf> {
    let name = chosen_name(env).map_or_else(|| folder_name(dir.as_str()), str::to_owned);
    Some(transcript_folders(&user_dir(env)?).join(name))
}

/// Returns the folder name that the environment chooses. Claude Code honours it only beside `CLAUDE_CONFIG_DIR`,
/// and only if it is a plain name on every system.
fn chosen_name(env: &Environment) -> Option<&str> {
    env.config_dir.as_ref()?;
    let (_, name) = env.variables.iter().find(|(variable, _)| variable == PROJECT_DIR_NAME)?;
    let is_plain =
        (1..=64).contains(&name.len()) && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    let is_device = matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    if is_plain && !is_device { Some(name) } else { None }
}

pub fn transcript_folders(config: &Utf8Path) -> Utf8PathBuf {
    config.join("projects")
}

/// Returns the name of a project's transcript folder. Several paths can have the same name.
pub fn folder_name(project: &str) -> String {
    let name: String = project.encode_utf16().map(alphanumeric_or_dash).collect();
    if name.len() <= MAX_FOLDER_NAME {
        return name;
    }
    let hash = project.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    format!("{}-{}", &name[..MAX_FOLDER_NAME], base36(hash.unsigned_abs()))
}

fn alphanumeric_or_dash(utf16_unit: u16) -> char {
    match u8::try_from(utf16_unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() => char::from(byte),
        _ => '-',
    }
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
