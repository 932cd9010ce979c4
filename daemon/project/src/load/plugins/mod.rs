//! Plugins: which are switched on, where their files are, and why Claude Code drops one whole.

mod dependencies;
mod installed;
pub mod manifest;
pub mod marketplace;
pub mod parts;
mod seeds;

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_common::messages;
use ctxc_common::text::Text;
use ctxc_proto::context::Scope;

use self::dependencies::Dependency;
use self::manifest::{HOOKS_FILE, HooksSchema, MANIFEST, ManifestSchema};
use self::marketplace::Listed;
use self::parts::Parts;
use super::definition::Definition;
use super::place::Place;
use super::refusal::{Cause, JsonFile, Refusal};
use super::settings::Settings;
use super::site::Site;
use crate::documents::Files;
use crate::fs::Found;

pub const INSTALLED_FILE: &str = "installed_plugins.json";
/// With any of these in its entry, a marketplace that isn't `strict` speaks for the plugin.
const COMPONENT_KEYS: [&str; 5] = ["skills", "commands", "agents", "hooks", "outputStyles"];

pub struct PluginName {
    /// As in `enabledPlugins`: `name@marketplace`.
    pub id: String,
    /// What stands before the colon in the names of its skills and agents.
    pub prefix: String,
}

pub struct Plugin {
    pub name: Arc<PluginName>,
    pub version: Option<String>,
    /// `None` when its files can't be found.
    pub root: Option<Found>,
    pub parts: Parts,
    pub dependencies: Vec<Dependency>,
    is_on_by_default: bool,
    pub dropped: Option<Dropped>,
}

#[derive(Clone)]
pub struct Dropped {
    pub why: Why,
    /// What to edit.
    pub place: Place,
}

#[derive(Clone)]
pub enum Why {
    /// Its manifest, its hooks, its marketplace or its entry there.
    Refused(Cause),
    /// With the scope of the settings that enable it.
    NotInstalled(Scope),
    Delisted,
    /// Its marketplace has a name that is kept for Anthropic's, and came from elsewhere.
    ReservedName,
    /// Its entry names a folder that isn't there.
    NoFolder,
    /// An entry that isn't `strict` lists components, and there is a manifest too.
    TwoDefinitions,
    Needs(String),
    Untrusted,
    NameTaken(String),
}

#[derive(Default)]
pub struct Plugins {
    /// Those that are switched on, whether or not they load.
    pub enabled: Vec<Plugin>,
    /// The folders in `skills/` that are plugins and switched off, by their real path.
    pub switched_off: Vec<(Utf8PathBuf, Option<Place>)>,
    /// Where Claude Code keeps what it installs.
    pub dir: Option<Found>,
}

