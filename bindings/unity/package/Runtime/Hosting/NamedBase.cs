using System;

namespace Modstack.Hosting
{
    /// <summary>A base, or a pool's amount, as the inspector shows it.</summary>
    [Serializable]
    public struct NamedBase
    {
        /// <summary>The attribute's name in content.</summary>
        public string Attribute;
        /// <summary>The number, which is rounded to six places.</summary>
        public double Value;
    }
}
