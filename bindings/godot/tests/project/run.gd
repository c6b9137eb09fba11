extends SceneTree
## Runs the tests outside the editor.


func _initialize():
	root.add_child(preload("runner.gd").new())
