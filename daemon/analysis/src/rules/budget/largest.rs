//! The file that most of the always-on tokens come from.

use camino::Utf8Path;
use ctxc_proto::entry::Kind;
use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct LargestFile<'a> {
    pub file: &'a Instruction,
    /// The tokens of the file and of all that it imports.
    tokens: usize,
}

impl<'a> LargestFile<'a> {
    /// Returns the file that is largest with its imports, or the innermost import that makes up most of it.
    pub fn among(files: impl Iterator<Item = &'a Instruction>) -> Option<Self> {
        let files: Vec<_> = files.collect();
        let mut totals = FxHashMap::<&Utf8Path, usize>::default();
        for file in &files {
            *totals.entry(file.path()).or_default() += file.doc.tokens.current;
            for importer in &file.imported_by {
                *totals.entry(importer).or_default() += file.doc.tokens.current;
            }
        }
        let candidates = files.iter().map(|&file| Self { file, tokens: totals[file.path()] });
        let largest = candidates.clone().max_by_key(|candidate| candidate.tokens)?;
        let main_imports = candidates.filter(|candidate| candidate.is_main_import_in(largest));
        Some(main_imports.min_by_key(|candidate| candidate.tokens).unwrap_or(largest))
    }

    fn is_main_import_in(self, outer: Self) -> bool {
        self.tokens * 2 > outer.tokens && self.file.imported_by.iter().any(|importer| importer == outer.file.path())
    }

    /// Says how to make the file smaller.
    pub fn advice(self, subject: &Subject) -> Text {
        let name = subject.show(self.file.path());
        let own_tokens = self.file.doc.tokens.current;
        if own_tokens * 2 < self.tokens {
            drop_imports(name, self.tokens - own_tokens)
        } else if let Some(importer) = self.file.imported_by.last() {
            drop_import(name, self.tokens, subject.show(importer))
        } else if self.file.kind == Kind::RuleFile {
            trim_rule(name, self.tokens)
        } else {
            move_parts(name, self.tokens)
        }
    }
}

/// Returns where a finding about the whole project points: to its largest always-on file, or else to its folder.
pub(crate) fn at_project(subject: &Subject) -> Place {
    match LargestFile::among(subject.always_on()) {
        Some(largest) => Place::start_of(largest.file.path()),
        None => Place::start_of(&subject.loaded.site.dir.path),
    }
}

messages! {
    move_parts(file, tokens) {
        en: "Start with {file}, at {tokens} tokens: move what only some tasks need into rules with `paths` or documents.",
        ko: "{tokens}토큰인 {file} 파일부터 시작하세요. 일부 작업에만 필요한 내용은 `paths`를 지정한 규칙이나 별도 문서로 옮기세요.",
        ja: "まず {tokens} トークンの {file} から。一部のタスクにだけ必要な内容は、`paths` 付きのルールか別の文書に移してください。",
        zh: "从占 {tokens} 个 token 的 {file} 入手：将仅部分任务需要的内容移到带 `paths` 的规则或单独的文档中。",
    }
    trim_rule(file, tokens) {
        en: "Start with {file}, at {tokens} tokens: scope it with `paths`, move its examples out, or cut it.",
        ko: "{tokens}토큰인 {file} 파일부터 `paths`로 범위를 지정하거나, 예시를 옮기거나, 내용을 줄이세요.",
        ja: "まず {tokens} トークンの {file} から、`paths` で適用範囲を絞るか、例を別の文書に移すか、内容を削ってください。",
        zh: "从占 {tokens} 个 token 的 {file} 入手：用 `paths` 限定范围、移出示例或精简内容。",
    }
    drop_import(file, tokens, importer) {
        en: "Start with {file}, at {tokens} tokens: in {importer}, name its path without `@` and say when to read it.",
        ko: "{tokens}토큰인 {file} 파일부터 시작하세요. {importer}에서 `@` 없이 경로만 적고 언제 읽을지 알려 주세요.",
        ja: "まず {tokens} トークンの {file} から。{importer} では `@` を付けずにパスを書き、いつ読むかを示してください。",
        zh: "从占 {tokens} 个 token 的 {file} 入手：在 {importer} 中去掉 `@`，只写路径并说明何时阅读。",
    }
    drop_imports(file, tokens) {
        en: "Start with the imports of {file}, at {tokens} tokens: name their paths without `@` and say when to read them.",
        ko: "{tokens}토큰인 {file} 파일의 임포트부터 시작하세요. `@` 없이 경로만 적고 언제 읽을지 알려 주세요.",
        ja: "まず {tokens} トークンある {file} のインポートから。`@` を付けずにパスを書き、いつ読むかを示してください。",
        zh: "从 {file} 中占 {tokens} 个 token 的导入入手：去掉 `@`，只写路径并说明何时阅读。",
    }
}
