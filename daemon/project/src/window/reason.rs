//! Puts the model's statuses into words: why an entry loads as it does, or why it doesn't.

use std::io;

use ctxc_common::messages;
use ctxc_common::text::Text;
use ctxc_syntax::json::shape::Flaw;

use crate::claude::versions;
use crate::fs::ReadFault;
use crate::model::agent::Defect;
use crate::model::instruction::Skip;
use crate::model::left_out::{LeftOut, Omission};
use crate::model::plugin::{DropCause, Dropped};
use crate::model::refusal::RefusalCause;
use crate::model::skill::Misplacement;
use crate::model::switch::SwitchCause;

impl ReadFault {
    pub fn describe(self) -> Text {
        match self {
            Self::Absent => fault_absent(),
            Self::DeadLink => fault_dead_link(),
            Self::LinkLoop => fault_link_loop(),
            Self::NotAFile => fault_not_a_file(),
            Self::NameNotUtf8 => fault_name_not_utf8(),
            Self::TooLarge { limit } => fault_too_large((limit >> 20) as usize),
            Self::TooMany { limit } => fault_too_many(limit),
            Self::Io(io::ErrorKind::PermissionDenied) => fault_denied(),
            Self::Io(kind) => fault_io(kind.to_string()),
        }
    }
}

impl Skip {
    pub fn describe(self) -> Text {
        match self {
            Self::TooDeep { max_hops } => too_deep(max_hops),
            Self::NotApproved => not_approved(),
            Self::NotText => not_text(),
            Self::Folder => folder(),
            Self::Excluded => excluded(),
            Self::Denied => read_denied(),
            Self::Spaced => spaced(),
            Self::Punctuated(since) => punctuated(since.to_string()),
            Self::AgentsMdUnknown(since) => agents_md_unknown(since.to_string()),
            Self::SwitchedOff => agents_md_off(),
            Self::BesideWorktree => beside_worktree(),
            Self::Superseded => superseded(),
        }
    }
}

impl Misplacement {
    pub fn describe(self) -> Text {
        match self {
            Self::Flat => flat(),
            Self::WrongCase => wrong_case(),
            Self::TooDeep => nested(),
            Self::Reserved => reserved(),
        }
    }
}

impl Defect {
    pub fn describe(self) -> Text {
        match self {
            Self::NoFrontmatter => no_frontmatter(),
            Self::UnreadableFrontmatter => bad_frontmatter(),
            Self::NoName => no_name(),
            Self::BadName => bad_name(),
            Self::NoDescription => no_description(),
            Self::BadHooks => bad_hooks(),
            Self::Misread => misread(versions::CRLF_FRONTMATTER.to_string()),
        }
    }
}

impl SwitchCause {
    pub fn describe(&self) -> Text {
        match self {
            Self::Setting(name) => switched_off_by(*name),
            Self::ToolDenied(tool) => tool_denied(*tool),
            Self::SessionAgentLacks { agent, tool } => session_agent_lacks(agent, *tool),
        }
    }
}

impl LeftOut {
    pub fn describe(&self) -> Text {
        match &self.omission {
            Omission::AboveRepository => above_repository(),
            Omission::PluginDropped(dropped) => plugin_dropped(dropped.describe()),
            Omission::NoMeta => no_meta(),
            Omission::StyleMisnamed { chosen, .. } => style_misnamed(&self.name, chosen),
            Omission::GitIgnored => git_ignored(),
            Omission::LaunchOnly => launch_only(),
        }
    }
}

impl RefusalCause {
    pub fn describe(&self) -> Text {
        match self {
            Self::Unreadable(fault) => fault.describe(),
            Self::NotJson(_) => not_json(),
            Self::BadValues { first, .. } => match first.flaw {
                Flaw::Wrong(_) => wrong_value(first.key()),
                Flaw::Missing(_) => missing_key(first.key()),
                Flaw::Stray => stray_hooks(first.key()),
            },
        }
    }
}

