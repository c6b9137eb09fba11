using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Modstack;
using static Layer;

/// <summary>A server and a client, each with a UDP socket of its own on loopback.</summary>
sealed class Online : IDisposable
{
    const ulong Player = 7;
    static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(20);

    readonly Socket serverSocket = Bound(), clientSocket = Bound();
    readonly byte[] buffer = new byte[Replica.MaxPacket];
    readonly World world;
    readonly Authority authority;
    readonly Replica replica;
    readonly Entity hero, foe;

    public static void Run()
    {
        Duel();
        Orders();
        Patch();
    }

    Online(Rules rules, KindId heroKind, KindId foeKind, AuthorityOptions options)
    {
        serverSocket.Connect(clientSocket.LocalEndPoint);
        clientSocket.Connect(serverSocket.LocalEndPoint);
        world = new World(rules, new WorldOptions { TrackChanges = true });
        (authority, replica) = (new Authority(world, options), new Replica(rules));
        (hero, foe) = (world.Spawn(heroKind), world.Spawn(foeKind));
        authority.Connect(Player);
        authority.SetControlled(Player, hero);
        authority.SetRelevant(Player, foe);
        Play(50);
        Check(replica.IsConnected && replica.Failure == Status.Ok);
    }

    static Socket Bound()
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        return socket;
    }

    void Play(int ticks)
    {
        for (int tick = 0; tick < ticks; tick++)
        {
            replica.Advance(0.02m);
            replica.Send(Tick);
            while (replica.TryNextPacket(buffer, out int length)) clientSocket.Send(buffer, length, SocketFlags.None);

            while (serverSocket.Available > 0)
                Check(authority.Receive(Player, buffer.AsSpan(0, serverSocket.Receive(buffer))) == Status.Ok);
            authority.Advance(0.02m);
            authority.Send(Tick);
            while (authority.TryNextPacket(buffer, out int length, out _)) serverSocket.Send(buffer, length, SocketFlags.None);

            while (clientSocket.Available > 0)
                Check(replica.Receive(buffer.AsSpan(0, clientSocket.Receive(buffer))) == Status.Ok);
        }
    }

    ReplicaEvent Next(ReplicaEventKind kind)
    {
        Play(50);
        while (replica.TryNextEvent(out var next))
            if (next.Kind == kind) return next;
        throw new Exception($"no {kind} came");
    }

    public void Dispose()
    {
        foreach (var owned in new IDisposable[] { replica, authority, world, serverSocket, clientSocket }) owned.Dispose();
    }

    static void Duel()
    {
        using var rules = Rules.Load("games/arpg");
        using var game = new Online(rules, Ids.Kinds.Warrior, Ids.Kinds.Goblin, null);
        var (world, replica, hero, foe) = (game.world, game.replica, game.hero, game.foe);
        world.StartRecording();
        var sword = world.RollItem(Ids.Items.IronSword, hero);
        game.Play(10);
        Check(replica.CompareItem(hero, hero, sword, new ValueChange[8]) > 0);
        Check(replica.Submit(new Request(RequestKind.Equip, hero) { Item = sword }, out _) == Status.Ok);
        Check(replica.Value(hero, Ids.Attributes.AttackPower) > world.Value(hero, Ids.Attributes.AttackPower));
        Check(replica.UseAbility(foe, Ids.Abilities.Slash, hero) == Status.NotControlled);

        Num dealt = 0;
        for (int tick = 0; tick < 3000 && !replica.HasTag(foe, Ids.Tags.StateDead); tick++)
        {
            if (replica.FullAbilityStatus(hero, Ids.Abilities.Slash, foe)?.Refusal == Status.Ok)
                Check(replica.UseAbility(hero, Ids.Abilities.Slash, foe) == Status.Ok);
            game.Play(1);
            while (replica.TryNextHit(out var hit))
            {
                Check(hit.Entity == foe && hit.Source == hero && (dealt > 0 || hit.Tags.Contains(Ids.Tags.AttackMelee)));
                dealt += hit.Moved.Value;
            }
        }
        Check(world.HasTag(foe, Ids.Tags.StateDead) && dealt == replica.PoolBounds(foe, Ids.Attributes.Health)?.Max);
        Check(replica.Value(foe, Ids.Attributes.Health) == 0 && replica.Value(foe, Ids.Attributes.Mana) == null);
        Check(replica.Explain(hero, Ids.Attributes.AttackPower).Value == world.Value(hero, Ids.Attributes.AttackPower));
        Check(replica.GetEntities(default) == 2 && replica.GetItems(hero, default) == 1 && world.Recording().Length > 0);
        var hoard = world.Spawn(Ids.Kinds.Hoard);
        var axe = world.RollItem(Ids.Items.WarAxe, hoard);
        game.authority.SetRelevant(Player, hoard);
        game.Play(10);
        Check(replica.KindOf(hoard) == Ids.Kinds.Hoard && replica.GetItemAffixes(hoard, axe, default) > 0);
        Check(replica.Describe(Topic.Of(axe)).ToString() == world.Describe(Topic.Of(axe).By(hero)).ToString());
        Check(game.authority.Receive(Player, new byte[] { 9 }) == Status.BadPacket);
    }

    const string Content = @"
        attributes.Health = { pool = true, max = 100, replicate = 'all' }
        effects.Hit.modifiers = [{ attribute = 'Health', add = -10 }]
        abilities.Nova.target = ['Hit']";

    static void Orders()
    {
        using var rules = Rules.Parse(Content);
        var health = rules.Attribute("Health");
        Online game = null;
        uint Decide(ulong client, Request request, Decision decision)
        {
            if (request.Kind == RequestKind.UseAbility) decision.SetTargets(new[] { game.foe });
            else if (request.Action == 1) game.world.SetBase(request.Entity, health, request.Payload[0]);
            else if (request.Action == 2) return 44;
            else game.authority.Disconnect(client);
            return 0;
        }
        using (game = new Online(rules, default, default, new AuthorityOptions { Decide = Decide }))
        {
            var (replica, hero) = (game.replica, game.hero);
            replica.Submit(new Request(RequestKind.UseAbility, hero) { Ability = rules.Ability("Nova"), HasOpenTargets = true }, out _);
            replica.Submit(new Request(RequestKind.Game, hero) { Action = 1, Payload = new byte[] { 33 } }, out _);
            replica.Submit(new Request(RequestKind.Game, hero) { Action = 2 }, out ulong vetoed);
            var refused = game.Next(ReplicaEventKind.Refused);
            Check((refused.Request, refused.Refusal, refused.Veto) == (vetoed, Status.Vetoed, 44u));
            Check(replica.Value(hero, health) == 33 && replica.Value(game.foe, health) == 90);
            replica.Submit(new Request(RequestKind.Game, hero) { Action = 3 }, out _);
            Check(Thrown<ModstackException>(() => game.Play(50)).Status == Status.InCallback);
            Check(game.Next(ReplicaEventKind.Refused).Veto == uint.MaxValue);
        }
    }

    static void Patch()
    {
        using var rules = Rules.Parse(Content);
        using var game = new Online(rules, default, default, new AuthorityOptions { PatchClients = true });
        string text = Content.Replace("100", "60");
        using var patched = Rules.Parse(text);
        game.authority.OfferContent(patched, Encoding.UTF8.GetBytes(text));
        game.world.Reload(patched);
        game.Next(ReplicaEventKind.RulesNeeded);
        using var received = Rules.Parse(Encoding.UTF8.GetString(game.replica.OfferedContent()));
        Check(game.replica.Reload(rules) == Status.OtherRules && game.replica.Reload(received) == Status.Ok);
        Check(!game.Next(ReplicaEventKind.RulesReloaded).IdsChanged);
        Check(game.replica.Value(game.foe, received.Attribute("Health")) == 60);
    }
}
