//! The answer of `ctxc skills`: a scorecard for each skill.

use camino::Utf8Path;
use ctxc_project::claude::models::Preferences;
use ctxc_project::error::Error;
use ctxc_project::fs::Record;
use ctxc_project::model::left_out::Problem;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_project::model::published::Published;
use ctxc_project::model::skill::{Skill, Skills};
use ctxc_project::window::counted::Counted;
use ctxc_proto::audit::{Criterion, SkillAudit, SkillScore, SkippedFile};
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::language::Language;
use ctxc_proto::usage::Figures;

use super::scorecard::{FindingsByFile, Rubric, ScoredFile, has_finding_from, placeholders};
use crate::engine::uses::UsesByFile;
use crate::engine::{Audit, Judge, Judged, Occasion, Reported};
use crate::project::{LoadedProject, Loader};
use crate::rules::catalog;
use crate::rules::models::{effort_mismatch, inference};

pub(super) const RUBRIC: Rubric = Rubric {
    audit: Audit::Skills,
    criteria: [
        (Criterion::Name, 1),
        (Criterion::Description, 2),
        (Criterion::AllowedTools, 2),
        (Criterion::Effort, 3),
        (Criterion::Content, 4),
        (Criterion::Bonus, 2),
    ],
    max: 14,
    good_from: 11,
    needs_work_from: 8,
};

impl LoadedProject {
    /// Audits the skills of every scope but installed plugins, whose files the user doesn't own.
    pub fn audit_skills(&self, loader: Loader, usage: &Figures, language: Language) -> Result<SkillAudit, Error> {
        self.audit_these_skills(loader, self.judged(), usage, language)
    }

    /// Audits the skills in any folder and its plugins, or the one that it is the folder of.
    pub fn audit_skills_in(
        &self,
        loader: Loader,
        dir: &Utf8Path,
        usage: &Figures,
        language: Language,
    ) -> Result<SkillAudit, Error> {
        let mut reader = loader.like(self).reader(Record::default());
        let top = reader.files.find(dir).map_err(|_| Error(format!("{dir} does not exist")))?;
        let site = &self.loaded.site;
        let mut published = vec![Published::read(&mut reader, site, &top)];
        let mut plain = Skills::default();
        if !published[0].exists {
            plain = Skills::in_dir(&mut reader, site, &self.loaded.settings, &top);
            let entries = reader.files.list(&top).unwrap_or_default();
            let folders: Vec<_> = entries.iter().filter_map(|entry| reader.files.dir_in(&top, &entry.name)).collect();
            published.extend(folders.iter().map(|folder| Published::read(&mut reader, site, folder)));
        }
        let mut judged = self.judged().with_skills(&plain, &reader.problems);
        published.iter().for_each(|published| judged.add_plugins(published));
        self.audit_these_skills(loader, judged, usage, language)
    }

    fn audit_these_skills(
        &self,
        loader: Loader,
        judged: Judged,
        usage: &Figures,
        language: Language,
    ) -> Result<SkillAudit, Error> {
        judged.complete_skill_facts(&mut loader.like(self).reader(Record::default()).files)?;
        let problems = judged.problems;
        let uses = UsesByFile::new(usage);
        let counted = Counted::new(&self.loaded, &Preferences::default());
        let judge = Judge::new(&counted, &self.policy, Occasion::SkillAudit, judged);
        let judgement = judge.judge(catalog::all());
        let findings = FindingsByFile::new(judgement.all_findings());
        let skills = judge.subject(&effort_mismatch::RULE).audited_skills();
        let unread = problems.iter().filter(|problem| problem.kind == Kind::Skill && problem.scope != Scope::Plugin);
        Ok(SkillAudit {
            project: self.loaded.site.dir.real.clone(),
            language,
            skills: skills
                .into_iter()
                .map(|skill| score(skill, findings.in_file(skill.path()), &uses, language))
                .collect(),
            skipped: unread.map(|problem| skipped(problem, language)).collect(),
        })
    }
}

fn skipped(problem: &Problem, language: Language) -> SkippedFile {
    SkippedFile { path: problem.file.path.clone(), reason: problem.fault.describe().in_language(language) }
}

fn score(skill: &Skill, findings: &[Reported], uses: &UsesByFile, language: Language) -> SkillScore {
    let path = skill.path();
    let holder =
        ScoredFile { name: &skill.name, path, scope: skill.scope, loaded: skill.is_callable(), uses: uses.uses(path) };
    let mut effort = inference::effort(skill);
    effort.mismatch = has_finding_from(findings, &effort_mismatch::RULE);
    SkillScore {
        has_frontmatter: skill.frontmatter().is_readable(),
        card: RUBRIC.card(holder, RUBRIC.score(findings, language), placeholders(skill, findings)),
        effort,
    }
}