impl Plugins {
    pub fn read(files: &mut Files, site: &Site, settings: &Settings) -> Self {
        let mut plugins = Self::default();
        plugins.add_installed(files, site, settings);
        plugins.add_from_skills_dirs(files, site, settings);
        dependencies::drop_unmet(&mut plugins.enabled);
        plugins
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Plugin> {
        self.enabled.iter().filter(|plugin| plugin.dropped.is_none())
    }

    pub fn dropped(&self) -> impl Iterator<Item = (&Plugin, &Dropped)> {
        self.enabled.iter().filter_map(|plugin| Some((plugin, plugin.dropped.as_ref()?)))
    }

    /// A folder with a manifest is a plugin, in the user's `skills/` and in the launch directory's.
    fn add_from_skills_dirs(&mut self, files: &mut Files, site: &Site, settings: &Settings) {
        let of_user = site.config.as_ref().and_then(|config| files.dir_in(config, "skills"));
        let of_project = files.dir_in(&site.dir, ".claude/skills").filter(|_| !site.is_home(&site.dir));
        for (dir, is_trusted) in [(of_user, true), (of_project, settings.user_state.trusts(site.project_key()))] {
            let Some(dir) = dir else { continue };
            let entries = files.list(&dir).unwrap_or_default();
            for entry in entries.iter().filter(|entry| entry.may_be_dir).take(super::walk::MAX_ENTRIES) {
                let Some(root) = files.dir_in(&dir, &entry.name) else { continue };
                let Ok(manifest) = files.find_in(&root, MANIFEST) else { continue };
                let mut plugin = Plugin::read(files, root.clone(), |name| format!("{name}@skills-dir"), None);
                let switch = settings.plugin_switch(&plugin.name.id);
                if !switch.map_or(plugin.is_on_by_default, |switch| switch.value) {
                    self.switched_off.push((root.real, switch.map(|switch| switch.place())));
                    continue;
                }
                let namesake = self.loaded().find(|other| other.name.prefix == plugin.name.prefix);
                let why = if is_trusted {
                    namesake.map(|other| Why::NameTaken(other.name.id.clone()))
                } else {
                    Some(Why::Untrusted)
                };
                plugin.dropped =
                    plugin.dropped.or(why.map(|why| Dropped { why, place: Place::start_of(&manifest.path) }));
                self.enabled.push(plugin);
            }
        }
    }
}

impl Plugin {
    /// Its parts are read even if it is dropped, to say what is lost. `id` gets its name.
    pub fn read(files: &mut Files, root: Found, id: impl FnOnce(&str) -> String, listed: Option<&Listed>) -> Self {
        let (file, mut refusal) = match JsonFile::<ManifestSchema>::read(files, &root, MANIFEST) {
            Some(Ok(file)) => {
                let refusal = file.refusal(|_| true);
                (Some(file), refusal)
            }
            other => (None, other.and_then(Result::err)),
        };
        let manifest = file.as_ref().and_then(|file| Definition::at(file, &[]));
        let entry = listed.and_then(|listed| listed.entry);
        let text = |key| manifest.into_iter().chain(entry).find_map(|definition| definition.get(key)?.as_str());
        let name = text("name").or(listed.map(|listed| listed.name)).or(root.path.file_name()).unwrap_or_default();
        refusal = refusal.or_else(|| refused_hooks(files, &root, manifest));
        let dropped = refusal.map(Dropped::from).or_else(|| conflict(manifest, entry));
        Self {
            name: Arc::new(PluginName { id: id(name), prefix: name.to_owned() }),
            version: text("version").map(str::to_owned),
            parts: Parts::read(files, &root, manifest, entry, listed.is_some_and(|listed| listed.is_at_root)),
            dependencies: manifest.or(entry).map(Dependency::all_of).unwrap_or_default(),
            is_on_by_default: manifest.and_then(|manifest| manifest.get("defaultEnabled")?.as_bool()).unwrap_or(true),
            root: Some(root),
            dropped,
        }
    }

    pub fn without_files(id: &str, dropped: Dropped) -> Self {
        let prefix = id.split('@').next().unwrap_or(id).to_owned();
        Self {
            name: Arc::new(PluginName { id: id.to_owned(), prefix }),
            version: None,
            root: None,
            parts: Parts::default(),
            dependencies: Vec::new(),
            is_on_by_default: true,
            dropped: Some(dropped),
        }
    }
}

fn refused_hooks(files: &mut Files, root: &Found, manifest: Option<Definition>) -> Option<Refusal> {
    let mut paths = Definition::paths(manifest, "hooks", HOOKS_FILE).into_iter();
    paths.find_map(|path| JsonFile::<HooksSchema>::read(files, root, path)?.ok()?.refusal(|_| true))
}

fn conflict(manifest: Option<Definition>, entry: Option<Definition>) -> Option<Dropped> {
    let entry = entry.filter(|_| manifest.is_some())?;
    let strict = entry.get("strict").filter(|strict| strict.as_bool() == Some(false))?;
    let has_components = COMPONENT_KEYS.iter().any(|key| entry.get(key).is_some());
    has_components.then(|| Dropped { why: Why::TwoDefinitions, place: entry.place(strict) })
}

impl From<Refusal> for Dropped {
    fn from(Refusal { place, cause }: Refusal) -> Self {
        Self { why: Why::Refused(cause), place }
    }
}

impl Dropped {
    pub fn describe(&self) -> Text {
        match &self.why {
            Why::Refused(cause) => in_file(self.place.path.file_name().unwrap_or_default(), cause.describe()),
            Why::NotInstalled(_) => not_installed(),
            Why::Delisted => delisted(),
            Why::ReservedName => reserved_name(),
            Why::NoFolder => no_folder(),
            Why::TwoDefinitions => two_definitions(),
            Why::Needs(other) => needs(other),
            Why::Untrusted => untrusted(),
            Why::NameTaken(other) => name_taken(other),
        }
    }
}

messages! {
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
