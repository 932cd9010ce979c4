//! What the rules say.

ctxc_common::messages! {
    pub claude_md_size() {
        en: "CLAUDE.md size",
        ko: "CLAUDE.md 크기",
        ja: "CLAUDE.md のサイズ",
        zh: "CLAUDE.md 大小",
    }
    pub claude_md_size_found(lines, limit) {
        en: "{lines} lines load with every request; the target is {limit}.",
        ko: "요청마다 {lines}줄이 로드됩니다. 목표는 {limit}줄 이하입니다.",
        ja: "リクエストごとに {lines} 行が読み込まれます。目標は {limit} 行以下です。",
        zh: "每次请求都会加载 {lines} 行，目标是不超过 {limit} 行。",
    }
    pub claude_md_size_fix() {
        en: "Move what only some tasks need into skills or rules with `paths`.",
        ko: "일부 작업에만 필요한 내용은 스킬이나 `paths`를 지정한 규칙으로 옮기세요.",
        ja: "一部のタスクにだけ必要な内容は、スキルか `paths` 付きのルールに移してください。",
        zh: "将仅部分任务需要的内容移到技能或带 `paths` 的规则中。",
    }
    pub claude_md_size_fix_section(title, line) {
        en: "Move what only some tasks need into skills or rules with `paths`. The largest section is \"{title}\" (line {line}).",
        ko: "일부 작업에만 필요한 내용은 스킬이나 `paths`를 지정한 규칙으로 옮기세요. 가장 큰 섹션은 \"{title}\"({line}번째 줄)입니다.",
        ja: "一部のタスクにだけ必要な内容は、スキルか `paths` 付きのルールに移してください。最大のセクションは「{title}」（{line} 行目）です。",
        zh: "将仅部分任务需要的内容移到技能或带 `paths` 的规则中。最大的章节是“{title}”（第 {line} 行）。",
    }
    pub always_on_tokens() {
        en: "Always-on tokens",
        ko: "상시 로드 토큰",
        ja: "常時読み込みトークン",
        zh: "常驻 token",
    }
    pub always_on_tokens_reason(tokens, limit) {
        en: "{tokens} tokens of instructions (limit {limit})",
        ko: "지침 {tokens}토큰 (한도 {limit})",
        ja: "指示 {tokens} トークン（上限 {limit}）",
        zh: "指令占 {tokens} 个 token（上限 {limit}）",
    }
    pub always_on_tokens_found(tokens, limit) {
        en: "The project's instructions take {tokens} tokens in every request; the target is {limit}.",
        ko: "프로젝트 지침이 요청마다 {tokens}토큰을 차지합니다. 목표는 {limit}토큰 이하입니다.",
        ja: "プロジェクトの指示がリクエストごとに {tokens} トークンを消費します。目標は {limit} トークン以下です。",
        zh: "项目指令在每次请求中占用 {tokens} 个 token，目标是不超过 {limit} 个。",
    }
    pub always_on_tokens_fix() {
        en: "Start with the largest file: scope it with `paths`, turn it into a skill, or cut it.",
        ko: "가장 큰 파일부터 `paths`로 범위를 지정하거나, 스킬로 바꾸거나, 내용을 줄이세요.",
        ja: "最も大きいファイルから順に、`paths` で適用範囲を絞るか、スキルにするか、内容を削ってください。",
        zh: "从最大的文件入手：用 `paths` 限定范围、改为技能或精简内容。",
    }
    pub rule_size() { en: "Rule size", ko: "규칙 크기", ja: "ルールのサイズ", zh: "规则大小" }
    pub rule_size_found(lines, limit) {
        en: "This rule has {lines} lines; the target is {limit}.",
        ko: "이 규칙은 {lines}줄입니다. 목표는 {limit}줄 이하입니다.",
        ja: "このルールは {lines} 行あります。目標は {limit} 行以下です。",
        zh: "此规则有 {lines} 行，目标是不超过 {limit} 行。",
    }
    pub rule_size_fix() {
        en: "Keep the orders, and move examples and background into a skill.",
        ko: "지시 사항만 남기고 예시와 배경 설명은 스킬로 옮기세요.",
        ja: "指示だけを残し、例や背景説明はスキルに移してください。",
        zh: "只保留指令，将示例和背景说明移到技能中。",
    }
    pub rule_count() { en: "Number of rules", ko: "규칙 수", ja: "ルール数", zh: "规则数量" }
    pub rule_count_reason(count, limit) {
        en: "always-on rules: {count} (limit {limit})",
        ko: "상시 로드 규칙: {count}개 (한도 {limit})",
        ja: "常時読み込みルール: {count} 件（上限 {limit}）",
        zh: "常驻规则：{count} 条（上限 {limit}）",
    }
    pub rule_count_found(count, limit) {
        en: "{count} rules are always on; the target is {limit}.",
        ko: "규칙 {count}개가 상시 로드됩니다. 목표는 {limit}개 이하입니다.",
        ja: "{count} 件のルールが常時読み込まれます。目標は {limit} 件以下です。",
        zh: "有 {count} 条常驻规则，目标是不超过 {limit} 条。",
    }
    pub rule_count_fix() {
        en: "Give rules about certain files a `paths` field, and merge related ones.",
        ko: "특정 파일에 관한 규칙에는 `paths` 필드를 추가하고, 관련된 규칙은 합치세요.",
        ja: "特定のファイル向けのルールには `paths` フィールドを付け、関連するルールは統合してください。",
        zh: "为针对特定文件的规则添加 `paths` 字段，并合并相关规则。",
    }
    pub duplicate_section() { en: "Duplicate sections", ko: "중복 섹션", ja: "重複セクション", zh: "重复章节" }
    pub duplicate_section_reason(count) {
        en: "repeated sections: {count}",
        ko: "중복된 섹션: {count}개",
        ja: "重複しているセクション: {count} 件",
        zh: "重复章节：{count} 处",
    }
    pub duplicate_section_found(place) {
        en: "This repeats {place}.",
        ko: "{place}의 내용과 중복됩니다.",
        ja: "{place} と重複しています。",
        zh: "此处与 {place} 重复。",
    }
    pub duplicate_section_fix() {
        en: "Keep one copy.",
        ko: "하나만 남기세요.",
        ja: "1 か所だけ残してください。",
        zh: "只保留一份。",
    }
    pub progressive_disclosure() {
        en: "Progressive disclosure",
        ko: "점진적 공개",
        ja: "段階的開示",
        zh: "渐进式披露",
    }
    pub progressive_disclosure_reason(count, all) {
        en: "{count} of {all} files load on demand",
        ko: "파일 {all}개 중 {count}개가 온디맨드로 로드됨",
        ja: "{all} ファイル中 {count} 件がオンデマンド",
        zh: "{all} 个文件中有 {count} 个按需加载",
    }
    pub progressive_disclosure_found(count, all) {
        en: "Only {count} of {all} files load on demand; the target is half.",
        ko: "파일 {all}개 중 {count}개만 온디맨드로 로드됩니다. 목표는 절반 이상입니다.",
        ja: "オンデマンドで読み込まれるのは {all} ファイル中 {count} 件だけです。目標は半数以上です。",
        zh: "{all} 个文件中只有 {count} 个按需加载，目标是至少一半。",
    }
    pub progressive_disclosure_fix() {
        en: "Turn procedures into skills, and give rules about certain files a `paths` field.",
        ko: "작업 절차는 스킬로 바꾸고, 특정 파일에 관한 규칙에는 `paths` 필드를 추가하세요.",
        ja: "手順はスキルにし、特定のファイル向けのルールには `paths` フィールドを付けてください。",
        zh: "将操作流程改为技能，并为针对特定文件的规则添加 `paths` 字段。",
    }
    pub skill_size() { en: "Skill size", ko: "스킬 크기", ja: "スキルのサイズ", zh: "技能大小" }
    pub skill_size_found(lines, limit) {
        en: "All {lines} lines load on each use; the target is {limit}.",
        ko: "사용할 때마다 {lines}줄이 모두 로드됩니다. 목표는 {limit}줄 이하입니다.",
        ja: "使用するたびに {lines} 行すべてが読み込まれます。目標は {limit} 行以下です。",
        zh: "每次使用都会加载全部 {lines} 行，目标是不超过 {limit} 行。",
    }
    pub skill_size_fix() {
        en: "Move detail into references/ and link to it.",
        ko: "세부 내용은 references/ 폴더로 옮기고 링크하세요.",
        ja: "詳細は references/ に移してリンクしてください。",
        zh: "将细节移到 references/ 并添加链接。",
    }
    pub token_allocation() { en: "Token allocation", ko: "토큰 배분", ja: "トークン配分", zh: "Token 分配" }
    pub token_allocation_reason(percent, limit) {
        en: "{percent}% of tokens are always on (limit {limit}%)",
        ko: "토큰의 {percent}%가 상시 로드됨 (한도 {limit}%)",
        ja: "トークンの {percent}% が常時読み込み（上限 {limit}%）",
        zh: "常驻 token 占 {percent}%（上限 {limit}%）",
    }
    pub token_allocation_found(percent, limit) {
        en: "{percent}% of the project's tokens are always on; the target is {limit}%.",
        ko: "프로젝트 토큰의 {percent}%가 상시 로드됩니다. 목표는 {limit}% 이하입니다.",
        ja: "プロジェクトのトークンの {percent}% が常時読み込まれます。目標は {limit}% 以下です。",
        zh: "项目中常驻 token 占 {percent}%，目标是不超过 {limit}%。",
    }
    pub token_allocation_fix(tokens) {
        en: "Move about {tokens} tokens into skills or scoped rules.",
        ko: "약 {tokens}토큰을 스킬이나 범위를 지정한 규칙으로 옮기세요.",
        ja: "約 {tokens} トークンを、スキルか適用範囲を絞ったルールに移してください。",
        zh: "将约 {tokens} 个 token 移到技能或限定范围的规则中。",
    }
    pub agent_frontmatter() {
        en: "Agent frontmatter",
        ko: "에이전트 프런트매터",
        ja: "エージェントのフロントマター",
        zh: "智能体 frontmatter",
    }
    pub agent_frontmatter_reason(bad, all) {
        en: "missing or unreadable in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 누락되었거나 읽을 수 없음",
        ja: "{all} 件中 {bad} 件で欠落または読み取り不可",
        zh: "{all} 个中有 {bad} 个缺失或无法读取",
    }
    pub agent_fields() {
        en: "Agent required fields",
        ko: "에이전트 필수 필드",
        ja: "エージェントの必須フィールド",
        zh: "智能体必填字段",
    }
    pub agent_fields_reason(bad, all) {
        en: "name or description missing in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 name 또는 description 누락",
        ja: "{all} 件中 {bad} 件で name または description が欠落",
        zh: "{all} 个中有 {bad} 个缺少 name 或 description",
    }
    pub skill_frontmatter() {
        en: "Skill frontmatter",
        ko: "스킬 프런트매터",
        ja: "スキルのフロントマター",
        zh: "技能 frontmatter",
    }
    pub skill_frontmatter_reason(bad, all) {
        en: "missing or unreadable in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 누락되었거나 읽을 수 없음",
        ja: "{all} 件中 {bad} 件で欠落または読み取り不可",
        zh: "{all} 个中有 {bad} 个缺失或无法读取",
    }
    pub skill_frontmatter_found(name, cause) {
        en: "Skill {name} is listed by its first line: {cause}.",
        ko: "{name} 스킬은 목록에 설명 대신 첫 줄이 표시됩니다: {cause}.",
        ja: "スキル {name} は、説明の代わりに先頭行が一覧に載ります: {cause}。",
        zh: "技能 {name} 在列表中以首行作为描述：{cause}。",
    }
    pub skill_frontmatter_fix() {
        en: "Start the file with frontmatter that has a `description`.",
        ko: "파일 맨 앞에 `description`이 있는 프런트매터를 넣으세요.",
        ja: "ファイルの先頭に `description` を含むフロントマターを置いてください。",
        zh: "在文件开头添加包含 `description` 的 frontmatter。",
    }
    pub skill_links() { en: "Skill links", ko: "스킬 링크", ja: "スキルのリンク", zh: "技能链接" }
    pub skill_links_reason(bad, all) {
        en: "broken links: {bad} (skills: {all})",
        ko: "깨진 링크: {bad}개 (스킬: {all}개)",
        ja: "リンク切れ: {bad} 件（スキル: {all} 件）",
        zh: "失效链接：{bad} 个（技能：{all} 个）",
    }
    pub skill_links_found(target) {
        en: "{target} does not exist.",
        ko: "{target} 경로가 존재하지 않습니다.",
        ja: "{target} は存在しません。",
        zh: "{target} 不存在。",
    }
    pub skill_links_fix() {
        en: "Correct the path, add the file, or remove the link.",
        ko: "경로를 고치거나, 파일을 추가하거나, 링크를 삭제하세요.",
        ja: "パスを修正するか、ファイルを追加するか、リンクを削除してください。",
        zh: "更正路径、添加该文件或删除链接。",
    }
    pub rule_skill_pointers() {
        en: "Rules point to skills",
        ko: "규칙의 스킬 참조",
        ja: "ルールからスキルへの参照",
        zh: "规则指向技能",
    }
    pub rule_skill_pointers_reason(count, all) {
        en: "{count} of {all} rules point to a skill",
        ko: "규칙 {all}개 중 {count}개가 스킬을 참조함",
        ja: "ルール {all} 件中 {count} 件がスキルを参照",
        zh: "{all} 条规则中有 {count} 条指向技能",
    }
    pub rule_skill_pointers_found() {
        en: "This rule points to no skill.",
        ko: "이 규칙은 어떤 스킬도 참조하지 않습니다.",
        ja: "このルールはどのスキルも参照していません。",
        zh: "此规则未指向任何技能。",
    }
    pub rule_skill_pointers_fix() {
        en: "If a skill has the detail, end the rule with `> See also: /name`.",
        ko: "세부 내용이 스킬에 있다면 규칙 끝에 `> See also: /name` 줄을 추가하세요.",
        ja: "詳細がスキルにある場合は、ルールの末尾に `> See also: /name` を追加してください。",
        zh: "如果细节写在某个技能中，请在规则末尾加上 `> See also: /name`。",
    }
    pub rule_scoping() {
        en: "Conditional rule loading",
        ko: "조건부 규칙 로드",
        ja: "ルールの条件付き読み込み",
        zh: "规则按条件加载",
    }
    pub rule_scoping_reason(scoped, tokens) {
        en: "scoped rules: {scoped}; always-on rules take {tokens} tokens",
        ko: "범위 지정 규칙: {scoped}개, 상시 로드 규칙: {tokens}토큰",
        ja: "適用範囲付きルール: {scoped} 件、常時読み込みルール: {tokens} トークン",
        zh: "限定范围的规则：{scoped} 条；常驻规则占 {tokens} 个 token",
    }
    pub rule_scoping_found(tokens) {
        en: "Rules take {tokens} tokens in every request, and none is scoped.",
        ko: "규칙이 요청마다 {tokens}토큰을 차지하며, 범위를 지정한 규칙이 하나도 없습니다.",
        ja: "ルールがリクエストごとに {tokens} トークンを消費しており、適用範囲を絞ったものがありません。",
        zh: "规则在每次请求中占用 {tokens} 个 token，且均未限定范围。",
    }
    pub rule_scoping_fix() {
        en: "Add `paths` to the frontmatter of rules about certain files.",
        ko: "특정 파일에 관한 규칙의 프런트매터에 `paths`를 추가하세요.",
        ja: "特定のファイル向けのルールには、フロントマターに `paths` を追加してください。",
        zh: "在针对特定文件的规则的 frontmatter 中添加 `paths`。",
    }
    pub skill_orphan() {
        en: "Orphan skill folders",
        ko: "고립된 스킬 폴더",
        ja: "孤立したスキルフォルダー",
        zh: "孤立的技能文件夹",
    }
    pub skill_orphan_reason(bad, all) {
        en: "no SKILL.md in {bad} of {all} folders",
        ko: "폴더 {all}개 중 {bad}개에 SKILL.md 없음",
        ja: "{all} フォルダー中 {bad} 件に SKILL.md なし",
        zh: "{all} 个文件夹中有 {bad} 个缺少 SKILL.md",
    }
    pub skill_orphan_found() {
        en: "This folder has no SKILL.md, so it is not a skill.",
        ko: "이 폴더에는 SKILL.md가 없어 스킬로 인식되지 않습니다.",
        ja: "このフォルダーには SKILL.md がないため、スキルとして扱われません。",
        zh: "此文件夹没有 SKILL.md，因此不是技能。",
    }
    pub skill_orphan_fix() {
        en: "Add a SKILL.md, or start the folder's name with `_` if it only holds shared files.",
        ko: "SKILL.md를 추가하세요. 공유 파일만 담는 폴더라면 이름 앞에 `_`를 붙이세요.",
        ja: "SKILL.md を追加してください。共有ファイルだけを置くフォルダーなら、名前の先頭に `_` を付けてください。",
        zh: "添加 SKILL.md；如果文件夹只存放共享文件，请让其名称以 `_` 开头。",
    }
    pub skill_description_length() {
        en: "Skill description length",
        ko: "스킬 설명 길이",
        ja: "スキルの説明の長さ",
        zh: "技能描述长度",
    }
    pub skill_description_length_reason(limit, bad, all) {
        en: "over {limit} characters in {bad} of {all}",
        ko: "{all}개 중 {bad}개가 {limit}자 초과",
        ja: "{all} 件中 {bad} 件が {limit} 文字超",
        zh: "{all} 个中有 {bad} 个超过 {limit} 个字符",
    }
    pub agent_skills() {
        en: "Agent skill references",
        ko: "에이전트의 스킬 참조",
        ja: "エージェントのスキル参照",
        zh: "智能体的技能引用",
    }
    pub agent_skills_found(name) {
        en: "There is no skill {name} to preload.",
        ko: "미리 로드할 {name} 스킬이 없습니다.",
        ja: "事前に読み込むスキル {name} が存在しません。",
        zh: "要预加载的技能 {name} 不存在。",
    }
    pub agent_privilege() {
        en: "Agent least privilege",
        ko: "에이전트 최소 권한",
        ja: "エージェントの最小権限",
        zh: "智能体最小权限",
    }
    pub agent_privilege_reason(bad, all) {
        en: "{bad} of {all} reviewers can write",
        ko: "리뷰어 {all}개 중 {bad}개에 쓰기 권한 있음",
        ja: "レビュアー {all} 件中 {bad} 件が書き込み可能",
        zh: "{all} 个审查智能体中有 {bad} 个可写入",
    }
    pub agent_privilege_found(name, tools) {
        en: "{name} reviews, but has {tools}.",
        ko: "{name} 에이전트는 리뷰용이지만 {tools} 도구를 사용할 수 있습니다.",
        ja: "{name} はレビュー用ですが、{tools} を使用できます。",
        zh: "{name} 用于审查，却拥有 {tools}。",
    }
    pub agent_privilege_inherits(name) {
        en: "{name} reviews, but inherits every tool, including those that write.",
        ko: "{name} 에이전트는 리뷰용이지만 쓰기 도구를 포함한 모든 도구를 상속합니다.",
        ja: "{name} はレビュー用ですが、書き込み用を含むすべてのツールを継承しています。",
        zh: "{name} 用于审查，却继承了包括写入工具在内的所有工具。",
    }
    pub agent_privilege_fix() {
        en: "List only tools that read, such as `tools: Read, Grep, Glob`. `memory` also grants Write and Edit.",
        ko: "`tools: Read, Grep, Glob`처럼 읽기 도구만 지정하세요. `memory`도 Write와 Edit 권한을 부여합니다.",
        ja: "`tools: Read, Grep, Glob` のように、読み取り用のツールだけを指定してください。`memory` を指定した場合も Write と Edit が付与されます。",
        zh: "只列出只读工具，例如 `tools: Read, Grep, Glob`。`memory` 也会授予 Write 和 Edit。",
    }
    pub rule_keywords() {
        en: "Rule enforcement keywords",
        ko: "규칙 강제 키워드",
        ja: "ルールの強制キーワード",
        zh: "规则强制性关键词",
    }
    pub rule_keywords_reason(count, all) {
        en: "{count} of {all} rules use must, should, never or always",
        ko: "규칙 {all}개 중 {count}개가 반드시, 금지, 절대, 항상 등을 사용함",
        ja: "ルール {all} 件中 {count} 件が「必ず」「禁止」「べき」「常に」などを使用",
        zh: "{all} 条规则中有 {count} 条使用“必须”“禁止”“应该”“始终”等词",
    }
    pub rule_keywords_found() {
        en: "No rule says must, should, never or always.",
        ko: "반드시, 금지, 절대, 항상 같은 표현을 쓰는 규칙이 없습니다.",
        ja: "「必ず」「禁止」「べき」「常に」などを使っているルールがありません。",
        zh: "没有规则使用“必须”“禁止”“应该”“始终”等词。",
    }
    pub rule_keywords_fix() {
        en: "Word what is binding with MUST or NEVER.",
        ko: "꼭 지켜야 할 내용은 \"반드시\" 또는 \"금지\"로 표현하세요.",
        ja: "厳守すべき内容は「必ず」や「禁止」を使って書いてください。",
        zh: "用“必须”或“禁止”表述强制要求。",
    }
    pub claude_md_skills() {
        en: "CLAUDE.md and skills in sync",
        ko: "CLAUDE.md와 스킬 동기화",
        ja: "CLAUDE.md とスキルの整合性",
        zh: "CLAUDE.md 与技能保持同步",
    }
    pub memory_size() {
        en: "Auto memory size",
        ko: "자동 메모리 크기",
        ja: "自動メモリのサイズ",
        zh: "自动记忆大小",
    }
    pub memory_size_reason(lines, line_limit, characters, character_limit) {
        en: "{lines} of {line_limit} lines, {characters} of {character_limit} characters",
        ko: "{line_limit}줄 중 {lines}줄, {character_limit}자 중 {characters}자",
        ja: "{line_limit} 行中 {lines} 行、{character_limit} 文字中 {characters} 文字",
        zh: "{lines}/{line_limit} 行，{characters}/{character_limit} 个字符",
    }
    pub memory_size_absent() {
        en: "no auto memory",
        ko: "자동 메모리 없음",
        ja: "自動メモリなし",
        zh: "没有自动记忆",
    }
    pub agent_model() {
        en: "Agent model specified",
        ko: "에이전트 모델 지정",
        ja: "エージェントのモデル指定",
        zh: "智能体模型指定",
    }
    pub agent_model_reason(bad, all) {
        en: "no model in {bad} of {all}",
        ko: "{all}개 중 {bad}개에서 모델 미지정",
        ja: "{all} 件中 {bad} 件でモデル未指定",
        zh: "{all} 个中有 {bad} 个未指定模型",
    }
    pub agent_model_found(name) {
        en: "{name} names no model, so it runs on the session's.",
        ko: "{name} 에이전트는 모델을 지정하지 않아 세션의 모델로 실행됩니다.",
        ja: "{name} はモデルを指定していないため、セッションのモデルで実行されます。",
        zh: "{name} 未指定模型，因此使用会话的模型运行。",
    }
    pub agent_model_fix(model) {
        en: "Add `model: {model}`.",
        ko: "`model: {model}` 줄을 추가하세요.",
        ja: "`model: {model}` を追加してください。",
        zh: "添加 `model: {model}`。",
    }
    pub context_saving() { en: "Context saving", ko: "컨텍스트 절약", ja: "コンテキストの節約", zh: "上下文节省" }
    pub context_saving_both() {
        en: "a scratch folder, and an instruction to use it",
        ko: "스크래치 폴더와 사용 지침이 모두 있음",
        ja: "スクラッチフォルダーと、それを使う指示あり",
        zh: "有暂存文件夹，也有使用它的指令",
    }
    pub context_saving_folder_only() {
        en: "a scratch folder, but no instruction to use it",
        ko: "스크래치 폴더는 있지만 사용 지침이 없음",
        ja: "スクラッチフォルダーはあるが、使う指示なし",
        zh: "有暂存文件夹，但没有使用它的指令",
    }
    pub context_saving_instruction_only() {
        en: "an instruction, but no scratch folder",
        ko: "지침은 있지만 스크래치 폴더가 없음",
        ja: "指示はあるが、スクラッチフォルダーなし",
        zh: "有指令，但没有暂存文件夹",
    }
    pub context_saving_neither() {
        en: "no scratch folder, and no instruction to use one",
        ko: "스크래치 폴더와 사용 지침이 모두 없음",
        ja: "スクラッチフォルダーも、使う指示もなし",
        zh: "既没有暂存文件夹，也没有使用它的指令",
    }
    pub context_saving_found(state) {
        en: "Long output has nowhere to go: {state}.",
        ko: "긴 출력을 보관할 곳이 없습니다: {state}.",
        ja: "長い出力の保存先がありません: {state}。",
        zh: "较长的输出无处存放：{state}。",
    }
    pub context_saving_fix_instruction() {
        en: "Add the line \"Save long command output to .claude/scratch/\".",
        ko: "\"긴 명령 출력은 .claude/scratch/ 폴더에 저장하세요\"라는 줄을 추가하세요.",
        ja: "「長いコマンド出力は .claude/scratch/ に保存する」という行を追加してください。",
        zh: "添加一行“将较长的命令输出保存到 .claude/scratch/”。",
    }
    pub context_saving_fix_folder() {
        en: "Add .claude/scratch/ to .gitignore.",
        ko: ".gitignore에 .claude/scratch/ 경로를 추가하세요.",
        ja: ".gitignore に .claude/scratch/ を追加してください。",
        zh: "将 .claude/scratch/ 添加到 .gitignore。",
    }
    pub context_saving_fix_both(file) {
        en: "Add .claude/scratch/ to .gitignore, and the line \"Save long command output to .claude/scratch/\" to {file}.",
        ko: ".gitignore에 .claude/scratch/ 경로를 추가하고, {file} 파일에 \"긴 명령 출력은 .claude/scratch/ 폴더에 저장하세요\"라는 줄을 추가하세요.",
        ja: ".gitignore に .claude/scratch/ を、{file} に「長いコマンド出力は .claude/scratch/ に保存する」という行を追加してください。",
        zh: "将 .claude/scratch/ 添加到 .gitignore，并在 {file} 中添加一行“将较长的命令输出保存到 .claude/scratch/”。",
    }
    pub agent_model_cost() {
        en: "Agent model cost",
        ko: "에이전트 모델 비용",
        ja: "エージェントのモデルコスト",
        zh: "智能体模型成本",
    }
    pub agent_model_cost_reason(count, limit) {
        en: "Opus-tier agents: {count} (limit {limit})",
        ko: "Opus급 에이전트: {count}개 (한도 {limit})",
        ja: "Opus クラスのエージェント: {count} 件（上限 {limit}）",
        zh: "Opus 级智能体：{count} 个（上限 {limit}）",
    }
    pub agent_model_cost_found(count, names) {
        en: "{count} agents run on the Opus tier, at five times the price of Sonnet: {names}.",
        ko: "에이전트 {count}개가 Sonnet의 5배 가격인 Opus급 모델로 실행됩니다: {names}.",
        ja: "{count} 件のエージェントが、Sonnet の 5 倍の料金の Opus クラスで実行されます: {names}。",
        zh: "有 {count} 个智能体使用 Opus 级模型，价格是 Sonnet 的五倍：{names}。",
    }
    pub agent_model_cost_fix(limit) {
        en: "Keep Opus for the {limit} that need it most.",
        ko: "Opus는 가장 필요한 {limit}개에만 사용하세요.",
        ja: "Opus は最も必要な {limit} 件に絞ってください。",
        zh: "只为最需要的 {limit} 个保留 Opus。",
    }
    pub cross_references() { en: "Cross-references", ko: "상호 참조", ja: "相互参照", zh: "交叉引用" }
    pub cross_references_reason(bad, all) {
        en: "{bad} of {all} references are broken",
        ko: "참조 {all}개 중 {bad}개가 깨짐",
        ja: "参照 {all} 件中 {bad} 件が無効",
        zh: "{all} 处引用中有 {bad} 处失效",
    }
    pub cross_references_found(name) {
        en: "There is no skill or command /{name}.",
        ko: "/{name} 스킬 또는 명령이 없습니다.",
        ja: "/{name} というスキルやコマンドは存在しません。",
        zh: "不存在名为 /{name} 的技能或命令。",
    }
    pub cross_references_fix() {
        en: "Add it or remove the mention. If it lives outside the repository, list it under `external` in .ctxc.toml.",
        ko: "해당 항목을 추가하거나 언급을 삭제하세요. 저장소 밖에 있다면 .ctxc.toml의 `external`에 등록하세요.",
        ja: "追加するか、この記述を削除してください。リポジトリの外にある場合は、.ctxc.toml の `external` に登録してください。",
        zh: "添加该项或删除此引用。如果它位于仓库之外，请将其列入 .ctxc.toml 的 `external`。",
    }
    pub cross_references_fix_typo(name) {
        en: "Did you mean {name}?",
        ko: "혹시 {name}의 오타인가요?",
        ja: "{name} の誤りではありませんか？",
        zh: "是否想写 {name}？",
    }
    pub rule_scope_ignored() {
        en: "Rule scope is ignored",
        ko: "규칙 범위가 무시됨",
        ja: "ルールの適用範囲が無視される",
        zh: "规则范围被忽略",
    }
    pub rule_scope_ignored_found(cause) {
        en: "This rule is meant to be scoped, but is always on: {cause}.",
        ko: "범위를 지정하려 한 규칙이지만 상시 로드됩니다: {cause}.",
        ja: "このルールは適用範囲を絞る意図で書かれていますが、常時読み込まれます: {cause}。",
        zh: "此规则本应限定范围，却始终加载：{cause}。",
    }
    pub rule_scope_ignored_key(key) {
        en: "Claude Code ignores `{key}`",
        ko: "Claude Code가 `{key}` 필드를 무시함",
        ja: "Claude Code は `{key}` を無視します",
        zh: "Claude Code 会忽略 `{key}`",
    }
    pub import_missing() {
        en: "Import not found",
        ko: "임포트 대상 없음",
        ja: "インポート先が見つからない",
        zh: "找不到导入文件",
    }
    pub import_missing_found(target) {
        en: "@{target} does not exist, so nothing is imported.",
        ko: "@{target} 경로가 존재하지 않아 아무것도 임포트되지 않습니다.",
        ja: "@{target} が存在しないため、何もインポートされません。",
        zh: "@{target} 不存在，因此未导入任何内容。",
    }
    pub import_missing_fix() {
        en: "Correct the path, which starts from this file's folder, or remove the import.",
        ko: "이 파일이 있는 폴더를 기준으로 경로를 고치거나 임포트를 삭제하세요.",
        ja: "このファイルのフォルダーを起点にパスを修正するか、インポートを削除してください。",
        zh: "更正路径（相对于此文件所在的文件夹），或删除该导入。",
    }
    pub import_missing_fix_meant(paths) {
        en: "Write {paths}",
        ko: "다음과 같이 쓰세요: {paths}",
        ja: "次のように書いてください: {paths}",
        zh: "改写为 {paths}",
    }
    pub import_skipped() {
        en: "Import is skipped",
        ko: "임포트를 건너뜀",
        ja: "インポートがスキップされる",
        zh: "导入被跳过",
    }
    pub import_skipped_found(target, cause) {
        en: "{target} does not load: {cause}.",
        ko: "{target} 경로는 로드되지 않습니다: {cause}.",
        ja: "{target} は読み込まれません: {cause}。",
        zh: "{target} 不会加载：{cause}。",
    }
    pub import_skipped_fix_depth() {
        en: "Import it from a file that is fewer imports deep.",
        ko: "임포트 단계가 더 얕은 파일에서 임포트하세요.",
        ja: "インポートの階層がより浅いファイルからインポートしてください。",
        zh: "从导入层级更浅的文件中导入。",
    }
    pub import_skipped_fix_approve() {
        en: "Approve outside imports when Claude Code asks, or move the file into the launch directory.",
        ko: "Claude Code가 물어볼 때 외부 임포트를 승인하거나, 파일을 시작 디렉터리 안으로 옮기세요.",
        ja: "Claude Code に確認されたら外部インポートを承認するか、ファイルを起動ディレクトリ内に移してください。",
        zh: "在 Claude Code 询问时批准外部导入，或将文件移到启动目录内。",
    }
    pub import_skipped_fix_type() {
        en: "Import a text file, or name the path without `@`.",
        ko: "텍스트 파일을 임포트하거나, `@` 없이 경로만 적으세요.",
        ja: "テキストファイルをインポートするか、`@` を付けずにパスを書いてください。",
        zh: "改为导入文本文件，或只写路径、不加 `@`。",
    }
    pub skill_not_loaded() {
        en: "Skill does not load",
        ko: "스킬이 로드되지 않음",
        ja: "スキルが読み込まれない",
        zh: "技能未加载",
    }
    pub skill_not_loaded_found(name, cause) {
        en: "{name} never loads: {cause}.",
        ko: "{name} 스킬은 로드되지 않습니다: {cause}.",
        ja: "{name} は読み込まれません: {cause}。",
        zh: "{name} 永远不会加载：{cause}。",
    }
    pub skill_not_loaded_fix(path) {
        en: "Move it to {path}.",
        ko: "{path} 위치로 옮기세요.",
        ja: "{path} に移動してください。",
        zh: "将其移到 {path}。",
    }
    pub agent_not_loaded() {
        en: "Agent does not load",
        ko: "에이전트가 로드되지 않음",
        ja: "エージェントが読み込まれない",
        zh: "智能体未加载",
    }
    pub agent_not_loaded_found(cause) {
        en: "Claude Code skips this file: {cause}.",
        ko: "Claude Code가 이 파일을 건너뜁니다: {cause}.",
        ja: "Claude Code はこのファイルをスキップします: {cause}。",
        zh: "Claude Code 会跳过此文件：{cause}。",
    }
    pub agent_not_loaded_fix_frontmatter() {
        en: "Add frontmatter with `name` and `description`, or move the file if it is not an agent.",
        ko: "`name`과 `description`이 있는 프런트매터를 추가하세요. 에이전트가 아니라면 파일을 다른 곳으로 옮기세요.",
        ja: "`name` と `description` を含むフロントマターを追加してください。エージェントでなければ、ファイルを別の場所に移してください。",
        zh: "添加包含 `name` 和 `description` 的 frontmatter；如果它不是智能体，请移走该文件。",
    }
    pub agent_not_loaded_fix_name() {
        en: "Set `name` to lower-case words joined by hyphens.",
        ko: "`name`은 소문자 단어를 하이픈으로 이어서 지정하세요.",
        ja: "`name` は小文字の単語をハイフンでつないだ形にしてください。",
        zh: "将 `name` 设为用连字符连接的小写单词。",
    }
    pub agent_not_loaded_fix_description() {
        en: "Add a `description` that says when to use the agent.",
        ko: "에이전트를 언제 사용하는지 설명하는 `description`을 추가하세요.",
        ja: "エージェントをいつ使うかを示す `description` を追加してください。",
        zh: "添加 `description`，说明何时使用该智能体。",
    }
    pub description_cut() {
        en: "Description is cut",
        ko: "설명이 잘림",
        ja: "説明が途中で切れる",
        zh: "描述被截断",
    }
    pub description_cut_comment() {
        en: "The description ends at \" #\", which starts a YAML comment.",
        ko: "설명이 YAML 주석의 시작인 \" #\"에서 끝납니다.",
        ja: "説明は、YAML コメントの開始を示す \" #\" で終わってしまいます。",
        zh: "描述在 \" #\" 处结束，因为它是 YAML 注释的开头。",
    }
    pub description_cut_fence() {
        en: "The frontmatter ends at a \"---\" inside a line, and takes the rest of the description with it.",
        ko: "줄 중간의 \"---\"에서 프런트매터가 끝나 설명의 나머지가 사라집니다.",
        ja: "行の途中の \"---\" でフロントマターが終了し、説明の残りが失われます。",
        zh: "frontmatter 在行内的 \"---\" 处结束，描述的其余部分随之丢失。",
    }
    pub description_cut_lost(cause) {
        en: "The description is lost, with every other field: {cause}.",
        ko: "설명과 다른 모든 필드가 사라집니다: {cause}.",
        ja: "説明が、ほかのすべてのフィールドとともに失われます: {cause}。",
        zh: "描述连同其他所有字段一起丢失：{cause}。",
    }
    pub description_cut_cap(length, limit) {
        en: "The description has {length} characters, and is cut at {limit}.",
        ko: "설명이 {length}자여서 {limit}자에서 잘립니다.",
        ja: "説明は {length} 文字あり、{limit} 文字で切り詰められます。",
        zh: "描述有 {length} 个字符，会在第 {limit} 个字符处截断。",
    }
    pub description_cut_fix_quote() {
        en: "Put the description in double quotes.",
        ko: "설명을 큰따옴표로 감싸세요.",
        ja: "説明をダブルクォートで囲んでください。",
        zh: "用英文双引号将描述括起来。",
    }
    pub description_cut_fix_fence() {
        en: "Replace the \"---\" with a dash.",
        ko: "\"---\"를 대시 하나로 바꾸세요.",
        ja: "\"---\" をダッシュ 1 つに置き換えてください。",
        zh: "将 \"---\" 替换为破折号。",
    }
    pub description_cut_fix_shorten() {
        en: "Keep what it does and when to use it, and move the rest into the body.",
        ko: "하는 일과 사용 시점만 남기고 나머지는 본문으로 옮기세요.",
        ja: "何をするか、いつ使うかだけを残し、残りは本文に移してください。",
        zh: "只保留功能和使用时机，其余内容移到正文。",
    }
    pub listing_over_budget() {
        en: "Skill listing is over budget",
        ko: "스킬 목록이 예산을 초과함",
        ja: "スキル一覧が予算を超過",
        zh: "技能列表超出预算",
    }
    pub listing_over_budget_found(wanted, budget, count, names) {
        en: "The listing needs {wanted} characters and gets {budget}. Listed with no description ({count}): {names}.",
        ko: "목록에 {wanted}자가 필요하지만 할당량은 {budget}자입니다. 설명 없이 표시되는 항목({count}개): {names}.",
        ja: "一覧には {wanted} 文字が必要ですが、割り当ては {budget} 文字です。説明なしで掲載（{count} 件）: {names}。",
        zh: "列表需要 {wanted} 个字符，但预算只有 {budget} 个。以下各项列出时不带描述（{count} 个）：{names}。",
    }
    pub listing_over_budget_fix() {
        en: "Shorten descriptions, or set `disable-model-invocation: true` on skills that only you call.",
        ko: "설명을 줄이거나, 직접 호출만 하는 스킬에 `disable-model-invocation: true`를 설정하세요.",
        ja: "説明を短くするか、手動でしか呼び出さないスキルに `disable-model-invocation: true` を設定してください。",
        zh: "缩短描述，或为仅手动调用的技能设置 `disable-model-invocation: true`。",
    }
    pub memory_cut() { en: "Memory is cut", ko: "메모리가 잘림", ja: "メモリが途中で切れる", zh: "记忆被截断" }
    pub memory_cut_found(line) {
        en: "Nothing from line {line} on loads.",
        ko: "{line}번째 줄부터는 로드되지 않습니다.",
        ja: "{line} 行目以降は読み込まれません。",
        zh: "从第 {line} 行起的内容都不会加载。",
    }
    pub memory_cut_fix() {
        en: "Keep MEMORY.md as an index, and move detail into topic files beside it.",
        ko: "MEMORY.md는 색인으로 두고, 세부 내용은 같은 폴더의 주제별 파일로 옮기세요.",
        ja: "MEMORY.md は索引にとどめ、詳細は同じフォルダーのトピック別ファイルに移してください。",
        zh: "将 MEMORY.md 用作索引，把细节移到同一文件夹下的主题文件中。",
    }
    pub memory_near_limit() {
        en: "Memory is nearly full",
        ko: "메모리가 거의 가득 참",
        ja: "メモリが上限に近い",
        zh: "记忆接近上限",
    }
    pub memory_near_limit_found(percent) {
        en: "MEMORY.md is at {percent}% of what loads.",
        ko: "MEMORY.md가 로드 한도의 {percent}%에 도달했습니다.",
        ja: "MEMORY.md は読み込み上限の {percent}% に達しています。",
        zh: "MEMORY.md 已达到加载上限的 {percent}%。",
    }
    pub shadowed() { en: "Name is taken", ko: "이름 충돌", ja: "名前の衝突", zh: "名称已被占用" }
    pub shadowed_found(name, file) {
        en: "{name} is never used: {file} has the same name and wins.",
        ko: "{name} 항목은 사용되지 않습니다. 이름이 같은 {file} 파일이 우선합니다.",
        ja: "{name} は使われません。同名の {file} が優先されます。",
        zh: "{name} 永远不会被使用：{file} 与其同名且优先。",
    }
    pub shadowed_by_order(file, name) {
        en: "{file} is also named {name}. Only one loads, and directory order decides which.",
        ko: "{file} 파일의 이름도 {name}입니다. 디렉터리 순서에 따라 하나만 로드됩니다.",
        ja: "{file} も {name} という名前です。読み込まれるのは一方だけで、どちらになるかはディレクトリ内の順序で決まります。",
        zh: "{file} 也名为 {name}。只会加载其中一个，具体取决于目录顺序。",
    }
    pub shadowed_fix() {
        en: "Rename or remove one of the two.",
        ko: "둘 중 하나의 이름을 바꾸거나 하나를 삭제하세요.",
        ja: "どちらか一方の名前を変更するか、削除してください。",
        zh: "重命名或删除其中一个。",
    }
    pub field_ignored() {
        en: "Field is ignored",
        ko: "필드가 무시됨",
        ja: "フィールドが無視される",
        zh: "字段被忽略",
    }
    pub field_ignored_found(key, field) {
        en: "Claude Code ignores `{key}` here; the field is `{field}`.",
        ko: "Claude Code는 여기서 `{key}` 필드를 무시합니다. 올바른 필드는 `{field}`입니다.",
        ja: "Claude Code はここでは `{key}` を無視します。正しいフィールドは `{field}` です。",
        zh: "Claude Code 在此处会忽略 `{key}`，正确的字段是 `{field}`。",
    }
    pub field_ignored_fix(key, field) {
        en: "Rename `{key}` to `{field}`.",
        ko: "`{key}` 필드를 `{field}` 필드로 바꾸세요.",
        ja: "`{key}` を `{field}` に変更してください。",
        zh: "将 `{key}` 重命名为 `{field}`。",
    }
    pub agents_md_ignored() {
        en: "AGENTS.md does not load",
        ko: "AGENTS.md가 로드되지 않음",
        ja: "AGENTS.md が読み込まれない",
        zh: "AGENTS.md 未加载",
    }
    pub agents_md_ignored_found() {
        en: "Claude Code does not load AGENTS.md where there is a CLAUDE.md, and nothing imports it.",
        ko: "CLAUDE.md가 있으면 Claude Code는 AGENTS.md를 로드하지 않으며, 이 파일을 임포트하는 곳도 없습니다.",
        ja: "CLAUDE.md がある場合、Claude Code は AGENTS.md を読み込みません。どこからもインポートされていません。",
        zh: "存在 CLAUDE.md 时，Claude Code 不会加载 AGENTS.md，而且也没有文件导入它。",
    }
    pub agents_md_ignored_fix() {
        en: "Add the line @AGENTS.md to CLAUDE.md, unless the file is only for other tools.",
        ko: "다른 도구 전용 파일이 아니라면 CLAUDE.md에 @AGENTS.md 줄을 추가하세요.",
        ja: "ほかのツール専用のファイルでなければ、CLAUDE.md に @AGENTS.md という行を追加してください。",
        zh: "除非该文件仅供其他工具使用，否则请在 CLAUDE.md 中添加一行 @AGENTS.md。",
    }
    pub bad_encoding() {
        en: "File is not UTF-8",
        ko: "파일이 UTF-8이 아님",
        ja: "ファイルが UTF-8 ではない",
        zh: "文件不是 UTF-8 编码",
    }
    pub bad_encoding_found() {
        en: "This file is not UTF-8, so some characters reach the model as noise.",
        ko: "이 파일은 UTF-8이 아니어서 일부 문자가 깨진 채 모델에 전달됩니다.",
        ja: "このファイルは UTF-8 ではないため、一部の文字が文字化けしてモデルに渡されます。",
        zh: "此文件不是 UTF-8 编码，部分字符传给模型时会变成乱码。",
    }
    pub bad_encoding_utf16() {
        en: "This file is UTF-16, so it reaches the model as noise.",
        ko: "이 파일은 UTF-16이어서 내용이 깨진 채 모델에 전달됩니다.",
        ja: "このファイルは UTF-16 のため、文字化けしてモデルに渡されます。",
        zh: "此文件是 UTF-16 编码，传给模型时会变成乱码。",
    }
    pub bad_encoding_fix() {
        en: "Save it as UTF-8.",
        ko: "UTF-8로 저장하세요.",
        ja: "UTF-8 で保存してください。",
        zh: "以 UTF-8 编码保存。",
    }
    pub settings_ignored() {
        en: "Settings are ignored",
        ko: "설정이 무시됨",
        ja: "設定が無視される",
        zh: "设置被忽略",
    }
    pub settings_ignored_found() {
        en: "This is not strict JSON, so Claude Code ignores the whole file.",
        ko: "엄격한 JSON 형식이 아니어서 Claude Code가 파일 전체를 무시합니다.",
        ja: "厳密な JSON ではないため、Claude Code はファイル全体を無視します。",
        zh: "这不是严格的 JSON，因此 Claude Code 会忽略整个文件。",
    }
    pub settings_ignored_fix() {
        en: "Remove comments and trailing commas.",
        ko: "주석과 후행 쉼표를 제거하세요.",
        ja: "コメントと末尾のカンマを削除してください。",
        zh: "删除注释和尾随逗号。",
    }
    pub file_too_large() {
        en: "File is too large",
        ko: "파일이 너무 큼",
        ja: "ファイルが大きすぎる",
        zh: "文件过大",
    }
    pub file_too_large_fix() {
        en: "Cut it down.",
        ko: "크기를 줄이세요.",
        ja: "サイズを減らしてください。",
        zh: "精简文件内容。",
    }
    pub file_unreadable() {
        en: "File cannot be read",
        ko: "파일을 읽을 수 없음",
        ja: "ファイルを読み取れない",
        zh: "无法读取文件",
    }
    pub file_unreadable_found(cause) {
        en: "Nothing here is loaded or counted: {cause}.",
        ko: "이 경로의 내용은 로드되지도 집계되지도 않습니다: {cause}.",
        ja: "ここにある内容は読み込みも集計もされません: {cause}。",
        zh: "此处的内容不会加载，也不计入统计：{cause}。",
    }
    pub file_unreadable_fix() {
        en: "Mend the link or the permissions, or remove it.",
        ko: "링크나 권한을 고치거나, 해당 항목을 삭제하세요.",
        ja: "リンクや権限を修正するか、この項目を削除してください。",
        zh: "修复链接或权限，或删除该项。",
    }
    pub token_budget() { en: "Token budget", ko: "토큰 예산", ja: "トークン予算", zh: "Token 预算" }
    pub token_budget_found(tokens, limit) {
        en: "{tokens} tokens are always on; the project's budget is {limit}.",
        ko: "{tokens}토큰이 상시 로드됩니다. 프로젝트 예산은 {limit}토큰입니다.",
        ja: "{tokens} トークンが常時読み込まれます。プロジェクトの予算は {limit} トークンです。",
        zh: "常驻 token 有 {tokens} 个，项目预算为 {limit} 个。",
    }
    pub agent_duplicates_skill() {
        en: "Agent duplicates a skill",
        ko: "에이전트와 스킬 중복",
        ja: "エージェントとスキルの重複",
        zh: "智能体与技能重复",
    }
    pub agent_duplicates_skill_found(agent, skill) {
        en: "The agent {agent} and the skill {skill} describe the same job.",
        ko: "{agent} 에이전트와 {skill} 스킬이 같은 작업을 설명합니다.",
        ja: "エージェント {agent} とスキル {skill} は同じ作業を記述しています。",
        zh: "智能体 {agent} 和技能 {skill} 描述的是同一项工作。",
    }
    pub agent_duplicates_skill_fix() {
        en: "Keep one, or let the agent preload the skill with `skills`.",
        ko: "하나만 남기거나, 에이전트가 `skills`로 해당 스킬을 미리 로드하게 하세요.",
        ja: "一方だけを残すか、`skills` でエージェントにスキルを事前に読み込ませてください。",
        zh: "只保留一个，或让智能体通过 `skills` 预加载该技能。",
    }
    pub rule_could_be_skill() {
        en: "Rule could be a skill",
        ko: "스킬로 바꿀 수 있는 규칙",
        ja: "スキルにできるルール",
        zh: "规则可改为技能",
    }
    pub rule_could_be_skill_found(topic) {
        en: "This rule is always on, but is about an occasional task (\"{topic}\").",
        ko: "이 규칙은 상시 로드되지만 가끔 하는 작업(\"{topic}\")을 다룹니다.",
        ja: "このルールは常時読み込まれますが、たまに行う作業（「{topic}」）に関する内容です。",
        zh: "此规则始终加载，但针对的是偶尔执行的任务（“{topic}”）。",
    }
    pub rule_could_be_skill_fix() {
        en: "Turn it into a skill.",
        ko: "스킬로 바꾸세요.",
        ja: "スキルにしてください。",
        zh: "将其改为技能。",
    }
    pub rules_too_granular() {
        en: "Rules could be merged",
        ko: "합칠 수 있는 규칙",
        ja: "統合できるルール",
        zh: "规则可合并",
    }
    pub rules_too_granular_found(count, names) {
        en: "{count} always-on rules have five lines or fewer: {names}.",
        ko: "상시 로드 규칙 {count}개가 5줄 이하입니다: {names}.",
        ja: "5 行以下の常時読み込みルールが {count} 件あります: {names}。",
        zh: "有 {count} 条常驻规则不超过五行：{names}。",
    }
    pub rules_too_granular_fix() {
        en: "Merge them into one file.",
        ko: "한 파일로 합치세요.",
        ja: "1 つのファイルに統合してください。",
        zh: "将它们合并为一个文件。",
    }
    pub skill_unused() {
        en: "Skill not referenced recently",
        ko: "최근에 참조되지 않은 스킬",
        ja: "最近参照されていないスキル",
        zh: "技能近期未被引用",
    }
    pub skill_unused_found(name) {
        en: "The learning log never names {name}.",
        ko: "학습 로그에 {name} 스킬이 한 번도 나오지 않습니다.",
        ja: "学習ログに {name} が一度も出てきません。",
        zh: "学习日志中从未提及 {name}。",
    }
    pub skill_unused_fix() {
        en: "Set `disable-model-invocation: true` to keep the skill and drop its listing line.",
        ko: "`disable-model-invocation: true`를 설정하면 스킬은 유지하면서 목록에서만 뺄 수 있습니다.",
        ja: "`disable-model-invocation: true` を設定すると、スキルを残したまま一覧から外せます。",
        zh: "设置 `disable-model-invocation: true`，即可保留技能并将其从列表中移除。",
    }
    pub frontmatter_not_strict() {
        en: "Frontmatter is not strict YAML",
        ko: "프런트매터가 엄격한 YAML이 아님",
        ja: "フロントマターが厳密な YAML ではない",
        zh: "Frontmatter 不是严格的 YAML",
    }
    pub frontmatter_not_strict_found() {
        en: "Claude Code reads this line, but strict YAML parsers reject it.",
        ko: "Claude Code는 이 줄을 읽지만 엄격한 YAML 파서는 거부합니다.",
        ja: "Claude Code はこの行を読み取れますが、厳密な YAML パーサーではエラーになります。",
        zh: "Claude Code 能读取此行，但严格的 YAML 解析器会报错。",
    }
    pub frontmatter_not_strict_fix() {
        en: "Quote the value.",
        ko: "값을 따옴표로 감싸세요.",
        ja: "値を引用符で囲んでください。",
        zh: "给值加上英文引号。",
    }
    pub longest(file, lines, limit) {
        en: "longest: {file} (lines: {lines}, limit {limit})",
        ko: "가장 긴 파일: {file}, {lines}줄 (한도 {limit})",
        ja: "最長: {file}、{lines} 行（上限 {limit}）",
        zh: "最长：{file}，{lines} 行（上限 {limit}）",
    }
    pub place(file, first, last) {
        en: "{file}:{first}-{last}",
        ko: "{file}:{first}-{last}",
        ja: "{file}:{first}-{last}",
        zh: "{file}:{first}-{last}",
    }
    pub none_claude_md() { en: "no CLAUDE.md", ko: "CLAUDE.md 없음", ja: "CLAUDE.md なし", zh: "没有 CLAUDE.md" }
    pub none_instructions() {
        en: "no instruction files",
        ko: "지침 파일 없음",
        ja: "指示ファイルなし",
        zh: "没有指令文件",
    }
    pub none_rules() { en: "no rules", ko: "규칙 없음", ja: "ルールなし", zh: "没有规则" }
    pub none_skills() { en: "no skills", ko: "스킬 없음", ja: "スキルなし", zh: "没有技能" }
    pub none_agents() { en: "no agents", ko: "에이전트 없음", ja: "エージェントなし", zh: "没有智能体" }
    pub none_reviewers() {
        en: "no reviewer or auditor agents",
        ko: "리뷰 또는 감사용 에이전트 없음",
        ja: "レビュー用・監査用のエージェントなし",
        zh: "没有审查或审计智能体",
    }
    pub none_references() { en: "no references", ko: "참조 없음", ja: "参照なし", zh: "没有引用" }
    pub none_second_file() {
        en: "fewer than two always-on files",
        ko: "상시 로드 파일이 2개 미만",
        ja: "常時読み込みファイルが 2 件未満",
        zh: "常驻文件少于两个",
    }
    pub none_small(limit) {
        en: "{limit} tokens of instructions or less",
        ko: "지침이 {limit}토큰 이하",
        ja: "指示が {limit} トークン以下",
        zh: "指令不超过 {limit} 个 token",
    }
    pub frontmatter_invalid() {
        en: "the frontmatter is not valid YAML",
        ko: "프런트매터가 유효한 YAML이 아님",
        ja: "フロントマターが有効な YAML ではありません",
        zh: "frontmatter 不是有效的 YAML",
    }
    pub frontmatter_misplaced() {
        en: "the frontmatter does not start on line 1, or is never closed",
        ko: "프런트매터가 첫 줄에서 시작하지 않거나 닫히지 않음",
        ja: "フロントマターが 1 行目から始まっていないか、閉じられていません",
        zh: "frontmatter 未从第 1 行开始，或没有闭合",
    }
    pub frontmatter_over_limit() {
        en: "the frontmatter is too large or too deeply nested for ctxc to read",
        ko: "프런트매터가 너무 크거나 중첩이 깊어 ctxc가 읽을 수 없음",
        ja: "フロントマターが大きすぎるかネストが深すぎるため、ctxc で読み取れません",
        zh: "frontmatter 过大或嵌套过深，ctxc 无法读取",
    }
    pub frontmatter_fix_invalid() {
        en: "Put values that have special characters or several lines in quotes.",
        ko: "특수 문자가 있거나 여러 줄인 값은 따옴표로 감싸세요.",
        ja: "特殊文字を含む値や複数行の値は、引用符で囲んでください。",
        zh: "给含特殊字符或跨多行的值加上英文引号。",
    }
    pub frontmatter_fix_misplaced() {
        en: "Put `---` on line 1, and another after the last field.",
        ko: "첫 줄과 마지막 필드 다음 줄에 각각 `---`를 넣으세요.",
        ja: "1 行目と最後のフィールドの後に、それぞれ `---` を置いてください。",
        zh: "在第 1 行写上 `---`，并在最后一个字段之后再写一行。",
    }
    pub frontmatter_fix_over_limit() {
        en: "Keep it under 256 KiB and 100 levels, with few aliases.",
        ko: "크기는 256 KiB, 중첩은 100단계 미만으로 유지하고 별칭은 적게 쓰세요.",
        ja: "256 KiB 未満、100 階層未満に収め、エイリアスは少なくしてください。",
        zh: "保持小于 256 KiB、嵌套少于 100 层，并少用别名。",
    }
}
