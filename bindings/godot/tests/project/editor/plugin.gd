@tool
extends EditorPlugin
## Runs the tests in the editor, if any are named.


func _ready():
	if OS.get_cmdline_user_args():
		add_child(preload("../runner.gd").new())
