extends Node
## Decides what the rules cannot: who is in range of whom. It runs on the server, for players and monsters alike.

enum Action { PICK_UP }

const Arena = preload("arena.gd")
const Body = preload("body.gd")
const OUT_OF_RANGE: int = 1

@export var arena: Arena


func _ready() -> void:
	arena.world.order_handler = _judge


## A point as an order's payload.
static func aim_at(point: Vector2) -> PackedByteArray:
	return PackedVector2Array([point]).to_byte_array()


func _judge(_peer: int, order: Dictionary) -> Variant:
	var body: Body = arena.body_of(order.entity)
	if not body or not body.is_alive():
		return false
	match order.request:
		&"use_ability":
			order.targets = _targets(body, order.ability, order.payload).map(func(it: Body) -> Node: return it.actor)
			if not order.targets:
				return OUT_OF_RANGE
		&"game":
			return _pick_up(body, arena.body_of(order.target))
	return true


## An ability with a `radius` hits every foe in that, and one with a `range` the foe nearest to the aim.
## Any other is for its user.
func _targets(user: Body, ability: String, payload: PackedByteArray) -> Array[Body]:
	var data: Dictionary = arena.catalogue.data("abilities", ability)
	if ability not in user.list("abilities"):
		return []
	if "radius" not in data and "range" not in data:
		return [user]
	var reach: float = data.get("radius", data.get("range"))
	var foes: Array[Body] = arena.bodies(
		func(it: Body) -> bool:
			return it.is_foe_of(user) and user.position.distance_to(it.position) - it.size() <= reach
	)
	if "radius" in data or foes.is_empty():
		return foes
	# A payload comes from a player, and may be anything.
	var is_aimed: bool = payload.size() == aim_at(Vector2.ZERO).size()
	return [
		arena.nearest(Vector2(payload.decode_float(0), payload.decode_float(4)) if is_aimed else user.position, foes)
	]


func _pick_up(body: Body, hoard: Body) -> bool:
	if not hoard or not hoard.is_loot() or body.gap_to(hoard) > body.data().reach:
		return false
	for item: Dictionary in hoard.actor.items():
		arena.world.hand_item(item.handle, body.actor)
	hoard.queue_free()
	return true
