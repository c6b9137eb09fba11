### The engine's own phrases. A remark wraps the rest of its line, which it is given as $line.
### $form is "number" for a number or a range, "words" for an amount that is no number yet, and "negated" for such an
### amount that is taken away.

## Numbers and times

decimal-mark = .
percent = { $number }%
range = { $min }–{ $max }
range-with-signs = { $min } to { $max }
time = { $unit ->
        [second] { $time } s
        [minute] { $time } min
        [hour] { $time } h
        [day] { $time ->
            [one] { $time } day
           *[other] { $time } days
        }
        [month] { $time ->
            [one] { $time } month
           *[other] { $time } months
        }
        [year] { $time ->
            [one] { $time } year
           *[other] { $time } years
        }
        [turn] { $time ->
            [one] { $time } turn
           *[other] { $time } turns
        }
       *[none] { $time }
    }
# A time on a clock, which counts an event.
counted = { $count ->
        [1] { $event }
       *[other] { $count } occurrences of { $event }
    }
until-event = { $count ->
        [1] until the next { $event }
       *[other] until the { NUMBER($count, type: "ordinal") ->
            [one] { $count }st
            [two] { $count }nd
            [few] { $count }rd
           *[other] { $count }th
        } { $event }
    }

## Amounts that are no number yet

plus = { $first } + { $second }
minus = { $first } - { $second }
negative = -{ $what }
share = { $share } of { $what }
multiple = { $factor } × { $what }
per-point = { $amount } per point of { $what }
product = { $first } × { $second }
ratio = { $first } ÷ { $second }
bracketed = ({ $what })
at-most = { $what } (at most { $limit })
at-least = { $what } (at least { $limit })
lesser = the lesser of { $first } and { $second }
greater = the greater of { $first } and { $second }
based-on = an amount based on { $what }
varying = an amount that varies
a-roll = a roll of { $range }
rounded = { $how ->
        [down] { $line }, rounded down
        [up] { $line }, rounded up
       *[nearest] { $line }, rounded
    }
# The number is true while what modifies it is 0.
modified = { $line } (modified by { $what })

## What is read

# Messages that use this have its variables. "own" is whoever has the effect or wears the item.
party = { $who ->
        [you] you
        [target] the target
        [source] the source
        [attacker] the attacker
        [other] the other party
        [global] the world
        [heir] the recipient
        [relation] the { $relation }
       *[own] the bearer
    }
whose = { $who ->
        [own] { $what }
        [you] your { $what }
       *[other] { party }'s { $what }
    }
base-of = base { $attribute }
bonus-of = bonus { $attribute }
count-of = number of { $tag }
stacks-of = { $effect } stacks
time-left-of = { $effect } time left
absorb-left-of = { $effect } left
cooldown-of = { $ability } cooldown
charges-of = { $ability } charges
subjects = number of subjects
total-of = total { $attribute } of subjects
own-stacks = its stacks
the-amount = the { $attribute }
moved = { $how ->
        [filled] the { $pool } restored
       *[drained] the { $pool } lost
    }

## Conditions

list = { $first }, { $second }
both = { $first } and { $second }
either = { $first } or { $second }
is = { $who ->
        [you] you are { $what }
       *[other] { party } is { $what }
    }
is-not = { $who ->
        [you] you are not { $what }
       *[other] { party } is not { $what }
    }
has = { $who ->
        [you] you have { $what }
       *[other] { party } has { $what }
    }
lacks = { $who ->
        [you] you have no { $what }
       *[other] { party } has no { $what }
    }
exists = { $who ->
        [you] you are there
       *[other] { party } is there
    }
exists-not = { $who ->
        [you] you are gone
       *[other] { party } is gone
    }
same = { $first } is { $second }
same-not = { $first } is not { $second }
hit-is = the hit is { $tag }
hit-is-not = the hit is not { $tag }
comparison = { $how ->
        [below] { $first } is below { $second }
        [most] { $first } is at most { $second }
        [above] { $first } is above { $second }
        [least] { $first } is at least { $second }
        [unequal] { $first } is not { $second }
       *[equal] { $first } is { $second }
    }
by-chance = { $form ->
        [words] a chance of { $chance } succeeds
       *[number] a { $chance } chance succeeds
    }
chance-fails = a chance of { $chance } fails
certain-conditions = certain conditions hold

## Remarks

heading = { $line }:
inactive = { $line } (inactive)
unmet = { $line } (not met)
when = { $line } while { $condition }
if = { $line } if { $condition }
against = { $line } against { $tag } targets
for-hits = { $line } ({ $tag })
except-hits = { $line } (except { $tag })
with-chance = { $form ->
        [words] { $line } (with a chance of { $chance })
       *[number] { $line } ({ $chance } chance)
    }
avoidable = { $line } (avoidable by { $chance })
resting = { $line }, at most once every { $time }
resting-until = { $line }, at most once { $time }
to = { $line } to { party }
on = { $line } ({ party })
repeated = { $count ->
        [2] { $line } twice
       *[other] { $line } { $count } times
    }
permanently = { $line } permanently
compounding = { $line } (multiplicative)
relative = { $line } (of its value)
after-multipliers = { $line }, after multipliers
grouped = { $line } (diminishing)
local = { $line } on this item
for-this-hit = { $line } for this hit
# Also $quality, from 0% to 100%.
rolled = { $line } ({ $range })

## Lines

ellipsis = …
level = Level { $level }
slot = { $slot }
title = Title
knowledge = Knowledge
cost = { $form ->
        [number] Costs { $amount } { $attribute }
       *[words] Costs { $attribute } equal to { $amount }
    }
cooldown = Cooldown: { $time }
charges = { $count ->
        [one] { $count } charge
       *[other] { $count } charges
    }
