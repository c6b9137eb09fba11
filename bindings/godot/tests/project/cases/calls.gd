extends "res://case.gd"
## What calls take and give.


func test_a_refusal_is_a_result_and_a_mistake_is_an_error_too():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	check(hero.use_ability(&"Parry").ok)
	var again = hero.use_ability(&"Parry")
	check([again.ok, again.refusal, heard.errors], [false, &"cooldown", []])
	var before = world.state_hash()
	var mistakes = {
		"unknown effect `Poisen`; did you mean `Poison`?": func(): hero.apply(&"Poisen"),
		"did you mean `Health`?": func(): hero.value(&"Helth"),
		"unknown argument `stack`; did you mean `stacks`?": func(): hero.apply(&"Poison", null, {stack = 2}),
		"`source`: expected an actor or an entity's `int`, not a Vector2": func(): hero.apply(&"Poison", Vector2.ONE),
		"`source` is a parameter": func(): hero.apply(&"Poison", null, {source = hero}),
		"`base`: not a decimal number": func(): hero.set_base(&"Armor", NAN),
		"despawned": func(): world.value(12345, &"Health"),
		"time cannot go back": func(): world.advance(-1),
		"did you mean `effects`?": func(): world.names(&"efects"),
	}
	for words in mistakes:
		mistakes[words].call()
		check_error(words)
	check(world.state_hash(), before)


func test_exact_numbers_go_in_as_digits_and_come_out_as_millionths():
	var world = new_world()
	var hero = world.spawn(&"warrior", {Armor = "9000000000000.000001"})
	check(world.value_exact(hero, &"Armor"), 9_000_000_000_000_000_001)
	world.call_exact(&"set_base", {entity = hero, attribute = &"Armor", base = "0.1"})
	check(world.call_exact(&"explain", {entity = hero, attribute = &"Armor"}).value, 100_000)


func test_gear_is_rolled_compared_worn_and_traded():
	var world = new_world()
	var hero = new_actor(world, &"warrior", {bases = {Level = 5}})
	var sword = world.give_item(&"Giantsbane", hero, {rolls = [35]})
	check(hero.compare_item(sword).value, [{attribute = &"AttackPower", before = 30.0, after = 65.0}])
	check(world.equip(sword).ok)
	check(hero.explain(&"AttackPower").lines[0].label, "Giantsbane")
	check("+35 Attack Power" in world.describe_item(sword).text)
	var goblin = new_actor(world, &"goblin")
	var copy = world.import_item(world.export_item(sword), goblin).value.handle
	check([world.item(copy).rolls, world.equip(copy).refusal], [[35.0], &"requirement"])
	var twin = world.import_entity(hero.export_entity()).value.handle
	check(world.values([hero, twin], &"AttackPower"), PackedFloat64Array([65, 65]))


func test_a_projectile_is_prepared_and_launched():
	var world = new_world()
	var ranger = new_actor(world, &"ranger")
	var goblin = new_actor(world, &"goblin")
	ranger.effect_prepared.connect(func(event): world.launch(event.handle, goblin))
	ranger.use_ability(&"PiercingShot")
	check([goblin.value(&"Health"), goblin.pool_bounds(&"Health")], [80.0, {min = 0.0, max = 100.0}])
	check(ranger.ability_status(&"PiercingShot").cooldown, 1.0)


func test_tooltips_follow_the_locale():
	var world = new_world({content_path = "res://content/cards"})
	var english = world.describe("abilities.Bite")
	TranslationServer.set_locale("de_AT")
	var german = world.describe("abilities.Bite")
	check(world.describe("abilities.Bite", {language = "en"}), english)
	TranslationServer.set_locale("en")
	check([english.name, german.name == english.name, german.text == english.text], ["Bite", false, false])


func test_a_recording_replays():
	var world = new_world()
	var ogre = world.spawn(&"ogre")
	world.start_recording()
	world.apply(&"Poison", ogre)
	world.advance(2)
	var elsewhere = new_world()
	var played = elsewhere.replay(world.stop_recording())
	check([played.ok, played.value, elsewhere.state_hash()], [true, null, world.state_hash()])


func test_generated_ids_are_names():
	var ids = load("res://ids.gd")
	var world = new_world()
	check(new_actor(world, ids.Kinds.GOBLIN).value(ids.Attributes.MAX_HEALTH), 100.0)
	check(Array(ids.Effects.HINT.split(",")), world.names(&"effects").map(func(it): return String(it)))
	check(load("res://awkward_ids.gd").can_instantiate())


func test_the_nodes_have_every_call_and_a_signal_for_every_event():
	var listed = JSON.parse_string(FileAccess.get_file_as_string("res://content/named.json"))
	check(listed.calls.size() > 80 and listed.events.size() > 35)
	for call in listed.calls:
		check([call, call == "drain_events" or ClassDB.class_has_method("ModstackWorld", call, true)], [call, true])
	for event in listed.events:
		check([event, ClassDB.class_has_signal("ModstackWorld", event)], [event, true])


func test_no_argument_crashes_a_call():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	var freed = Node.new()
	var looped = []
	looped.append(looped)
	var axe = world.give_item(&"War_Axe", hero)
	var odd = {
		TYPE_NIL: [hero, null, -1, 1 << 62, 0.5, "", [hero], looped, {1: 2}, freed, self, PackedByteArray([1])],
		TYPE_INT: [axe, 0, -1, 1 << 62],
		TYPE_FLOAT: [1.0, -9e12, INF, NAN],
		TYPE_STRING: ["abilities.Slash", "", "é".repeat(999)],
		TYPE_STRING_NAME: [&"Health", &"", &"Poison", &"Slash"],
		TYPE_DICTIONARY: [{}, {"": looped}, {level = freed}, {Health = 1}],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), world.save().slice(0, 40)],
		TYPE_BOOL: [false],
		TYPE_CALLABLE: [Callable()],
	}
	freed.free()
	var skipped = ["attach_studio", "join", "despawn", "respawn", "set_entity", "set_kind", "set_bases", "set_world"]
	Engine.print_error_messages = false
	for node in [world, hero]:
		for method in ClassDB.class_get_method_list(node.get_class(), true):
			var types = method.args.map(func(argument): return argument.type)
			var is_setter = method.name.trim_prefix("set_") in node and method.name.begins_with("set_")
			if method.name in skipped or is_setter and types.size() == 1 or method.name.begins_with("_"):
				continue
			for place in types.size():
				for value in odd[types[place]]:
					var arguments = types.map(func(type): return odd[type][0])
					arguments[place] = value
					node.callv(method.name, arguments)
	Engine.print_error_messages = true
	looped.clear()
	check(hero.value(&"Strength"), 15.0)
	check(heard.errors.filter(func(error): return not error.begins_with("modstack: ")), [])
	heard.errors.clear()


func test_a_call_from_another_thread_is_an_error():
	var world = new_world()
	var hero = new_actor(world, &"warrior")
	var thread = Thread.new()
	thread.start(func(): return hero.use_ability(&"Parry"))
	thread.wait_to_finish()
	check_error("main thread")
	heard.errors.clear()
	check(hero.use_ability(&"Parry").ok)
