//! Content as assets, in real files that Bevy's own watcher watches.

use std::fs;

use bevy_app::{TaskPoolPlugin, Update};
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{
    Asset, AssetApp, AssetLoader, AssetMode, AssetPlugin, AssetServer, Handle, LoadContext, io::Reader,
};
use bevy_modstack::modstack::Misfits;
use bevy_reflect::TypePath;

use super::*;

const ATTRIBUTES: &str = "attributes = { Attack = 10, Health = { base = 'curve(Vigour, 1)' } }
import.curves = ['../tables/curves.csv']";
const POTION: &str =
    "effects.Potion = { duration = 'infinite', modifiers = [{ attribute = 'Attack', add = 5 }] }";

#[derive(Resource)]
struct Ids {
    attack: AttributeId,
}

struct Project {
    app: App,
    folder: tempfile::TempDir,
}

impl Project {
    fn new(plugin: ModstackPlugin) -> Project {
        Project::with(plugin, AssetPlugin::default())
    }

    fn with(plugin: ModstackPlugin, assets: AssetPlugin) -> Project {
        let mut project = Project { app: App::new(), folder: tempfile::tempdir().unwrap() };
        project
            .save("content/attributes.toml", ATTRIBUTES)
            .save("content/effects/potion.toml", POTION)
            .save("content/.backup/attributes.toml", ATTRIBUTES)
            .save("content/README.md", "No loader knows this file.")
            .save("tables/curves.csv", "Name,1\nVigour,100");
        let file_path = project.folder.path().canonicalize().unwrap().to_str().unwrap().to_owned();
        let app = &mut project.app;
        add_clock(app, Duration::from_millis(10));
        app.add_plugins(TaskPoolPlugin::default())
            .add_plugins(AssetPlugin {
                file_path,
                watch_for_changes_override: assets.watch_for_changes_override.or(Some(true)),
                ..assets
            })
            .add_plugins(plugin)
            .add_content_ids(|rules| Ok(Ids { attack: rules.attribute("Attack")? }))
            .mirror_attribute("Health", |health: &mut Health, value| health.0 = value);
        record::<ContentLoaded>(app);
        record::<ContentRejected>(app);
        project
    }

    /// A hero who has drunk the potion.
    fn playing(plugin: ModstackPlugin) -> (Project, Entity) {
        let mut project = Project::new(plugin);
        project.loaded();
        let hero = project.app.world_mut().spawn((Actor::any(), Health::default())).id();
        apply(&mut project.app, "Potion", hero);
        (project, hero)
    }

    fn save(&mut self, name: &str, text: &str) -> &mut Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn delete(&mut self, name: &str) -> &mut Self {
        fs::remove_file(self.folder.path().join(name)).unwrap();
        self
    }

