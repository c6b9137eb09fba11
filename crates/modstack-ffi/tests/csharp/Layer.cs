using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using Modstack;

/// <summary>What the C# layer promises beyond the fight.</summary>
static class Layer
{
    public static void Run()
    {
        using var rules = Rules.Load("games/arpg");
        foreach (var test in new Action<Rules, World, Entity>[] { Mistakes, Gear, Loot, Effects, Kinship, State, Attaching, Garbage })
        {
            using var world = new World(rules);
            test(rules, world, world.Spawn(Ids.Kinds.Warrior));
        }
        Definitions(rules);
        Natives();
        Turns();
        Tooltips();
        Check((Num)0.1m + 0.2m == 0.3m && ((Num)2 / 3).ToString() == "0.666667" && (Num)0.25f == 0.25m);
    }

    static void Tooltips()
    {
        using var cards = Rules.Load("games/cards");
        using var world = new World(cards);
        var hero = world.Spawn();
        world.Apply(new EffectApplication(cards.Effect("Might")) { Stacks = 2 }, hero, out var might);
        var jab = world.Describe(Topic.Of(cards.Ability("Jab")).By(hero), "de");
        Check(jab.Name == "Stoß" && jab.Lines[2].Text == "Verursacht 8 Schaden" && jab.Lines[2].Tone == Tone.Bad);
        Check(jab.Lines[2].Phrase.Key == "deal" && jab.Lines[2].Phrase.Values["amount"].Max == 8);
        Check(world.Describe(Topic.Of(might)).ToString().Contains("2 stacks"));
        Check(world.DescribeValue(hero, cards.Attribute("Health"), "de").Lines[0].Text == "Leben: 60");
        using var arpg = Rules.Load("games/arpg");
        var fireball = arpg.Describe(Topic.Of(Ids.Abilities.Fireball).Level(2));
        Check(fireball.Lines[0].Text == "Level 2" && fireball.Data["icon"].Text == "fireball" && fireball.Data["range"].Min == 20);
    }

    static void Attaching(Rules rules, World world, Entity hero)
    {
        using var studio = new Studio(0);
        studio.Answer(world);
        Check(Thrown<ModstackException>(() => new Studio(studio.Port)).Message.Contains($"port {studio.Port}"));
        studio.Dispose();
        using var again = new Studio(studio.Port);
        Check(again.Port == studio.Port);
    }

    static void Turns()
    {
        using var rules = Rules.Parse("tags = ['Turn']\neffects.Debt = { duration = 5, clock = 'Turn', vars = { Owed = 7 } }");
        using var world = new World(rules);
        world.Apply(new EffectApplication(rules.Effect("Debt")), Entity.Global, out var debt);
        Check(world.SetRemaining(debt, 1) && world.TryGetVariable(debt, "Owed", out var owed) && owed == 7);
        world.Raise(Entity.Global, rules.Tag("Turn"));
        Check(!world.TryGetVariable(debt, "Owed", out _));
    }

    public static void Check(bool condition, [CallerLineNumber] int line = 0, [CallerMemberName] string test = "")
    {
        if (!condition) throw new Exception($"the check on line {line}, in {test}, failed");
    }

    public static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    static void Mistakes(Rules rules, World world, Entity hero)
    {
        Check(Thrown<ModstackException>(() => rules.Attribute("Helth")).Message.Contains("`Health`"));
        Check(Thrown<ModstackException>(() => Rules.Parse("attributes = 3")).Status == Status.Content);
        Thrown<ArgumentException>(() => rules.Attribute("Health\0"));
        using (var other = Rules.Parse("attributes = { Health = 1 }"))
            Check(Thrown<ModstackException>(() => Ids.Check(other)).Status == Status.ForeignId);
        Check(world.UseAbility(hero, Ids.Abilities.Fireball) == Status.Requirement && World.LastRefusal != "");
        world.Despawn(hero);
        Check(!world.Contains(hero) && world.Contains(Entity.Global));
        Check(Thrown<ModstackException>(() => world.Value(hero, Ids.Attributes.Health)).Status == Status.Stale);
        world.Dispose();
        Thrown<ObjectDisposedException>(() => world.Advance(1));
    }

