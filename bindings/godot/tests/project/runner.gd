@tool
extends Node
## Runs each `test_` method of the scripts that are named after `--`, or of all in `cases`.


func _ready():
	var paths = Array(OS.get_cmdline_user_args()).filter(func(it): return it.ends_with(".gd"))
	if paths.is_empty():
		for file in ResourceLoader.list_directory("res://cases"):
			paths.append("res://cases/" + file)
	await get_tree().process_frame
	var passed = 0
	var failed = 0
	for path in paths:
		var script = load(path)
		if script == null or not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var case = script.new()
			case.name = method.name
			get_tree().root.add_child(case)
			await case.call(method.name)
			var problems = case.problems()
			if problems.is_empty():
				passed += 1
			else:
				failed += 1
				print("FAILED %s %s\n  %s" % [path, method.name, "\n  ".join(problems.slice(0, 10))])
			await get_tree().process_frame
			case.free()
	print("%d passed, %d failed" % [passed, failed])
	get_tree().quit(0 if passed > 0 and failed == 0 else 1)
