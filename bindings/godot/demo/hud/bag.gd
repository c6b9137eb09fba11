extends VBoxContainer
## The player's main numbers, each of which explains itself, and their items. A click puts one on or takes it off.

const Arena = preload("../arena.gd")
const Body = preload("../body.gd")
const Controls = preload("../controls.gd")
const Tooltip = preload("tooltip.gd")
const SHEET: Array[StringName] = [&"AttackPower", &"SpellPower", &"Armor", &"MaxHealth"]
const HELP: String = "WASD moves. A click or 1 to 6 uses an ability. E picks loot up."

var buttons: Dictionary[int, Button] = {}

var _labels: Dictionary[StringName, Label] = {}
var _items: VBoxContainer = VBoxContainer.new()
var _arena: Arena
var _controls: Controls
var _tooltip: Tooltip


func _init(arena: Arena, controls: Controls, tooltip: Tooltip) -> void:
	_arena = arena
	_controls = controls
	_tooltip = tooltip
	set_anchors_preset(PRESET_RIGHT_WIDE)
	offset_left = -220
	offset_right = -12
	offset_top = 12
	offset_bottom = -12
	for attribute: StringName in SHEET:
		_labels[attribute] = Label.new()
		_labels[attribute].mouse_filter = MOUSE_FILTER_STOP
		tooltip.offer(_labels[attribute], _explain.bind(attribute))
		add_child(_labels[attribute])
	var scroll: ScrollContainer = ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	_items.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.add_child(_items)
	var help: Label = Label.new()
	help.text = HELP
	help.modulate = Color.GRAY
	help.autowrap_mode = TextServer.AUTOWRAP_WORD
	for part: Control in [HSeparator.new(), scroll, help]:
		add_child(part)


func show_for(hero: Body) -> void:
	for attribute: StringName in _labels:
		var title: String = _arena.catalogue.definition("attributes", attribute).name
		_labels[attribute].text = "%s  %d" % [title, roundi(hero.actor.value(attribute))]
	var gone: Dictionary[int, Button] = buttons.duplicate()
	for item: Dictionary in hero.actor.items():
		if not gone.erase(item.handle):
			_add_button(item.handle)
		buttons[item.handle].text = _arena.catalogue.definition("items", item.item).name
		buttons[item.handle].text += "" if item.position == null else "  (worn)"
		buttons[item.handle].modulate = Color("#f2c94c") if item.position == null else Color.WHITE
	for handle: int in gone:
		gone[handle].queue_free()
		buttons.erase(handle)


func _add_button(item: int) -> void:
	var button: Button = Button.new()
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.focus_mode = FOCUS_NONE
	button.pressed.connect(_toggle.bind(item))
	_tooltip.offer(button, func() -> void: _tooltip.write_item(_arena.hero(), _arena.world.item(item)))
	buttons[item] = button
	_items.add_child(button)


func _toggle(item: int) -> void:
	var is_worn: bool = _arena.world.item(item).position != null
	_controls.tell(_arena.world.unequip(item) if is_worn else _arena.world.equip(item))


func _explain(attribute: StringName) -> void:
	_tooltip.write_description(_arena.hero().actor.describe_value(attribute))
