extends RefCounted
## A geared fighter of `games/arpg`, written by hand in floats. Gear is folded into its numbers, and times are frames.
## Nobody parries or dies in the battle, so the tests for both are here, but not what would follow.

signal damaged(amount: float, source: RefCounted)
signal cue(name: StringName)
signal effect_changed(effect: StringName, stacks: int)

const Fighter = preload("fighter.gd")
const SECOND: int = 60
const MOST_DOSES: int = 5

var health: float
var max_health: float
var shield: float = 0
var poise: float = 50
var bleed: float = 0
var mana: float
var max_mana: float
var stamina: float = 100
var base_attack_power: float
var attack_power: float
var fire_damage: float = 0
var crit_chance: float
var crit_multiplier: float = 1.75
var impact: float = 10
var laceration: float = 20
var armor: float
var block_chance: float = 0
var fire_resist: float = 0
var poison_resist: float = 50
var move_speed: float = 5.25
var is_parrying: bool = false

## The frames at which its timers are due, or -1.
var recovers_at: int
var poison_ticks_at: int = -1
var stagger_ends_at: int = -1
var buff_ends_at: int = -1
var dose_ends: PackedInt32Array = []
var poisoner: Fighter
## If this is not empty, the fighter enters itself for each frame at which it has a timer.
var calendar: Array[Array]


func _init(is_warrior: bool, now: int, shared_calendar: Array[Array]) -> void:
	max_health = 200 if is_warrior else 150
	health = max_health
	max_mana = 40 if is_warrior else 60
	mana = max_mana
	base_attack_power = 40 if is_warrior else 30
	attack_power = base_attack_power
	crit_chance = 0.05 if is_warrior else 0.15
	armor = (25 if is_warrior else 0) + randi_range(18, 24) + 10
	calendar = shared_calendar
	recovers_at = _timer(now + SECOND)


func take_swing(attacker: Fighter, now: int) -> void:
	assert(not is_parrying)
	var force: float = 1
	var is_blocked: bool = randf() < block_chance
	if is_blocked:
		force *= 0.5
		cue.emit(&"Block")
	if randf() < attacker.crit_chance:
		force *= attacker.crit_multiplier
		cue.emit(&"Crit")
	var steel: float = attacker.attack_power * 100 / (100 + armor)
	_take_damage((steel + attacker.fire_damage * (1 - fire_resist / 100)) * force, attacker)
	var had_poise: bool = poise > 0
	poise = maxf(poise - attacker.impact * force, 0)
	if not is_blocked:
		bleed = minf(bleed + attacker.laceration, 100)
	cue.emit(&"Contact")
	_take_dose(attacker, now)
	if had_poise and poise == 0 and stagger_ends_at < 0:
		stagger_ends_at = _timer(now + 2 * SECOND)
		effect_changed.emit(&"Staggered", 1)
	if bleed >= 100:
		_take_damage(max_health * 0.1, self)
		bleed = 0
		cue.emit(&"Haemorrhage")


func embolden(now: int) -> void:
	buff_ends_at = _timer(now + 10 * SECOND)
	attack_power = base_attack_power * 1.1
	effect_changed.emit(&"Emboldened", 1)


func fire_timers(now: int) -> void:
	if recovers_at == now:
		mana = minf(mana + 2, max_mana)
		stamina = minf(stamina + 5, 100)
		recovers_at = _timer(now + SECOND)
	if poison_ticks_at == now:
		poison_ticks_at = _timer(now + SECOND)
		_take_damage(4 * (1 - poison_resist / 100) * dose_ends.size(), poisoner)
		cue.emit(&"Poison")
	while dose_ends and dose_ends[0] == now:
		dose_ends.remove_at(0)
		_doses_changed()
	if stagger_ends_at == now:
		stagger_ends_at = -1
		poise = 50
		effect_changed.emit(&"Staggered", 0)
	if buff_ends_at == now:
		buff_ends_at = -1
		attack_power = base_attack_power
		effect_changed.emit(&"Emboldened", 0)


func get_health() -> float:
	return health


func _timer(frame: int) -> int:
	if calendar:
		calendar[frame % calendar.size()].append(self)
	return frame


func _take_damage(amount: float, source: Fighter) -> void:
	var shielded: float = minf(amount, shield)
	shield -= shielded
	health -= amount - shielded
	assert(health > 0)
	damaged.emit(amount, source)
	cue.emit(&"Hit")


func _take_dose(source: Fighter, now: int) -> void:
	if dose_ends.is_empty():
		poison_ticks_at = _timer(now + SECOND)
	elif dose_ends.size() == MOST_DOSES:
		dose_ends.remove_at(0)
	dose_ends.append(_timer(now + 4 * SECOND))
	poisoner = source
	_doses_changed()


func _doses_changed() -> void:
	move_speed = 5 * (1 - 0.05 * (1 + dose_ends.size())) + 0.5
	if dose_ends.is_empty():
		poison_ticks_at = -1
	effect_changed.emit(&"Poison", dose_ends.size())
