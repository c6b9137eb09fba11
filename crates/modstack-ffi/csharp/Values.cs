using System;

namespace Modstack
{
    // The library reads and writes the read-only structs here in place, so their members' order is the ABI's.

    /// <summary>An id of any table, as <see cref="Rules.Name"/> and its relatives take it.</summary>
    public interface IId<T> : IEquatable<T>
    {
        /// <summary>Its table.</summary>
        Table Table { get; }
        /// <summary>One integer that stands for it.</summary>
        ulong Bits { get; }
    }

    /// <summary>A base, or a pool's amount, that an entity starts with.</summary>
    public readonly struct Base
    {
        /// <summary>Pairs them.</summary>
        public Base(AttributeId attribute, Num value) => (Attribute, Value) = (attribute, value);

        /// <summary>The attribute.</summary>
        public AttributeId Attribute { get; }
        /// <summary>Its base.</summary>
        public Num Value { get; }
    }

    /// <summary>A parent that an entity starts with.</summary>
    public readonly struct ParentLink
    {
        /// <summary>Pairs them.</summary>
        public ParentLink(RelationId relation, Entity parent) => (Relation, Parent) = (relation, parent);

        /// <summary>The relation.</summary>
        public RelationId Relation { get; }
        /// <summary>The parent.</summary>
        public Entity Parent { get; }
    }

    /// <summary>A number that an effect's formulas read with <c>arg(…)</c>.</summary>
    public readonly struct ArgValue
    {
        /// <summary>Pairs them.</summary>
        public ArgValue(ArgId arg, Num value) => (Arg, Value) = (arg, value);

        /// <summary>Which one.</summary>
        public ArgId Arg { get; }
        /// <summary>Its value.</summary>
        public Num Value { get; }
    }

    /// <summary>One attribute's line in a comparison tooltip.</summary>
    public readonly struct ValueChange
    {
        /// <summary>The attribute.</summary>
        public AttributeId Attribute { get; }
        /// <summary>Its value now.</summary>
        public Num Before { get; }
        /// <summary>What its value would be.</summary>
        public Num After { get; }
        ulong Reserved { get; }
    }

    /// <summary>Where a modifier or an effect came from, so that all of it can be removed at once.</summary>
    public readonly struct Origin
    {
        /// <summary>Pairs them.</summary>
        public Origin(TagId tag, ulong number) => (Tag, Number) = (tag, number);

        /// <summary>Its sort, or none for no origin.</summary>
        public TagId Tag { get; }
        /// <summary>The game's own number for it.</summary>
        public ulong Number { get; }
    }

    /// <summary>A lasting modifier that belongs to no effect.</summary>
    public struct Modifier
    {
        /// <summary>One that lasts until it is removed, and is inherited.</summary>
        public Modifier(AttributeId attribute, Op op, Num magnitude) : this() =>
            (Attribute, Op, Magnitude) = (attribute, op, magnitude);

        /// <summary>So many per cent more, summed with other percentages.</summary>
        public static Modifier Percent(AttributeId attribute, Num percent) =>
            new Modifier(attribute, Op.MultiplyAdditive, 1 + percent / 100);

        /// <summary>What it modifies.</summary>
        public AttributeId Attribute { get; set; }
        /// <summary>How.</summary>
        public Op Op { get; set; }
        /// <summary>By how much.</summary>
        public Num Magnitude { get; set; }
        /// <summary>The group that ranks it, or none.</summary>
        public GroupId Group { get; set; }
        /// <summary>Where it came from.</summary>
        public Origin Origin { get; set; }
        /// <summary>How long it lasts, or null for as long as it is not removed.</summary>
        public Num? Duration { get; set; }
        /// <summary>Whether it is kept from the holder's descendants.</summary>
        public bool IsLocal { get; set; }
        /// <summary>Among overrides the highest priority wins.</summary>
        public int Priority { get; set; }

        internal unsafe RawModifier ToRaw() => new RawModifier
        {
            size = (uint)sizeof(RawModifier),
            op = (uint)Op,
            attribute = Attribute,
            magnitude = Magnitude,
            group = Group,
            origin = Origin,
            duration = Duration.GetValueOrDefault(),
            expires = Duration.HasValue ? 1u : 0u,
            is_local = IsLocal ? 1u : 0u,
            priority = Priority,
        };
    }

    /// <summary>An effect to apply or prepare.</summary>
    public struct EffectApplication
    {
        /// <summary>One stack of an effect at level 1.</summary>
        public EffectApplication(EffectId effect, Entity source = default) : this() =>
            (Effect, Source, Level, Stacks) = (effect, source, 1, 1);

        /// <summary>The effect.</summary>
        public EffectId Effect { get; }
        /// <summary>The entity that it comes from, or none.</summary>
        public Entity Source { get; set; }
        /// <summary>What its formulas read as <c>level</c>.</summary>
        public Num Level { get; set; }
        /// <summary>How many stacks it brings, at least 1.</summary>
        public int Stacks { get; set; }
        /// <summary>Where it came from.</summary>
        public Origin Origin { get; set; }
        /// <summary>A value of the game's own, which its cues and follow-ups carry.</summary>
        public ulong Context { get; set; }

        internal readonly unsafe RawApplication ToRaw(ArgValue* args, int argCount, TagId* tags, int tagCount) =>
            new RawApplication
            {
                size = (uint)sizeof(RawApplication),
                stacks = checked((uint)Stacks),
                effect = Effect,
                source = Source,
                level = Level,
                origin = Origin,
                context = Context,
                args = args,
                arg_count = (nuint)argCount,
                tags = tags,
                tag_count = (nuint)tagCount,
            };
    }
}
