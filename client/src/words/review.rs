//! `ctxc agents --review`. What the user types is the same in every language.

ctxc_common::messages! {
    pub how_to_answer() {
        en: "At any question, type `skip` for the next agent, `stale` to mark this one for removal, or `quit`. Enter keeps things as they are.",
        ko: "어느 질문에서든 `skip`은 다음 에이전트로, `stale`은 삭제 대상으로 표시, `quit`은 종료입니다. Enter는 그대로 둡니다.",
        ja: "どの質問でも、`skip` で次のエージェントへ、`stale` で削除候補に、`quit` で終了します。Enter は現状のままにします。",
        zh: "在任何问题处，输入 `skip` 跳到下一个智能体，`stale` 将其标记为待删除，`quit` 退出。按 Enter 保持不变。",
    }
    pub left_out(count) {
        en: "Left out, since you can't edit them (plugins' or managed): {count}",
        ko: "수정할 수 없어 제외(플러그인 또는 관리 대상): {count}개",
        ja: "編集できないため除外（プラグインまたは管理対象）: {count} 件",
        zh: "无法编辑，因此略过（插件的或受管理的）：{count} 个",
    }
    pub position(index, all) {
        en: "Agent {index} of {all}",
        ko: "에이전트 {index}/{all}",
        ja: "エージェント {index}/{all}",
        zh: "智能体 {index}/{all}",
    }
    pub prompt_size(lines) {
        en: "System prompt: {lines}",
        ko: "시스템 프롬프트: {lines}",
        ja: "システムプロンプト: {lines}",
        zh: "系统提示词：{lines}",
    }
    pub specificity() {
        en: "Description specificity:",
        ko: "설명의 구체성:",
        ja: "説明の具体性:",
        zh: "描述的区分度：",
    }
    pub distinct() { en: "distinct", ko: "구별됨", ja: "区別できます", zh: "可以区分" }
    pub overlaps(name, shared) {
        en: "overlaps with {name}. {shared}",
        ko: "{name} 에이전트와 겹칩니다. {shared}",
        ja: "{name} と重なっています。{shared}",
        zh: "与 {name} 重叠。{shared}",
    }
    pub waits() {
        en: "Human-in-the-loop patterns:",
        ko: "사람의 응답을 기다리는 지시:",
        ja: "人の応答を待つ指示:",
        zh: "等待人工答复的指示：",
    }
    pub none_found() { en: "none found", ko: "없음", ja: "なし", zh: "未发现" }

    pub about_description() {
        en: "1. Is the description specific enough to distinguish this agent from similar ones?",
        ko: "1. 비슷한 에이전트와 구별될 만큼 설명이 구체적인가요?",
        ja: "1. 似たエージェントと区別できるほど説明は具体的ですか？",
        zh: "1. 描述是否足够具体，能与相似的智能体区分开？",
    }
    pub rewrite() { en: "n = rewrite", ko: "n = 다시 쓰기", ja: "n = 書き直す", zh: "n = 重写" }
    pub new_description() { en: "New description:", ko: "새 설명:", ja: "新しい説明:", zh: "新的描述：" }
    pub about_model() {
        en: "2. Is the model tier right for what this agent does?",
        ko: "2. 이 에이전트의 일에 모델 등급이 알맞은가요?",
        ja: "2. モデルの階級はこのエージェントの仕事に合っていますか？",
        zh: "2. 模型级别是否适合这个智能体的工作？",
    }
    pub about_tools() {
        en: "3. Are the tools correctly scoped?",
        ko: "3. 도구 범위가 알맞은가요?",
        ja: "3. ツールの範囲は適切ですか？",
        zh: "3. 工具的范围是否合适？",
    }
    pub has_every_tool() {
        en: "This agent has no `tools` field, so it can do whatever the session can, writing included.",
        ko: "이 에이전트에는 `tools` 필드가 없어 쓰기를 포함해 세션이 할 수 있는 모든 일을 할 수 있습니다.",
        ja: "このエージェントには `tools` フィールドがないため、書き込みを含め、セッションにできることは何でもできます。",
        zh: "此智能体没有 `tools` 字段，因此能做会话能做的一切，包括写入。",
    }
    pub has_them_already(tools) {
        en: "It has {tools} already. To give it only some tools, answer `set`.",
        ko: "{tools} 도구는 이미 가지고 있습니다. 일부 도구만 주려면 `set`으로 답하세요.",
        ja: "{tools} はすでに使えます。一部のツールだけを与えるには `set` で答えてください。",
        zh: "它已经有 {tools}。若只想授予部分工具，请用 `set` 回答。",
    }
    pub misspelt_tool(name, meant) {
        en: "There is no tool `{name}`. Did you mean `{meant}`?",
        ko: "`{name}` 도구는 없습니다. `{meant}` 아닌가요?",
        ja: "`{name}` というツールはありません。`{meant}` のことですか？",
        zh: "没有 `{name}` 这个工具。你是指 `{meant}` 吗？",
    }
    pub unknown_tool(name) {
        en: "ctxc knows no tool `{name}`. Write it all the same?",
        ko: "ctxc는 `{name}` 도구를 알지 못합니다. 그래도 쓸까요?",
        ja: "ctxc は `{name}` というツールを知りません。それでも書き込みますか？",
        zh: "ctxc 不认识 `{name}` 这个工具。仍要写入吗？",
    }
    pub about_prompt() {
        en: "4. Anything to update in the system prompt?",
        ko: "4. 시스템 프롬프트에서 고칠 것이 있나요?",
        ja: "4. システムプロンプトに直すところはありますか？",
        zh: "4. 系统提示词有需要更新的地方吗？",
    }
    pub open_editor() {
        en: "e = open it in your editor",
        ko: "e = 편집기에서 열기",
        ja: "e = エディターで開く",
        zh: "e = 在编辑器中打开",
    }
    pub suggested() { en: "Suggested:", ko: "제안:", ja: "提案:", zh: "建议：" }
    pub accept() {
        en: "a = accept the suggestion",
        ko: "a = 제안 수락",
        ja: "a = 提案を受け入れる",
        zh: "a = 接受建议",
    }
    pub not_an_answer() {
        en: "That is not one of the answers.",
        ko: "선택할 수 있는 답이 아닙니다.",
        ja: "その答えは選択肢にありません。",
        zh: "这不是可选的回答。",
    }

    pub set_field(field, value) {
        en: "Set {field}: {value}",
        ko: "{field} 설정: {value}",
        ja: "{field} を設定: {value}",
        zh: "设置 {field}：{value}",
    }
    pub changed_tools(change) {
        en: "Tools: {change}",
        ko: "도구: {change}",
        ja: "ツール: {change}",
        zh: "工具：{change}",
    }
    pub edited_prompt() {
        en: "Edited the system prompt",
        ko: "시스템 프롬프트 수정",
        ja: "システムプロンプトを編集",
        zh: "编辑了系统提示词",
    }
    pub no_change() { en: "No change.", ko: "변경 없음.", ja: "変更はありません。", zh: "没有变化。" }
    pub rescued(error, path) {
        en: "{error}. Your version is in {path}",
        ko: "{error}. 작성한 내용은 {path}에 있습니다",
        ja: "{error}。あなたの版は {path} にあります",
        zh: "{error}。你的版本保存在 {path}",
    }
    pub applied(before, after) {
        en: "Applied. Score: {before} → {after}",
        ko: "적용했습니다. 점수: {before} → {after}",
        ja: "適用しました。スコア: {before} → {after}",
        zh: "已应用。得分：{before} → {after}",
    }
    pub is_referred_to(name) {
        en: "These files name {name}, and would be left pointing at nothing:",
        ko: "다음 파일이 {name} 에이전트를 언급하므로, 삭제하면 가리킬 대상이 없어집니다:",
        ja: "次のファイルが {name} を参照しており、削除すると参照先がなくなります:",
        zh: "以下文件引用了 {name}，删除后这些引用将失效：",
    }
    pub type_to_delete(path, phrase) {
        en: "{path} is marked as stale. Type \"{phrase}\" to delete it:",
        ko: "{path} 파일이 삭제 대상으로 표시되었습니다. 삭제하려면 \"{phrase}\"을 입력하세요:",
        ja: "{path} は削除候補です。削除するには \"{phrase}\" と入力してください:",
        zh: "{path} 已标记为待删除。输入 \"{phrase}\" 以删除它：",
    }
    pub kept() { en: "Kept.", ko: "그대로 두었습니다.", ja: "残しました。", zh: "已保留。" }
    pub deleted() { en: "Deleted.", ko: "삭제했습니다.", ja: "削除しました。", zh: "已删除。" }

    pub confirmed() { en: "Confirmed as they are", ko: "그대로 확인됨", ja: "現状のまま確認", zh: "确认无需改动" }
    pub updated() { en: "Updated", ko: "수정됨", ja: "更新", zh: "已更新" }
    pub stale() { en: "Marked as stale", ko: "삭제 대상으로 표시됨", ja: "削除候補", zh: "标记为待删除" }
    pub stale_and_deleted() {
        en: "Marked as stale, and deleted",
        ko: "삭제 대상으로 표시하고 삭제함",
        ja: "削除候補とし、削除しました",
        zh: "标记为待删除，并已删除",
    }
    pub stale_and_kept() {
        en: "Marked as stale, and kept",
        ko: "삭제 대상으로 표시했지만 남겨 둠",
        ja: "削除候補としましたが、残しました",
        zh: "标记为待删除，但已保留",
    }
    pub what_changed() { en: "What changed this session", ko: "이번에 바뀐 내용", ja: "今回の変更", zh: "本次的更改" }
    pub totals(agents, edits, resolved, stale) {
        en: "Agents audited: {agents} · edits applied: {edits} · conflicts resolved: {resolved} · flagged as stale: {stale}",
        ko: "감사한 에이전트: {agents} · 적용한 수정: {edits} · 해결한 충돌: {resolved} · 삭제 대상: {stale}",
        ja: "監査したエージェント: {agents} · 適用した編集: {edits} · 解消した競合: {resolved} · 削除候補: {stale}",
        zh: "已审计的智能体：{agents} · 已应用的编辑：{edits} · 已解决的冲突：{resolved} · 标记为待删除：{stale}",
    }
    pub undo(command) {
        en: "`{command}` takes all of it back.",
        ko: "`{command}`로 모두 되돌릴 수 있습니다.",
        ja: "`{command}` ですべて元に戻せます。",
        zh: "`{command}` 可以全部撤销。",
    }
}
