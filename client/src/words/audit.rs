//! `ctxc skills` and `ctxc agents`.

use ctxc_common::text::Text;
use ctxc_proto::audit::{Confidence, Criterion, Status};

pub fn status(status: Status) -> Text {
    match status {
        Status::Good => status_good(),
        Status::NeedsWork => status_needs_work(),
        Status::Fix => status_fix(),
    }
}

pub fn status_range(status: Status) -> Text {
    match status {
        Status::Good => range_good(),
        Status::NeedsWork => range_needs_work(),
        Status::Fix => range_fix(),
    }
}

pub fn criterion(criterion: Criterion) -> Text {
    match criterion {
        Criterion::Name => criterion_name(),
        Criterion::Description => criterion_description(),
        Criterion::AllowedTools => criterion_allowed_tools(),
        Criterion::Effort => "effort".into(),
        Criterion::Content => criterion_content(),
        Criterion::Model => criterion_model(),
        Criterion::Tools => criterion_tools(),
        Criterion::SystemPrompt => criterion_system_prompt(),
        Criterion::Bonus => criterion_bonus(),
    }
}

pub fn confidence(confidence: Confidence) -> Text {
    match confidence {
        Confidence::Guess => guess(),
        Confidence::Likely => likely(),
        Confidence::Sure => sure(),
    }
}

pub fn skills(count: usize) -> Text {
    if count == 1 { one_skill() } else { many_skills(count) }
}

pub fn agents(count: usize) -> Text {
    if count == 1 { one_agent() } else { many_agents(count) }
}

pub fn characters(count: usize) -> Text {
    if count == 1 { one_character() } else { many_characters(count) }
}

pub fn lines(count: usize) -> Text {
    if count == 1 { one_line() } else { many_lines(count) }
}

pub fn uses(count: usize) -> Text {
    if count == 1 { one_use() } else { many_uses(count) }
}

