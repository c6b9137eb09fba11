extends "battle.gd"
## The battle on modstack, with entities that have no nodes.

const ActorBattle = preload("actor_battle.gd")

var _entities: PackedInt64Array = []
var _world: ModstackWorld


func _init(world: ModstackWorld) -> void:
	_world = world


func enlist(number: int, poise: float, bleed: float) -> void:
	var entity: int = _world.spawn(&"warrior" if number % 2 == 0 else &"ranger")
	for item: StringName in ActorBattle.GEAR:
		_world.equip(_world.give_item(item, entity))
	_world.set_base(entity, &"Poise", poise)
	_world.set_base(entity, &"Bleed", bleed)
	_entities.append(entity)


func take_turn(number: int, foe: int, is_time_to_buff: bool) -> void:
	var entity: int = _entities[number]
	_world.apply(&"SwordSwing", _entities[foe], entity)
	var health: float = _world.value(entity, &"Health")
	var full: float = _world.value(entity, &"MaxHealth")
	if health < full * 0.7:
		healed += full - health
		_world.set_base(entity, &"Health", full)
	if is_time_to_buff:
		_world.apply(&"Emboldened", entity, entity)


func advance() -> void:
	_world.advance_until(float(frame) / SECOND)
