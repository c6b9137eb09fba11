extends CanvasLayer
## Starts the game alone, as its host, or as a second player.
## After `--` on the command line, `--host` hosts it at once.

const Arena = preload("arena.gd")
const DEFAULT_ADDRESS: String = "127.0.0.1:4871"

@export var arena: Arena

var _address: LineEdit = LineEdit.new()
var _status: Label = Label.new()


func _ready() -> void:
	var centre: CenterContainer = CenterContainer.new()
	var column: VBoxContainer = VBoxContainer.new()
	centre.set_anchors_preset(Control.PRESET_FULL_RECT)
	centre.theme = preload("hud/theme.tres")
	column.custom_minimum_size.x = 320
	add_child(centre)
	centre.add_child(column)
	var choices: Dictionary[String, Callable] = {"Play alone": _play, "Host": _host, "Join": _join}
	for title: String in choices:
		var button: Button = Button.new()
		button.text = title
		button.pressed.connect(choices[title])
		column.add_child(button)
	_address.text = OS.get_environment("ARENA_ADDRESS")
	_address.placeholder_text = DEFAULT_ADDRESS
	_address.tooltip_text = "Where to host or to join. Host on 0.0.0.0 to let other computers in."
	column.add_child(_address)
	column.add_child(_status)
	multiplayer.connected_to_server.connect(hide)
	multiplayer.connection_failed.connect(_fail.bind("Nobody is hosting there."))
	multiplayer.server_disconnected.connect(_fail.bind("The host has left."))
	arena.world.join_failed.connect(func(event: Dictionary) -> void: _fail(event.message))
	if "--host" in OS.get_cmdline_user_args():
		_host()


func _play() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	arena.world.leave()
	hide()
	arena.open()


func _host() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if not _ip().is_valid_ip_address():
		_fail("Give one of this computer's IP addresses, such as %s." % DEFAULT_ADDRESS)
		return
	peer.set_bind_ip(_ip())
	if peer.create_server(_port()) != OK:
		_fail("Cannot listen on %s:%d." % [_ip(), _port()])
		return
	multiplayer.multiplayer_peer = peer
	arena.world.leave()
	arena.world.host()
	hide()
	arena.open()


func _join() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if peer.create_client(_ip(), _port()) != OK:
		_fail("Cannot reach %s:%d." % [_ip(), _port()])
		return
	multiplayer.multiplayer_peer = peer
	arena.world.join()
	_status.text = "Connecting…"


func _fail(why: String) -> void:
	_status.text = why
	show()


func _ip() -> String:
	return (_address.text if _address.text else DEFAULT_ADDRESS).get_slice(":", 0)


func _port() -> int:
	return (_address.text if ":" in _address.text else DEFAULT_ADDRESS).get_slice(":", 1).to_int()
