using System;
using System.Collections.Generic;
using System.Linq;
using static Modstack.NativeMethods;

namespace Modstack
{
    /// <summary>Content, checked and compiled. It never changes, and its worlds outlive its disposal.</summary>
    public sealed unsafe class Rules : NativeObject
    {
        Rules(RawRules* raw) => Pointer = raw;

        internal RawRules* Raw => (RawRules*)Pointer;

        private protected override Status Free(void* pointer) => modstack_rules_free((RawRules*)pointer);

        static void CheckVersion() => Interop.Check(modstack_check_version(ABI_VERSION));

        /// <summary>Reads and compiles a content file, a folder of them, or a pack.</summary>
        public static Rules Load(string path)
        {
            CheckVersion();
            RawRules* raw;
            fixed (byte* utf8 = Interop.Utf8(path)) Interop.Check(modstack_rules_load(utf8, &raw));
            return new Rules(raw);
        }

        /// <summary>Compiles content held in one string.</summary>
        public static Rules Parse(string toml)
        {
            CheckVersion();
            RawRules* raw;
            fixed (byte* utf8 = Interop.Utf8(toml)) Interop.Check(modstack_rules_parse(utf8, &raw));
            return new Rules(raw);
        }

        /// <summary>
        /// Compiles files held in memory, by their paths. Those that end in <c>.toml</c> are content, and the
        /// others are there to be imported.
        /// </summary>
        public static Rules Compile(IEnumerable<KeyValuePair<string, byte[]>> files)
        {
            CheckVersion();
            using var pins = new Pins();
            var pinned = Pin(files, pins);
            RawRules* raw;
            fixed (RawContentFile* first = pinned)
                Interop.Check(modstack_rules_compile(first, (nuint)pinned.Length, &raw));
            return new Rules(raw);
        }

        /// <summary>Compiles layers in order: the base game, and then DLC and mods.</summary>
        public static Rules LoadLayers(params ContentLayer[] layers)
        {
            CheckVersion();
            using var pins = new Pins();
            var pinned = layers.Select(layer =>
            {
                var files = Pin(layer.Files, pins);
                return new RawContentLayer
                {
                    path = layer.Path == null ? null : pins.Pin(Interop.Utf8(layer.Path)),
                    files = pins.Pin(files),
                    file_count = (nuint)files.Length,
                };
            }).ToArray();
            RawRules* raw;
            fixed (RawContentLayer* first = pinned)
                Interop.Check(modstack_rules_load_layers(first, (nuint)pinned.Length, &raw));
            return new Rules(raw);
        }

        static RawContentFile[] Pin(IEnumerable<KeyValuePair<string, byte[]>> files, Pins pins) =>
            files.Select(file => new RawContentFile
            {
                name = pins.Pin(Interop.Utf8(file.Key)),
                bytes = pins.Pin(file.Value ?? throw new ArgumentException($"`{file.Key}` is null.", nameof(files))),
                length = (nuint)file.Value.Length,
            }).ToArray();

        /// <summary>The names of the layers, in order.</summary>
        public string[] Layers
        {
            get
            {
                byte* text;
                Check(modstack_rules_layers(Raw, &text));
                return Interop.Take(text).Split('\n');
            }
        }

        /// <summary>A hash of what the content says, equal on every platform.</summary>
        public ulong Fingerprint
        {
            get
            {
                ulong result;
                Check(modstack_rules_fingerprint(Raw, &result));
                return result;
            }
        }

        /// <summary>Throws if constants generated under this hash of names are stale.</summary>
        public void CheckIds(uint namesHash) => Check(modstack_rules_check_ids(Raw, namesHash));

        /// <summary>The attribute of this name.</summary>
        public AttributeId Attribute(string name)
        {
            AttributeId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_attribute(Raw, utf8, &id));
            return id;
        }

