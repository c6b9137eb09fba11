extends SceneTree
## Writes the add-on's classes and their members, one to a line, to the file that is named after `--`.


func _initialize():
	var lines = []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			lines.append_array(members(type).map(func(member): return type + member + "\n"))
	lines.sort()
	FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE).store_string("".join(lines))
	quit()


func members(type):
	var lines = [" is " + ClassDB.get_parent_class(type)]
	for method in ClassDB.class_get_method_list(type, true).filter(is_public):
		lines.append(".%s() -> %s" % [method.name, type_of(method["return"])])
		lines.append_array(parameters("." + method.name, method))
	for emitted in ClassDB.class_get_signal_list(type, true).filter(is_public):
		lines.append(" signal %s(%s)" % [emitted.name, ", ".join(emitted.args.map(type_of))])
	for property in ClassDB.class_get_property_list(type, true).filter(is_public):
		if not property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
			lines.append(".%s: %s" % [property.name, type_of(property)])
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		lines.append(".%s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)])
	return lines


## Each has its own line, so that one which is added changes no other.
func parameters(owner, method):
	var required = method.args.size() - method.default_args.size()
	var line = func(place):
		return "%s(%d: %s%s)" % [owner, place, type_of(method.args[place]), "" if place < required else ", optional"]
	return range(method.args.size()).map(line)


func is_public(member):
	return not member.name.begins_with("_")


func type_of(member):
	if member.type == TYPE_NIL:
		return "Variant" if member.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return type_string(member.type) if member["class_name"].is_empty() else member["class_name"]
