using System;
using System.IO;
using System.Linq;
using Modstack;
using Modstack.Unity;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using static Program;
using Object = UnityEngine.Object;

/// <summary>The importer, the components and the samples, against the stand-in for Unity.</summary>
static class Components
{
    sealed class Setup : MonoBehaviour, IWorldSetup
    {
        public void Configure(WorldOptions options, Rules rules) => options.BeforeWrite[rules.Attribute("Health")] = _ => -1;
    }

    static ModstackContent Import(string path)
    {
        var context = new AssetImportContext(path);
        new ModstackImporter().OnImportAsset(context);
        return (ModstackContent)context.mainObject;
    }

    static ModstackContent DuelContent => Import($"{Package}/Samples~/Duel/duel.modstack");

    static T Make<T>(Action<T> setUp) where T : Component
    {
        var holder = new GameObject(typeof(T).Name);
        holder.SetActive(false);
        var component = holder.AddComponent<T>();
        setUp(component);
        holder.SetActive(true);
        return component;
    }

    static ModstackWorld MakeWorld() => Make<ModstackWorld>(it => it.Content.Add(DuelContent));

    static ModstackActor MakeActor(string kind) => Make<ModstackActor>(it => it.Kind = kind);

    static void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            Scene.Send("FixedUpdate");
            Scene.Send("LateUpdate");
        }
    }

    public static void Run()
    {
        var tests = new Action[] { Mistakes, TheSample, TheManual, Lifetimes, Clocks, ReloadingScripts, Reimporting, Loading };
        foreach (var test in tests)
        {
            test();
            Check(Scene.Log.Count == 0);
            // Worlds go before their actors here, as they may when a scene is unloaded.
            foreach (var component in Scene.Components.ToArray()) Object.DestroyImmediate(component);
        }
    }

    static void Mistakes()
    {
        File.WriteAllText($"{Work}/text.modstack", "attributes.A = 1");
        Check(Import($"{Work}/text.modstack") is null && Scene.Log.Single().Contains("text.modstack is not a pack"));
        Scene.Log.Clear();
        Check(Throws("needs a Modstack World", () => MakeActor("hero")));
        MakeWorld();
        var stranger = Make<ModstackActor>(it => it.World = MakeWorld());
        Check(Throws("another world", () => MakeActor("hero").UseAbility("Strike", stranger)));
        Check(Throws("no content", () => Make<ModstackWorld>(_ => { })));
        Play(1);
    }

    static void TheSample()
    {
        Make<Duel>(it => it.Content = DuelContent);
        Scene.Send("Start");
        Scene.Pressed = "Envenom";
        Scene.Send("OnGUI");
        Play(110);
        Scene.Labels.Clear();
        Scene.Send("OnGUI");
        Check(Scene.Labels[0] == "Hero 82, ogre 140" && Scene.Labels[1] != "");
    }

    static void TheManual()
    {
        MakeWorld();
        var (hero, ogre) = (MakeActor("hero"), MakeActor("ogre"));
        Make<Attacker>(it => (it.Self, it.Target) = (hero, ogre));
        Play(1);
        Check(Scene.Log.Single() == "The target has 140 health");
        Scene.Log.Clear();
    }

    static void Lifetimes()
    {
        var world = MakeWorld();
        var (engine, ogre) = (world.Session.World, MakeActor("ogre"));
        var first = ogre.Entity;
        ogre.Apply("Wound", ogre);
        ogre.gameObject.SetActive(false);
        ogre.gameObject.SetActive(true);
        Check(ogre.Value("Health") == 144);
        ogre.Respawn();
        Check(ogre.Value("Health") == 150 && !engine.Contains(first));
        Object.DestroyImmediate(ogre);
        Check(engine.GetEntities(default) == 0 && Throws("ModstackActor", () => ogre.Value("Health")));
        Object.DestroyImmediate(world);
        Check(Throws("World", () => engine.Advance(1)) && Throws("ModstackWorld", () => _ = world.Session));
    }

    static void Clocks()
    {
        var world = MakeWorld();
        world.UnitsPerSecond = 10;
        Play(5);
        world.UnitsPerSecond = 0;
        Play(5);
        Check(world.Session.World.Now == 1);
    }

    static void ReloadingScripts()
    {
        var world = Make<ModstackWorld>(it =>
        {
            it.Content.Add(DuelContent);
            it.gameObject.AddComponent<Setup>();
        });
        var (ogre, sleeper) = (MakeActor("ogre"), MakeActor("hero"));
        sleeper.gameObject.SetActive(false);
        ogre.Apply("Poison");
        Play(50);
        var (before, hash) = (world.Session, world.Session.World.StateHash());
        AssemblyReloadEvents.Reload();
        Check(world.Session != before && world.Session.World.StateHash() == hash);
        Play(50);
        Object.DestroyImmediate(sleeper);
        Check(ogre.Value("Health") == 148 && world.Session.World.GetEntities(default) == 1);
    }

    static void Reimporting()
    {
        var (world, hero) = (MakeWorld(), MakeActor("hero"));
        var toml = File.ReadAllText($"{Package}/Samples~/Duel/content/duel.toml");
        world.Content[0].Pack = PackOf($"tags = ['New']\n{toml.Replace("add = -5", "add = -7")}", "duel");
        hero.Apply("Poison");
        Play(50);
        Check(hero.Value("Health") == 93 && !hero.HasTag("New"));
    }

    static void Loading()
    {
        var (world, hero, ogre) = (MakeWorld(), MakeActor("hero"), MakeActor("ogre"));
        var (save, heroWas, ogreWas, told) = (world.Session.World.Save(), hero.Entity, ogre.Entity, "");
        world.Session.World.Load(save);
        hero.Adopt(ogreWas);
        ogre.Adopt(heroWas);
        hero.Raised += _ => told += "hero ";
        ogre.Raised += _ => told += "ogre ";
        hero.Apply("Poison");
        ogre.Apply("Poison");
        Play(1);
        Check(hero.Value("Health") == 150 && told == "hero ogre ");
    }
}
