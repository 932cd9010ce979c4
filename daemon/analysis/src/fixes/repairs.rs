//! Fixes for what the author plainly meant.

use camino::Utf8Path;
use ctxc_proto::edit::Edit;

use super::excerpt::{relinked, repointed, span_of};
use super::frontmatter::{mend, parsed, rename_key};
use super::{Idea, Workspace, keeping_bom};
use crate::assessment::Assessment;
use crate::fs::Found;
use crate::load::instructions::{ImportOutcome, Instruction};
use crate::load::skills::{Misplacement, SKILL_FILE, Standing};
use crate::parse::frontmatter::{Cut, Frontmatter, State};
use crate::parse::pattern;
use crate::parse::source::Lines;
use crate::paths::normalized;
use crate::rules::Rule;
use crate::rules::duplicates::{self, DUPLICATE_SECTION, Duplicate, Place};
use crate::rules::fields::{self, FIELD_IGNORED, RULE_SCOPE_IGNORED};
use crate::rules::lost_files::{AGENT_NOT_LOADED, IMPORT_MISSING, SKILL_NOT_LOADED};
use crate::rules::lost_text::DESCRIPTION_CUT;

pub(super) fn ideas<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    [scopes, quoting, near_misses, misplaced_skills, imports, exact_copies]
        .iter()
        .flat_map(|gather| gather(assessment))
        .collect()
}

fn scopes<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&RULE_SCOPE_IGNORED);
    let idea = |rule: &'a Instruction| {
        let key = fields::ignored_scope(rule)?;
        let title = format!("Scope {} with a working `paths`", subject.show(&rule.file.path));
        let repair = move |text: &str| {
            let readable = if rule.doc.frontmatter.is_readable() { text.to_owned() } else { mend(text)? };
            // With an empty `paths` beside it, the author's wish is not plain.
            let is_taken = key.name != "paths" && rule.doc.frontmatter.key("paths").is_some();
            // A comment or a list that YAML can't read would end up inside the pattern.
            let is_pattern = |pattern: &&str| !pattern.contains(" #") && !pattern.starts_with('[');
            rename_key(&readable, &key.name, "paths")
                .filter(|renamed| parsed(renamed).narrow_patterns("paths").iter().all(is_pattern))
                .filter(|_| !is_taken && !pattern!(r"(?m)^alwaysApply: *true").is_match(text))
        };
        let idea = Idea::new(&RULE_SCOPE_IGNORED, "scope", &rule.file.path, title, move |files| {
            files.rewrite(&rule.file, repair)
        });
        Some(idea.caution(may_be_prose(&rule.doc.frontmatter)))
    };
    subject.own_instructions().filter_map(idea).collect()
}

fn may_be_prose(frontmatter: &Frontmatter) -> Option<&'static str> {
    let has_sentence = frontmatter.keys.iter().any(|key| !key.name.starts_with(|c: char| c.is_ascii_lowercase()));
    (frontmatter.state == State::Misplaced && has_sentence)
        .then_some("Some of these lines may be meant as text, which frontmatter hides from the model.")
}

fn quoting<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let loaded = assessment.loaded;
    let skills = loaded.skills.all.iter().map(|skill| (&skill.file, &skill.doc.frontmatter));
    let definitions: Vec<_> =
        skills.chain(loaded.agents.iter().map(|agent| (&agent.file, &agent.doc.frontmatter))).collect();
    let idea = |rule: &'static Rule, path: &Utf8Path| {
        let (file, frontmatter): (&'a Found, &'a Frontmatter) =
            *definitions.iter().find(|(file, _)| file.path == path)?;
        if frontmatter.is_readable() && frontmatter.keys.iter().all(|key| key.cut.is_none()) {
            return None;
        }
        let title = format!("Quote the frontmatter of {}", loaded.site.show(path));
        let may_be_comment =
            frontmatter.key("description").is_some_and(|key| key.cut == Some(Cut::Comment) && key.looks_like_remark);
        let idea = Idea::new(rule, "quote", path, title, move |files| files.rewrite(file, mend));
        Some(idea.caution(
            may_be_comment.then_some("The text after ` # ` may be meant as a comment.").or(may_be_prose(frontmatter)),
        ))
    };
    let rules = [&DESCRIPTION_CUT, &AGENT_NOT_LOADED];
    rules
        .into_iter()
        .flat_map(|rule| assessment.drafts_of(rule).iter().map(move |draft| (rule, &draft.path)))
        .filter_map(|(rule, path)| idea(rule, path))
        .collect()
}

