extends "res://case.gd"
## Actors, signals and time.

const Subclass = preload("res://subclass.gd")


func test_an_actor_spawns_with_its_kind_and_bases_and_despawns_when_freed():
	var world = new_world()
	var typed: Dictionary[StringName, float] = {&"Strength": 30.5}
	var ogre = new_actor(world, &"ogre", {bases = typed})
	var entity = ogre.entity
	check([ogre.value(&"AttackPower"), ogre.value_exact(&"AttackPower")], [61.0, 61_000_000])
	check([world.kind_of(ogre), world.actor_of(entity), ogre.world], [&"ogre", ogre, world])
	ogre.reparent(self)
	check(world.entities(), [entity])
	ogre.free()
	check([world.contains(entity), world.actor_of(entity), world.actor_of(null)], [false, null, null])
	var kept = new_actor(world, &"goblin", {despawn_when_freed = false})
	kept.free()
	check(world.entities().size(), 1)


func test_an_actor_finds_the_nearest_world_even_one_that_enters_after_it():
	var far = new_world()
	var level = Node.new()
	var actor = Subclass.new()
	var near = ModstackWorld.new()
	level.add_child(actor)
	level.add_child(near)
	add_child(level)
	check([actor.world, actor.health_when_ready, far.entities()], [near, 150.0, []])


func test_an_actor_without_a_world_says_so_and_outlives_its_own():
	var lost = ModstackActor.new()
	add_child(lost)
	check_error("finds no ModstackWorld")
	check(lost.value(&"Health"), 0.0)
	check_error("this actor is in no world")
	var world = new_world()
	var actor = new_actor(world)
	actor.reparent(self)
	world.free()
	check(actor.use_ability(&"Parry").ok, false)
	check_error("the world has been freed")


func test_signals_reach_the_actor_and_the_world_before_the_call_returns():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	var goblin = new_actor(world, &"goblin", {watched = PackedStringArray(["Health"])})
	var seen = [record(goblin.amount_passed), record(world.amount_passed), record(hero.amount_passed)]
	var changes = record(goblin.value_changed)
	hero.use_ability(&"Slash", goblin)
	check(seen.map(func(events): return events.size()), [1, 1, 0])
	check([seen[0][0].amount, seen[0][0].effect, world.actor_of(seen[0][0].source)], [30.0, &"SwordSwing", hero])
	check([changes[0].before, changes[0].after], [100.0, 70.0])


func test_a_signal_that_is_connected_late_is_heard():
	var world = new_world()
	var ogre = new_actor(world, &"ogre")
	ogre.apply(&"FireballHit", ogre)
	var late = []
	var listen = func(_event): ogre.cue_fired.connect(func(event): late.append(event.cue))
	ogre.amount_passed.connect(listen, CONNECT_ONE_SHOT)
	ogre.apply(&"FireballHit", ogre)
	check(late, [&"Cue.Hit"])


func test_a_handler_may_call_the_world_and_free_nodes():
	var world = new_world()
	var goblin = new_actor(world, &"goblin")
	var hero = new_actor(world, &"warrior")
	var entity = goblin.entity
	var bury = func(_event):
		world.hot_reload = false
		hero.apply(&"Emboldened")
		new_actor(world, &"goblin")
		world.actor_of(entity).free()
	world.depleted.connect(bury, CONNECT_ONE_SHOT)
	var applied = record(hero.effect_applied)
	world.apply(&"ThornPrick", entity, null, {args = {Amount = 999}})
	check([world.contains(entity), world.entities().size(), applied.back().effect], [false, 2, &"Emboldened"])


func test_handlers_that_answer_each_other_for_ever_are_stopped():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	hero.effect_applied.connect(func(_event): hero.apply(&"Barrier"))
	hero.apply(&"Barrier")
	check_error("keep causing events")


func test_time_follows_the_physics_tick_pause_and_time_scale():
	var world = new_world({follow_physics = true})
	await ticks(1)
	var passes = func():
		var start = world.call_exact(&"now", {})
		await ticks(30)
		return world.call_exact(&"now", {}) - start
	check(await passes.call(), 500_000)
	Engine.time_scale = 0.5
	check(await passes.call(), 250_000)
	Engine.time_scale = 1
	get_tree().paused = true
	check(await passes.call(), 0)
	get_tree().paused = false
	world.units_per_second = 4
	check(await passes.call(), 2_000_000)
	world.follow_physics = false
	check(await passes.call(), 0)


func test_a_turn_based_game_keeps_its_own_time():
	var world = world_of("""
		tags = ["Turn"]
		effects.Guard = { duration = 2, clock = "Turn" }
		effects.Nap.duration = 3
	""")
	var hero = new_actor(world)
	hero.apply(&"Guard")
	hero.apply(&"Nap")
	var ended = record(hero.effect_ended)
	await ticks(3)
	hero.raise_event(&"Turn")
	hero.raise_event(&"Turn")
	world.advance(3)
	check(ended.map(func(event): return [event.effect, event.time]), [[&"Guard", 0.0], [&"Nap", 3.0]])


func test_after_a_load_no_actor_has_an_entity_until_it_is_given_one():
	var world = new_world()
	var old = new_actor(world, &"ogre")
	var entity = old.entity
	old.set_base(&"Health", 7)
	var saved = world.save()
	var placed = new_actor(world, &"goblin", {watched = PackedStringArray(["Health"])})
	check(world.load(saved).ok)
	check([old.entity, placed.entity], [0, 0])
	old.free()
	placed.entity = entity
	var changes = record(placed.value_changed)
	placed.add_base(&"Health", 1)
	check([placed.value(&"Health"), world.entities(), changes.size()], [8.0, [entity], 1])


func test_two_actors_may_stand_for_one_entity():
	var world = new_world()
	var ogre = new_actor(world, &"ogre")
	var portrait = new_actor(world, &"", {entity = ogre.entity})
	var applied = [record(ogre.cue_shown), record(portrait.cue_shown)]
	ogre.apply(&"Poison", 0)
	check([applied[0].size(), applied[1].size(), world.actor_of(ogre.entity)], [1, 1, ogre])
	portrait.free()
	check(world.contains(ogre))
	ogre.free()
	check(world.entities(), [])


func test_a_pooled_actor_respawns():
	var world = new_world()
	var actor = new_actor(world, &"ogre")
	world.despawn(actor)
	actor.kind = &"goblin"
	check([actor.respawn().ok, actor.value(&"Health")], [true, 100.0])
	actor.world = new_world()
	check([actor.respawn().ok, world.entities(), actor.world.entities()], [true, [], [actor.entity]])


func test_an_actor_of_another_world_is_no_target():
	var hero = new_actor(new_world(), &"warrior")
	var stranger = new_actor(new_world(), &"goblin")
	check([hero.use_ability(&"Slash", stranger).ok, hero.world.actor_of(stranger)], [false, null])
	check_error("not an actor of another world")


func test_joining_needs_a_clients_peer():
	var world = new_world()
	var hero = new_actor(world)
	check([world.join().ok, world.contains(hero)], [false, true])
	check_error("a client's peer")