cast = Cast time: { $time }
channel = Channelled for { $time }
# Also $verb.
requires = Requires { $what }
requires-value = Requires { $attribute } { $amount }
requires-not = { $verb ->
        [has] Not with { $what }
       *[is] Not while { $what }
    }
only-if = Only if { $condition }
only-while = Only while { $condition }
never = Cannot be used
stat = { $form ->
        [words] { $attribute } increased by { $amount }
        [negated] { $attribute } reduced by { $amount }
       *[number] { $amount } { $attribute }
    }
changed = { $attribute } changed by { $amount }
# Also $form.
divided = { $attribute } divided by { $amount }
# Also $form.
overridden = { $attribute } becomes { $amount }
capped = { $attribute } is at most { $amount }
grants = Grants { $tag }
deal = { $form ->
        [number] Deals { $amount } { $attribute }
       *[words] Deals { $attribute } equal to { $amount }
    }
restore = { $form ->
        [number] Restores { $amount } { $attribute }
       *[words] Restores { $attribute } equal to { $amount }
    }
absorb = { $form ->
        [number] Absorbs up to { $amount } { $attribute }
       *[words] Absorbs { $attribute } up to { $amount }
    }
absorb-share = Absorbs { $amount }
redirect = Passes { $amount } on to { party }
convert = { $who ->
        [own] Turns { $amount } into { $attribute }
       *[other] Turns { $amount } into { $attribute } for { party }
    }
apply = { $stacks ->
        [1] Applies { $effect }
       *[other] Applies { $stacks } { $effect }
    }
apply-worded = Applies { $effect } equal to { $stacks }
gain = { $stacks ->
        [1] Gain { $effect }
       *[other] Gain { $stacks } { $effect }
    }
remove = Removes { $effect }
remove-stacks = Removes { $effect } stacks: { $count }
dispel = Removes { $tag } effects
dispel-some = Removes { $tag } effects, at most { $count }
immune = Immune to { $tag } effects
retime = { $how ->
        [longer] Extends { $effect } by { $time }
        [shorter] Shortens { $effect } by { $time }
        [multiplied] Multiplies the time left of { $effect } by { $factor }
        [divided] Divides the time left of { $effect } by { $factor }
        [ended] Ends { $effect }
       *[set] Sets the time left of { $effect } to { $time }
    }
recharge = { $how ->
        [longer] Extends the { $ability } cooldown by { $time }
        [shorter] Shortens the { $ability } cooldown by { $time }
        [multiplied] Multiplies the { $ability } cooldown by { $factor }
        [divided] Divides the { $ability } cooldown by { $factor }
        [ended] Ends the { $ability } cooldown
       *[set] Sets the { $ability } cooldown to { $time }
    }
raise = Sets off { $tag }
counts-as = Counts as { $tag }
consume = { $count ->
        [one] Uses up { $count } stack
       *[other] Uses up { $count } stacks
    }
consume-worded = Uses up stacks equal to { $count }
# What the game's own code does.
unstated = Has further effects
stop = The rest is skipped
stacks = { $count ->
        [one] { $count } stack
       *[other] { $count } stacks
    }
stack-limit = Stacks up to { $count } times
until = Ends when { $condition }
lasts = { $how ->
        [each] Each stack lasts { $time }
        [singly] Loses a stack every { $time }
       *[all] Lasts { $time }
    }
remaining = { $time } left
lasts-until = { $count ->
        [1] Lasts until the next { $event }
       *[other] Lasts until the { NUMBER($count, type: "ordinal") ->
            [one] { $count }st
            [two] { $count }nd
            [few] { $count }rd
           *[other] { $count }th
        } { $event }
    }
of-source = { $event } of the source
pieces = { $count ->
        [one] { $count } piece
       *[other] { $count } pieces
    }
affix = { $affix }
affixes = { $count ->
        [one] { $count } random { $pool } affix
       *[other] { $count } random { $pool } affixes
    }
socket = { $item } ({ $slot } socket)
empty-socket = Empty { $slot } socket
set = { $set }
worn-set = { $set } ({ $worn }/{ $pieces })

## Headings

every = Every { $time }
now-and-every = At once and every { $time }
chance = { $form ->
        [words] With a chance of { $chance }
       *[number] { $chance } chance
    }
in-case = If { $condition }
otherwise = Otherwise
times = { $count } times
on-taken = After taking { $attribute }
on-dealt = After dealing { $attribute }
on-taking = When taking { $attribute }
on-dealing = When dealing { $attribute }
on-depleted = When { $attribute } runs out
on-rise = When { $condition }
on-applied = On receiving an effect
on-applies = On applying an effect
on-blocked = On blocking an effect
on-using = On starting to use an ability
on-used = After using an ability
on-event = On { $tag }
on-expire = When it expires
on-remove = When it is removed
on-overflow = Past its stack limit

## Explanations

value = { $attribute }: { $amount }
base = Base: { $amount }
# Also $change, which is how far it moves the value.
contribution = { $giver }: { $amount }
multiplied-by = ×{ $amount }
divided-by = ÷{ $amount }
replaced-by = = { $amount }
kept-by = { $keeper }, { $effect }
bonus = { $count ->
        [one] { $set } ({ $count } piece)
       *[other] { $set } ({ $count } pieces)
    }
stacked = { $giver } ×{ $count }
modifier = Modifier
unseen = Hidden
inherited = { $line } (inherited)
shaped = Adjusted to { $amount }
ceiling = At most { $amount }
floor = At least { $amount }
not-counted = { $why ->
        [inhibited] { $line } (suspended)
        [hit] { $line } (only in certain hits)
        [outranked] { $line } (outranked)
        [overridden] { $line } (overridden)
       *[condition] { $line } (inactive)
    }
