using System;
using Modstack;

/// <summary>The fight of tests/bindings/fight.rs, which must print the same transcript.</summary>
static class Fight
{
    static void Main()
    {
        Brawl();
        Shootout();
        Layer.Run();
        Extensions.Run();
        Forecasts.Run();
        Online.Run();
    }

    static int LogEvents(World world)
    {
        int count = 0;
        for (; world.TryNextEvent(out var next); count++)
        {
            if (next.Kind == EventKind.AmountPassed)
                Console.WriteLine($"passed {next.Entity.Bits} {next.Amount.Millionths} {next.Context}");
            if (next.Kind == EventKind.CueFired) Console.WriteLine($"cue {next.Tag.Bits} {next.Amount.Millionths}");
        }
        return count;
    }

    static void Brawl()
    {
        using var rules = Rules.Load("games/arpg");
        Ids.Check(rules);
        using var world = new World(rules, new WorldOptions { Seed = 42, MaxEntities = 8 });
        var knight = world.Spawn(Ids.Kinds.Warrior, stackalloc[] { new Base(Ids.Attributes.Level, 3) });
        var (witch, ogre) = (world.Spawn(Ids.Kinds.Mage), world.Spawn(Ids.Kinds.Ogre));
        var band = world.Spawn(Ids.Kinds.Warband);

        world.Link(knight, Ids.Relations.Party, band);
        world.Apply(new EffectApplication(Ids.Effects.DevotionAura, knight), band);
        world.Equip(world.RollItem(Ids.Items.KnightLongsword, knight));
        world.UnlockTitle(knight, Ids.Titles.OgreHunter);
        world.ChooseTitle(knight, Ids.Titles.OgreHunter);
        var blessing = new Origin(Ids.Tags.Buff, 7);
        world.AddModifier(knight, new Modifier(Ids.Attributes.Armor, Op.Add, 12.5m) { Duration = 3, Origin = blessing });
        var fireball = world.Prepare(new EffectApplication(Ids.Effects.FireballHit, witch) { Level = 2, Context = 9 });
        Console.WriteLine(world.Explain(knight, Ids.Attributes.Armor));

        Span<Num> health = stackalloc Num[2];
        for (int round = 0; round < 12; round++)
        {
            int struck = world.UseAbility(knight, Ids.Abilities.Slash, ogre) == Status.Ok ? 1 : 0;
            int answered = world.UseAbility(ogre, Ids.Abilities.Slash, knight) == Status.Ok ? 1 : 0;
            if (round == 2)
            {
                world.Launch(fireball, ogre);
                world.Release(fireball);
            }
            world.Advance(0.5m);
            int events = LogEvents(world);
            world.GetValues(new[] { knight, ogre }, Ids.Attributes.Health, health);
            Console.WriteLine($"round {struck} {answered} {events} {health[0].Millionths} {health[1].Millionths}");
        }
        Console.WriteLine($"hash {world.StateHash():x16}");
    }

    static void Shootout()
    {
        using var rules = Rules.Load("crates/modstack-ffi/tests/natives.toml");
        var (health, force, splinter) = (rules.Attribute("Health"), rules.Arg("Force"), rules.Effect("Splinter"));
        var (fire, crit) = (rules.Tag("Element.Fire"), rules.Tag("Cue.Crit"));
        var options = new WorldOptions { Seed = 5 };
        options.Calculations["Ballistics"] = inputs => inputs.Reads[0] * inputs.Level / inputs.Reads[1];
        options.Executions["Ricochet"] = (inputs, outputs) =>
        {
            var damage = inputs.Reads[0] * outputs.Random() + (inputs.Arg(force) ?? 0);
            outputs.Write(EffectSide.Target, health, Op.Add, -damage);
            if (inputs.HasTag(fire) && outputs.Chance(0.5m))
            {
                outputs.Cue(crit, damage);
                outputs.Apply(splinter, EffectSide.Source, new[] { new ArgValue(force, damage) });
            }
        };
        using var world = new World(rules, options);
        // The world alone must keep its natives alive.
        options.Executions.Clear();
        GC.Collect();

        var (archer, dummy) = (world.Spawn(), world.Spawn());
        world.Apply(new EffectApplication(rules.Effect("Shot"), archer) { Level = 2 }, dummy);
        var volley = new EffectApplication(rules.Effect("Volley"), archer);
        world.Apply(volley, dummy);
        for (int count = 0; count < 8; count++)
            world.Apply(volley, dummy, new[] { new ArgValue(force, 3) }, new[] { fire });
        LogEvents(world);
        Console.WriteLine($"hash {world.StateHash():x16}");
    }
}