impl Dropped {
    pub fn describe(&self) -> Text {
        match &self.cause {
            DropCause::Refused(cause) => in_file(self.place.path.file_name().unwrap_or_default(), cause.describe()),
            DropCause::NotInstalled(_) => not_installed(),
            DropCause::Delisted => delisted(),
            DropCause::ReservedName => reserved_name(),
            DropCause::NoFolder => no_folder(),
            DropCause::TwoDefinitions => two_definitions(),
            DropCause::Needs(other) => needs(other),
            DropCause::Untrusted => untrusted(),
            DropCause::NameTaken(other) => name_taken(other),
        }
    }
}

messages! {
    pub launch() { en: "loads at launch", ko: "시작 시 로드됨", ja: "起動時に読み込み", zh: "启动时加载" }
    pub unscoped() {
        en: "a rule without `paths`",
        ko: "`paths`가 없는 규칙",
        ja: "`paths` のないルール",
        zh: "没有 `paths` 的规则",
    }
    pub scoped(patterns) {
        en: "loads for {patterns}",
        ko: "{patterns}에 해당할 때 로드됨",
        ja: "{patterns} に一致すると読み込み",
        zh: "匹配 {patterns} 时加载",
    }
    pub memory(lines) {
        en: "auto memory, up to {lines} lines",
        ko: "자동 메모리, 최대 {lines}줄",
        ja: "自動メモリ、最大 {lines} 行",
        zh: "自动记忆，最多 {lines} 行",
    }
    pub memory_cut(line) {
        en: "auto memory, cut before line {line}",
        ko: "자동 메모리, {line}번째 줄 앞에서 잘림",
        ja: "自動メモリ、{line} 行目の手前で打ち切り",
        zh: "自动记忆，在第 {line} 行之前截断",
    }
    pub style() {
        en: "the selected output style",
        ko: "선택된 출력 스타일",
        ja: "選択中の出力スタイル",
        zh: "当前选用的输出样式",
    }
    pub listed() {
        en: "listed with its description",
        ko: "설명과 함께 목록에 표시됨",
        ja: "説明付きで一覧に掲載",
        zh: "连同描述一起列出",
    }
    pub name_only() {
        en: "listed by name, by skillOverrides",
        ko: "skillOverrides에 따라 이름만 표시됨",
        ja: "skillOverrides により名前のみ掲載",
        zh: "按 skillOverrides 设置仅列出名称",
    }
    pub over_budget() {
        en: "listed by name: the listing is over budget",
        ko: "이름만 표시됨: 목록 예산 초과",
        ja: "名前のみ掲載: 一覧が予算を超過",
        zh: "仅列出名称：列表超出预算",
    }
    pub body() {
        en: "loads when it is called",
        ko: "호출 시 로드됨",
        ja: "呼び出し時に読み込み",
        zh: "调用时加载",
    }
    pub manual() {
        en: "not listed: only you can call it",
        ko: "목록에 없음: 직접 호출만 가능",
        ja: "一覧に非掲載: 手動でのみ呼び出し可能",
        zh: "未列出：只能手动调用",
    }
    pub prompt() {
        en: "loads when it is spawned",
        ko: "에이전트 실행 시 로드됨",
        ja: "エージェントの起動時に読み込み",
        zh: "智能体启动时加载",
    }
    pub off() {
        en: "switched off in the settings",
        ko: "설정에서 비활성화됨",
        ja: "設定で無効化されています",
        zh: "已在设置中关闭",
    }
    switched_off_by(name) {
        en: "switched off by {name}",
        ko: "{name} 설정으로 비활성화됨",
        ja: "{name} により無効化されています",
        zh: "已被 {name} 关闭",
    }
    tool_denied(tool) {
        en: "not listed: the {tool} tool is denied",
        ko: "목록에 없음: {tool} 도구가 거부됨",
        ja: "一覧に非掲載: {tool} ツールが拒否されています",
        zh: "未列出：{tool} 工具已被拒绝",
    }
    session_agent_lacks(agent, tool) {
        en: "not listed: the session runs as {agent}, which lacks {tool}",
        ko: "목록에 없음: 세션이 {tool} 권한이 없는 {agent} 에이전트로 실행됨",
        ja: "一覧に非掲載: セッションは {tool} を持たない {agent} として動作します",
        zh: "未列出：会话以 {agent} 身份运行，而它没有 {tool}",
    }
    pub not_spawnable() {
        en: "not among those that the session's agent may spawn",
        ko: "세션 에이전트가 실행할 수 있는 목록에 없음",
        ja: "セッションのエージェントが起動できる対象に含まれていません",
        zh: "不在会话智能体可启动的范围内",
    }
    pub session_agent() {
        en: "the session runs as this agent",
        ko: "세션이 이 에이전트로 실행됨",
        ja: "セッションはこのエージェントとして動作します",
        zh: "会话以此智能体身份运行",
    }
    pub initial_prompt() {
        en: "the first message of the session's agent",
        ko: "세션 에이전트의 첫 메시지",
        ja: "セッションのエージェントの最初のメッセージ",
        zh: "会话智能体的第一条消息",
    }
    pub agent_memory(agent) {
        en: "the memory of the agent {agent}",
        ko: "{agent} 에이전트의 메모리",
        ja: "エージェント {agent} のメモリ",
        zh: "智能体 {agent} 的记忆",
    }
    pub forced_style() {
        en: "the output style that its plugin forces",
        ko: "플러그인이 강제하는 출력 스타일",
        ja: "プラグインが強制する出力スタイル",
        zh: "插件强制使用的输出样式",
    }
    style_misnamed(name, chosen) {
        en: "its name is \"{name}\", but outputStyle says \"{chosen}\"",
        ko: "이름은 \"{name}\"인데 outputStyle은 \"{chosen}\"임",
        ja: "名前は「{name}」ですが、outputStyle は「{chosen}」です",
        zh: "它的名称是“{name}”，但 outputStyle 写的是“{chosen}”",
    }
    above_repository() {
        en: "it is above the repository's root, where Claude Code stops looking",
        ko: "Claude Code가 탐색을 멈추는 저장소 루트보다 위에 있음",
        ja: "Claude Code が探索をやめるリポジトリのルートより上にあります",
        zh: "位于仓库根目录之上，Claude Code 不会继续向上查找",
    }
    plugin_dropped(cause) {
        en: "its plugin is dropped: {cause}",
        ko: "플러그인이 제외됨: {cause}",
        ja: "プラグインが読み込まれません: {cause}",
        zh: "其插件被丢弃：{cause}",
    }
    no_meta() {
        en: "it does not start with a plain `export const meta` that has a name and a description",
        ko: "name과 description이 있는 리터럴 `export const meta`로 시작하지 않음",
        ja: "name と description を持つリテラルの `export const meta` で始まっていません",
        zh: "开头不是含有 name 和 description 的字面量 `export const meta`",
    }
    reserved() {
        en: "the folder `synced` is kept for the skills of claude.ai",
        ko: "`synced` 폴더는 claude.ai 스킬용으로 예약됨",
        ja: "`synced` フォルダーは claude.ai のスキル用に予約されています",
        zh: "`synced` 文件夹保留给 claude.ai 的技能使用",
    }
    misread(version) {
        en: "before Claude Code {version}, such frontmatter cannot be read with CRLF line ends",
        ko: "Claude Code {version} 이전에는 CRLF 줄 바꿈의 이런 프런트매터를 읽지 못함",
        ja: "Claude Code {version} より前は、改行が CRLF のこの種のフロントマターを読めません",
        zh: "在 Claude Code {version} 之前，无法读取使用 CRLF 换行的此类 frontmatter",
    }
    pub denied() {
        en: "denied in permissions",
        ko: "permissions에서 거부됨",
        ja: "permissions で拒否されています",
        zh: "已在 permissions 中拒绝",
    }
    pub shadowed(file) {
        en: "{file} has the same name",
        ko: "{file} 파일과 이름이 같음",
        ja: "{file} と同じ名前です",
        zh: "与 {file} 同名",
    }
    too_deep(hops) {
        en: "it is more than {hops} imports deep",
        ko: "임포트 깊이가 {hops}단계를 초과함",
        ja: "インポートの深さが {hops} 段を超えています",
        zh: "导入深度超过 {hops} 层",
    }
    not_approved() {
        en: "it is outside the launch directory, and not approved",
        ko: "시작 디렉터리 밖에 있고 승인되지 않음",
        ja: "起動ディレクトリの外にあり、承認されていません",
        zh: "位于启动目录之外，且未获批准",
    }
    not_text() {
        en: "files of this type are not imported",
        ko: "임포트되지 않는 파일 형식임",
        ja: "この種類のファイルはインポートされません",
        zh: "此类文件不会被导入",
    }
    folder() {
        en: "it is a folder",
        ko: "파일이 아닌 폴더임",
        ja: "ファイルではなくフォルダーです",
        zh: "这是一个文件夹",
    }
    excluded() {
        en: "it matches claudeMdExcludes",
        ko: "claudeMdExcludes와 일치함",
        ja: "claudeMdExcludes に一致します",
        zh: "与 claudeMdExcludes 匹配",
    }
    read_denied() {
        en: "a rule in permissions.deny forbids reading it",
        ko: "permissions.deny의 규칙이 읽기를 금지함",
        ja: "permissions.deny のルールで読み取りが禁止されています",
        zh: "permissions.deny 中的规则禁止读取它",
    }
    spaced() {
        en: "its import ends at the space in the path",
        ko: "임포트가 경로의 공백에서 끝남",
        ja: "インポートがパス内の空白で途切れています",
        zh: "导入在路径中的空格处中断",
    }
    punctuated(version) {
        en: "before Claude Code {version}, the punctuation after an import is part of the path",
        ko: "Claude Code {version} 이전에는 임포트 뒤의 문장 부호가 경로에 포함됨",
        ja: "Claude Code {version} より前は、インポート直後の句読点がパスの一部になります",
        zh: "在 Claude Code {version} 之前，导入后的标点会被当作路径的一部分",
    }
    agents_md_unknown(version) {
        en: "Claude Code reads AGENTS.md only from version {version}",
        ko: "Claude Code는 {version} 버전부터 AGENTS.md를 읽음",
        ja: "Claude Code が AGENTS.md を読むのはバージョン {version} 以降です",
        zh: "Claude Code 从 {version} 版起才读取 AGENTS.md",
    }
    agents_md_off() {
        en: "AGENTS.md is switched off in the settings",
        ko: "설정에서 AGENTS.md가 비활성화됨",
        ja: "設定で AGENTS.md が無効化されています",
        zh: "设置中已关闭 AGENTS.md",
    }
    beside_worktree() {
        en: "a worktree gets nothing from the checkout or bare repository around it",
        ko: "워크트리는 자신을 둘러싼 체크아웃이나 베어 저장소의 파일을 로드하지 않음",
        ja: "ワークツリーは、外側のチェックアウトやベアリポジトリのファイルを読み込みません",
        zh: "工作树不会加载其外层检出或裸仓库中的文件",
    }
    superseded() {
        en: "there is a CLAUDE.md, which takes its place",
        ko: "CLAUDE.md가 있어 그 파일이 대신 로드됨",
        ja: "CLAUDE.md があり、そちらが優先されます",
        zh: "已被现有的 CLAUDE.md 取代",
    }
    flat() {
        en: "it is a flat file, not a folder with a SKILL.md",
        ko: "SKILL.md가 있는 폴더가 아닌 단일 파일임",
        ja: "SKILL.md を含むフォルダーではなく、単独のファイルです",
        zh: "这是单个文件，而不是包含 SKILL.md 的文件夹",
    }
    wrong_case() {
        en: "the file must be called SKILL.md, in capitals",
        ko: "파일 이름은 대문자로 SKILL.md여야 함",
        ja: "ファイル名は大文字で SKILL.md とする必要があります",
        zh: "文件名必须是大写的 SKILL.md",
    }
    nested() {
        en: "it is more than one folder deep",
        ko: "폴더 깊이가 한 단계를 초과함",
        ja: "フォルダーの深さが 1 階層を超えています",
        zh: "文件夹嵌套超过一层",
    }
    pub no_frontmatter() {
        en: "it has no frontmatter",
        ko: "프런트매터가 없음",
        ja: "フロントマターがありません",
        zh: "没有 frontmatter",
    }
    bad_frontmatter() {
        en: "its frontmatter cannot be read",
        ko: "프런트매터를 읽을 수 없음",
        ja: "フロントマターを読み取れません",
        zh: "无法读取 frontmatter",
    }
    no_name() { en: "it has no name", ko: "name이 없음", ja: "name がありません", zh: "缺少 name" }
    bad_name() {
        en: "its name has a colon or starts with a hyphen",
        ko: "name에 콜론이 있거나 하이픈으로 시작함",
        ja: "name がコロンを含むか、ハイフンで始まっています",
        zh: "name 含有冒号或以连字符开头",
    }
    no_description() {
        en: "it has no description",
        ko: "description이 없음",
        ja: "description がありません",
        zh: "缺少 description",
    }
    bad_hooks() {
        en: "its `hooks` are malformed",
        ko: "`hooks`의 형식이 잘못됨",
        ja: "`hooks` の形式が正しくありません",
        zh: "`hooks` 格式不正确",
    }
    pub empty() { en: "it has no text", ko: "내용이 없음", ja: "内容が空", zh: "没有内容" }

    fault_absent() { en: "it does not exist", ko: "존재하지 않음", ja: "存在しません", zh: "不存在" }
    fault_dead_link() {
        en: "the link leads nowhere",
        ko: "링크 대상이 없음",
        ja: "リンク先がありません",
        zh: "链接目标不存在",
    }
    fault_link_loop() {
        en: "the links form a loop",
        ko: "링크가 순환함",
        ja: "リンクが循環しています",
        zh: "链接形成循环",
    }
    fault_not_a_file() {
        en: "it is not a regular file",
        ko: "일반 파일이 아님",
        ja: "通常のファイルではありません",
        zh: "不是常规文件",
    }
    fault_name_not_utf8() {
        en: "its name is not UTF-8",
        ko: "이름이 UTF-8이 아님",
        ja: "名前が UTF-8 ではありません",
        zh: "名称不是 UTF-8 编码",
    }
    fault_too_large(mebibytes) {
        en: "it is over {mebibytes} MiB",
        ko: "{mebibytes} MiB를 초과함",
        ja: "{mebibytes} MiB を超えています",
        zh: "超过 {mebibytes} MiB",
    }
    fault_too_many(limit) {
        en: "it has more than {limit} entries",
        ko: "항목이 {limit}개를 초과함",
        ja: "エントリが {limit} 件を超えています",
        zh: "条目超过 {limit} 个",
    }
    fault_denied() { en: "permission denied", ko: "권한 없음", ja: "アクセス権限がありません", zh: "权限不足" }
    fault_io(cause) {
        en: "reading failed ({cause})",
        ko: "읽기 실패 ({cause})",
        ja: "読み取りに失敗しました（{cause}）",
        zh: "读取失败（{cause}）",
    }

    git_ignored() {
        en: "skills in a folder that git ignores are not found",
        ko: "git이 무시하는 폴더의 스킬은 발견되지 않음",
        ja: "git が無視するフォルダー内のスキルは見つけられません",
        zh: "git 忽略的文件夹中的技能不会被发现",
    }
    launch_only() {
        en: "it loads only when Claude Code starts in its package",
        ko: "Claude Code를 해당 패키지에서 시작할 때만 로드됨",
        ja: "Claude Code をそのパッケージで起動したときだけ読み込まれます",
        zh: "只有在其所在的包中启动 Claude Code 时才会加载",
    }

    not_json() {
        en: "it is not strict JSON",
        ko: "엄격한 JSON 형식이 아님",
        ja: "厳密な JSON ではありません",
        zh: "不是严格的 JSON",
    }
    wrong_value(key) {
        en: "`{key}` has a value that is not allowed",
        ko: "`{key}`의 값이 허용되지 않음",
        ja: "`{key}` の値は使えません",
        zh: "`{key}` 的值不被允许",
    }
    missing_key(key) { en: "`{key}` is missing", ko: "`{key}`가 없음", ja: "`{key}` がありません", zh: "缺少 `{key}`" }
    stray_hooks(key) {
        en: "`{key}` holds hooks in the wrong place",
        ko: "`{key}`의 훅 위치가 잘못됨",
        ja: "`{key}` のフックは場所が違います",
        zh: "`{key}` 中的钩子位置不对",
    }

    in_file(file, cause) { en: "in {file}, {cause}", ko: "{file}에서 {cause}", ja: "{file} で、{cause}", zh: "在 {file} 中，{cause}" }
    not_installed() {
        en: "it is enabled, but not installed for this project",
        ko: "활성화되어 있지만 이 프로젝트에 설치되지 않음",
        ja: "有効ですが、このプロジェクトにはインストールされていません",
        zh: "已启用，但未为此项目安装",
    }
    delisted() {
        en: "no marketplace that you have lists it",
        ko: "추가된 마켓플레이스의 목록에 없음",
        ja: "追加済みのマーケットプレイスに載っていません",
        zh: "已添加的市场中没有列出它",
    }
    reserved_name() {
        en: "its marketplace has a name that is reserved for Anthropic's own repositories",
        ko: "마켓플레이스 이름이 Anthropic 저장소 전용으로 예약되어 있음",
        ja: "マーケットプレイスの名前が Anthropic のリポジトリ用に予約されています",
        zh: "其市场名称是为 Anthropic 自己的仓库保留的",
    }
    no_folder() {
        en: "its `source` is not a folder of the marketplace",
        ko: "`source`가 마켓플레이스 안의 폴더가 아님",
        ja: "`source` がマーケットプレイス内のフォルダーではありません",
        zh: "`source` 不是市场中的文件夹",
    }
    two_definitions() {
        en: "its entry has `strict: false` and components, and it also has a plugin.json",
        ko: "항목에 `strict: false`와 구성 요소가 있는데 plugin.json도 있음",
        ja: "エントリに `strict: false` とコンポーネントがあり、plugin.json もあります",
        zh: "其条目含有 `strict: false` 和组件，同时又有 plugin.json",
    }
    needs(other) {
        en: "it needs {other}, which is missing",
        ko: "필요한 {other} 플러그인이 없음",
        ja: "必要な {other} がありません",
        zh: "缺少它依赖的 {other}",
    }
    untrusted() {
        en: "a project's plugin loads only once you trust the folder",
        ko: "프로젝트의 플러그인은 폴더를 신뢰한 뒤에만 로드됨",
        ja: "プロジェクトのプラグインは、フォルダーを信頼した後にのみ読み込まれます",
        zh: "项目中的插件只有在你信任该文件夹后才会加载",
    }
    name_taken(other) { en: "{other} has the same name", ko: "{other} 플러그인과 이름이 같음", ja: "{other} と同じ名前です", zh: "与 {other} 同名" }
}
