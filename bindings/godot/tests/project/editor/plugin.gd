@tool
extends EditorPlugin
## Runs the tests in the editor, if any are named. It waits for the first scan, which reloads every script.

const QUIET_FRAMES = 60

var quiet = 0


func _process(_delta):
	var files = EditorInterface.get_resource_filesystem()
	quiet = 0 if files.is_scanning() or files.get_filesystem().get_file_count() == 0 else quiet + 1
	if quiet >= QUIET_FRAMES and OS.get_cmdline_user_args() and get_child_count() == 0:
		add_child(load("res://runner.gd").new())
