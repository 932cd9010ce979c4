//! Frontmatter of skills and agents that doesn't do what it says.

use camino::Utf8Path;
use rustc_hash::{FxHashMap, FxHashSet};

use super::frontmatter::{parsed, rename_key};
use super::intent::{self, Wording};
use super::mend::mend;
use super::{Change, Idea, Workspace};
use crate::fs::Found;
use crate::parse::frontmatter::{Cut, Frontmatter, Key};
use crate::pattern::pattern;
use crate::rules::Rule;
use crate::rules::fields::{self, FIELD_IGNORED};
use crate::rules::lost_files::AGENT_NOT_LOADED;
use crate::rules::lost_text::DESCRIPTION_CUT;

pub(super) fn quoting<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let assessment = files.assessment;
    let skills =
        assessment.counted.loaded.skills.all.iter().map(|skill| (&skill.file, &skill.doc.markdown.frontmatter));
    let agents = assessment.counted.loaded.agents.iter().map(|agent| (&agent.file, &agent.doc.markdown.frontmatter));
    let definitions: FxHashMap<_, _> =
        skills.chain(agents).map(|definition| (&*definition.0.path, definition)).collect();
    let idea = |rule: &'static Rule, path: &Utf8Path| {
        let (file, frontmatter) = *definitions.get(path)?;
        if frontmatter.is_readable() && frontmatter.keys.iter().all(|key| key.cut.is_none()) {
            return None;
        }
        let title = format!("Quote the frontmatter of {}", files.show(path));
        Some(Idea::new(rule, "quote", path, title, move || quote(files, file, frontmatter)))
    };
    [&DESCRIPTION_CUT, &AGENT_NOT_LOADED]
        .into_iter()
        .flat_map(|rule| assessment.judgement.findings_of(rule).iter().map(move |draft| (rule, &draft.place.path)))
        .filter_map(|(rule, path)| idea(rule, path))
        .collect()
}

fn quote(files: &Workspace, file: &Found, frontmatter: &Frontmatter) -> Option<Change> {
    let text = files.text(&file.real)?;
    let mended = mend(text.body())?;
    let may_be_comment = frontmatter.keys.iter().any(|key| key.cut == Some(Cut::Comment) && key.looks_like_remark);
    let wording = Wording::of(text.body());
    let intent =
        if frontmatter.is_readable() { wording.to_be_as_it_is() } else { wording.to_be_off(&files.show(&file.path)) };
    let preloading = files.safety.of_preloading(&parsed(&mended.text).names("skills").unwrap_or_default());
    let change = files.rewrite(file, |_| Some(mended.text))?.doubts(preloading);
    Some(
        change
            .doubts(may_be_comment.then_some("The text after `#` may be meant as a comment."))
            .doubts(mended.doubt)
            .doubts(files.safety.of_listing(file))
            .doubts(intent),
    )
}

pub(super) fn near_misses<'a>(files: &'a Workspace) -> Vec<Idea<'a>> {
    let subject = files.assessment.subject(&FIELD_IGNORED);
    let mut ideas = Vec::new();
    for (file, frontmatter, fields) in fields::definitions(&subject) {
        let mut misses: Vec<_> = fields.near_misses(frontmatter).collect();
        // Once one key has the field's name, its other spellings are no longer near misses.
        let mut missed = FxHashSet::default();
        misses.retain(|(_, field)| missed.insert(*field));
        for (key, field) in misses {
            let title = format!("Rename `{}` to `{field}` in {}", key.name, files.show(&file.path));
            let rename = move || {
                let change = files.rewrite(file, |text| rename_key(text, &key.name, field))?;
                let intent = Wording::of(files.text(&file.real)?.body()).to_be_as_it_is();
                Some(
                    change
                        .doubts(intent::to_be_skipped(&key.name))
                        .doubts(of_value(frontmatter, key, field))
                        .doubts(files.safety.of_listing(file))
                        .doubts(intent),
                )
            };
            ideas.push(Idea::new(&FIELD_IGNORED, "rename-field", format!("{}:{}", file.path, key.name), title, rename));
        }
    }
    ideas
}

/// `Context` or `Model` is an ordinary word, and only its value shows whether it means the field.
fn of_value(frontmatter: &Frontmatter, key: &Key, field: &str) -> Option<String> {
    let values = match field {
        "description" | "when_to_use" | "argument-hint" | "initialPrompt" => return None,
        "allowed-tools" | "disallowed-tools" | "tools" | "disallowedTools" => {
            pattern!(r"^(?:[A-Z][A-Za-z]+(?:\(.*\))?|mcp__\S+)$")
        }
        "model" => pattern!(r"^(?:haiku|sonnet|opus|fable|inherit|claude-\S+)$"),
        "effort" => pattern!("^(?:low|medium|high|xhigh|max)$"),
        "disable-model-invocation" | "user-invocable" | "background" => pattern!("^(?:true|false)$"),
        "maxTurns" => pattern!("^[0-9]+$"),
        "context" => pattern!("^fork$"),
        "isolation" => pattern!("^worktree$"),
        "color" => pattern!("^[a-z]+$"),
        _ => return Some(format!("`{}` may be a note of your own, and `{field}` changes how this is used.", key.name)),
    };
    let words = match frontmatter.names(&key.name) {
        Some(words) if !words.is_empty() => words,
        _ => frontmatter.scalar(&key.name).into_iter().collect(),
    };
    let fits = !words.is_empty() && words.iter().all(|word| values.is_match(word));
    (!fits).then(|| format!("The value of `{}` is not one that `{field}` usually has.", key.name))
}