    static void Definitions(Rules rules)
    {
        Check(rules.Name(Ids.Effects.FireballHit) == "FireballHit");
        Check(rules.DisplayName(Ids.Effects.FireballHit) == "Fireball");
        Check(rules.All<TitleId>().Contains(Ids.Titles.OgreHunter) && rules.All<RelationId>().Length == 1);
        Check(rules.Tooltip(Ids.Sets.Ember).Contains("Embers of the Forge"));
        Check(rules.TagIsWithin(Ids.Tags.CueHit, Ids.Tags.Cue) && rules.SlotOf(Ids.Items.IronSword) == Ids.Slots.Weapon);
        Check(rules.CurveAt(Ids.Curves.FireballDamage, 2) > rules.CurveAt(Ids.Curves.FireballDamage, 1));
        var files = Directory.GetFiles("games/arpg", "*", SearchOption.AllDirectories);
        using var compiled = Rules.Compile(files.ToDictionary(path => path, File.ReadAllBytes));
        Check(compiled.Fingerprint == rules.Fingerprint);
        var gift = new[] { "gift.toml" }.ToDictionary(name => name, _ => System.Text.Encoding.UTF8.GetBytes("effects.Gift = {}"));
        using var modded = Rules.LoadLayers(ContentLayer.FromPath("games/arpg"), ContentLayer.FromFiles("gifts", gift));
        Check(modded.Layers.SequenceEqual(new[] { "arpg", "gifts" }) && modded.LayerOf(modded.Effect("Gift")) == "gifts");
    }

    static void Gear(Rules rules, World world, Entity hero)
    {
        var ring = world.MakeItem(Ids.Items.CopperRing, hero, new Num[] { 4 });
        var (changes, rolls, items) = (new ValueChange[4], new Num[1], new ItemCopy[2]);
        Check(world.CompareItem(hero, ring, changes, out int count) == Status.Ok && count == 1);
        Check(changes[0].Attribute == Ids.Attributes.AttackPower && changes[0].After - changes[0].Before == 4);
        Check(world.GetItemRolls(ring, rolls) == 1 && rolls[0] == 4 && world.ItemTooltip(ring).Contains("+4"));
        Check(world.Equip(ring, 1) == Status.Ok && world.Equip(ring) == Status.Equipped);
        var blade = world.RollItem(Ids.Items.EmberBlade, hero);
        Check(world.GetItems(hero, items) == 2 && items[0].Position == 1 && items[1].Handle == blade);
        Check(world.Equip(blade) == Status.Ok && world.PiecesWorn(hero, Ids.Sets.Ember) == 1);
        Check(world.Equip(world.RollItem(Ids.Items.IronSword, hero), out var replaced) == Status.Ok && replaced == blade);
        Check(world.Unequip(blade) == Status.NotEquipped);
        world.HandItem(ring, world.Spawn());
        Check(world.Item(ring).Owner != hero && world.Item(ring).Position == null);
        world.DiscardItem(blade);
        Check(world.GetItems(hero, default) == 1);

        var (title, ogre) = (Ids.Titles.OgreHunter, world.Spawn(Ids.Kinds.Ogre));
        Check(world.ChooseTitle(hero, title) == Status.NotOwned && world.Title(hero).IsNone);
        world.UnlockTitle(hero, title);
        Check(world.OwnsTitle(hero, title) && world.ChooseTitle(hero, title) == Status.Ok && world.Title(hero) == title);
        var power = Ids.Attributes.AttackPower;
        Check(world.ValueForHit(hero, power, default, hero, ogre) == world.Value(hero, power) * 1.5m);
    }

    static void Loot(Rules rules, World world, Entity hero)
    {
        var (prefix, honed) = (rules.AffixPool("Prefix"), rules.Affix("Honed"));
        var plain = new[] { new AffixCount(prefix, 0), new AffixCount(rules.AffixPool("Suffix"), 0) };
        var axe = world.GiveItem(rules.Item("War_Axe"), hero, 1, plain, new Num[] { 20 });
        var ruby = world.GiveItem(rules.Item("Ruby"), hero, 2);
        Check(world.AddAffix(axe, honed, new Num[] { 4 }) == Status.Ok && world.AddAffix(axe, honed) == Status.Requirement);
        Check(world.Socket(ruby, axe, 1) == Status.Ok && world.Equip(axe) == Status.Ok);
        world.UpgradeItem(axe, 3);
        Check(world.Value(hero, Ids.Attributes.AttackPower) == 58 && world.Value(hero, Ids.Attributes.FireDamage) == 6);
        Check(world.Item(ruby).Host == axe && world.Item(axe).Level == 3 && rules.Tooltip(honed).Contains("Prefix"));
        WorldEvent told;
        while (world.TryNextEvent(out told) && told.Kind != EventKind.Socketed) { }
        Check(told.Host == axe && told.Position == 1);

        var sent = world.ImportItem(world.ExportItem(axe), hero, out _);
        var (sockets, affixes, rolls) = (new ItemSocket[2], new AffixId[3], new Num[1]);
        Check(world.GetItemSockets(sent, sockets) == 2 && world.Item(sockets[1].Item).Level == 2);
        Check(world.GetAffixRolls(sent, honed, rolls) == 1 && rolls[0] == 4);
        world.RemoveAffix(sent, honed);
        Check(world.AddRandomAffix(sent, prefix, out var drawn) == Status.Ok && world.RerollStats(sent) == Status.Ok);
        Check(world.GetItemAffixes(sent, affixes) == 1 && affixes[0] == drawn);
        Check(world.RerollItem(sent, plain) == Status.Ok && world.GetItemAffixes(sent, affixes) == 0);
    }

