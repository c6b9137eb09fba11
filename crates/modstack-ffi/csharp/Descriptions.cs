using System;
using System.Collections.Generic;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>What to describe, and for whom.</summary>
    public readonly unsafe struct Topic
    {
        readonly RawTopic Raw;
        readonly (EffectApplication Application, ArgValue[] Args, TagId[] Tags)? applied;

        Topic(RawTopic raw, (EffectApplication, ArgValue[], TagId[])? applied = null)
        {
            raw.size = (uint)sizeof(RawTopic);
            (Raw, this.applied) = (raw, applied);
        }

        internal RawTopic* Pin(Pins pins)
        {
            var raw = Raw;
            if (applied is var (application, args, tags))
                raw.application = pins.Pin(new[] { application.ToRaw(pins.Pin(args), args.Length, pins.Pin(tags), tags.Length) });
            return pins.Pin(new[] { raw });
        }

        /// <summary>A definition.</summary>
        public static Topic Of<T>(T id) where T : struct, IId<T> => new Topic(new RawTopic { table = (uint)id.Table, id = id.Bits });
        /// <summary>An active effect.</summary>
        public static Topic Of(EffectHandle effect) => new Topic(new RawTopic { effect = effect });
        /// <summary>A copy of an item.</summary>
        public static Topic Of(ItemHandle item) => new Topic(new RawTopic { item = item });
        /// <summary>An effect as it would be applied, with its stacks, args and tags.</summary>
        public static Topic Of(EffectApplication application, ReadOnlySpan<ArgValue> args = default, ReadOnlySpan<TagId> tags = default) =>
            new Topic(default, (application, args.ToArray(), tags.ToArray()));

        /// <summary>With the user of an ability, the source of an effect, the wearer of gear or the holder of an attribute.</summary>
        public Topic By(Entity entity)
        {
            var raw = Raw;
            raw.by = entity;
            return new Topic(raw, applied);
        }

        /// <summary>With the target of an ability or an effect.</summary>
        public Topic On(Entity target)
        {
            var raw = Raw;
            raw.on = target;
            return new Topic(raw, applied);
        }

        /// <summary>With the level of a definition.</summary>
        public Topic Level(Num level)
        {
            var raw = Raw;
            raw.level = level;
            raw.has_level = 1;
            return new Topic(raw, applied);
        }
    }

    /// <summary>A variable of a phrase, or an entry of a definition's <c>data</c>.</summary>
    public sealed unsafe class NamedValue
    {
        NamedValue(RawNamedValue* raw)
        {
            Kind = raw->kind;
            Min = raw->min;
            Max = raw->max;
            Places = (int)raw->places;
            IsPercent = raw->is_percent != 0;
            IsSigned = raw->is_signed != 0;
            Text = raw->text == null ? null : Interop.Read(raw->text);
            Phrase = raw->phrase == null ? null : new Phrase(raw->phrase);
        }

        internal static Dictionary<string, NamedValue> ByName(RawNamedValue* first, nuint count)
        {
            var values = new Dictionary<string, NamedValue>();
            for (int i = 0; i < (int)count; i++) values[Interop.Read(first[i].name)] = new NamedValue(first + i);
            return values;
        }

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }
        /// <summary>The least that a number can be. A flag is 1 or 0.</summary>
        public Num Min { get; }
        /// <summary>The most.</summary>
        public Num Max { get; }
        /// <summary>The most decimal places to show.</summary>
        public int Places { get; }
        /// <summary>Whether a number has a percent sign. For 25%, it is 25.</summary>
        public bool IsPercent { get; }
        /// <summary>Whether a number is a change, and so has a plus sign.</summary>
        public bool IsSigned { get; }
        /// <summary>Text, or a definition's name as the content has it, or null.</summary>
        public string Text { get; }
        /// <summary>More words, or the message of a definition's name, or null.</summary>
        public Phrase Phrase { get; }
    }

    /// <summary>A message's id with the values of its variables, for a game that has its own localisation.</summary>
    public sealed unsafe class Phrase
    {
        internal Phrase(RawPhrase* raw)
        {
            Key = Interop.Read(raw->key);
            Values = NamedValue.ByName(raw->values, raw->value_count);
        }

        /// <summary>The id, such as <c>cost</c>.</summary>
        public string Key { get; }
        /// <summary>Its variables.</summary>
        public IReadOnlyDictionary<string, NamedValue> Values { get; }
    }

    /// <summary>One line of a player's tooltip.</summary>
    public sealed unsafe class DescriptionLine
    {
        internal DescriptionLine(RawDescriptionLine* raw)
        {
            Text = Interop.Read(raw->text);
            Depth = (int)raw->depth;
            IsActive = raw->is_active != 0;
            Tone = raw->tone;
            Phrase = new Phrase(raw->phrases);
            var remarks = new Phrase[(int)raw->phrase_count - 1];
            for (int i = 0; i < remarks.Length; i++) remarks[i] = new Phrase(raw->phrases + i + 1);
            Remarks = remarks;
        }

        /// <summary>The line in the language that was asked for.</summary>
        public string Text { get; }
        /// <summary>How far it is indented.</summary>
        public int Depth { get; }
        /// <summary>False for a line to grey out.</summary>
        public bool IsActive { get; }
        /// <summary>Whether it helps or harms.</summary>
        public Tone Tone { get; }
        /// <summary>What it says.</summary>
        public Phrase Phrase { get; }
        /// <summary>What qualifies that. Each wraps the text so far as <c>$line</c>.</summary>
        public IReadOnlyList<Phrase> Remarks { get; }
    }

    /// <summary>A player's tooltip.</summary>
    public sealed unsafe class Description
    {
        readonly string text;

        Description(RawDescription* raw)
        {
            text = Interop.Read(raw->text);
            Name = Interop.Read(raw->name);
            NameKey = Interop.Read(raw->name_key);
            IsHidden = raw->is_hidden != 0;
            Data = NamedValue.ByName(raw->data, raw->data_count);
            var lines = new DescriptionLine[(int)raw->line_count];
            for (int i = 0; i < lines.Length; i++) lines[i] = new DescriptionLine(raw->lines + i);
            Lines = lines;
        }

        internal static Description Take(RawDescription* raw)
        {
            try { return new Description(raw); }
            finally { modstack_description_free(raw); }
        }

        /// <summary>What it is about.</summary>
        public string Name { get; }
        /// <summary>The id of that name's message.</summary>
        public string NameKey { get; }
        /// <summary>Whether its definition is <c>hidden</c>, so that a buff bar should leave it out.</summary>
        public bool IsHidden { get; }
        /// <summary>From top to bottom.</summary>
        public IReadOnlyList<DescriptionLine> Lines { get; }
        /// <summary>The <c>data</c> of its definition, by dotted keys.</summary>
        public IReadOnlyDictionary<string, NamedValue> Data { get; }

        /// <summary>Its name and all its lines, indented.</summary>
        public override string ToString() => text;
    }

    public sealed unsafe partial class World
    {
        /// <summary>A player's tooltip, with the numbers that the world would give now. The language is a tag such as <c>de</c>.</summary>
        public Description Describe(Topic topic, string language = "")
        {
            using var pins = new Pins();
            RawDescription* raw;
            fixed (byte* utf8 = Interop.Utf8(language)) Check(modstack_world_describe(Raw, topic.Pin(pins), utf8, &raw));
            return Description.Take(raw);
        }

        /// <summary>How an attribute comes by its value, as a player reads it.</summary>
        public Description DescribeValue(Entity entity, AttributeId attribute, string language = "")
        {
            RawDescription* raw;
            fixed (byte* utf8 = Interop.Utf8(language)) Check(modstack_world_describe_value(Raw, entity, attribute, utf8, &raw));
            return Description.Take(raw);
        }
    }
}
