extends "battle.gd"
## The battle on modstack, with an actor for each fighter.

const GEAR: Array[StringName] = [&"Iron_Sword", &"Chain_Mail", &"Viper_Hood", &"Viper_Grips", &"Viper_Treads"]

var actors: Array[ModstackActor] = []

var _world: ModstackWorld


func _init(world: ModstackWorld) -> void:
	_world = world


func enlist(number: int, poise: float, bleed: float) -> void:
	var actor: ModstackActor = ModstackActor.new()
	actor.kind = &"warrior" if number % 2 == 0 else &"ranger"
	_world.add_child(actor)
	for item: StringName in GEAR:
		_world.equip(_world.give_item(item, actor))
	actor.set_base(&"Poise", poise)
	actor.set_base(&"Bleed", bleed)
	actors.append(actor)


func take_turn(number: int, foe: int, is_time_to_buff: bool) -> void:
	var actor: ModstackActor = actors[number]
	actors[foe].apply(&"SwordSwing", actor)
	var health: float = actor.value(&"Health")
	var full: float = actor.value(&"MaxHealth")
	if health < full * 0.7:
		healed += full - health
		actor.set_base(&"Health", full)
	if is_time_to_buff:
		actor.apply(&"Emboldened", actor)


func advance() -> void:
	_world.advance_until(float(frame) / SECOND)
