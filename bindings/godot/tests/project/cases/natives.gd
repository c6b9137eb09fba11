extends "res://case.gd"
## Natives and hooks as callables.

const CONTENT = """
tags = ["Twang"]
[attributes]
Skill = 3
Reach = "calc(Triangle)"
Rage = 0
Health = { pool = true, max = 100 }
Damage = { drains = ["Health"] }
[calculations]
Triangle = { native = true, reads = ["Skill"] }
[executions]
Volley = { native = true, reads = ["source.Reach"] }
[effects]
Volley.execution = "Volley"
Pride.modifiers = [{ attribute = "Skill", add = "arg(Gain)" }]
"""


func triangle(native):
	return native.reads()[0] * (native.reads()[0] + 1) / 2


func volley(native):
	for arrow in [1, 2, 3]:
		native.write(&"Damage", &"add", native.reads()[0] * arrow)
	if native.chance(1) and native.random() < 1:
		native.cue(&"Twang", native.level())
		native.apply(&"Pride", {Gain = native.stacks()}, true)


func test_natives_and_hooks_run_whenever_they_are_given():
	var world = world_of(CONTENT)
	var archer = new_actor(world)
	world.set_calculation(&"Triangle", triangle)
	check(archer.entity, 0)
	world.set_execution(&"Volley", volley)
	var boar = new_actor(world)
	var cues = record(boar.cue_fired)
	world.set_before_write(&"Damage", func(write): return minf(write.magnitude, 15))
	world.set_after_write(&"Damage", func(_write, native): native.write(&"Rage", &"add", native.result()))
	boar.apply(&"Volley", archer)
	check([boar.value(&"Health"), boar.value(&"Rage"), cues[0].amount], [67.0, 33.0, 1.0])
	check(archer.value(&"Reach"), 10.0)
	world.set_before_write(&"Damage", func(_write): return false)
	boar.apply(&"Volley", archer)
	check(boar.value(&"Health"), 67.0)


func test_a_native_without_code_is_named():
	world_of(CONTENT).spawn()
	check_error("`Triangle` has no code; register it with `ModstackWorld.set_calculation`")


func test_a_native_that_goes_wrong_is_an_error():
	var world = world_of(CONTENT)
	var kept = []
	world.set_execution(&"Volley", volley)
	var wrong = func(native):
		kept.append(native)
		world.spawn()
		native.cue(&"Twang")
		return "much"
	world.set_calculation(&"Triangle", wrong)
	check(new_actor(world).value(&"Reach"), 0.0)
	check_error("a native or a hook cannot call the world")
	check_error("cannot do that")
	check_error("Triangle(): `its answer`")
	heard.errors.clear()
	kept[0].reads()
	check_error("only while its native or hook runs")
