extends CanvasLayer
## Lays the panels out, and shows what floats over the floor: damage numbers, refusals and the tooltip.

const Arena = preload("../arena.gd")
const Body = preload("../body.gd")
const Controls = preload("../controls.gd")
const ActionBar = preload("action_bar.gd")
const Bag = preload("bag.gd")
const Buffs = preload("buffs.gd")
const Tooltip = preload("tooltip.gd")
const REFUSALS: Dictionary[String, String] = {
	"vetoed": "Out of range",
	"unknown_target": "Out of range",
	"cooldown": "Not ready",
	"cost": "Too costly",
}
const STREAKS: Dictionary[StringName, Color] = {
	&"SwordSwing": Color.GAINSBORO,
	&"HeavySwing": Color.GAINSBORO,
	&"FireballHit": Color.DARK_ORANGE,
	&"FrostHit": Color.LIGHT_SKY_BLUE,
}

@export var arena: Arena
@export var controls: Controls

var action_bar: ActionBar
var bag: Bag
var buffs: Buffs
var tooltip: Tooltip

var _refusal: Label


func _ready() -> void:
	tooltip = Tooltip.new(arena)
	action_bar = ActionBar.new(arena, controls, tooltip)
	bag = Bag.new(arena, controls, tooltip)
	buffs = Buffs.new(arena, tooltip)
	for panel: Control in [action_bar, bag, buffs, tooltip]:
		panel.theme = preload("theme.tres")
		add_child(panel)
	arena.world.amount_passed.connect(_show_amount)
	controls.refused.connect(_show_refusal)


func _process(_delta: float) -> void:
	var hero: Body = arena.hero()
	visible = hero != null
	if hero:
		action_bar.show_for(hero)
		bag.show_for(hero)
		buffs.show_for(hero)
		tooltip.show_for(hero)


func _show_refusal(reason: String) -> void:
	if is_instance_valid(_refusal):
		_refusal.queue_free()
	if arena.hero():
		_refusal = _float(arena.hero().global_position + Vector2(0, 110), REFUSALS.get(reason, "Not now"), Color.GRAY)


func _show_amount(event: Dictionary) -> void:
	var body: Body = arena.body_of(event.entity)
	var source: Body = arena.body_of(event.source)
	if not body:
		return
	if source and event.effect and event.effect in STREAKS:
		_streak(source.global_position, body.global_position, STREAKS[event.effect])
	if event.attribute == &"Healing":
		_float(body.global_position, "+%d" % roundi(event.amount), Color.LIGHT_GREEN)
	else:
		_float(body.global_position, "%d" % roundi(event.amount), Color.KHAKI if body.is_monster() else Color.SALMON)


func _streak(from: Vector2, to: Vector2, colour: Color) -> void:
	var line: Line2D = Line2D.new()
	line.points = [from, to]
	line.default_color = colour
	line.width = 4
	add_child(line)
	move_child(line, 0)
	var fade: Tween = line.create_tween()
	fade.tween_property(line, ^"modulate:a", 0.0, 0.35)
	fade.tween_callback(line.queue_free)


func _float(over: Vector2, text: String, colour: Color) -> Label:
	var label: Label = Label.new()
	label.text = text
	label.modulate = colour
	label.add_theme_font_size_override(&"font_size", 20)
	label.add_theme_constant_override(&"outline_size", 4)
	add_child(label)
	move_child(label, 0)
	label.position = over + Vector2(randf_range(-20, 20) - label.size.x / 2, -56)
	var drift: Tween = label.create_tween()
	drift.tween_property(label, ^"position:y", -36.0, 1).as_relative()
	drift.parallel().tween_property(label, ^"modulate:a", 0.0, 1).set_ease(Tween.EASE_IN).set_trans(Tween.TRANS_CUBIC)
	drift.tween_callback(label.queue_free)
	return label
