//! The report that `--save` writes into the project, where `git add -A` would commit it.
//!
//! Its figures are this user's. Its words come from a load of the project's shared files alone, so nothing from the
//! user's own settings or transcripts can be among them.

use camino::Utf8Path;
use ctxc_common::text::Language;
use ctxc_project::documents::markdown::may_hold_arguments;
use ctxc_project::fs::{FileSystem, MAX_BYTES};
use ctxc_proto::report::{Report, WordedFinding};
use ctxc_syntax::frontmatter::Frontmatter;
use ctxc_syntax::text::source::SourceText;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::LoadedProject;

impl LoadedProject {
    /// `own` is this project's report, and `shared` is that of a teammate with a clean machine.
    pub fn shareable_report(&self, mut own: Report, shared: &Report, fs: &dyn FileSystem) -> Report {
        let site = &self.loaded.site;
        let language = own.language;
        let shared_findings: FxHashMap<_, _> =
            shared.findings.iter().map(|finding| (&finding.fingerprint, finding)).collect();

        own.findings.retain(|finding| site.owns(&finding.location.path));
        for finding in &mut own.findings {
            match shared_findings.get(&finding.fingerprint) {
                Some(shared) if !may_quote_arguments(shared, fs) => {
                    finding.message.clone_from(&shared.message);
                    finding.fix.clone_from(&shared.fix);
                }
                _ => withhold(finding, language),
            }
            finding.names.clear();
            finding.related = None;
        }

        own.quick_wins.retain(|win| site.owns(&win.path));
        for win in &mut own.quick_wins {
            let first =
                own.findings.iter().find(|finding| finding.rule == win.rule && finding.location.path == win.path);
            win.fix = first.map_or_else(|| see_report().in_language(language), |finding| finding.fix.clone());
        }

        let shared_agents: FxHashSet<_> = shared.agent_costs.iter().map(|agent| (&agent.name, &agent.model)).collect();
        own.agent_costs.retain(|agent| shared_agents.contains(&(&agent.name, &agent.model)));
        own.beyond_files.launch = None;
        own.summary.model = None;
        own
    }
}

fn withhold(finding: &mut WordedFinding, language: Language) {
    finding.message = not_saved().in_language(language);
    finding.fix = see_report().in_language(language);
}

fn may_quote_arguments(finding: &WordedFinding, fs: &dyn FileSystem) -> bool {
    let path = &finding.location.path;
    match path.extension() {
        Some("json" | "jsonc") => true,
        Some("md") => field_at(path, finding.location.line, fs).is_some_and(|field| may_hold_arguments(&field)),
        _ => false,
    }
}

/// Returns the field of frontmatter that this line belongs to.
fn field_at(path: &Utf8Path, line: usize, fs: &dyn FileSystem) -> Option<String> {
    let bytes = fs.read(path, MAX_BYTES).ok()?;
    let frontmatter = Frontmatter::parse(&SourceText::decode(&bytes));
    if line > frontmatter.lines.last {
        return None;
    }
    frontmatter.keys.into_iter().rfind(|key| key.line <= line).map(|key| key.name)
}

ctxc_common::messages! {
    not_saved() {
        en: "The details are not saved, since they can quote settings or your own files.",
        ko: "설정이나 개인 파일을 인용할 수 있어 세부 내용은 저장하지 않습니다.",
        ja: "設定や個人のファイルを引用することがあるため、詳細は保存しません。",
        zh: "详情可能引用设置或你的个人文件，因此不予保存。",
    }
    see_report() {
        en: "`ctxc report` shows it.",
        ko: "`ctxc report`에서 볼 수 있습니다.",
        ja: "`ctxc report` で確認できます。",
        zh: "可用 `ctxc report` 查看。",
    }
}
