using System;
using System.Collections.Generic;

namespace Modstack.Hosting
{
    /// <summary>Ids by name. Only the first look-up of a name makes garbage, and an unknown one throws.</summary>
    public sealed class Names
    {
        readonly Dictionary<string, AttributeId> attributes = new Dictionary<string, AttributeId>();
        readonly Dictionary<string, TagId> tags = new Dictionary<string, TagId>();
        readonly Dictionary<string, EffectId> effects = new Dictionary<string, EffectId>();
        readonly Dictionary<string, AbilityId> abilities = new Dictionary<string, AbilityId>();

        internal Names(Rules rules) => Rules = rules;

        internal Rules Rules { get; }

        /// <summary>The attribute of this name.</summary>
        public AttributeId Attribute(string name) => Find(attributes, name, (rules, it) => rules.Attribute(it));
        /// <summary>The tag of this name.</summary>
        public TagId Tag(string name) => Find(tags, name, (rules, it) => rules.Tag(it));
        /// <summary>The effect of this name.</summary>
        public EffectId Effect(string name) => Find(effects, name, (rules, it) => rules.Effect(it));
        /// <summary>The ability of this name.</summary>
        public AbilityId Ability(string name) => Find(abilities, name, (rules, it) => rules.Ability(it));

        T Find<T>(Dictionary<string, T> known, string name, Func<Rules, string, T> lookUp) =>
            known.TryGetValue(name, out var id) ? id : known[name] = lookUp(Rules, name);
    }
}
