extends SceneTree
## Times a read and a frame of the battle, beside GDScript's own. Rows take turns, and each shows its median sample.

const Battle = preload("battle.gd")
const Fighter = preload("fighter.gd")
const ActorBattle = preload("actor_battle.gd")
const EntityBattle = preload("entity_battle.gd")
const ScriptedBattle = preload("scripted_battle.gd")
const READS: int = 20_000
const SAMPLES: int = 240

var _world: ModstackWorld = ModstackWorld.new()


func _initialize() -> void:
	var bare: ModstackWorld = ModstackWorld.new()
	for world: ModstackWorld in [_world, bare]:
		world.follow_physics = false
		root.add_child(world)
	await process_frame
	var ours: ActorBattle = ActorBattle.new(_world)
	var battles: Dictionary[String, Battle] = {
		"modstack, entities": EntityBattle.new(bare),
		"modstack, an actor each": ours,
		"GDScript, each fighter on each frame": ScriptedBattle.new(false),
		"GDScript, with a calendar of timers": ScriptedBattle.new(true),
	}
	var frames: Dictionary[String, Callable] = {}
	for title: String in battles:
		battles[title].muster()
		for frame: int in 8 * Battle.SECOND:
			battles[title].play()
		frames[title] = battles[title].play
	_compare("A frame of the battle", frames, 1, "ms", 0.001)
	var is_alike: bool = true
	for title: String in battles:
		print("  %s: %d health restored" % [title, battles[title].healed])
		is_alike = is_alike and absf(battles[title].healed / ours.healed - 1) < 0.01

	var reads: Dictionary[String, Callable] = {
		"GDScript getter": _call_getter.bind(Fighter.new(true, 0, [])),
		"actor.value": _read_actor.bind(ours.actors[0]),
		"world.value": _read_world.bind(ours.actors[0].entity),
	}
	_compare("A read, with its turn of the loop", reads, READS, "ns", 1000)
	quit(0 if is_alike else 1)


func _compare(heading: String, rows: Dictionary[String, Callable], operations: int, unit: String, scale: float) -> void:
	var samples: Dictionary[String, Array] = {}
	for title: String in rows:
		samples[title] = []
	for turn: int in 4:
		for title: String in rows:
			@warning_ignore("integer_division")
			for sample: int in SAMPLES / 4:
				var start: int = Time.get_ticks_usec()
				rows[title].call()
				samples[title].append(Time.get_ticks_usec() - start)
	print(heading)
	var first: float = 0
	for title: String in rows:
		samples[title].sort()
		var median: float = samples[title][SAMPLES >> 1] * scale / operations
		first = first if first else median
		print("  %-40s %8.2f %s  %5.2f×" % [title, median, unit, median / first])


func _call_getter(fighter: Fighter) -> float:
	var total: float = 0
	for read: int in READS:
		total += fighter.get_health()
	return total


func _read_actor(actor: ModstackActor) -> float:
	var total: float = 0
	for read: int in READS:
		total += actor.value(&"AttackPower")
	return total


func _read_world(entity: int) -> float:
	var world: ModstackWorld = _world
	var total: float = 0
	for read: int in READS:
		total += world.value(entity, &"AttackPower")
	return total
