using System.Collections.Generic;

namespace Modstack
{
    /// <summary>A world's options. 0 is the default of each number.</summary>
    public sealed class WorldOptions
    {
        /// <summary>The seed of the random generator.</summary>
        public ulong Seed { get; set; }
        /// <summary>Whether to raise <c>EffectExecuted</c> and <c>BaseWritten</c> events too, for a combat log.</summary>
        public bool Trace { get; set; }
        /// <summary>Whether to keep track of what changes, as an <see cref="Authority"/> needs.</summary>
        public bool TrackChanges { get; set; }
        /// <summary>How many events wait to be read before later ones are dropped.</summary>
        public int EventLimit { get; set; }
        /// <summary>Any number but 0 makes a world of fixed capacity. The other maxima need it.</summary>
        public int MaxEntities { get; set; }
        /// <summary>Active effects, counting one for each worn item, set bonus and title.</summary>
        public int MaxEffects { get; set; }
        /// <summary>Lasting modifiers, of effects and of code together.</summary>
        public int MaxModifiers { get; set; }
        /// <summary>Item copies.</summary>
        public int MaxItems { get; set; }
        /// <summary>Affixes on all copies together.</summary>
        public int MaxAffixes { get; set; }
        /// <summary>Prepared effects.</summary>
        public int MaxPrepared { get; set; }
        /// <summary>Follow-ups waiting at once.</summary>
        public int MaxFollowUps { get; set; }
        /// <summary>Small records of each sort, such as args, tags, watches and cooldowns.</summary>
        public int MaxDetails { get; set; }

        /// <summary>The code for each calculation that is declared <c>native</c>, by name.</summary>
        public Dictionary<string, Calculation> Calculations { get; } = new Dictionary<string, Calculation>();
        /// <summary>The code for each execution that is declared <c>native</c>, by name.</summary>
        public Dictionary<string, Execution> Executions { get; } = new Dictionary<string, Execution>();
        /// <summary>Code that may adjust or veto each write that an effect executes on an attribute.</summary>
        public Dictionary<AttributeId, BeforeHook> BeforeWrite { get; } = new Dictionary<AttributeId, BeforeHook>();
        /// <summary>Code that runs after each such write.</summary>
        public Dictionary<AttributeId, AfterHook> AfterWrite { get; } = new Dictionary<AttributeId, AfterHook>();

        internal unsafe RawWorldOptions ToRaw(RawNative* natives, int nativeCount) => checked(new RawWorldOptions
        {
            size = (uint)sizeof(RawWorldOptions),
            seed = Seed,
            trace = Trace ? 1u : 0u,
            event_limit = (uint)EventLimit,
            max_entities = (uint)MaxEntities,
            max_effects = (uint)MaxEffects,
            max_modifiers = (uint)MaxModifiers,
            max_items = (uint)MaxItems,
            max_prepared = (uint)MaxPrepared,
            max_follow_ups = (uint)MaxFollowUps,
            max_details = (uint)MaxDetails,
            natives = natives,
            native_count = (nuint)nativeCount,
        });

        internal unsafe RawWorldExtras ToRawExtras(RawHook* hooks, int hookCount) => checked(new RawWorldExtras
        {
            size = (uint)sizeof(RawWorldExtras),
            track_changes = TrackChanges ? 1u : 0u,
            max_affixes = (uint)MaxAffixes,
            hooks = hooks,
            hook_count = (nuint)hookCount,
        });
    }
}
