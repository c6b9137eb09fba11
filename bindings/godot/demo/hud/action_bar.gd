extends HBoxContainer
## The pools, and a button for each ability that fills up as its cooldown runs.

const Arena = preload("../arena.gd")
const Body = preload("../body.gd")
const Controls = preload("../controls.gd")
const Tooltip = preload("tooltip.gd")
const POOLS: Dictionary[StringName, Color] = {
	&"Health": Color("#b8433f"),
	&"Mana": Color("#3f6fb8"),
	&"Stamina": Color("#8f8431"),
}

var buttons: Dictionary[StringName, Button] = {}

var _bars: Dictionary[StringName, ProgressBar] = {}
var _arena: Arena
var _controls: Controls
var _tooltip: Tooltip


func _init(arena: Arena, controls: Controls, tooltip: Tooltip) -> void:
	_arena = arena
	_controls = controls
	_tooltip = tooltip
	set_anchors_preset(PRESET_BOTTOM_LEFT)
	position = Vector2(12, -92)
	var column: VBoxContainer = VBoxContainer.new()
	add_child(column)
	for pool: StringName in POOLS:
		_bars[pool] = _new_bar(POOLS[pool])
		_bars[pool].custom_minimum_size = Vector2(220, 24)
		var label: Label = Label.new()
		label.position.x = 8
		_bars[pool].add_child(label)
		column.add_child(_bars[pool])


func show_for(hero: Body) -> void:
	for pool: StringName in _bars:
		var bar: ProgressBar = _bars[pool]
		bar.max_value = hero.actor.pool_bounds(pool).max
		bar.value = hero.actor.value(pool)
		var label: Label = bar.get_child(0)
		label.text = "%s  %d / %d" % [_arena.catalogue.definition("attributes", pool).name, bar.value, bar.max_value]
	var abilities: PackedStringArray = hero.list("abilities")
	if PackedStringArray(buttons.keys()) != abilities:
		_make_buttons(abilities)
	for ability: StringName in buttons:
		var status: Dictionary = hero.actor.ability_status(ability)
		var title: String = _arena.catalogue.definition("abilities", ability).name
		var charges: String = " ×%d" % status.charges if status.max_charges > 1 else ""
		var wait: String = "%.1f s" % status.cooldown if status.cooldown > 0 else "[%d]" % (abilities.find(ability) + 1)
		buttons[ability].text = "%s%s\n%s" % [title, charges, wait]
		buttons[ability].disabled = status.refusal not in [null, &"missing_target"]
		var shade: ProgressBar = buttons[ability].get_child(0)
		shade.ratio = status.cooldown / status.total_cooldown if status.cooldown > 0 else 0.0


func _make_buttons(abilities: PackedStringArray) -> void:
	for old: Button in buttons.values():
		old.queue_free()
	buttons.clear()
	for ability: String in abilities:
		var button: Button = Button.new()
		button.custom_minimum_size.x = 108
		button.focus_mode = FOCUS_NONE
		button.pressed.connect(_controls.use.bind(ability))
		var shade: ProgressBar = _new_bar(Color(1, 1, 1, 0.14))
		shade.fill_mode = ProgressBar.FILL_BOTTOM_TO_TOP
		shade.add_theme_stylebox_override(&"background", StyleBoxEmpty.new())
		shade.set_anchors_preset(PRESET_FULL_RECT)
		button.add_child(shade)
		_tooltip.offer(button, _describe.bind(ability))
		buttons[ability] = button
		add_child(button)


func _describe(ability: String) -> void:
	_tooltip.write_description(_arena.world.describe("abilities." + ability, {by = _arena.hero().actor}))


func _new_bar(colour: Color) -> ProgressBar:
	var bar: ProgressBar = ProgressBar.new()
	var fill: StyleBoxFlat = StyleBoxFlat.new()
	fill.bg_color = colour
	bar.add_theme_stylebox_override(&"fill", fill)
	bar.show_percentage = false
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	return bar