        /// <summary>The tag of this name.</summary>
        public TagId Tag(string name)
        {
            TagId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_tag(Raw, utf8, &id));
            return id;
        }

        /// <summary>The kind of this name.</summary>
        public KindId Kind(string name)
        {
            KindId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_kind(Raw, utf8, &id));
            return id;
        }

        /// <summary>The effect of this name.</summary>
        public EffectId Effect(string name)
        {
            EffectId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_effect(Raw, utf8, &id));
            return id;
        }

        /// <summary>The relation of this name.</summary>
        public RelationId Relation(string name)
        {
            RelationId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_relation(Raw, utf8, &id));
            return id;
        }

        /// <summary>The group of this name.</summary>
        public GroupId Group(string name)
        {
            GroupId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_group(Raw, utf8, &id));
            return id;
        }

        /// <summary>The curve of this name.</summary>
        public CurveId Curve(string name)
        {
            CurveId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_curve(Raw, utf8, &id));
            return id;
        }

        /// <summary>The arg of this name.</summary>
        public ArgId Arg(string name)
        {
            ArgId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_arg(Raw, utf8, &id));
            return id;
        }

        /// <summary>The slot of this name.</summary>
        public SlotId Slot(string name)
        {
            SlotId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_slot(Raw, utf8, &id));
            return id;
        }

        /// <summary>The item of this name.</summary>
        public ItemId Item(string name)
        {
            ItemId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_item(Raw, utf8, &id));
            return id;
        }

        /// <summary>The set of this name.</summary>
        public SetId Set(string name)
        {
            SetId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_set(Raw, utf8, &id));
            return id;
        }

        /// <summary>The title of this name.</summary>
        public TitleId Title(string name)
        {
            TitleId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_title(Raw, utf8, &id));
            return id;
        }

        /// <summary>The ability of this name.</summary>
        public AbilityId Ability(string name)
        {
            AbilityId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_ability(Raw, utf8, &id));
            return id;
        }

        /// <summary>The affix of this name.</summary>
        public AffixId Affix(string name)
        {
            AffixId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_affix(Raw, utf8, &id));
            return id;
        }

        /// <summary>The pool of affixes of this name.</summary>
        public AffixPoolId AffixPool(string name)
        {
            AffixPoolId id;
            fixed (byte* utf8 = Interop.Utf8(name)) Check(modstack_rules_affix_pool(Raw, utf8, &id));
            return id;
        }

        /// <summary>Every id of one table, in the order of their names.</summary>
        public T[] All<T>() where T : unmanaged, IId<T>
        {
            if (sizeof(T) != sizeof(ulong)) throw new ArgumentException("The type is none of modstack's ids.");
            uint table = (uint)default(T).Table;
            nuint count;
            Check(modstack_rules_ids(Raw, table, null, 0, &count));
            var ids = new T[(int)count];
            fixed (T* first = ids) Check(modstack_rules_ids(Raw, table, (ulong*)first, count, &count));
            return ids;
        }

        /// <summary>The name that an id has in content.</summary>
        public string Name<T>(T id) where T : struct, IId<T>
        {
            byte* text;
            Check(modstack_rules_name(Raw, (uint)id.Table, id.Bits, &text));
            return Interop.Take(text);
        }

        /// <summary>A definition's <c>name</c> key, or else its name in content.</summary>
        public string DisplayName<T>(T id) where T : struct, IId<T>
        {
            byte* text;
            Check(modstack_rules_display_name(Raw, (uint)id.Table, id.Bits, &text));
            return Interop.Take(text);
        }

        /// <summary>The name of the layer that defines an id.</summary>
        public string LayerOf<T>(T id) where T : struct, IId<T>
        {
            byte* text;
            Check(modstack_rules_layer_of(Raw, (uint)id.Table, id.Bits, &text));
            return Interop.Take(text);
        }

        /// <summary>The tooltip of an effect, an item, an affix, a set, a title or an ability.</summary>
        public string Tooltip<T>(T id) where T : struct, IId<T>
        {
            byte* text;
            Check(modstack_rules_tooltip(Raw, (uint)id.Table, id.Bits, &text));
            return Interop.Take(text);
        }

        /// <summary>A player's tooltip of a definition, with nobody in mind. The language is a tag such as <c>de</c>.</summary>
        public Description Describe(Topic topic, string language = "")
        {
            using var pins = new Pins();
            RawDescription* raw;
            fixed (byte* utf8 = Interop.Utf8(language)) Check(modstack_rules_describe(Raw, topic.Pin(pins), utf8, &raw));
            return Description.Take(raw);
        }

        /// <summary>Whether a tag is the ancestor or lies beneath it.</summary>
        public bool TagIsWithin(TagId tag, TagId ancestor)
        {
            bool result;
            Check(modstack_rules_tag_is_within(Raw, tag, ancestor, &result));
            return result;
        }

        /// <summary>The value of a curve.</summary>
        public Num CurveAt(CurveId curve, Num x)
        {
            Num result;
            Check(modstack_rules_curve_at(Raw, curve, x, &result));
            return result;
        }

        /// <summary>The slot in which an item is worn.</summary>
        public SlotId SlotOf(ItemId item)
        {
            SlotId result;
            Check(modstack_rules_slot_of(Raw, item, &result));
            return result;
        }
    }
}
