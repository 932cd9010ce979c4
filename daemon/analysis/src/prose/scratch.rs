//! Instructions to keep long output in a scratch folder.

use ctxc_common::pattern;

/// Whether one line of the text both names a scratch folder and speaks of saving.
pub(crate) fn says_to_use_scratch(text: &str) -> bool {
    let folder = pattern!(r"\.claude[/\\]scratch|\bscratch(?:/| dir| folder)");
    let saves = pattern!(
        r"\b(?:sav|writ|stor|put|dump|redirect|keep|output|go(?:es)?\b|pipe|place)",
        "|저장|기록|保存|出力|書|写|输出|存",
    );
    text.to_ascii_lowercase().lines().any(|line| folder.is_match(line) && saves.is_match(line))
}
