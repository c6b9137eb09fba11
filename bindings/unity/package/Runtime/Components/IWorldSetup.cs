namespace Modstack.Unity
{
    /// <summary>A component beside a <see cref="ModstackWorld"/> that gives it natives, hooks or a capacity.</summary>
    public interface IWorldSetup
    {
        /// <summary>Runs before the world is made, which may be before this component's <c>Awake</c>.</summary>
        void Configure(WorldOptions options, Rules rules);
    }
}
