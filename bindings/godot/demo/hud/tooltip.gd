extends PanelContainer
## Says what is under the mouse. Every line is the engine's, with the numbers as they are now.

const Arena = preload("../arena.gd")
const Body = preload("../body.gd")
const TONES: Dictionary[StringName, Color] = {&"good": Color.LIGHT_GREEN, &"bad": Color.SALMON}

var label: RichTextLabel = RichTextLabel.new()

var _arena: Arena


func _init(arena: Arena) -> void:
	_arena = arena
	var frame: StyleBoxFlat = StyleBoxFlat.new()
	frame.bg_color = Color("#0d0f14")
	frame.border_color = Color("#6b7690")
	frame.set_border_width_all(1)
	frame.set_content_margin_all(10)
	add_theme_stylebox_override(&"panel", frame)
	mouse_filter = MOUSE_FILTER_IGNORE
	label.mouse_filter = MOUSE_FILTER_IGNORE
	label.fit_content = true
	label.custom_minimum_size.x = 340
	label.add_theme_font_size_override(&"normal_font_size", 14)
	add_child(label)


## Has `write` fill the tooltip while the mouse is on `control`.
func offer(control: Control, write: Callable) -> void:
	control.set_meta(&"write_tooltip", write)


func show_for(hero: Body) -> void:
	label.clear()
	var hovered: Control = get_viewport().gui_get_hovered_control()
	var point: Vector2 = _arena.get_local_mouse_position()
	var loot: Array[Body] = _arena.bodies(
		func(it: Body) -> bool: return it.is_loot() and it.is_known() and it.position.distance_to(point) < it.size() * 2
	)
	if hovered and hovered.has_meta(&"write_tooltip"):
		var write: Callable = hovered.get_meta(&"write_tooltip")
		write.call()
	elif loot:
		for item: Dictionary in loot[0].actor.items():
			write_item(hero, item)
	visible = label.get_total_character_count() > 0
	reset_size()
	var mouse: Vector2 = get_viewport().get_mouse_position()
	var window: Vector2 = get_viewport_rect().size
	var is_past: Vector2 = Vector2(mouse.x + size.x + 16 > window.x, mouse.y + size.y + 16 > window.y)
	position = (mouse + Vector2(16, 16) - is_past * (size + Vector2(32, 32))).max(Vector2.ZERO)


func write_description(description: Dictionary) -> void:
	if description.is_empty():
		return
	_line(description.name, Color("#f2c94c"))
	for line: Dictionary in description.lines:
		var colour: Color = TONES.get(line.tone, Color.GAINSBORO) if line.active else Color.DIM_GRAY
		_line("    ".repeat(line.depth) + line.text, colour)


func write_item(hero: Body, item: Dictionary) -> void:
	write_description(_arena.world.describe_item(item.handle, {by = hero.actor}))
	var changes: Variant = hero.actor.compare_item(item.handle).value if item.position == null else null
	if changes:
		_line("If you wear it", Color("#f2c94c"))
		for change: Dictionary in changes:
			var attribute: String = _arena.catalogue.definition("attributes", change.attribute).name
			var numbers: String = "%s → %s" % [String.num(change.before, 2), String.num(change.after, 2)]
			var tone: StringName = &"good" if change.after > change.before else &"bad"
			_line("%s  %s" % [attribute, numbers.replace(".0 ", " ").trim_suffix(".0")], TONES[tone])


## Text is added as text, so that brackets in a name are no markup.
func _line(text: String, colour: Color) -> void:
	label.push_color(colour)
	label.add_text(text if label.get_total_character_count() == 0 else "\n" + text)
	label.pop()
