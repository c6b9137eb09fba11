using System.Collections.Generic;

namespace Modstack
{
    /// <summary>An instance of an effect, as a buff bar shows it.</summary>
    public readonly struct ActiveEffect
    {
        readonly RawActiveEffect raw;

        internal ActiveEffect(in RawActiveEffect raw) => this.raw = raw;

        /// <summary>Its handle.</summary>
        public EffectHandle Handle => raw.handle;
        /// <summary>Its definition.</summary>
        public EffectId Effect => raw.effect;
        /// <summary>The entity that it is on.</summary>
        public Entity Target => raw.target;
        /// <summary>The source of its latest application, or none.</summary>
        public Entity Source => raw.source;
        /// <summary>Its level.</summary>
        public Num Level => raw.level;
        /// <summary>Its stacks.</summary>
        public int Stacks => (int)raw.stacks;
        /// <summary>The time that it has left, or null if it is infinite.</summary>
        public Num? Remaining => raw.expires != 0 ? raw.remaining : (Num?)null;
        /// <summary>The duration of its latest application, or null if it is infinite.</summary>
        public Num? Duration => raw.expires != 0 ? raw.duration : (Num?)null;
        /// <summary>The whole length of a bar for what it has left, or null if it is infinite.</summary>
        public Num? TotalDuration => Remaining > Duration ? Remaining : Duration;
        /// <summary>What its absorb has left, or 0.</summary>
        public Num Absorb => raw.absorb;
        /// <summary>Whether its <c>while</c> is false.</summary>
        public bool IsInhibited => raw.is_inhibited != 0;
        /// <summary>Whether a kind, an item, a set bonus or a title holds it.</summary>
        public bool IsHeld => raw.is_held != 0;
    }

    /// <summary>A copy of an item.</summary>
    public readonly struct ItemCopy
    {
        readonly RawItemCopy raw;

        internal ItemCopy(in RawItemCopy raw) => this.raw = raw;

        /// <summary>Its handle.</summary>
        public ItemHandle Handle => raw.handle;
        /// <summary>Its definition.</summary>
        public ItemId Item => raw.item;
        /// <summary>Who has it.</summary>
        public Entity Owner => raw.owner;
        /// <summary>Where in its slot it is worn, counted from 0, or null.</summary>
        public int? Position => raw.is_equipped != 0 ? (int)raw.position : (int?)null;
        /// <summary>Its level.</summary>
        public Num Level => raw.level;
        /// <summary>The copy that it is socketed in, or none.</summary>
        public ItemHandle Host => raw.host;
    }

