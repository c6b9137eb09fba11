extends Node2D
## A player, a monster or a piece of loot. The server moves it, and its actor has its numbers.

const Body = preload("body.gd")
const Arena = preload("arena.gd")
const TINTS: Dictionary[StringName, Color] = {
	&"Cue.Burning": Color.ORANGE_RED,
	&"Cue.Poison": Color.LIME_GREEN,
}

var kind: StringName
## Its player, or 0.
var peer: int
## Where it wants to go, with a length of 1 at most.
var heading: Vector2 = Vector2.ZERO
var actor: ModstackActor = ModstackActor.new()

var _arena: Arena
var _showing: Array[StringName] = []


func _init(arena: Arena, about: Dictionary) -> void:
	_arena = arena
	kind = about.kind
	peer = about.peer
	position = about.place
	actor.entity = about.entity
	actor.cue_shown.connect(func(event: Dictionary) -> void: _showing.append(event.cue))
	actor.cue_hidden.connect(func(event: Dictionary) -> void: _showing.erase(event.cue))
	actor.amount_passed.connect(_flash)
	add_child(actor)
	var synchronizer: MultiplayerSynchronizer = MultiplayerSynchronizer.new()
	synchronizer.name = "Synchronizer"
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(^".:position")
	add_child(synchronizer)
	z_index = 0 if is_loot() else 1


func _physics_process(delta: float) -> void:
	queue_redraw()
	if _arena.world.is_client() or not is_alive():
		return
	if is_monster():
		_hunt()
	position += heading * actor.value(&"MoveSpeed") * delta
	for other: Body in _arena.bodies(func(it: Body) -> bool: return it != self and it.is_alive()):
		position += other.position.direction_to(position) * maxf(-gap_to(other), 0) / 2
	var ground: Rect2 = _arena.bounds().grow(-size())
	position = position.clamp(ground.position, ground.end)


func _draw() -> void:
	if not is_known():
		return
	var colour: Color = Color(str(data().colour))
	if is_loot():
		var corners: PackedVector2Array = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT]
		draw_colored_polygon(Transform2D().scaled(Vector2.ONE * size()) * corners, colour)
		return
	for cue: StringName in _showing:
		draw_circle(Vector2.ZERO, size() * 1.25, Color(TINTS.get(cue, Color.TRANSPARENT), 0.6))
	draw_circle(Vector2.ZERO, size(), colour if is_alive() else Color.DIM_GRAY)
	var bar: Rect2 = Rect2(-size() - 0.1, -size() - 0.35, size() * 2 + 0.2, 0.16)
	draw_rect(bar, Color.BLACK)
	bar.size.x *= actor.value(&"Health") / actor.value(&"MaxHealth")
	draw_rect(bar, Color("#d9534f") if is_monster() else Color("#5cb85c"))


func data() -> Dictionary:
	return _arena.catalogue.data("kinds", kind)


func list(key: String) -> PackedStringArray:
	return _arena.catalogue.list("kinds", kind, key)


func size() -> float:
	return data().size


func gap_to(other: Body) -> float:
	return position.distance_to(other.position) - size() - other.size()


## On a client, a body can come a moment before its entity does, and go a moment after.
func is_known() -> bool:
	return actor.entity != 0 and _arena.world.contains(actor.entity)


func is_loot() -> bool:
	return kind == &"hoard"


func is_monster() -> bool:
	return peer == 0 and not is_loot()


func is_alive() -> bool:
	return not is_loot() and is_known() and not actor.has_tag(&"State.Dead")


func is_foe_of(other: Body) -> bool:
	return is_alive() and is_monster() != other.is_monster()


@rpc("any_peer", "call_local", "unreliable_ordered")
func steer(wish: Vector2) -> void:
	if multiplayer.get_remote_sender_id() == peer and wish.is_finite():
		heading = wish.limit_length()


func _hunt() -> void:
	var prey: Body = _arena.nearest(position, _arena.bodies(func(it: Body) -> bool: return it.is_foe_of(self)))
	heading = position.direction_to(prey.position) if prey and gap_to(prey) > size() else Vector2.ZERO
	for ability: String in list("abilities"):
		# The referee finds a target in range, or vetoes it.
		if actor.ability_status(ability).refusal == null:
			actor.request_ability(ability)


func _flash(_event: Dictionary) -> void:
	create_tween().tween_property(self, ^"self_modulate", Color.WHITE, 0.2).from(Color(2.5, 2.5, 2.5))
