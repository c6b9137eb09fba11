using System;
using System.Collections.Generic;
using System.Linq;

namespace Modstack.Hosting
{
    /// <summary>A world with its content, its clock and the listeners to its events. Use it from one thread.</summary>
    public sealed class Session : IDisposable
    {
        readonly Action<Exception> report;
        readonly Dictionary<Entity, Action<WorldEvent>> listeners = new Dictionary<Entity, Action<WorldEvent>>();
        readonly List<WorldEvent> batch = new List<WorldEvent>();
        string[] digests;
        bool isDisposed;

        /// <summary>Starts a game, or with a save goes on with one.</summary>
        /// <param name="packs">The base game, and then DLC and mods.</param>
        /// <param name="options">Gives the world's options.</param>
        /// <param name="report">Is told of what goes wrong without stopping the game.</param>
        /// <param name="save">What <see cref="Modstack.World.Save"/> gave, or nothing.</param>
        public Session(IReadOnlyList<Pack> packs, Func<Rules, WorldOptions> options, Action<Exception> report,
            ReadOnlySpan<byte> save = default)
        {
            this.report = report;
            digests = Digests(packs);
            Names = new Names(Compile(packs));
            try
            {
                World = new World(Rules, options(Rules));
                if (!save.IsEmpty) World.Load(save);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>The whole engine. Leave its events to the session.</summary>
        public World World { get; }
        /// <summary>The content in force. A reload replaces it and disposes of the old.</summary>
        public Rules Rules => Names.Rules;
        /// <summary>Its ids by name. A reload replaces this too.</summary>
        public Names Names { get; private set; }
        /// <summary>The most timers that one tick fires. The next carries on from there.</summary>
        public ulong TimerLimit { get; set; } = 1_000_000;

        /// <summary>Every event, before the listener of its entity has it.</summary>
        public event Action<WorldEvent> Raised;

        /// <summary>Makes an entity. With an empty kind, it has every attribute.</summary>
        public Entity Spawn(string kind, IEnumerable<NamedBase> bases) => World.Spawn(
            string.IsNullOrEmpty(kind) ? default : Rules.Kind(kind),
            bases.Select(it => new Base(Names.Attribute(it.Attribute ?? ""), (Num)it.Value)).ToArray());

        /// <summary>Sets the one listener to an entity's events.</summary>
        public void Listen(Entity entity, Action<WorldEvent> listener) => listeners[entity] = listener;

        /// <summary>Takes a listener away, unless another has taken its place.</summary>
        public void Forget(Entity entity, Action<WorldEvent> listener)
        {
            if (listeners.TryGetValue(entity, out var current) && current == listener) listeners.Remove(entity);
        }

        /// <summary>Removes an entity and its listener. It is no error if the entity or the session has gone.</summary>
        public void Despawn(Entity entity)
        {
            listeners.Remove(entity);
            if (!isDisposed && World.Contains(entity)) World.Despawn(entity);
        }

        /// <summary>Lets time pass, and sends the events.</summary>
        public void Tick(Num time)
        {
            if (time != 0 && !World.AdvanceUntil(World.Now + time, TimerLimit))
                report(new InvalidOperationException($"The tick was cut short: {World.LastRefusal}"));
            SendEvents();
        }

        /// <summary>Sends the events that wait. Those that listeners cause wait for the next time, so no chain of them can hang.</summary>
        public void SendEvents()
        {
            if (batch.Count > 0) return;
            while (World.TryNextEvent(out var next)) batch.Add(next);
            foreach (var next in batch)
            {
                if (next.Kind == EventKind.Fault) report(new InvalidOperationException(next.Message));
                Tell(Raised, next);
                if (listeners.TryGetValue(next.Entity, out var listener)) Tell(listener, next);
            }
            batch.Clear();
        }

        /// <summary>
        /// Carries the game over to these packs if they are not the ones last seen. If they have errors, or lack what the
        /// game holds, that is reported once and the old content stays.
        /// </summary>
        public void Follow(IReadOnlyList<Pack> packs)
        {
            if (IsLastSeen(packs)) return;
            digests = Digests(packs);
            Rules rules = null;
            try
            {
                rules = Compile(packs);
                World.Reload(rules);
            }
            catch (Exception exception)
            {
                report(exception);
                // What a native throws stops no call, so after that the new content is in force.
                if (rules is null || exception is ModstackException { Status: >= Status.Stale })
                {
                    rules?.Dispose();
                    return;
                }
            }
            Rules.Dispose();
            Names = new Names(rules);
        }

        /// <summary>Frees the world and its content. No more events are sent.</summary>
        public void Dispose()
        {
            World?.Dispose();
            Rules.Dispose();
            isDisposed = true;
        }

        void Tell(Action<WorldEvent> listener, in WorldEvent told)
        {
            try { if (!isDisposed) listener?.Invoke(told); }
            catch (Exception exception) { report(exception); }
        }

        bool IsLastSeen(IReadOnlyList<Pack> packs)
        {
            if (packs.Count != digests.Length) return false;
            for (int i = 0; i < digests.Length; i++)
                if (packs[i]?.Digest != digests[i]) return false;
            return true;
        }

        static string[] Digests(IEnumerable<Pack> packs) => packs.Select(pack => pack?.Digest).ToArray();

        static Rules Compile(IReadOnlyList<Pack> packs)
        {
            if (packs.Count == 0) throw new ArgumentException("The world has no content. Give it a .modstack asset.");
            return Rules.LoadLayers(packs.Select((pack, index) => pack is null
                ? throw new ArgumentException($"Element {index} of the world's content is missing.")
                : ContentLayer.FromPack(pack.Name, pack.Bytes)).ToArray());
        }
    }
}