ctxc_common::messages! {
    pub skills_title() { en: "Skills audit", ko: "스킬 감사", ja: "スキルの監査", zh: "技能审计" }
    pub agents_title() { en: "Agents audit", ko: "에이전트 감사", ja: "エージェントの監査", zh: "智能体审计" }
    pub scanned(date, files) {
        en: "Date: {date} · Scanned: {files}",
        ko: "날짜: {date} · 검사 대상: {files}",
        ja: "日付: {date} · 対象: {files}",
        zh: "日期：{date} · 已检查：{files}",
    }
    pub summary() { en: "Summary", ko: "요약", ja: "概要", zh: "摘要" }
    pub status_label() { en: "Status", ko: "상태", ja: "状態", zh: "状态" }
    pub count() { en: "Count", ko: "개수", ja: "件数", zh: "数量" }
    pub criterion_label() { en: "Criterion", ko: "기준", ja: "基準", zh: "标准" }
    pub notes() { en: "Notes", ko: "비고", ja: "備考", zh: "说明" }
    pub not_loaded() { en: "(not loaded)", ko: "(로드 안 됨)", ja: "（読み込みなし）", zh: "（未加载）" }
    pub not_yours(count) {
        en: "Listed last, since you can't edit them (plugins' or managed): {count}",
        ko: "수정할 수 없어 맨 뒤에 표시(플러그인 또는 관리 대상): {count}개",
        ja: "編集できないため最後に表示（プラグインまたは管理対象）: {count} 件",
        zh: "无法编辑，因此列在最后（插件的或受管理的）：{count} 个",
    }
    pub last_30_days() { en: "last 30 days:", ko: "최근 30일:", ja: "過去 30 日:", zh: "最近 30 天：" }
    pub last_used(uses, date) {
        en: "{uses}, last on {date}",
        ko: "{uses}, 마지막은 {date}",
        ja: "{uses}、最後は {date}",
        zh: "{uses}，最近一次在 {date}",
    }
    pub not_used() { en: "not used", ko: "사용 안 됨", ja: "未使用", zh: "未使用" }
    pub how_many_used(used, all) {
        en: "Used in the last 30 days: {used}/{all}. `ctxc usage` shows what each cost.",
        ko: "최근 30일간 사용됨: {used}/{all}. 각각의 비용은 `ctxc usage`에서 볼 수 있습니다.",
        ja: "過去 30 日に使用: {used}/{all}。それぞれのコストは `ctxc usage` で確認できます。",
        zh: "最近 30 天内用过：{used}/{all}。`ctxc usage` 会显示各自的成本。",
    }
    pub inferred(value, confidence, evidence) {
        en: "(inferred {value}, {confidence}: {evidence})",
        ko: "(추정 {value}, {confidence}: {evidence})",
        ja: "（推定 {value}、{confidence}: {evidence}）",
        zh: "（推断为 {value}，{confidence}：{evidence}）",
    }
    pub no_evidence() { en: "no clear signal", ko: "뚜렷한 근거 없음", ja: "明確な手がかりなし", zh: "没有明显依据" }
    pub and_more(names, more) {
        en: "{names} and {more} more",
        ko: "{names} 외 {more}개",
        ja: "{names} ほか {more} 件",
        zh: "{names} 及另外 {more} 个",
    }

    pub no_skills() {
        en: "There are no skills here.",
        ko: "여기에는 스킬이 없습니다.",
        ja: "ここにスキルはありません。",
        zh: "这里没有技能。",
    }
    pub not_read(reason) {
        en: "was not read: {reason}",
        ko: "읽지 못함: {reason}",
        ja: "読み込めませんでした: {reason}",
        zh: "未能读取：{reason}",
    }
    pub effort_coverage(with, all) {
        en: "Effort coverage: {with}/{all} skills have an effort field",
        ko: "effort 필드가 있는 스킬: {with}/{all}",
        ja: "effort フィールドのあるスキル: {with}/{all}",
        zh: "带有 effort 字段的技能：{with}/{all}",
    }
    pub unloaded_skills(count) {
        en: "Not loaded ({count}):",
        ko: "로드 안 됨({count}):",
        ja: "読み込みなし（{count}）:",
        zh: "未加载（{count}）：",
    }
    pub mismatches(count) {
        en: "Effort mismatch ({count}):",
        ko: "effort 불일치({count}):",
        ja: "effort の不一致（{count}）:",
        zh: "effort 不匹配（{count}）：",
    }
    pub placeholders(count) {
        en: "Placeholder text ({count}):",
        ko: "임시 문구({count}):",
        ja: "仮の文言（{count}）:",
        zh: "占位文本（{count}）：",
    }
    pub each_skill() { en: "Per-skill results", ko: "스킬별 결과", ja: "スキルごとの結果", zh: "各技能的结果" }
    pub no_effort() { en: "none", ko: "없음", ja: "なし", zh: "无" }
    pub lowest_scores() { en: "Lowest scores", ko: "점수가 낮은 순", ja: "スコアの低いもの", zh: "得分最低" }
    pub more_of_skills() {
        en: "--name NAME shows one in full, and --all every one.",
        ko: "--name NAME은 하나를, --all은 전부를 자세히 보여 줍니다.",
        ja: "--name NAME で 1 件を、--all ですべてを詳しく表示します。",
        zh: "--name NAME 显示其中一个的详情，--all 显示全部。",
    }
    pub fix_summary() { en: "Fix summary", ko: "수정 요약", ja: "修正の一覧", zh: "修复摘要" }
    pub now(declared) { en: "now {declared}", ko: "현재 {declared}", ja: "現在は {declared}", zh: "当前为 {declared}" }
    pub fix_writes() {
        en: "`ctxc skills --fix` writes the missing ones.",
        ko: "빠진 필드는 `ctxc skills --fix`로 추가할 수 있습니다.",
        ja: "足りないものは `ctxc skills --fix` で書き込めます。",
        zh: "`ctxc skills --fix` 会写入缺少的字段。",
    }
    pub effort_overrides() {
        en: "A skill's `effort` overrides the session's, even if you chose a higher one.",
        ko: "스킬의 `effort`는 세션 설정보다 우선합니다. 세션에서 더 높게 설정했어도 마찬가지입니다.",
        ja: "セッションでより高く設定していても、スキルの `effort` が優先されます。",
        zh: "技能的 `effort` 会覆盖会话的设置，即使你选了更高的级别。",
    }
    pub skipped() { en: "skipped", ko: "건너뜀", ja: "スキップ", zh: "已跳过" }
    pub does_not_load() {
        en: "it doesn't load; `ctxc context --all` says why",
        ko: "로드되지 않습니다. 이유는 `ctxc context --all`에서 볼 수 있습니다",
        ja: "読み込まれません。理由は `ctxc context --all` で確認できます",
        zh: "它不会加载；`ctxc context --all` 会说明原因",
    }
    pub nothing_to_add() {
        en: "There is no effort field to add.",
        ko: "추가할 effort 필드가 없습니다.",
        ja: "追加する effort フィールドはありません。",
        zh: "没有需要添加的 effort 字段。",
    }
    pub edit_skills(skills) {
        en: "Edit {skills}?",
        ko: "{skills}를 수정할까요?",
        ja: "{skills}を編集しますか？",
        zh: "要编辑 {skills}吗？",
    }
    pub describe_first() {
        en: "it needs frontmatter with a `description` first",
        ko: "먼저 `description`이 있는 프런트매터가 필요합니다",
        ja: "先に `description` のあるフロントマターが必要です",
        zh: "需要先添加含 `description` 的 frontmatter",
    }
    pub added_effort(skills, undo) {
        en: "Added `effort` to {skills}. `{undo}` takes it back.",
        ko: "{skills}에 `effort`를 추가했습니다. `{undo}`로 되돌릴 수 있습니다.",
        ja: "{skills}に `effort` を追加しました。`{undo}` で元に戻せます。",
        zh: "已为 {skills}添加 `effort`。`{undo}` 可以撤销。",
    }

    pub no_agents() {
        en: "There are no agents here.",
        ko: "여기에는 에이전트가 없습니다.",
        ja: "ここにエージェントはありません。",
        zh: "这里没有智能体。",
    }
    pub conflict_pairs() {
        en: "Dispatch conflicts (pairs)",
        ko: "디스패치 충돌(쌍)",
        ja: "ディスパッチの競合（組）",
        zh: "调度冲突（对）",
    }
    pub without_tools() {
        en: "No explicit tools field",
        ko: "tools 필드 없음",
        ja: "tools フィールドなし",
        zh: "没有 tools 字段",
    }
    pub each_agent() {
        en: "Per-agent results",
        ko: "에이전트별 결과",
        ja: "エージェントごとの結果",
        zh: "各智能体的结果",
    }
    pub priority_fixes() { en: "Priority fixes", ko: "우선 수정 사항", ja: "優先する修正", zh: "优先修复" }
    pub more_of_agents() {
        en: "--name NAME shows one in full, --all every one, and --review goes through them.",
        ko: "--name NAME은 하나를, --all은 전부를 자세히 보여 주고, --review는 하나씩 검토합니다.",
        ja: "--name NAME で 1 件を、--all ですべてを詳しく表示し、--review で 1 件ずつ見直します。",
        zh: "--name NAME 显示其中一个的详情，--all 显示全部，--review 逐个审阅。",
    }
    pub conflicts() { en: "Dispatch conflicts", ko: "디스패치 충돌", ja: "ディスパッチの競合", zh: "调度冲突" }
    pub overlap(agents) {
        en: "{agents} overlap:",
        ko: "{agents}가 겹침:",
        ja: "{agents}が重なっています:",
        zh: "{agents}相互重叠：",
    }
    pub alike(percent) {
        en: "{percent}% alike",
        ko: "유사도 {percent}%",
        ja: "類似度 {percent}%",
        zh: "相似度 {percent}%",
    }
    pub in_other_words() {
        en: "one job in other words",
        ko: "표현만 다른 같은 일",
        ja: "言い方が違うだけの同じ仕事",
        zh: "同一工作，措辞不同",
    }
    pub both_say(words) {
        en: "Both say: {words}",
        ko: "공통 단어: {words}",
        ja: "共通の語: {words}",
        zh: "两者都提到：{words}",
    }
    pub same_trigger(words) {
        en: "Same trigger phrase, and both say: {words}",
        ko: "트리거 문구가 같으며, 공통 단어: {words}",
        ja: "トリガーの文言が同じで、共通の語: {words}",
        zh: "触发语相同，且两者都提到：{words}",
    }
    pub inherited() {
        en: "inherits the session's",
        ko: "세션 설정을 상속",
        ja: "セッションの設定を継承",
        zh: "继承会话的设置",
    }
    pub unconstrained() {
        en: "inherits the session's, UNCONSTRAINED",
        ko: "세션 설정을 상속, 제한 없음",
        ja: "セッションの設定を継承、制限なし",
        zh: "继承会话的设置，不受限制",
    }
    pub read_only() { en: "(read-only)", ko: "(읽기 전용)", ja: "（読み取り専用）", zh: "（只读）" }
    pub can_write(tools) {
        en: "(can write: {tools})",
        ko: "(쓰기 가능: {tools})",
        ja: "（書き込み可: {tools}）",
        zh: "（可写入：{tools}）",
    }
    pub quote(line, text) {
        en: "line {line}: {text}",
        ko: "{line}번째 줄: {text}",
        ja: "{line} 行目: {text}",
        zh: "第 {line} 行：{text}",
    }
    pub sizes(description, prompt) {
        en: "description: {description} · prompt: {prompt}",
        ko: "설명: {description} · 프롬프트: {prompt}",
        ja: "説明: {description} · プロンプト: {prompt}",
        zh: "描述：{description} · 提示词：{prompt}",
    }

    guess() { en: "a guess", ko: "추측", ja: "推測", zh: "猜测" }
    likely() { en: "likely", ko: "가능성 높음", ja: "おそらく", zh: "很可能" }
    sure() { en: "sure", ko: "확실", ja: "確実", zh: "确定" }
    status_good() { en: "good", ko: "양호", ja: "良好", zh: "良好" }
    status_needs_work() { en: "needs work", ko: "개선 필요", ja: "要改善", zh: "有待改进" }
    status_fix() { en: "fix", ko: "수정 필요", ja: "要修正", zh: "需修复" }
    range_good() { en: "Good (80% or more)", ko: "양호(80% 이상)", ja: "良好（80% 以上）", zh: "良好（80% 及以上）" }
    range_needs_work() {
        en: "Needs work (60–79%)",
        ko: "개선 필요(60–79%)",
        ja: "要改善（60–79%）",
        zh: "有待改进（60–79%）",
    }
    range_fix() {
        en: "Fix (under 60%)",
        ko: "수정 필요(60% 미만)",
        ja: "要修正（60% 未満）",
        zh: "需修复（低于 60%）",
    }
    criterion_name() { en: "name", ko: "이름", ja: "名前", zh: "名称" }
    criterion_description() { en: "description", ko: "설명", ja: "説明", zh: "描述" }
    criterion_allowed_tools() { en: "allowed tools", ko: "허용 도구", ja: "許可ツール", zh: "允许的工具" }
    criterion_content() { en: "content", ko: "내용", ja: "内容", zh: "内容" }
    criterion_model() { en: "model", ko: "모델", ja: "モデル", zh: "模型" }
    criterion_tools() { en: "tools", ko: "도구", ja: "ツール", zh: "工具" }
    criterion_system_prompt() {
        en: "system prompt",
        ko: "시스템 프롬프트",
        ja: "システムプロンプト",
        zh: "系统提示词",
    }
    criterion_bonus() { en: "bonus", ko: "보너스", ja: "ボーナス", zh: "加分" }
    one_skill() { en: "1 skill", ko: "스킬 1개", ja: "1 件のスキル", zh: "1 个技能" }
    many_skills(count) { en: "{count} skills", ko: "스킬 {count}개", ja: "{count} 件のスキル", zh: "{count} 个技能" }
    one_agent() { en: "1 agent", ko: "에이전트 1개", ja: "1 件のエージェント", zh: "1 个智能体" }
    many_agents(count) {
        en: "{count} agents",
        ko: "에이전트 {count}개",
        ja: "{count} 件のエージェント",
        zh: "{count} 个智能体",
    }
    one_character() { en: "1 character", ko: "1자", ja: "1 文字", zh: "1 个字符" }
    many_characters(count) { en: "{count} characters", ko: "{count}자", ja: "{count} 文字", zh: "{count} 个字符" }
    one_line() { en: "1 line", ko: "1줄", ja: "1 行", zh: "1 行" }
    many_lines(count) { en: "{count} lines", ko: "{count}줄", ja: "{count} 行", zh: "{count} 行" }
    one_use() { en: "1 use", ko: "1회 사용", ja: "1 回使用", zh: "使用 1 次" }
    many_uses(count) { en: "{count} uses", ko: "{count}회 사용", ja: "{count} 回使用", zh: "使用 {count} 次" }
}
