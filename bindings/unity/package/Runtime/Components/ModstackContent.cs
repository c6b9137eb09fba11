using Modstack.Hosting;
using UnityEngine;

namespace Modstack.Unity
{
    /// <summary>The asset that a <c>.modstack</c> file becomes.</summary>
    public sealed class ModstackContent : ScriptableObject
    {
        /// <summary>The file.</summary>
        [HideInInspector] public Pack Pack;
    }
}
