using System;
using Modstack;
using static Layer;

/// <summary>Hooks, and what an exception in a callback leaves behind.</summary>
static class Extensions
{
    public static void Run()
    {
        using var rules = Rules.Parse(@"
            attributes = { Health = 100, Scars = 0, Twice = '2 * Health' }
            executions.Strike = { native = true }
            effects.Struck = { execution = 'Strike', duration = 3, period = 1, execute_on_apply = false }
            effects.Cut.modifiers = [{ attribute = 'Health', add = '-level' }]");
        var (health, scars, twice) = (rules.Attribute("Health"), rules.Attribute("Scars"), rules.Attribute("Twice"));
        var (cut, strikes, seen) = (rules.Effect("Cut"), 0, default(AttributeWrite));
        var options = new WorldOptions();
        options.Executions["Strike"] = (inputs, outputs) =>
        {
            outputs.Write(EffectSide.Target, scars, Op.Add, 100);
            if (++strikes < 3) throw new InvalidOperationException($"strike {strikes}");
        };
        options.BeforeWrite[health] = write =>
            write.Magnitude == -2 ? throw new FormatException() : write.Magnitude == -4 ? (Num?)null : write.Magnitude * 10;
        options.AfterWrite[health] = (write, after) =>
        {
            seen = write;
            Check(after.Value(twice) == after.Result * 2);
            after.Write(write.Magnitude == -50 ? twice : scars, Op.Add, 1);
            if (write.Magnitude == -30) throw new TimeoutException();
        };
        using var world = new World(rules, options);
        var hero = world.Spawn();
        void Cut(int level) => world.Apply(new EffectApplication(cut, Entity.Global) { Level = level, Context = 9 }, hero);
        bool Has(int left, int count) => world.Value(hero, health) == left && world.Value(hero, scars) == count;

        Cut(1);
        Cut(4);
        Check(Has(90, 1) && seen.Entity == hero && seen.Attribute == health && seen.Before == 100 && seen.Op == Op.Add);
        Check(seen.Effect == cut && seen.Source == Entity.Global && seen.Context == 9);
        Thrown<FormatException>(() => Cut(2));
        Check(Has(90, 1));
        Thrown<TimeoutException>(() => Cut(3));
        Check(Has(60, 1));
        Check(Thrown<ModstackException>(() => Cut(5)).Status == Status.CallbackFailed);

        // The first exception of a call is thrown, and troubles none of the later callbacks.
        world.Apply(new EffectApplication(rules.Effect("Struck")), hero);
        Check(Thrown<InvalidOperationException>(() => world.Advance(3)).Message == "strike 1");
        Check(Has(10, 101) && world.Now == 3);
        CheckNoGarbage(() => Cut(0));
    }
}