    fn next<E: Clone + Send + Sync + 'static>(&mut self) -> E {
        let earlier = seen::<E>(&self.app).len();
        for _ in 0..20_000 {
            self.app.update();
            if let Some(event) = seen::<E>(&self.app).get(earlier) {
                return event.clone();
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("no {} came; rejected: {:?}", std::any::type_name::<E>(), seen::<ContentRejected>(&self.app));
    }

    fn loaded(&mut self) -> ContentLoaded {
        self.next()
    }

    fn rejected(&mut self) -> String {
        self.next::<ContentRejected>().message
    }

    fn attack(&self, hero: Entity) -> Num {
        stats(&self.app).value(hero, self.app.world().resource::<Ids>().attack).unwrap()
    }
}

fn folder() -> ModstackPlugin {
    ModstackPlugin::new("content")
}

#[test]
fn actors_commands_and_systems_wait_for_the_content() {
    let mut project = Project::new(folder());
    project.app.add_systems(Update, |stats: Stats| assert_eq!(stats.world().entities().count(), 1));
    let hero = project.app.world_mut().spawn(Actor::any()).insert(Actor::any().base("Attack", 1)).id();
    project.app.world_mut().spawn(Actor::any()).despawn();
    command(&mut project.app, hero, |hero| {
        hero.with_stats(|stats, hero| stats.apply(Application::of(stats.rules().effect("Potion")?), hero));
    });
    assert!(!project.loaded().is_reload);
    assert_eq!(project.attack(hero), num!(6));
    assert!(seen::<ContentRejected>(&project.app).is_empty());
}

#[test]
fn layers_load_in_order_from_folders_and_packs_and_reload() {
    let scale =
        |times| format!("patch.attributes.Attack = {{ times = {times} }}\nimport.curves = ['slow.csv']");
    let mut project = Project::new(folder().layer("mods/hard").layer("mods/gift.zip"));
    project.save("mods/hard/hard.toml", &scale(2)).save("mods/hard/slow.csv", "Name,1\nSlow,1");
    let gift = bevy_modstack::modstack::Content::new()
        .root("gift")
        .file("a.toml", "patch.attributes.Attack = { plus = 1 }");
    fs::write(project.folder.path().join("mods/gift.zip"), gift.pack().unwrap()).unwrap();
    project.loaded();
    assert!(stats(&project.app).rules().layers().eq(["content", "hard", "gift"]));
    let attack_of_newcomer = |project: &mut Project| {
        let hero = project.app.world_mut().spawn(Actor::any()).id();
        project.app.update();
        project.attack(hero)
    };
    assert_eq!(attack_of_newcomer(&mut project), num!(21));
    assert!(project.save("mods/hard/hard.toml", &scale(3)).loaded().is_reload);
    assert_eq!(attack_of_newcomer(&mut project), num!(31));
    project.save("mods/hard/hard.toml", "import.curves = ['../../tables/curves.csv']");
    assert!(project.rejected().contains("outside the layer's folder"));
}

#[test]
fn an_edit_reaches_the_running_game() {
    let (mut project, hero) = Project::playing(folder());
    let loaded = project.save("content/effects/potion.toml", &POTION.replace('5', "7")).loaded();
    assert!(loaded.is_reload && !loaded.ids_changed);
    assert_eq!(project.attack(hero), num!(17));

    project.save("tables/curves.csv", "Name,1\nVigour,250").loaded();
    assert_eq!(project.app.world().get(hero), Some(&Health(num!(250))));
    assert_eq!(seen::<ContentLoaded>(&project.app).len(), 3);
}

#[test]
fn an_editor_may_save_by_renaming() {
    let (mut project, hero) = Project::playing(folder());
    let effects = project.folder.path().join("content/effects");
    project.save("content/effects/potion.toml.tmp", &POTION.replace('5', "8"));
    fs::rename(effects.join("potion.toml.tmp"), effects.join("potion.toml")).unwrap();
    project.loaded();
    assert_eq!(project.attack(hero), num!(18));
}

#[test]
fn ids_are_looked_up_again_when_files_come_and_go() {
    let (mut project, hero) = Project::playing(folder());
    let before = project.app.world().resource::<Ids>().attack;
    assert!(project.save("content/more.toml", "attributes = { Agility = 1 }").loaded().ids_changed);
    assert!(stats(&project.app).value(hero, before).is_err());
    assert_eq!((project.attack(hero), value(&project.app, hero, "Agility")), (num!(15), num!(1)));
    assert_eq!(project.app.world().get(hero), Some(&Health(num!(100))));

    assert!(project.delete("content/more.toml").loaded().ids_changed);
    assert_eq!(project.app.world().resource::<Ids>().attack, before);
}

#[test]
fn a_bad_edit_leaves_the_old_rules_in_force() {
    let (mut project, hero) = Project::playing(folder());
    let message = project.save("content/effects/potion.toml", &POTION.replace("Attack", "Atack")).rejected();
    assert!(message.contains("content/effects/potion.toml:1") && message.contains("`Attack`"), "{message}");
    assert_eq!(project.attack(hero), num!(15));
    project.save("content/effects/potion.toml", POTION).loaded();

    let message = project.save("content/attributes.toml", "attributes = { Attack = 99 }").rejected();
    assert!(message.contains("unknown attribute `Health`"), "the mirror needs it: {message}");
    assert_eq!(project.attack(hero), num!(15));
}

#[test]
fn an_effect_in_use_is_dropped_only_if_the_game_allows_it() {
    let (mut project, hero) = Project::playing(folder());
    assert!(project.delete("content/effects/potion.toml").rejected().contains("Potion"));
    assert_eq!(project.attack(hero), num!(15));

    let (mut project, hero) = Project::playing(folder().misfits(Misfits::Drop));
    assert_eq!(project.delete("content/effects/potion.toml").loaded().report.misfits()[0].name, "Potion");
    assert_eq!(project.attack(hero), num!(10));
}

#[test]
fn a_missing_import_is_named_and_loads_when_it_comes() {
    let mut project = Project::new(ModstackPlugin::new("content/attributes.toml").and("content/effects"));
    assert!(project.delete("tables/curves.csv").rejected().contains("tables/curves.csv"));
    project.save("tables/curves.csv", "Name,1\nVigour,1").loaded();
    assert!(stats(&project.app).rules().effect("Potion").is_ok());
}

#[test]
fn paths_that_hold_no_content_are_named() {
    for path in ["nowhere", "nowhere.toml", "tables", "../outside.toml"] {
        assert!(Project::new(ModstackPlugin::new(path)).rejected().contains(path), "{path}");
    }
}

#[test]
fn stale_generated_ids_are_caught_at_load() {
    let (project, _) = Project::playing(folder());
    let (mut project, _) = Project::playing(folder().expect_ids(stats(&project.app).rules().names_hash()));
    assert!(project.save("content/more.toml", "attributes = { Agility = 1 }").rejected().contains("stale"));
}

/// A game's own use for `.toml`.
#[derive(Asset, TypePath)]
struct Level;

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> std::io::Result<Level> {
        Ok(Level)
    }

