using Modstack;
using static Layer;

/// <summary>Estimates, traces, tooltips of applications, and the capacity for affixes.</summary>
static class Forecasts
{
    const string Content = @"
        tags = ['Turn', 'Ward']
        attributes = { Health = 100 }
        effects.Bolt.modifiers = [{ attribute = 'Health', add = '-arg(Force)' }]
        effects.Gamble.modifiers = [{ attribute = 'Health', add = '-roll(1, 2)' }]
        effects.Burn = { duration = 4, period = 1, execute_on_apply = false, modifiers = [{ attribute = 'Health', add = -2 }] }
        effects.Bleed = { duration = 4, period = 1, execute_on_apply = false, clock = 'Turn', modifiers = [{ attribute = 'Health', add = -3 }] }
        effects.Vigor = { duration = 4, stacking = { limit = 5 }, modifiers = [{ attribute = 'Health', add = 'arg(Force)' }] }
        effects.Never = { requires = 'has(Ward)' }
        abilities.Ignite = { target = ['Burn'] }";

    public static void Run()
    {
        using var rules = Rules.Parse(Content);
        using var world = new World(rules);
        Estimates(rules, world, world.Spawn());
        Traces(rules, world, world.Spawn());
        var vigor = new EffectApplication(rules.Effect("Vigor")) { Stacks = 3 };
        var topic = Topic.Of(vigor, new[] { new ArgValue(rules.Arg("Force"), 7) }).On(world.Spawn());
        Check(world.Describe(topic).ToString().Contains("+21 Health"));
        Affixes();
    }

    static void Estimates(Rules rules, World world, Entity hero)
    {
        var (health, hash) = (rules.Attribute("Health"), world.StateHash());
        EffectApplication Of(string effect) => new EffectApplication(rules.Effect(effect));
        world.EstimateEffect(Of("Bolt"), hero, health, out var taken, args: new[] { new ArgValue(rules.Arg("Force"), 7) });
        Check(taken.Mean == 7);
        world.EstimateEffect(Of("Gamble"), hero, health, out taken);
        Check(taken.Min == 1 && taken.Max == 2 && taken.Mean > 1 && taken.Mean < 2);
        world.EstimateEffect(Of("Gamble"), hero, health, out taken, new Horizon { Samples = 1 });
        Check(taken.Min == taken.Max);
        world.EstimateEffect(Of("Bleed"), hero, health, out taken, new Horizon { Raising = rules.Tag("Turn"), RaiseCount = 2 });
        Check(taken.Mean == 6);
        world.EstimateAbility(Entity.Global, rules.Ability("Ignite"), hero, health, out taken, new Horizon { Time = 3 });
        Check(taken.Mean == 6 && world.StateHash() == hash);
        Check(world.EstimateEffect(Of("Never"), hero, health, out _) == Status.Requirement);
        Thrown<ModstackException>(() => world.EstimateEffect(Of("Burn"), hero, health, out _, new Horizon { RaiseCount = 2 }));
    }

    static void Traces(Rules rules, World world, Entity hero)
    {
        var (bolt, traces) = (rules.Effect("Bolt"), new HitTrace[3]);
        world.TraceHits(2, hero);
        foreach (var target in new[] { hero, hero, world.Spawn(), hero })
            world.Apply(new EffectApplication(bolt) { Level = 5 }, target, new[] { new ArgValue(rules.Arg("Force"), 17) });
        Check(world.GetHitTraces(traces) == 2 && traces[0].Number == 2 && traces[1].Number == 3);
        Check(traces[1].Effect == bolt && traces[1].Target == hero && traces[1].Level == 5 && traces[1].Stacks == 1);
        Check(world.HitTraceText(3).Contains("17") && world.HitTraceText(1) == null);
    }

    static void Affixes()
    {
        using var rules = Rules.Load("games/arpg");
        using var world = new World(rules, new WorldOptions { MaxEntities = 4, MaxAffixes = 1 });
        var plain = new[] { new AffixCount(rules.AffixPool("Prefix"), 0), new AffixCount(rules.AffixPool("Suffix"), 0) };
        var hero = world.Spawn();
        Status HoneNewAxe() => world.AddAffix(world.GiveItem(rules.Item("War_Axe"), hero, 1, plain), rules.Affix("Honed"));
        Check(HoneNewAxe() == Status.Ok && HoneNewAxe() == Status.Capacity);
    }
}
