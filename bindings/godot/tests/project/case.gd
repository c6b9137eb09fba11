@tool
extends Node
## The base of the tests. An error that a test does not expect fails it.


class Log:
	extends Logger
	var errors = []

	func _log_error(_function, file, line, code, rationale, _notify, type, _traces):
		if type != ERROR_TYPE_WARNING:
			errors.append("%s%s (%s:%d)" % [code, rationale, file, line])


var heard = Log.new()
var failures = []
var checks = 0


func _enter_tree():
	OS.add_logger(heard)


func _exit_tree():
	OS.remove_logger(heard)


func check(actual, expected = true):
	checks += 1
	var is_comparable = typeof(actual) == typeof(expected) or actual is StringName and expected is String
	if not is_comparable or actual != expected:
		var caller = get_stack()[1]
		failures.append("line %d: %s is not %s" % [caller.line, var_to_str(actual), var_to_str(expected)])


## The oldest error that has been pushed must have these words.
func check_error(words):
	checks += 1
	var error = heard.errors.pop_front()
	if error == null or words not in error:
		failures.append("line %d: expected an error with `%s`, not %s" % [get_stack()[1].line, words, error])


func problems():
	return failures + heard.errors + ([] if checks > 0 else ["it checked nothing"])


func new_world(properties = {}):
	var world = ModstackWorld.new()
	world.follow_physics = false
	for key in properties:
		world.set(key, properties[key])
	add_child(world)
	return world


func world_of(text, properties = {}):
	return new_world(properties.merged({content_path = write("game/game.toml", text).get_base_dir()}))


func new_actor(world, kind = &"", properties = {}):
	var actor = ModstackActor.new()
	actor.kind = kind
	for key in properties:
		actor.set(key, properties[key])
	world.add_child(actor)
	return actor


func write(file, text):
	var path = "user://%s/%s" % [name, file]
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func ticks(count):
	for tick in count:
		await get_tree().physics_frame


func until(condition, seconds = 20.0):
	var end = Time.get_ticks_msec() + seconds * 1000
	while not condition.call() and Time.get_ticks_msec() < end:
		await get_tree().physics_frame
	checks += 1
	if not condition.call():
		failures.append("wait %d never ended" % checks)


## Collects a signal's events.
func record(emitted):
	var events = []
	emitted.connect(func(event): events.append(event))
	return events