    fn extensions(&self) -> &[&str] {
        &["toml"]
    }
}

/// Without the processor it is a shipped game, which has only what is in `output` already.
fn processed(plugin: ModstackPlugin, output: &tempfile::TempDir, has_processor: bool) -> Project {
    let output = output.path().canonicalize().unwrap();
    let assets = AssetPlugin {
        mode: AssetMode::Processed,
        processed_file_path: output.join("assets").to_str().unwrap().to_owned(),
        use_asset_processor_override: Some(has_processor),
        watch_for_changes_override: Some(has_processor),
        ..Default::default()
    };
    let project = Project::with(plugin, assets);
    if let Some(processor) = project.app.world().get_resource::<AssetProcessor>() {
        let log = FileTransactionLogFactory { file_path: output.join("log") };
        processor.data().set_log_factory(Box::new(log)).unwrap();
    }
    project
}

#[test]
fn processed_content_loads_reloads_and_ships() {
    let output = tempfile::tempdir().unwrap();
    let mut project = processed(folder(), &output, true);
    project.save("content/MORE.TOML", "attributes = { Agility = 1 }").loaded();
    let hero = project.app.world_mut().spawn(Actor::any()).id();
    assert_eq!(
        [value(&project.app, hero, "Health"), value(&project.app, hero, "Agility")],
        [num!(100), num!(1)]
    );
    project.save("tables/curves.csv", "Name,1\nVigour,250").loaded();
    assert_eq!(value(&project.app, hero, "Health"), num!(250));

    let mut shipped = processed(folder(), &output, false);
    shipped.loaded();
    assert_eq!(stats(&shipped.app).rules().fingerprint(), stats(&project.app).rules().fingerprint());
}

#[test]
fn processed_content_leaves_toml_to_the_games_own_loader() {
    let output = tempfile::tempdir().unwrap();
    let mut project = processed(folder(), &output, true);
    project.app.init_asset::<Level>().register_asset_loader(LevelLoader);
    project.save("level.toml", "").loaded();
    let server = project.app.world().resource::<AssetServer>().clone();
    let level: Handle<Level> = server.load("level.toml");
    assert!((0..20_000).any(|_| {
        project.app.update();
        std::thread::sleep(Duration::from_millis(1));
        server.is_loaded(&level)
    }));
}

#[test]
fn processed_paths_that_hold_no_content_are_named() {
    for path in ["nowhere", "nowhere.toml", "../outside.toml"] {
        let output = tempfile::tempdir().unwrap();
        assert!(processed(ModstackPlugin::new(path), &output, true).rejected().contains(path), "{path}");
    }
}

#[cfg(feature = "fluent")]
#[test]
fn a_translation_reloads_and_reaches_tooltips() {
    let (mut project, hero) = Project::playing(folder());
    project.save("content/de.ftl", "effect-Potion = Trank\nattribute-Attack = Angriff\n").loaded();
    let stats = stats(&project.app);
    let potion = stats.describe(stats.rules().effect("Potion").unwrap(), None, Some(hero)).unwrap();
    assert_eq!(potion.text_in("de"), "Trank\n  +5 Angriff");
}
