extends "battle.gd"
## The battle by hand. Either every fighter looks at its timers on every frame, as a node does in `_physics_process`,
## or a calendar says whose are due.

const Fighter = preload("fighter.gd")

var _fighters: Array[Fighter] = []
var _calendar: Array[Array] = []


func _init(has_calendar: bool) -> void:
	for day: int in 11 * SECOND if has_calendar else 0:
		_calendar.append([])


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_calendar.clear()
		for fighter: Fighter in _fighters:
			fighter.poisoner = null


func enlist(number: int, poise: float, bleed: float) -> void:
	var fighter: Fighter = Fighter.new(number % 2 == 0, frame, _calendar)
	fighter.poise = poise
	fighter.bleed = bleed
	_fighters.append(fighter)


func take_turn(number: int, foe: int, is_time_to_buff: bool) -> void:
	var fighter: Fighter = _fighters[number]
	_fighters[foe].take_swing(fighter, frame)
	if fighter.health < fighter.max_health * 0.7:
		healed += fighter.max_health - fighter.health
		fighter.health = fighter.max_health
	if is_time_to_buff:
		fighter.embolden(frame)


func advance() -> void:
	var due: Array = _calendar[frame % _calendar.size()] if _calendar else _fighters
	for fighter: Fighter in due:
		fighter.fire_timers(frame)
	if _calendar:
		due.clear()