fn near_misses<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&FIELD_IGNORED);
    let misses = fields::definitions(&subject)
        .flat_map(|(file, frontmatter, fields)| fields.near_misses(frontmatter).map(move |miss| (file, miss)));
    misses
        .map(|(file, (key, field))| {
            let title = format!("Rename `{}` to `{field}` in {}", key.name, subject.show(&file.path));
            Idea::new(&FIELD_IGNORED, "rename-field", format!("{}:{}", file.path, key.name), title, move |files| {
                files.rewrite(file, |text| rename_key(text, &key.name, field))
            })
        })
        .collect()
}

fn misplaced_skills<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&SKILL_NOT_LOADED);
    let ideas = subject.own_skills().filter_map(|skill| {
        // A link would lead elsewhere from its new place.
        let from = Some(&skill.file.real).filter(|real| **real == skill.file.path)?;
        let to = match skill.standing {
            Standing::Misplaced(Misplacement::Flat) if skill.name != "SKILL" => {
                from.with_extension("").join(SKILL_FILE)
            }
            Standing::Misplaced(Misplacement::WrongCase) => from.with_file_name(SKILL_FILE),
            _ => return None,
        };
        let title = format!("Move {} to {}", subject.show(from), subject.show(&to));
        Some(Idea::new(&SKILL_NOT_LOADED, "move-skill", from, title, move |files| {
            moved(assessment, files, from, &to, |text| Some(text.to_owned()))
        }))
    });
    ideas.collect()
}

/// Moves a whole file, and mends its links and those that lead to it.
pub(super) fn moved(
    assessment: &Assessment,
    files: &Workspace,
    from: &Utf8Path,
    to: &Utf8Path,
    change: impl FnOnce(&str) -> Option<String>,
) -> Option<Vec<Edit>> {
    let before = files.text(from).filter(|_| files.is_free(to))?;
    let after = keeping_bom(&before, |text| Some(relinked(&change(text)?, from.parent()?, to.parent()?)))?;
    let mut edits = vec![
        Edit { source: Some(from.to_owned()), ..Edit::write(to, None, after) },
        Edit { path: from.to_owned(), before: Some(before), after: None, source: None },
    ];
    let loaded = assessment.loaded;
    let mut others: Vec<_> = assessment
        .entries
        .iter()
        .map(|entry| entry.real)
        .filter(|real| *real != from && loaded.site.owns(real))
        .collect();
    others.sort_unstable();
    others.dedup();
    for other in others {
        let Some(text) = files.text(other).filter(|text| from.file_name().is_some_and(|name| text.contains(name)))
        else {
            continue;
        };
        let mended =
            [other.parent()?, loaded.root()].iter().fold(text.clone(), |text, base| repointed(&text, base, from, to));
        edits.extend((mended != text).then(|| Edit::write(other, Some(text), mended)));
    }
    Some(edits)
}

fn imports<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&IMPORT_MISSING);
    let broken = subject
        .own_instructions()
        .filter(|file| file.is_markdown())
        .flat_map(|file| file.imports().map(move |import| (file, import)));
    let ideas = broken.filter_map(|(file, (import, outcome))| {
        let ImportOutcome::Missing(candidates) = outcome else { return None };
        let [meant] = &candidates[..] else { return None };
        let leaves_project =
            !assessment.loaded.site.contains(&normalized(&file.file.real.with_file_name(&import.target)));
        let title = format!("Import @{meant} instead of @{} in {}", import.target, subject.show(&file.file.path));
        let repair = move |text: &str| {
            let run_on = &import.target[import.meant_target().len()..];
            let gap = if run_on.is_empty() { "" } else { " " };
            // An import must start with an ASCII character.
            let dot = if meant.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') { "" } else { "./" };
            Some([text.get(..import.span.start)?, dot, meant, gap, run_on, text.get(import.span.end..)?].concat())
        };
        let idea = Idea::new(
            &IMPORT_MISSING,
            "import",
            format!("{}:{}", file.file.path, import.target),
            title,
            move |files| files.rewrite(&file.file, repair),
        );
        Some(idea.caution(
            leaves_project.then_some("The import leaves the project, perhaps for a file that only this machine lacks."),
        ))
    });
    ideas.collect()
}

