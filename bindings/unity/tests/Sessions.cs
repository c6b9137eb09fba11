using System;
using System.Collections.Generic;
using System.Linq;
using Modstack;
using Modstack.Hosting;
using static Program;

/// <summary>The part that needs no engine.</summary>
static class Sessions
{
    const string Content = @"
        attributes = { Health = 100 }
        effects.Burn = { duration = 9, period = 1, execute_on_apply = false, modifiers = [{ attribute = 'Health', add = -2 }] }
        effects.Blunder.modifiers = [{ attribute = 'Health', add = '1 / (Health - Health)' }]
        effects.Spin = { duration = 9, period = 0.01, modifiers = [{ attribute = 'Health', add = 0 }] }
        effects.Nod = {}";

    static readonly List<string> Reports = new List<string>();

    static Session Start(params Pack[] packs) => new Session(packs, _ => null, exception => Reports.Add(exception.Message));

    static void Apply(this Session session, string effect, Entity target) =>
        session.World.Apply(new EffectApplication(session.Names.Effect(effect)), target);

    static Num Health(this Session session, Entity entity) => session.World.Value(entity, session.Names.Attribute("Health"));

    public static void Run()
    {
        var tests = new Action<Session, Entity>[] { Ticks, Listeners, Troubles, Reloads, EndingInAListener, Garbage };
        foreach (var test in tests)
        {
            Reports.Clear();
            using var session = Start(PackOf(Content));
            test(session, session.Spawn("", new[] { new NamedBase { Attribute = "Health", Value = 50.1 } }));
        }
        Check(Throws("no content", () => Start()));
        Check(Throws("Element 1", () => Start(PackOf(Content), null)));
        Check(Throws("rules.toml:1", () => Start(PackOf("attributes = 3"))));
        using var modded = Start(Pack.Read($"{Work}/arpg.modstack"), PackOf("effects.Gift = {}", "gifts"));
        Check(modded.Rules.Layers.SequenceEqual(new[] { "arpg", "gifts" }));
        Check(Throws("`goblin`", () => modded.Spawn("gobin", new NamedBase[0])));
    }

    static void Ticks(Session session, Entity hero)
    {
        session.Apply("Burn", hero);
        for (int tick = 0; tick < 100; tick++) session.Tick((Num)0.02f);
        session.Tick(0);
        Check(session.World.Now == 2 && session.Health(hero) == 46.1m && Reports.Count == 0);
    }

    static void Listeners(Session session, Entity hero)
    {
        var (other, all, own) = (session.World.Spawn(), 0, 0);
        session.Raised += _ => all++;
        session.Listen(hero, _ =>
        {
            own++;
            session.Apply("Nod", hero);
            session.SendEvents();
            throw new Exception("a listener's mistake");
        });
        session.Apply("Nod", hero);
        session.Apply("Nod", other);
        session.SendEvents();
        Check((all, own) == (2, 1) && Reports.Single() == "a listener's mistake");
        session.SendEvents();
        session.Despawn(hero);
        session.Despawn(hero);
        session.SendEvents();
        Check((all, own) == (4, 2));
    }

    static void Troubles(Session session, Entity hero)
    {
        session.Apply("Blunder", hero);
        session.SendEvents();
        Check(Reports.Single().Contains("divides by zero"));
        session.Apply("Spin", hero);
        session.TimerLimit = 10;
        session.Tick(2);
        Check(Reports.Last().Contains("cut short") && session.World.Now < 2);
    }

    static void Reloads(Session session, Entity hero)
    {
        session.Apply("Burn", hero);
        foreach (var bad in new[] { "attributes = 3", "attributes.Health = 1" })
        {
            var packs = new[] { PackOf(bad) };
            session.Follow(packs);
            session.Follow(packs);
        }
        session.Tick(1);
        Check(Reports.Count == 2 && Reports[1].Contains("Burn") && session.Health(hero) == 48.1m);
        session.Follow(new[] { PackOf(Content.Replace("-2", "-8").Replace("{ Health", "{ Armor = 1, Health")) });
        session.Tick(1);
        Check(Reports.Count == 2 && session.Health(hero) == 40.1m);
    }

    static void EndingInAListener(Session session, Entity hero)
    {
        int told = 0;
        session.Raised += _ => session.Dispose();
        session.Listen(hero, _ => told++);
        session.Apply("Nod", hero);
        session.SendEvents();
        session.Despawn(hero);
        Check(told == 0 && Reports.Count == 0);
    }

    static void Garbage(Session session, Entity hero)
    {
        var (packs, told) = (new[] { PackOf(Content) }, 0);
        session.Listen(hero, _ => told++);
        long Frame()
        {
            session.Apply("Nod", hero);
            session.Follow(packs);
            session.Tick(session.Health(hero));
            return GC.GetAllocatedBytesForCurrentThread();
        }
        long before = Frame();
        for (int frame = 0; frame < 999; frame++) Frame();
        Check(Frame() == before && told == 1001);
    }
}
