@abstract
extends RefCounted
## The battle of the Rust benchmark.
## Once a second each fighter swings, heals if it is low, and now and then buffs itself.

const COUNT: int = 10_000
const SECOND: int = 60
const SCATTER: int = 7919

var frame: int = 0
## The health that has been restored, which shows that the battles are the same.
var healed: float = 0


func muster() -> void:
	for number: int in COUNT:
		if number % ceili(float(COUNT) / SECOND) == 0:
			frame += 1
			advance()
		enlist(number, 1 + number % 47, number % 97)


func play() -> void:
	@warning_ignore("integer_division")
	var second: int = frame / SECOND
	for number: int in range(frame % SECOND, COUNT, SECOND):
		@warning_ignore("integer_division")
		take_turn(number, (number * SCATTER + 1) % COUNT, (second + number / SECOND) % 4 == 0)
	frame += 1
	advance()


@abstract func enlist(number: int, poise: float, bleed: float) -> void

@abstract func take_turn(number: int, foe: int, is_time_to_buff: bool) -> void

@abstract func advance() -> void
