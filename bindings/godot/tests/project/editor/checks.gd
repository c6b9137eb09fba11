@tool
extends "res://case.gd"
## It runs in the editor.


func hint(node, property):
	return node.get_property_list().filter(func(it): return it.name == property)[0].hint_string


func picture(title):
	if OS.has_environment("SCREENSHOTS") and DisplayServer.get_name() != "headless":
		await ticks(30)
		get_viewport().get_texture().get_image().save_png("%s/%s.png" % [OS.get_environment("SCREENSHOTS"), title])


func test_the_inspector_offers_the_names_of_the_scenes_content():
	EditorInterface.open_scene_from_path("res://exported/main.tscn")
	await until(func(): return EditorInterface.get_edited_scene_root())
	var actor = EditorInterface.get_edited_scene_root().get_node("Actor")
	check("Bone_Giant" in hint(actor, "kind").split(","))
	check(["Strength" in hint(actor, "bases"), "AttackPower" in hint(actor, "bases")], [true, false])
	check("AttackPower" in hint(actor, "watched"))
	check([actor.entity, actor.world], [0, null])
	EditorInterface.inspect_object(actor)
	await picture("inspector")
	var alone = ModstackActor.new()
	check(["goblin" in hint(alone, "kind"), "Bone_Giant" in hint(alone, "kind")], [true, false])
	alone.free()
	heard.errors = heard.errors.filter(func(error): return "modstack" in error.to_lower())


func test_the_help_has_each_class():
	var editor = EditorInterface.get_script_editor()
	var pages = {
		ModstackNative = "It serves only until",
		ModstackResult = "as one word",
		ModstackWorld = "Pays for an ability",
		ModstackActor = "A pool ran out",
	}
	for title in pages:
		editor.goto_help("class_name:" + title)
		var says_it = func(label): return pages[title] in label.get_parsed_text()
		await until(func(): return editor.find_children("*", "RichTextLabel", true, false).any(says_it), 120)
	EditorInterface.set_main_screen_editor("Script")
	await picture("help")
