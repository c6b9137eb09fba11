using Modstack;
using Modstack.Unity;
using UnityEngine;

/// <summary>A hero against an ogre. Put this on an empty object, give it duel.modstack, and play.</summary>
public sealed class Duel : MonoBehaviour
{
    static readonly string[] Abilities = { "Strike", "Envenom" };

    public ModstackContent Content;

    ModstackActor hero, ogre;
    string refusal = "";

    void Start()
    {
        // The components start when they become active, so they are set up before that.
        var arena = new GameObject("Arena");
        arena.SetActive(false);
        var world = arena.AddComponent<ModstackWorld>();
        world.Content.Add(Content);
        arena.SetActive(true);
        (hero, ogre) = (Spawn(world, "hero"), Spawn(world, "ogre"));
    }

    static ModstackActor Spawn(ModstackWorld world, string kind)
    {
        var body = new GameObject(kind);
        body.SetActive(false);
        var actor = body.AddComponent<ModstackActor>();
        (actor.World, actor.Kind) = (world, kind);
        body.SetActive(true);
        return actor;
    }

    // The content's cooldown decides how often this goes through.
    void FixedUpdate() => ogre.UseAbility("Strike", hero);

    void OnGUI()
    {
        GUILayout.Label($"Hero {hero.Value("Health")}, ogre {ogre.Value("Health")}");
        foreach (var ability in Abilities)
            if (GUILayout.Button(ability)) refusal = hero.UseAbility(ability, ogre) == Status.Ok ? "" : World.LastRefusal;
        GUILayout.Label(refusal);
    }
}
