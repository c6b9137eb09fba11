extends "res://case.gd"
## The other process.

const PICK_UP = 1

var cast = {}
var servers_time = -1.0


func test_a_fight():
	var world = new_world({name = "World", follow_physics = true})
	await until(func(): return FileAccess.file_exists("user://port") and FileAccess.get_size("user://port") > 0, 60)
	var peer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(FileAccess.get_file_as_string("user://port")))
	multiplayer.multiplayer_peer = peer
	check(world.join().ok)
	await until(func(): return cast and world.contains(cast.hero) and world.contains(cast.hoard))
	var hero = new_actor(world, &"", {entity = cast.hero})
	var goblin = new_actor(world, &"", {entity = cast.goblin})
	var entries = record(hero.entered)
	var hits = [record(goblin.amount_passed), record(hero.amount_passed)]
	var refusals = record(world.refused)
	check([goblin.value(&"Health"), is_nan(goblin.value(&"Armor")), hero.value(&"Armor")], [100.0, true, 25.0])
	check(goblin.use_ability(&"Parry").refusal, &"not_controlled")
	check(goblin.apply(&"Poison").ok, false)
	check_error("only the server can do that")

	check(hero.use_ability(&"Slash", goblin).ok)
	check([hero.value(&"Stamina"), goblin.value(&"Health")], [90.0, 100.0])
	await until(func(): return hits[0] and hits[1] and goblin.value(&"Health") == 70)
	check([hits[0][0].amount, hits[0][0].source, hits[1][0].source], [30.0, hero.entity, goblin.entity])

	check(world.items(cast.hoard).filter(func(item): return item.item == &"War_Axe"), [cast.axe])
	check(hero.compare_item(cast.axe.handle).value.any(func(change): return change.attribute == &"AttackPower"))
	check(hero.request_action(PICK_UP, cast.hoard, cast.axe.handle).ok)
	await until(func(): return world.item(cast.axe.handle).get("owner") == hero.entity)
	check(world.equip(cast.axe.handle).ok)
	check(hero.value(&"AttackPower") > 40 and "War Axe" in hero.describe_value(&"AttackPower").text)

	check(hero.request_ability(&"Smash", PackedByteArray([2])).ok)
	await until(func(): return not refusals.is_empty())
	check([refusals[0].reason, refusals[0].veto], [&"vetoed", 7])
	check(hero.request_ability(&"Smash", PackedByteArray([1])).ok)
	await until(func(): return goblin.has_tag(&"State.Dead"))
	check(entries.size(), 1)

	check([world.leave().ok, world.join().ok, hero.entity], [true, true, 0])
	hero.entity = cast.hero
	await until(func(): return entries.size() == 2)
	ask.rpc_id(1, "pause")
	await until(func(): return servers_time >= 0)
	await ticks(10)
	var stopped = world.now()
	await ticks(30)
	check([world.now(), absf(stopped - servers_time) < 5], [stopped, true])

	ask.rpc_id(1, "turns")
	await until(func(): return hero.ability_status(&"Parry").get("cooldown") == 3)
	ask.rpc_id(1, "next turn")
	await until(func(): return hero.ability_status(&"Parry").cooldown == 1)

	var failed = record(world.join_failed)
	world.layer_paths = PackedStringArray(["res://content/bestiary"])
	world.join()
	await until(func(): return not failed.is_empty())
	check_error("the server has refused this client")
	check("bestiary" in failed[0].message)
	peer.close()


@rpc("any_peer", "reliable")
func ask(_what):
	pass


@rpc("reliable")
func tell_time(time):
	servers_time = time


@rpc("reliable")
func introduce(given):
	cast = given
