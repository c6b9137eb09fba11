extends "res://case.gd"
## The engine's golden melee, with each of its commands made from GDScript.

var world
var state = 1


func below(end):
	state = state * 6364136223846793005 + 1442695040888963407
	return ((state >> 33) & 0x7fffffff) % end


func pick(choices):
	return choices[below(choices.size())]


func any(table):
	return pick(world.names(table))


func step():
	if world.entities().size() < 3:
		return world.spawn()
	var entity = pick(world.entities())
	var other = pick(world.entities())
	var source = other if below(5) > 0 else null
	var instance = pick(world.effects(entity)).handle if world.effects(entity) else null
	var origin = [&"Boon", 1]
	var halves = below(5) / 2.0
	var roll = below(100)
	if roll < 52:
		var effect = any(&"effects")
		world.apply(effect, entity, source, {stacks = 1 + below(3), origin = origin if below(4) == 0 else null})
	elif roll < 70:
		world.raise_event(entity, any(&"tags"), source)
	elif roll < 77:
		world.advance(halves)
	elif roll < 80:
		world.advance_until(world.now() + halves, 1)
	elif roll < 86 and instance == null:
		world.advance(0.25)
	elif roll < 83:
		world.set_remaining(instance, halves)
	elif roll < 85:
		world.remove_stacks(instance, 1)
	elif roll == 85:
		world.set_level(instance, halves)
	elif roll == 86:
		world.remove_origin(origin)
	elif roll == 87:
		world.despawn(entity)
	elif roll < 91:
		world.link(entity, any(&"relations"), other)
	elif roll == 91:
		world.unlink(entity, any(&"relations"))
	elif roll < 94:
		world.set_base(entity, any(&"attributes"), halves * 20)
	elif roll < 96:
		world.use_ability(entity, any(&"abilities"), source)
	elif roll == 96:
		world.give_item(any(&"items"), entity)
	elif world.items(entity):
		world.equip(pick(world.items(entity)).handle)
	else:
		world.advance(0.25)
	return null


func test_the_melee_ends_in_the_committed_hashes():
	world = new_world({content_path = "res://content/melee/melee.toml", start_seed = 0x5EED_0000_0002})
	var events = record(world.event_raised)
	var history = 0
	for number in 2000:
		events.clear()
		step()
		history = (history << 7 | (history >> 57) & 0x7f) ^ world.state_hash() ^ events.size()
		if number % 100 == 0:
			world.load(world.save())
	# The melee makes mistakes on purpose.
	heard.errors = heard.errors.filter(func(error): return not error.begins_with("modstack: "))
	var hashes = {rules = world.fingerprint(), state = world.state_hash(), history = history}
	var report = ""
	for key in hashes:
		report += "melee %-8s%s\n" % [key, String.num_uint64(hashes[key], 16).lpad(16, "0")]
	check(report, FileAccess.get_file_as_string("res://content/melee/golden.txt"))
