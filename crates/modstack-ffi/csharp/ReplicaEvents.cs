using System;
using System.Collections.Generic;

namespace Modstack
{
    /// <summary>A change in what a replica shows. Each <see cref="ReplicaEventKind"/> says which properties it sets.</summary>
    public readonly struct ReplicaEvent
    {
        readonly RawReplicaEvent raw;

        internal ReplicaEvent(in RawReplicaEvent raw) => this.raw = raw;

        /// <summary>What it tells.</summary>
        public ReplicaEventKind Kind => raw.kind;
        /// <summary>The entity that it happened to.</summary>
        public Entity Entity => raw.entity;
        /// <summary>Who caused a cue, or none.</summary>
        public Entity Source => raw.source;
        /// <summary>The attribute.</summary>
        public AttributeId Attribute => raw.attribute;
        /// <summary>The tag or cue.</summary>
        public TagId Tag => raw.tag;
        /// <summary>The title now worn, or none.</summary>
        public TitleId Title => raw.title;
        /// <summary>The item put on or taken off.</summary>
        public ItemHandle Item => raw.item;
        /// <summary>Its position, counted from 0.</summary>
        public int Position => (int)raw.position;
        /// <summary>A cue's amount.</summary>
        public Num Amount => raw.amount;
        /// <summary>The value before it changed.</summary>
        public Num Before => raw.before;
        /// <summary>The value after it changed.</summary>
        public Num After => raw.after;
        /// <summary>The context of the application behind a cue.</summary>
        public ulong Context => raw.context;
        /// <summary>The id of the request that is answered.</summary>
        public ulong Request => raw.request;
        /// <summary>Why it was refused.</summary>
        public Status Refusal => raw.refusal;
        /// <summary>The game's number for a veto.</summary>
        public uint Veto => raw.veto;
        /// <summary>How many events were lost.</summary>
        public ulong Dropped => raw.dropped;
        /// <summary>That of the rules that are needed.</summary>
        public ulong Fingerprint => raw.fingerprint;
        /// <summary>Whether a reload changed the ids.</summary>
        public bool IdsChanged => raw.ids_changed != 0;
    }

    /// <summary>An amount through a meta attribute whose <c>log</c> includes this client.</summary>
    public readonly struct LoggedHit
    {
        readonly RawLoggedHit raw;

        internal unsafe LoggedHit(in RawLoggedHit raw)
        {
            this.raw = raw;
            Tags = new ReadOnlySpan<TagId>(raw.tags, (int)raw.tag_count).ToArray();
        }

        /// <summary>Who got it.</summary>
        public Entity Entity => raw.entity;
        /// <summary>Who sent it, if this client sees that entity.</summary>
        public Entity Source => raw.source;
        /// <summary>The meta attribute.</summary>
        public AttributeId Attribute => raw.attribute;
        /// <summary>The effect that sent it, if this client may know.</summary>
        public EffectId Effect => raw.effect;
        /// <summary>How much.</summary>
        public Num Amount => raw.amount;
        /// <summary>How much of that absorbs took.</summary>
        public Num Absorbed => raw.absorbed;
        /// <summary>How far pools moved, if this client may see them all.</summary>
        public Num? Moved => raw.has_moved != 0 ? raw.moved : (Num?)null;
        /// <summary>The context of the application behind it.</summary>
        public ulong Context => raw.context;
        /// <summary>The hit's tags.</summary>
        public IReadOnlyList<TagId> Tags { get; }
    }
}
