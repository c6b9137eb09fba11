extends "res://case.gd"
## Runs each script of the manual, and compares what it prints with the block that follows it.


class Printed:
	extends Logger
	var text = ""

	func _log_message(message, _is_error):
		text += message


func blocks(page):
	var parts = FileAccess.get_file_as_string("res://content/" + page).split("```")
	return range(1, parts.size(), 2).map(func(place): return parts[place].split("\n", true, 1))


func follow(page, content_path, kinds):
	var all = blocks(page)
	for place in all.size():
		if all[place][0] != "gdscript":
			continue
		var script = GDScript.new()
		script.source_code = all[place][1]
		check(script.reload(), OK)
		var scene = script.new()
		var world = new_world({name = "World", content_path = content_path})
		world.reparent(scene)
		for kind in kinds:
			var actor = ModstackActor.new()
			actor.name = kind.capitalize()
			actor.kind = kind
			scene.add_child(actor)
		var printed = Printed.new()
		OS.add_logger(printed)
		add_child(scene)
		OS.remove_logger(printed)
		var is_shown = place + 1 < all.size() and all[place + 1][0] == "text"
		check(printed.text, all[place + 1][1] if is_shown else "")
		scene.free()


func test_the_start():
	var content = blocks("godot.md").filter(func(block): return block[0] == "toml")[0][1]
	follow("godot.md", write("game.toml", content), ["knight", "troll"])


func test_the_reference():
	follow("godot-reference.md", "", [])