    static void Effects(Rules rules, World world, Entity hero)
    {
        var speed = Ids.Attributes.MoveSpeed;
        world.Watch(hero, speed);
        world.Apply(new EffectApplication(Ids.Effects.Poison) { Stacks = 3 }, hero, out var poison);
        Check(world.RemoveStacks(poison, 1) && world.SetLevel(poison, 7) && world.TryGetEffect(poison, out _));
        var effects = new ActiveEffect[8];
        var last = effects[world.GetEffects(hero, effects) - 1];
        Check(last.Handle == poison && last.Stacks == 2 && last.Level == 7 && last.Remaining == 4 && !last.IsHeld);
        Check(effects[0].IsHeld && effects[0].Remaining == null);
        var explanation = world.Explain(hero, speed);
        Check(explanation.Base == world.Base(hero, speed) && explanation.Lines[0].Label == "Poison");
        Check(explanation.Base + explanation.Lines[0].Change == explanation.Value && explanation.Lines[0].Stacks == 2);
        Check(world.Dispel(hero, Ids.Effects.Poison) == 1 && !world.RemoveEffect(poison));
        var events = new List<WorldEvent>();
        while (world.TryNextEvent(out var next)) events.Add(next);
        Check(events.Any(it => it.Kind == EventKind.EffectStacked && it.PreviousStacks == 3 && it.Stacks == 2));
        Check(events.Any(it => it.Reason == EndReason.Dispelled && it.Handle == poison));
        Check(events.Any(it => it.Kind == EventKind.ValueChanged && it.Before == 4.5m && it.After == 5));

        world.UseAbility(hero, Ids.Abilities.Parry);
        Check(world.AdvanceUntil(0.5m, 100) && world.Now == 0.5m && !world.AdvanceUntil(1000, 0));
        Check(world.AbilityStatus(hero, Ids.Abilities.Parry).Status == Status.Cooldown);
        world.SetCooldown(hero, Ids.Abilities.Parry, 7);
        Check(world.AbilityStatus(hero, Ids.Abilities.Parry).Cooldown == 7);

        var mage = world.Spawn(Ids.Kinds.Mage);
        Check(world.UseAbilityOn(mage, Ids.Abilities.Pyroblast, default) == Status.MissingTarget);
        Check(world.UseAbilityOn(mage, Ids.Abilities.Pyroblast, new[] { hero }, 9) == Status.Ok);
        var button = world.FullAbilityStatus(mage, Ids.Abilities.Pyroblast, hero);
        Check(button.Refusal == Status.Requirement && button.Cast.Context == 9 && button.Cast.Remaining == 2.5m);
        Check(button.Charges == 1 && button.MaxCharges == 1 && button.TotalCooldown == 6);
        var costs = new AbilityCost[2];
        Check(world.GetAbilityCosts(mage, Ids.Abilities.Pyroblast, costs) == 1 && costs[0].Amount == 40);
        Check(world.CancelCast(mage) == 1 && world.GetCasts(mage, default) == 0);
        WorldEvent told;
        while (world.TryNextEvent(out told) && told.Kind != EventKind.CastInterrupted) { }
        Check(told.Context == 9 && told.Time == world.Now);

        world.Unwatch(hero, speed);
        world.AddBase(hero, speed, 1);
        while (world.TryNextEvent(out var next)) Check(next.Kind != EventKind.ValueChanged);
        Check(world.Value(hero, speed) == 6);
        Check(world.PoolBounds(hero, Ids.Attributes.Health) == (0, world.Value(hero, Ids.Attributes.MaxHealth)));
    }

