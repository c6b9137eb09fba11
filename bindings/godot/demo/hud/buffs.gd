extends HBoxContainer
## The effects on the player, with their stacks and the time that they have left.

const Arena = preload("../arena.gd")
const Body = preload("../body.gd")
const Tooltip = preload("tooltip.gd")

var _arena: Arena
var _tooltip: Tooltip


func _init(arena: Arena, tooltip: Tooltip) -> void:
	_arena = arena
	_tooltip = tooltip
	position = Vector2(20, 18)


func show_for(hero: Body) -> void:
	var effects: Array = hero.actor.effects().filter(_is_shown)
	while get_child_count() < effects.size():
		var added: Button = Button.new()
		added.focus_mode = FOCUS_NONE
		add_child(added)
	for chip: Button in get_children():
		chip.visible = chip.get_index() < effects.size()
		if chip.visible:
			var effect: Dictionary = effects[chip.get_index()]
			chip.text = _arena.catalogue.definition("effects", effect.effect).name
			chip.text += " ×%d" % effect.stacks if effect.stacks > 1 else ""
			chip.text += "  %d s" % ceili(effect.remaining) if effect.remaining != null else ""
			_tooltip.offer(chip, _describe.bind(hero, effect))


func _is_shown(effect: Dictionary) -> bool:
	return not effect.held and not _arena.catalogue.definition("effects", effect.effect).hidden


## A client knows no handles of effects, so this goes by the definition.
func _describe(hero: Body, effect: Dictionary) -> void:
	var options: Dictionary = {on = hero.actor, level = effect.level}
	_tooltip.write_description(_arena.world.describe("effects.%s" % effect.effect, options))
