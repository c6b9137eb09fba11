extends ModstackActor

var health_when_ready


func _enter_tree():
	pass


func _ready():
	health_when_ready = value(&"Health")
