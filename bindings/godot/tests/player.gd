extends "case.gd"
## Plays the arena in a window. It only looks at the game; each key and click goes through the X server.

var game
var arena
var hud
var held = {}


func xdotool(arguments):
	check(OS.execute("xdotool", arguments.map(func(it): return str(it))), 0)


func point_at(place):
	var on_screen = Vector2i(get_viewport().get_final_transform() * place) + get_window().position
	xdotool(["mousemove", on_screen.x, on_screen.y])
	await until(func(): return get_viewport().get_mouse_position().distance_to(place) < 3)


func click(control):
	await point_at(control.get_global_rect().get_center())
	xdotool(["click", 1])


func hold(keys):
	for key in keys:
		if held.get(key, false) != keys[key]:
			xdotool(["keydown" if keys[key] else "keyup", key])
	held = keys


func walk(way):
	hold({a = way.x < -0.4, d = way.x > 0.4, w = way.y < -0.4, s = way.y > 0.4})


func picture(title):
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	if OS.has_environment("SCREENSHOTS"):
		var way = "client" if arena.world.is_client() else "alone"
		get_viewport().get_texture().get_image().save_png("%s/%s-%s.png" % [OS.get_environment("SCREENSHOTS"), way, title])


func nearest(is_wanted):
	return arena.nearest(arena.hero().position, arena.bodies(func(it): return it.is_known() and it.call(is_wanted)))


func numbers_afloat():
	return hud.get_children().filter(func(it): return it is Label and it.text.is_valid_int())


func fight():
	var deadline = Time.get_ticks_msec() + 90_000
	while not nearest(&"is_loot") and Time.get_ticks_msec() < deadline:
		var monster = nearest(&"is_monster")
		if monster:
			walk(monster.position - arena.hero().position if arena.hero().gap_to(monster) > 1 else Vector2.ZERO)
			await point_at(monster.global_position)
			xdotool(["click", 1])
		await ticks(15)
	walk(Vector2.ZERO)


func test_a_monster_is_killed_and_its_drop_is_worn():
	seed(1)
	game = load("res://main.tscn").instantiate()
	get_tree().root.add_child(game)
	arena = game.get_node("Arena")
	hud = game.get_node("Hud")
	var way = "Join" if "--join" in OS.get_cmdline_user_args() else "Play alone"
	await ticks(5)
	await picture("lobby")
	await click(game.find_children("*", "Button", true, false).filter(func(it): return it.text == way)[0])
	await until(func(): return arena.hero() and nearest(&"is_monster"), 60)
	var hero = arena.hero()
	check(arena.world.is_client(), way == "Join")

	var start = hero.position
	walk(Vector2.LEFT)
	await until(func(): return hero.position.x < start.x - 1)
	walk(Vector2.ZERO)
	xdotool(["key", 4])
	await until(func(): return hud.buffs.get_children().any(func(it): return "Emboldened" in it.text))
	check(hud.action_bar.buttons[&"BattleCry"].disabled)
	await point_at(hud.action_bar.buttons[&"Fireball"].get_global_rect().get_center())
	await until(func(): return "Burning" in hud.tooltip.label.get_parsed_text())
	xdotool(["key", 2])
	await until(func(): return not numbers_afloat().is_empty())
	await picture("cast")

	await fight()
	var hoard = nearest(&"is_loot")
	var drop = hoard.actor.items()[0].handle
	await point_at(hoard.global_position)
	await until(func(): return "If you wear it" in hud.tooltip.label.get_parsed_text())
	await picture("loot")
	var deadline = Time.get_ticks_msec() + 60_000
	while drop not in hud.bag.buttons and Time.get_ticks_msec() < deadline:
		walk(hoard.position - hero.position if is_instance_valid(hoard) else Vector2.ZERO)
		xdotool(["key", "e"])
		await ticks(10)
	walk(Vector2.ZERO)

	await ticks(10)
	var changes = hero.actor.compare_item(drop).value
	await click(hud.bag.buttons[drop])
	await until(func(): return "(worn)" in hud.bag.buttons[drop].text and arena.world.item(drop).position != null)
	check(changes.any(func(change): return hero.actor.value(change.attribute) != change.before))
	await picture("worn")
	game.free()
