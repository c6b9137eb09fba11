extends Node2D
## The floor and who is on it. The server makes each entity, and the spawner gives it a body on every peer.

const Body = preload("body.gd")
const Catalogue = preload("catalogue.gd")

@export var world: ModstackWorld

var catalogue: Catalogue
var _own_entity: int = 0

@onready var _bodies: Node2D = $Bodies
@onready var _spawner: MultiplayerSpawner = $Spawner


func _ready() -> void:
	catalogue = Catalogue.new(world)
	_spawner.spawn_function = _make_body
	world.rules_reloaded.connect(func(_event: Dictionary) -> void: queue_redraw())


func _draw() -> void:
	var ground: Rect2 = bounds()
	draw_rect(ground, Color("#1d2129"))
	for x: int in range(ceili(ground.position.x), ground.end.x):
		draw_line(Vector2(x, ground.position.y), Vector2(x, ground.end.y), Color("#242933"))
	for y: int in range(ceili(ground.position.y), ground.end.y):
		draw_line(Vector2(ground.position.x, y), Vector2(ground.end.x, y), Color("#242933"))
	draw_rect(ground, Color("#465063"), false)


func _process(_delta: float) -> void:
	# One unit here is a metre. The floor fills what the panels leave of the window.
	var room: Rect2 = get_viewport_rect().grow_individual(-12, -12, -232, -112)
	var fit: Vector2 = room.size / bounds().size
	position = room.get_center()
	scale = Vector2.ONE * minf(fit.x, fit.y)


## Begins the game, on the server or alone.
func open() -> void:
	world.cue_fired.connect(_on_cue)
	world.depleted.connect(_on_depleted)
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	_add_player(multiplayer.get_unique_id())
	_own_entity = world.spawn(&"arena")


func bounds() -> Rect2:
	var data: Dictionary = catalogue.data("kinds", "arena")
	var size: Vector2 = Vector2(data.width, data.height)
	return Rect2(-size / 2, size)


func bodies(is_wanted: Callable) -> Array[Body]:
	var found: Array[Body] = []
	for body: Body in _bodies.get_children():
		if not body.is_queued_for_deletion() and is_wanted.call(body):
			found.append(body)
	return found


func nearest(point: Vector2, candidates: Array[Body]) -> Body:
	var best: Body = null
	for body: Body in candidates:
		if not best or body.position.distance_to(point) < best.position.distance_to(point):
			best = body
	return best


func body_of(entity: Variant) -> Body:
	var actor: ModstackActor = world.actor_of(entity)
	return actor.get_parent() if actor else null


## The body of this peer's player, once that is in view.
func hero() -> Body:
	var peer: int = multiplayer.get_unique_id() if multiplayer.has_multiplayer_peer() and _is_connected() else -1
	return nearest(Vector2.ZERO, bodies(func(body: Body) -> bool: return body.peer == peer and body.is_known()))


func _is_connected() -> bool:
	return multiplayer.multiplayer_peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _add(kind: StringName, place: Vector2, peer: int = 0) -> Body:
	return _spawner.spawn({kind = kind, entity = world.spawn(kind), place = place, peer = peer})


func _make_body(about: Dictionary) -> Body:
	return Body.new(self, about)


func _add_player(peer: int) -> void:
	var body: Body = _add(&"adventurer", Vector2.ZERO, peer)
	for item: String in body.list("gear"):
		world.equip(world.give_item(item, body.actor))
	if peer != multiplayer.get_unique_id():
		world.set_controlled(peer, body.actor)


func _remove_player(peer: int) -> void:
	for body: Body in bodies(func(it: Body) -> bool: return it.peer == peer):
		body.queue_free()


func _on_cue(event: Dictionary) -> void:
	if event.entity != _own_entity:
		return
	var most: int = catalogue.data("kinds", "arena").most_monsters
	var room: int = most - bodies(func(body: Body) -> bool: return body.is_monster()).size()
	for monster: int in mini(event.amount, room):
		var edge: Vector2 = Vector2.from_angle(randf() * TAU) * bounds().end
		_add(catalogue.data("tags", event.cue).calls, edge)


func _on_depleted(event: Dictionary) -> void:
	var fallen: Body = body_of(event.entity)
	if event.attribute != &"Health" or not fallen or not fallen.is_monster():
		return
	var hoard: Body = _add(&"hoard", fallen.position)
	world.give_item(Array(fallen.list("drops")).pick_random(), hoard.actor, {level = fallen.data().loot_level})
	fallen.queue_free()
	var loot: Array[Body] = bodies(func(body: Body) -> bool: return body.is_loot())
	if loot.size() > catalogue.data("kinds", "arena").most_loot:
		loot[0].queue_free()
