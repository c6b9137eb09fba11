extends "res://case.gd"
## One of two processes that fight over loopback. It ends when the client has left.

const PICK_UP = 1
const OUT_OF_REACH = 7

var world
var hoard
var cast = {}


func judge(peer, order):
	check(peer, multiplayer.get_peers()[0])
	if order.request == &"game" and order.action == PICK_UP:
		return world.hand_item(order.item, order.entity).ok
	if order.open_targets:
		if order.payload != PackedByteArray([1]):
			return OUT_OF_REACH
		order.targets = [cast.goblin]
	return true


func test_a_fight():
	world = new_world({name = "World", follow_physics = true, order_handler = judge})
	var goblin = new_actor(world, &"goblin")
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	check(peer.create_server(0), OK)
	multiplayer.multiplayer_peer = peer
	FileAccess.open("user://port", FileAccess.WRITE).store_string(str(peer.host.get_local_port()))

	await until(func(): return not multiplayer.get_peers().is_empty(), 60)
	await ticks(20)
	check(world.host().ok)
	var hero = new_actor(world, &"warrior", {bases = {CritChance = 0}})
	hoard = new_actor(world, &"hoard")
	var axe = world.give_item(&"War_Axe", hoard)
	world.socket(world.give_item(&"Ruby", hoard), axe, 1)
	check(world.set_controlled(multiplayer.get_peers()[0], hero).ok)
	cast = {hero = hero.entity, goblin = goblin.entity, hoard = hoard.entity, axe = world.item(axe)}
	introduce.rpc(cast)
	await until(func(): return hero.ability_status(&"Slash").cooldown > 0)
	check(goblin.use_ability(&"Slash", hero).ok)

	await until(func(): return multiplayer.get_peers().is_empty(), 60)
	check([goblin.has_tag(&"State.Dead"), world.item(axe).owner, world.item(axe).position], [true, hero.entity, 0])


@rpc("any_peer", "reliable")
func ask(what):
	match what:
		"pause":
			get_tree().paused = true
			tell_time.rpc(world.now())
		"turns":
			get_tree().paused = false
			world.leave()
			world.follow_physics = false
			world.hot_reload = false
			world.host()
			world.set_controlled(multiplayer.get_remote_sender_id(), cast.hero)
			world.set_cooldown(cast.hero, &"Parry", 3)
		"next turn":
			world.advance(2)


@rpc("reliable")
func tell_time(_time):
	pass


@rpc("reliable")
func introduce(_cast):
	pass
