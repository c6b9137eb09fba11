extends "res://case.gd"
## It runs from an exported pack, with no project beside it.


func test_an_export_has_the_content_that_the_project_and_its_scenes_name_and_no_other():
	check(FileAccess.file_exists("res://project.godot"), false)
	var scene = load("res://exported/main.tscn").instantiate()
	add_child(scene)
	check(scene.get_node("Actor").value(&"AttackPower"), 100.0)
	check(&"Iron_Sword" in scene.get_node("World").names(&"items"))
	check(&"Market" in scene.get_node("Strategy/World").names(&"effects"))
	check(new_world({content_path = "res://content/cards"}).describe("abilities.Bite", {language = "de"}).name, "Biss")
	check(FileAccess.file_exists("res://content/melee/melee.toml"), false)


func test_an_export_loads_mods():
	var mod = write("tough/tough.toml", "[patch.kinds.goblin]\nbase.Vitality = 95")
	var world = new_world({layer_paths = PackedStringArray([mod.get_base_dir()])})
	check(world.value(world.spawn(&"goblin"), &"Health"), 1000.0)