fn exact_copies<'a>(assessment: &'a Assessment) -> Vec<Idea<'a>> {
    let subject = assessment.subject(&DUPLICATE_SECTION);
    // A rule that is about to be scoped can't be relied on to keep the only copy.
    let files: Vec<_> =
        subject.always_on().filter(|file| file.is_markdown() && fields::ignored_scope(file).is_none()).collect();
    let idea = |duplicate: Duplicate<'a>| {
        let (copy, original) = (duplicate.copy, duplicate.original);
        let title = format!(
            "Remove the copy of {}:{} from {}",
            subject.show(&original.file.file.path),
            original.passage.lines.first,
            subject.show(&copy.file.file.path)
        );
        let key =
            format!("{}:{:x}", copy.file.file.path, copy.passage.shingles.iter().fold(0, |all, shingle| all ^ shingle));
        Idea::new(&DUPLICATE_SECTION, "remove-copy", key, title, move |files| without_copy(files, &duplicate))
            .caution(may_need_both(copy, original))
    };
    duplicates::find(&files).into_iter().map(idea).collect()
}

fn may_need_both(copy: Place, original: Place) -> Option<&'static str> {
    let name = |place: Place| place.file.file.path.file_name().unwrap_or_default().to_lowercase();
    let takes_sides = |place: Place| {
        pattern!(r"(?i)\b(?:never|not|no|may|allowed|avoid|forbidden|good|bad|only|when|if)\b|n't|금지|허용|禁止|許可|允许|不要").is_match(&place.section.title)
    };
    if copy.section.title != original.section.title && (takes_sides(copy) || takes_sides(original)) {
        Some("The two stand under headings that may give them different meanings.")
    } else if pattern!("^(?:readme|contributing)").is_match(&name(copy)) {
        Some("People read this file too.")
    } else {
        pattern!("local|private|personal")
            .is_match(&name(original))
            .then_some("The copy that stays is in a file that teammates may not have.")
    }
}

fn without_copy(files: &Workspace, Duplicate { copy, original, .. }: &Duplicate) -> Option<Vec<Edit>> {
    let kept = files.text(&original.file.file.real)?;
    let kept = kept.trim_start_matches('\u{feff}');
    files.rewrite(&copy.file.file, |text| {
        let passage = &text[span_of(text, copy.passage.lines)];
        let is_exact = passage
            .lines()
            .map(str::trim_end)
            .eq(kept[span_of(kept, original.passage.lines)].lines().map(str::trim_end));
        // The same relative path means another file in another folder.
        let has_paths = passage.contains("](")
            || copy.file.doc.imports.iter().any(|import| copy.passage.lines.overlaps(Lines::one(import.line)));
        if !is_exact || (has_paths && copy.file.file.real.parent() != original.file.file.real.parent()) {
            return None;
        }
        let sections = &copy.file.doc.sections;
        let has_subsections = sections
            .iter()
            .find(|next| next.lines.first > copy.section.lines.last)
            .is_some_and(|next| next.level > copy.section.level);
        let is_whole_body = copy.section.passages.first().is_some_and(|body| body.lines == copy.passage.lines);
        let has_comment = text[span_of(text, copy.section.lines)].contains("<!--");
        let is_same_section =
            is_whole_body && !has_comment && !has_subsections && copy.section.title == original.section.title;
        let span = span_of(text, if is_same_section { copy.section.lines } else { copy.passage.lines });
        let blank: usize =
            text[span.end..].split_inclusive('\n').take_while(|line| line.trim().is_empty()).map(str::len).sum();
        Some([&text[..span.start], &text[span.end + blank..]].concat())
    })
}