    static void Kinship(Rules rules, World world, Entity hero)
    {
        var (band, party, speed) = (world.Spawn(), Ids.Relations.Party, Ids.Attributes.MoveSpeed);
        var (origin, entities) = (new Origin(Ids.Tags.Buff, 1), new Entity[2]);
        world.Link(hero, party, band);
        Check(world.Parent(hero, party) == band && world.GetChildren(band, party, entities) == 1 && entities[0] == hero);
        var haste = world.AddModifier(band, Modifier.Percent(speed, 20));
        world.AddModifier(band, new Modifier(speed, Op.Add, 5) { IsLocal = true, Origin = origin });
        Check(world.Value(hero, speed) == 6 && world.Value(band, speed) == 12 && world.RemoveOriginFrom(hero, origin) == 0);
        Check(world.RemoveOrigin(origin) == 1);
        world.Unlink(hero, party);
        Check(world.Value(hero, speed) == 5 && world.RemoveModifier(haste) && !world.RemoveModifier(haste));
        world.AddTag(band, Ids.Tags.RaceOgre, 3);
        world.RemoveTag(band, Ids.Tags.RaceOgre);
        Check(world.HasTag(band, Ids.Tags.Race) && world.TagCount(band, Ids.Tags.Race) == 2);
        Check(world.GetEntities(entities) == 2 && world.KindOf(hero) == Ids.Kinds.Warrior && world.KindOf(band).IsNone);
    }

    static void State(Rules rules, World world, Entity hero)
    {
        using var snapshot = new Snapshot();
        world.SetBase(hero, Ids.Attributes.Strength, 99);
        world.TakeSnapshot(snapshot);
        var (hash, save) = (world.StateHash(), world.Save());
        var twin = world.Import(world.Export(hero), out string dropped);
        Check(world.Value(twin, Ids.Attributes.Strength) == 99 && dropped == "" && world.StateHash() != hash);
        world.Restore(snapshot);
        Check(world.StateHash() == hash);
        world.SetSeed(5);
        Check(world.StateHash() != hash);
        world.Advance(3);
        Check(world.Load(save) == "" && world.Reload(rules) == "" && world.StateHash() == hash);
    }

    static void Garbage(Rules rules, World world, Entity hero)
    {
        using var snapshot = new Snapshot();
        var ogre = world.Spawn(Ids.Kinds.Ogre);
        world.TakeSnapshot(snapshot);
        CheckNoGarbage(() =>
        {
            Span<Num> values = stackalloc Num[2];
            Span<ActiveEffect> effects = stackalloc ActiveEffect[8];
            world.Apply(new EffectApplication(Ids.Effects.SwordSwing, hero), ogre);
            world.Apply(new EffectApplication(Ids.Effects.ThornPrick), ogre, stackalloc[] { new ArgValue(Ids.Args.Amount, 2) });
            Check(world.UseAbility(hero, Ids.Abilities.Fireball, ogre) == Status.Requirement);
            world.Advance(0.25m);
            world.GetValues(stackalloc[] { hero, ogre }, Ids.Attributes.Health, values);
            Check(values[1] == world.Value(ogre, Ids.Attributes.Health) && world.GetEffects(ogre, effects) > 0);
            while (world.TryNextEvent(out _)) { }
            world.Restore(snapshot);
        });
    }

    public static void CheckNoGarbage(Action play)
    {
        play();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int count = 0; count < 1000; count++) play();
        Check(GC.GetAllocatedBytesForCurrentThread() == before);
        // The counter does count.
        GC.KeepAlive(new byte[100_000]);
        Check(GC.GetAllocatedBytesForCurrentThread() > before);
    }

    static void Natives()
    {
        using var rules = Rules.Load("crates/modstack-ffi/tests/natives.toml");
        Check(Thrown<ModstackException>(() => new World(rules)).Status == Status.MissingNative);
        World world = null;
        var options = new WorldOptions();
        options.Calculations["Ballistics"] = inputs => inputs.Level == 1 ? inputs.Reads[0] : throw new DivideByZeroException();
        options.Executions["Ricochet"] = (inputs, outputs) => world.Dispose();
        using (world = new World(rules, options))
        {
            var archer = world.Spawn();
            var (shot, volley) = (rules.Effect("Shot"), rules.Effect("Volley"));
            Thrown<DivideByZeroException>(() => world.Apply(new EffectApplication(shot, archer) { Level = 2 }, archer));
            var meddling = Thrown<ModstackException>(() => world.Apply(new EffectApplication(volley, archer), archer));
            Check(meddling.Status == Status.InCallback);
            CheckNoGarbage(() => world.Apply(new EffectApplication(shot, archer), archer));

            world.Apply(new EffectApplication(rules.Effect("Blunder")), archer);
            string fault = null;
            while (world.TryNextEvent(out var next)) fault ??= next.Message;
            Check(fault.Contains("divides by zero"));
        }
    }
}
