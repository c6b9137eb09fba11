extends RefCounted
## The content's names and `data` by key path, looked up once until the rules or the locale change.

var _world: ModstackWorld
var _known: Dictionary[String, Dictionary] = {}


func _init(world: ModstackWorld) -> void:
	_world = world
	world.rules_reloaded.connect(func(_event: Dictionary) -> void: _known.clear())


func definition(table: String, entry: String) -> Dictionary:
	var key: String = "%s.%s %s" % [table, entry, TranslationServer.get_locale()]
	if key not in _known:
		_known[key] = _world.describe("%s.%s" % [table, entry])
	return _known[key]


func data(table: String, entry: String) -> Dictionary:
	return definition(table, entry).get("data", {})


func list(table: String, entry: String, key: String) -> PackedStringArray:
	return str(data(table, entry).get(key, "")).split(" ", false)
