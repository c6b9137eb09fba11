extends "res://case.gd"
## Loading and reloading.


func test_mods_load_from_the_project_and_from_the_user_folder():
	var mod = write("tough/tough.toml", "[patch.kinds.goblin]\nbase.Vitality = 95")
	var world = new_world({layer_paths = PackedStringArray(["res://content/bestiary", mod.get_base_dir()])})
	check(world.value(world.spawn(&"goblin"), &"Health"), 1000.0)
	check(&"Bone_Giant" in world.names(&"kinds"))


func test_a_mod_may_be_a_pack_and_may_come_later():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	world.layer_paths = PackedStringArray(["res://content/bestiary.zip"])
	check(world.reload().ok)
	check([&"Bone_Giant" in world.names(&"kinds"), hero.value(&"Strength")], [true, 15.0])


func test_an_error_has_its_file_and_line():
	var world = new_world({content_path = "res://content/broken"})
	var failed = record(world.content_failed)
	var found = world.diagnostics()[0]
	check([found.file, found.line, found.severity], ["res://content/broken/game.toml", 3, &"error"])
	check_error("res://content/broken/game.toml:3")
	check([failed.size(), world.spawn()], [1, 0])
	check_error("the content has not loaded: res://content/broken/game.toml:3")


func test_missing_content_is_named():
	new_world({content_path = "res://nowhere"}).diagnostics()
	check_error("res://nowhere: cannot read this content")


func test_a_saved_file_is_reloaded_and_a_broken_one_changes_nothing():
	var world = world_of("attributes.Speed = 5")
	var hero = new_actor(world)
	var reloads = record(world.rules_reloaded)
	var failures_heard = record(world.content_failed)
	check(hero.value(&"Speed"), 5.0)
	write("game/game.toml", "attributes = { Agility = 1, Speed = 6 }")
	await until(func(): return reloads.size() == 1)
	check(hero.value(&"Speed"), 6.0)
	write("game/game.toml", "attributes.Speed = 'Hast'")
	await until(func(): return failures_heard.size() == 1)
	check_error("game.toml:1")
	check(hero.value(&"Speed"), 6.0)


func test_an_actor_waits_for_content_that_is_mended():
	var world = world_of("attributes.Speed = ")
	var hero = new_actor(world)
	await ticks(2)
	check(hero.entity, 0)
	write("game/game.toml", "attributes.Speed = 5")
	await until(func(): return hero.entity != 0)
	check_error("game.toml:1")
	check_error("the content has not loaded")
	check(hero.value(&"Speed"), 5.0)


func test_a_fault_is_pushed_as_an_error_each_time():
	var world = world_of("attributes.Gold = 0\neffects.Split.run = 'target.Gold += 1 / Gold'")
	var hero = new_actor(world)
	for time in 2:
		hero.apply(&"Split")
		check_error("Split")


func test_the_studio_shows_the_running_game():
	var world = new_world()
	new_actor(world, &"ogre").name = "Grumble"
	var address = world.attach_studio(0).value
	var request = HTTPRequest.new()
	add_child(request)
	request.request(address + "/api/entities", ["Content-Type: application/json"], HTTPClient.METHOD_POST, '{"search": "grum"}')
	var answer = await request.request_completed
	check([answer[1], "Grumble" in answer[3].get_string_from_utf8()], [200, true])
