extends Node
## From keys and the mouse to orders. They are the same alone, on the host and on a client.

signal refused(reason: String)

const Arena = preload("arena.gd")
const Body = preload("body.gd")
const Referee = preload("referee.gd")

@export var arena: Arena


func _ready() -> void:
	arena.world.refused.connect(func(event: Dictionary) -> void: refused.emit(event.reason))


func _physics_process(_delta: float) -> void:
	var hero: Body = arena.hero()
	if hero:
		hero.steer.rpc_id(MultiplayerPeer.TARGET_PEER_SERVER, Vector2(_axis(KEY_A, KEY_D), _axis(KEY_W, KEY_S)))


func _unhandled_input(event: InputEvent) -> void:
	var hero: Body = arena.hero()
	if not hero or not event.is_pressed() or event.is_echo():
		return
	var abilities: PackedStringArray = hero.list("abilities")
	var key: InputEventKey = event as InputEventKey
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_LEFT:
		use(abilities[0])
	elif key and key.physical_keycode == KEY_E:
		_pick_up(hero)
	elif key and key.physical_keycode - KEY_1 in range(abilities.size()):
		use(abilities[key.physical_keycode - KEY_1])


func use(ability: StringName) -> void:
	tell(arena.hero().actor.request_ability(ability, Referee.aim_at(arena.get_local_mouse_position())))


func tell(result: ModstackResult) -> void:
	if not result.ok:
		refused.emit(result.refusal)


func _pick_up(hero: Body) -> void:
	var hoard: Body = arena.nearest(
		hero.position, arena.bodies(func(it: Body) -> bool: return it.is_loot() and it.is_known())
	)
	if hoard:
		tell(hero.actor.request_action(Referee.Action.PICK_UP, hoard.actor))


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