    /// <summary>Something that happened. Each <see cref="EventKind"/> says which properties it sets.</summary>
    public readonly struct WorldEvent
    {
        readonly RawEvent raw;

        internal unsafe WorldEvent(in RawEvent raw)
        {
            this.raw = raw;
            Message = raw.message == null ? null : Interop.Read(raw.message);
        }

        /// <summary>What it tells.</summary>
        public EventKind Kind => raw.kind;
        /// <summary>The entity that it happened to.</summary>
        public Entity Entity => raw.entity;
        /// <summary>Who caused it, or none.</summary>
        public Entity Source => raw.source;
        /// <summary>An ability's target.</summary>
        public Entity Target => raw.target;
        /// <summary>The attribute.</summary>
        public AttributeId Attribute => raw.attribute;
        /// <summary>The tag or cue.</summary>
        public TagId Tag => raw.tag;
        /// <summary>The effect, or none.</summary>
        public EffectId Effect => raw.effect;
        /// <summary>The effect's instance, or none.</summary>
        public EffectHandle Handle => raw.handle;
        /// <summary>Why the instance ended.</summary>
        public EndReason Reason => raw.reason;
        /// <summary>The modifier that expired.</summary>
        public ModifierHandle Modifier => raw.modifier;
        /// <summary>The item that was moved or changed.</summary>
        public ItemHandle Item => raw.item;
        /// <summary>The copy whose socket it went into or came out of.</summary>
        public ItemHandle Host => new ItemHandle(raw.context);
        /// <summary>The affix that it gained or lost.</summary>
        public AffixId Affix => raw.affix;
        /// <summary>Its position, counted from 0.</summary>
        public int Position => (int)raw.position;
        /// <summary>The ability used.</summary>
        public AbilityId Ability => raw.ability;
        /// <summary>The title now worn, or none.</summary>
        public TitleId Title => raw.title;
        /// <summary>The title worn before, or none.</summary>
        public TitleId PreviousTitle => raw.previous_title;
        /// <summary>A cue's amount, or what went through a meta attribute.</summary>
        public Num Amount => raw.amount;
        /// <summary>How much of that absorbs took.</summary>
        public Num Absorbed => raw.absorbed;
        /// <summary>How far pools moved. The rest is overkill or overhealing.</summary>
        public Num Moved => raw.moved;
        /// <summary>The level of the ability used.</summary>
        public Num Level => raw.level;
        /// <summary>Why a follow-up was not applied.</summary>
        public Status Refusal => raw.refusal;
        /// <summary>The number before it changed.</summary>
        public Num Before => raw.before;
        /// <summary>The number after it changed.</summary>
        public Num After => raw.after;
        /// <summary>The instance's stacks.</summary>
        public int Stacks => (int)raw.stacks;
        /// <summary>Its stacks before.</summary>
        public int PreviousStacks => (int)raw.previous_stacks;
        /// <summary>The context of the application behind it.</summary>
        public ulong Context => raw.context;
        /// <summary>When it happened.</summary>
        public Num Time => raw.time;
        /// <summary>The arg whose value is <see cref="Amount"/>.</summary>
        public ArgId Arg => raw.arg;
        /// <summary>The effect that an ability has prepared.</summary>
        public PreparedHandle Prepared => raw.prepared;
        /// <summary>How many charges the ability has now.</summary>
        public int Charges => (int)raw.stacks;
        /// <summary>How many events were lost.</summary>
        public ulong Dropped => raw.dropped;
        /// <summary>Whether a reload changed the ids.</summary>
        public bool IdsChanged => raw.ids_changed != 0;
        /// <summary>What a fault was, or null.</summary>
        public string Message { get; }
    }

    /// <summary>How an attribute comes by its value.</summary>
    public sealed class Explanation
    {
        readonly string text;

        internal unsafe Explanation(RawExplanation* raw)
        {
            var lines = new ExplanationLine[(int)raw->line_count];
            for (int i = 0; i < lines.Length; i++) lines[i] = new ExplanationLine(raw->lines[i]);
            (Base, Value, Lines, text) = (raw->@base, raw->value, lines, Interop.Read(raw->text));
        }

        /// <summary>The value before modifiers.</summary>
        public Num Base { get; }
        /// <summary>The value: exactly the base plus every line's change.</summary>
        public Num Value { get; }
        /// <summary>The lines, in the order in which they act.</summary>
        public IReadOnlyList<ExplanationLine> Lines { get; }

        /// <summary>All of it as a table, for a tooltip or a log.</summary>
        public override string ToString() => text;
    }

    /// <summary>One line of an explanation.</summary>
    public readonly struct ExplanationLine
    {
        readonly RawExplanationLine raw;

        internal unsafe ExplanationLine(in RawExplanationLine raw)
        {
            this.raw = raw;
            Label = Interop.Read(raw.label);
        }

        /// <summary>The display name of its effect, item, set or title.</summary>
        public string Label { get; }
        /// <summary>What it does.</summary>
        public LineKind Kind => raw.kind;
        /// <summary>Whether it counts.</summary>
        public LineStatus Status => raw.status;
        /// <summary>A modifier's magnitude, scaled by its stacks; else the value after this line.</summary>
        public Num Magnitude => raw.magnitude;
        /// <summary>What it adds at its place in the formula.</summary>
        public Num Change => raw.change;
        /// <summary>The entity that holds it.</summary>
        public Entity Holder => raw.holder;
        /// <summary>The instance that it belongs to, or none.</summary>
        public EffectHandle Effect => raw.effect;
        /// <summary>Where it came from.</summary>
        public Origin Origin => raw.origin;
        /// <summary>That instance's stacks, else 1.</summary>
        public int Stacks => (int)raw.stacks;
    }
}
