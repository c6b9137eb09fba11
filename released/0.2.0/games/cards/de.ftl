### German, model-translated. `modstack text games/cards --lang de` brings this file up to date.

# > Damage
attribute-Damage = Schaden
# > Draw
attribute-Draw = Karten pro Zug
# > Energy
attribute-Energy = Energie
# > Healing
attribute-Healing = Heilung
# > Health
attribute-Health = Leben
# > Max Energy
attribute-MaxEnergy = Maximale Energie
# > Max Health
attribute-MaxHealth = Maximales Leben
# > Attack
tag-Attack = Angriff
# > Bane
tag-Bane = Fluch
# > Boon
tag-Boon = Segen
# > Battle
tag-Battle = Kampf
# > Battle End
tag-Battle-End = Kampfende
# > Battle Start
tag-Battle-Start = Kampfbeginn
# > Played
tag-Played = Gespielt
# > Played Attack
tag-Played-Attack = Angriffskarte
# > Played Skill
tag-Played-Skill = Fertigkeitskarte
# > Turn
tag-Turn = Zug
# > Turn End
tag-Turn-End = Zugende
# > Turn Start
tag-Turn-Start = Zugbeginn
# > beast
kind-beast = Bestie
# > hero
kind-hero = Held
# > Ache
effect-Ache = Schmerz
# > Blight
effect-Blight = Fäule
# > As a turn starts, takes { $stacks ->
# >         [one] { $stacks } Damage
# >         [other] { $stacks } Damage
# >        *[words] Damage equal to its stacks
# >     } and loses a stack.
effect-Blight--description = Erleidet zu Zugbeginn { $stacks ->
        [one] { $stacks } Schaden
        [other] { $stacks } Schaden
       *[words] Schaden in Höhe der Stapel
    } und verliert einen Stapel.
# > Breath
effect-Breath = Atem
# > Charm
effect-Charm = Talisman
# > Cracked
effect-Cracked = Rissig
# > Dazed
effect-Dazed = Benommen
# > Foresight
effect-Foresight = Voraussicht
# > Frenzy
effect-Frenzy = Raserei
# > Gash
effect-Gash = Schnittwunde
# > Guard
effect-Guard = Deckung
# > Absorbs { $stacks } Damage, unless that comes from a bane.
effect-Guard--description = Fängt { $stacks } Schaden ab, sofern er nicht von einem Fluch stammt.
# > Hit
effect-Hit = Treffer
# > Honed
effect-Honed = Geschärft
# > Kindled
effect-Kindled = Entfacht
# > Once in a battle, a killing blow leaves 1 Health.
effect-Kindled--description = Einmal pro Kampf lässt ein tödlicher Schlag 1 Leben übrig.
# > Knotted
effect-Knotted = Geknotet
# > Every third attack card gives 1 Energy. Counted so far: { $Knots }.
effect-Knotted--description = Jede dritte Angriffskarte gibt 1 Energie. Bisher gezählt: { $Knots }.
# > Leeching
effect-Leeching = Saugend
# > After a battle, heals a tenth of the harm dealt in it: { $due } so far.
effect-Leeching--description = Heilt nach einem Kampf ein Zehntel des darin verursachten Schadens: bisher { $due }.
# > Lucky
effect-Lucky = Glück
# > Might
effect-Might = Stärke
# > Attacks deal { $stacks } more Damage.
effect-Might--description = Angriffe verursachen { $stacks } Schaden mehr.
# > Mist
effect-Mist = Nebel
# > Omen
effect-Omen = Omen
# > When it ends, takes half the harm taken until then: { $due } so far.
effect-Omen--description = Erleidet am Ende die Hälfte des bis dahin erlittenen Schadens: bisher { $due }.
# > Ringing
effect-Ringing = Läutend
# > Rooted
effect-Rooted = Verwurzelt
# > Sap
effect-Sap = Lebenssaft
# > As a turn ends, restores { $stacks } Health and halves.
effect-Sap--description = Stellt am Zugende { $stacks } Leben wieder her und halbiert sich.
# > Spines
effect-Spines = Stacheln
# > Wound up
effect-Wound_Up = Ausgeholt
# > The next { $stacks ->
# >     [one] attack deals
# >     *[other] { $stacks } attacks deal
# >     } double Damage.
effect-Wound_Up--description = { $stacks ->
        [one] Der nächste Angriff verursacht
       *[other] Die nächsten { $stacks } Angriffe verursachen
    } doppelten Schaden.
# > Size
arg-Size = Größe
# > Blood
var-Blood = Blut
# > Harm
var-Harm = Leid
# > Knots
var-Knots = Knoten
# > Relic
slot-Relic = Relikt
# > Black seed
item-Black_Seed = Schwarzer Samen
# > Bone die
item-Bone_Die = Knochenwürfel
# > Last match
item-Last_Match = Letztes Streichholz
# > Leech jar
item-Leech_Jar = Egelglas
# > Tally cord
item-Tally_Cord = Knotenschnur
# > Tin bell
item-Tin_Bell = Zinnglocke
# > Whetstone
item-Whetstone = Wetzstein
# > Bite
ability-Bite = Biss
# > Brace
ability-Brace = Wappnen
# > Get ready for its turn.
ability-Brace--description = Mach dich auf seinen Zug gefasst.
# > Bristle
ability-Bristle = Sträuben
# > Crouch
ability-Crouch = Ducken
# > Gather yourself.
ability-Crouch--description = Sammle dich.
# > Fade
ability-Fade = Verblassen
# > Be hard to hit for a turn.
ability-Fade--description = Sei einen Zug lang schwer zu treffen.
# > Fester
ability-Fester = Schwären
# > Doubles the target's Blight.
ability-Fester--description = Verdoppelt die Fäule des Ziels.
# > Flurry
ability-Flurry = Hiebhagel
# > Small blows, and Might counts for each.
ability-Flurry--description = Kleine Hiebe, und Stärke zählt für jeden.
# > Foretell
ability-Foretell = Weissagen
# > What it suffers now, it will suffer again.
ability-Foretell--description = Was es jetzt erleidet, wird es noch einmal erleiden.
# > Howl
ability-Howl = Heulen
# > Jab
ability-Jab = Stoß
# > A plain blow.
ability-Jab--description = Ein schlichter Hieb.
# > Maul
ability-Maul = Zermalmen
# > Break its shell.
ability-Maul--description = Brich seinen Panzer.
# > Salve
ability-Salve = Salbe
# > Heal, a little less each turn.
ability-Salve--description = Heile, jeden Zug etwas weniger.
# > Sand
ability-Sand = Sand
# > Blind it, and look ahead.
ability-Sand--description = Blende es und blicke voraus.
# > Slice
ability-Slice = Schnitt
# > A wound that opens when it fights back.
ability-Slice--description = Eine Wunde, die aufreißt, wenn es sich wehrt.
# > Spores
ability-Spores = Sporen
# > Let the rot do the work.
ability-Spores--description = Lass die Fäulnis die Arbeit tun.

## The engine's phrases

# > .
decimal-mark = ,
# > { $number }%
percent = { $number } %
# > { $min }–{ $max }
range = { $min }–{ $max }
# > { $min } to { $max }
range-with-signs = { $min } bis { $max }
# > { $unit ->
# >         [second] { $time } s
# >         [minute] { $time } min
# >         [hour] { $time } h
# >         [day] { $time ->
# >             [one] { $time } day
# >            *[other] { $time } days
# >         }
# >         [month] { $time ->
# >             [one] { $time } month
# >            *[other] { $time } months
# >         }
# >         [year] { $time ->
# >             [one] { $time } year
# >            *[other] { $time } years
# >         }
# >         [turn] { $time ->
# >             [one] { $time } turn
# >            *[other] { $time } turns
# >         }
# >        *[none] { $time }
# >     }
time = { $unit ->
        [second] { $time } s
        [minute] { $time } min
        [hour] { $time } h
        [day] { $time ->
            [one] { $time } Tag
           *[other] { $time } Tage
        }
        [month] { $time ->
            [one] { $time } Monat
           *[other] { $time } Monate
        }
        [year] { $time ->
            [one] { $time } Jahr
           *[other] { $time } Jahre
        }
        [turn] { $time ->
            [one] { $time } Zug
           *[other] { $time } Züge
        }
       *[none] { $time }
    }
# > { $count ->
# >         [1] { $event }
# >        *[other] { $count } occurrences of { $event }
# >     }
counted = { $count ->
        [1] { $event }
       *[other] { $count }-mal { $event }
    }
# > { $count ->
# >         [1] until the next { $event }
# >        *[other] until the { NUMBER($count, type: "ordinal") ->
# >             [one] { $count }st
# >             [two] { $count }nd
# >             [few] { $count }rd
# >            *[other] { $count }th
# >         } { $event }
# >     }
until-event = { $count ->
        [1] bis zum nächsten { $event }
       *[other] bis zum { $count }. { $event }
    }
# > { $first } + { $second }
plus = { $first } + { $second }
# > { $first } - { $second }
minus = { $first } - { $second }
# > -{ $what }
negative = -{ $what }
# > { $share } of { $what }
share = { $share } von { $what }
# > { $factor } × { $what }
multiple = { $factor } × { $what }
# > { $amount } per point of { $what }
per-point = { $amount } pro Punkt { $what }
# > { $first } × { $second }
product = { $first } × { $second }
# > { $first } ÷ { $second }
ratio = { $first } ÷ { $second }
# > ({ $what })
bracketed = ({ $what })
# > { $what } (at most { $limit })
at-most = { $what } (höchstens { $limit })
# > { $what } (at least { $limit })
at-least = { $what } (mindestens { $limit })
# > the lesser of { $first } and { $second }
lesser = Minimum aus { $first } und { $second }
# > the greater of { $first } and { $second }
greater = Maximum aus { $first } und { $second }
# > an amount based on { $what }
based-on = (je nach { $what })
# > an amount that varies
varying = (veränderlich)
# > a roll of { $range }
a-roll = ein Wurf von { $range }
# > { $how ->
# >         [down] { $line }, rounded down
# >         [up] { $line }, rounded up
# >        *[nearest] { $line }, rounded
# >     }
rounded = { $how ->
        [down] { $line }, abgerundet
        [up] { $line }, aufgerundet
       *[nearest] { $line }, gerundet
    }
# > { $line } (modified by { $what })
modified = { $line } (beeinflusst durch { $what })
# > { $who ->
# >         [you] you
# >         [target] the target
# >         [source] the source
# >         [attacker] the attacker
# >         [other] the other party
# >         [global] the world
# >         [heir] the recipient
# >         [relation] the { $relation }
# >        *[own] the bearer
# >     }
party = { $who ->
        [you] du
        [target] das Ziel
        [source] die Quelle
        [attacker] der Angreifer
        [other] das Gegenüber
        [global] die Welt
        [heir] der Empfänger
        [relation] { $relation }
       *[own] der Träger
    }
# > { $who ->
# >         [own] { $what }
# >         [you] your { $what }
# >        *[other] { party }'s { $what }
# >     }
whose = { $who ->
        [you] { $what } (bei dir)
        [target] { $what } des Ziels
        [source] { $what } der Quelle
        [attacker] { $what } des Angreifers
        [other] { $what } des Gegenübers
        [global] { $what } der Welt
        [heir] { $what } des Empfängers
        [relation] { $what } von { $relation }
       *[own] { $what }
    }
# > base { $attribute }
base-of = Grundwert von { $attribute }
# > bonus { $attribute }
bonus-of = Bonus auf { $attribute }
# > number of { $tag }
count-of = Anzahl { $tag }
# > { $effect } stacks
stacks-of = { $effect }-Stapel
# > { $effect } time left
time-left-of = Restdauer von { $effect }
# > { $effect } left
absorb-left-of = Rest von { $effect }
# > { $ability } cooldown
cooldown-of = Abklingzeit von { $ability }
# > { $ability } charges
charges-of = Ladungen von { $ability }
# > number of subjects
subjects = Anzahl der Untergebenen
# > total { $attribute } of subjects
total-of = { $attribute } aller Untergebenen
# > its stacks
own-stacks = Stapelzahl
# > the { $attribute }
the-amount = { $attribute }
# > { $how ->
# >         [filled] the { $pool } restored
# >        *[drained] the { $pool } lost
# >     }
moved = { $how ->
        [filled] { $pool } (wiederhergestellt)
       *[drained] { $pool } (verloren)
    }
# > { $first }, { $second }
list = { $first }, { $second }
# > { $first } and { $second }
both = { $first } und { $second }
# > { $first } or { $second }
either = { $first } oder { $second }
# > { $who ->
# >         [you] you are { $what }
# >        *[other] { party } is { $what }
# >     }
is = { $who ->
        [you] du { $what } bist
       *[other] { party } { $what } ist
    }
# > { $who ->
# >         [you] you are not { $what }
# >        *[other] { party } is not { $what }
# >     }
is-not = { $who ->
        [you] du nicht { $what } bist
       *[other] { party } nicht { $what } ist
    }
# > { $who ->
# >         [you] you have { $what }
# >        *[other] { party } has { $what }
# >     }
has = { $who ->
        [you] du { $what } hast
       *[other] { party } { $what } hat
    }
# > { $who ->
# >         [you] you have no { $what }
# >        *[other] { party } has no { $what }
# >     }
lacks = { $who ->
        [you] du { $what } nicht hast
       *[other] { party } { $what } nicht hat
    }
# > { $who ->
# >         [you] you are there
# >        *[other] { party } is there
# >     }
exists = { $who ->
        [you] du da bist
       *[other] { party } da ist
    }
# > { $who ->
# >         [you] you are gone
# >        *[other] { party } is gone
# >     }
exists-not = { $who ->
        [you] du fort bist
       *[other] { party } fort ist
    }
# > { $first } is { $second }
same = { $first } und { $second } eins sind
# > { $first } is not { $second }
same-not = { $first } und { $second } nicht eins sind
# > the hit is { $tag }
hit-is = der Treffer als { $tag } gilt
# > the hit is not { $tag }
hit-is-not = der Treffer nicht als { $tag } gilt
# > { $how ->
# >         [below] { $first } is below { $second }
# >         [most] { $first } is at most { $second }
# >         [above] { $first } is above { $second }
# >         [least] { $first } is at least { $second }
# >         [unequal] { $first } is not { $second }
# >        *[equal] { $first } is { $second }
# >     }
comparison = { $how ->
        [below] { $first } unter { $second } liegt
        [most] { $first } höchstens { $second } ist
        [above] { $first } über { $second } liegt
        [least] { $first } mindestens { $second } ist
        [unequal] { $first } nicht { $second } ist
       *[equal] { $first } gleich { $second } ist
    }
# > { $form ->
# >         [words] a chance of { $chance } succeeds
# >        *[number] a { $chance } chance succeeds
# >     }
by-chance = eine Chance von { $chance } gelingt
# > a chance of { $chance } fails
chance-fails = eine Chance von { $chance } fehlschlägt
# > certain conditions hold
certain-conditions = bestimmte Bedingungen gelten
# > { $line }:
heading = { $line }:
# > { $line } (inactive)
inactive = { $line } (inaktiv)
# > { $line } (not met)
unmet = { $line } (nicht erfüllt)
# > { $line } while { $condition }
when = { $line }, solange { $condition }
# > { $line } if { $condition }
if = { $line }, wenn { $condition }
# > { $line } against { $tag } targets
against = { $line } gegen Ziele mit { $tag }
# > { $line } ({ $tag })
for-hits = { $line } ({ $tag })
# > { $line } (except { $tag })
except-hits = { $line } (außer { $tag })
# > { $form ->
# >         [words] { $line } (with a chance of { $chance })
# >        *[number] { $line } ({ $chance } chance)
# >     }
with-chance = { $line } (Chance: { $chance })
# > { $line } (avoidable by { $chance })
avoidable = { $line } (abwendbar durch { $chance })
# > { $line }, at most once every { $time }
resting = { $line }, höchstens einmal pro { $time }
# > { $line }, at most once { $time }
resting-until = { $line }, höchstens einmal { $time }
# > { $line } to { party }
to = { $line } (trifft: { party })
# > { $line } ({ party })
on = { $line } ({ party })
# > { $count ->
# >         [2] { $line } twice
# >        *[other] { $line } { $count } times
# >     }
repeated = { $line }, { $count }-mal
# > { $line } permanently
permanently = { $line }, dauerhaft
# > { $line } (multiplicative)
compounding = { $line } (multiplikativ)
# > { $line } (of its value)
relative = { $line } (vom eigenen Wert)
# > { $line }, after multipliers
after-multipliers = { $line }, nach Multiplikatoren
# > { $line } (diminishing)
grouped = { $line } (abnehmend)
# > { $line } on this item
local = { $line } auf diesem Gegenstand
# > { $line } for this hit
for-this-hit = { $line } für diesen Treffer
# > { $line } ({ $range })
rolled = { $line } ({ $range })
# > …
ellipsis = …
# > Level { $level }
level = Stufe { $level }
# > { $slot }
slot = { $slot }
# > Title
title = Titel
# > Knowledge
knowledge = Wissen
# > { $form ->
# >         [number] Costs { $amount } { $attribute }
# >        *[words] Costs { $attribute } equal to { $amount }
# >     }
cost = { $form ->
        [number] Kostet { $amount } { $attribute }
       *[words] Kostet { $attribute } in Höhe von { $amount }
    }
# > Cooldown: { $time }
cooldown = Abklingzeit: { $time }
# > { $count ->
# >         [one] { $count } charge
# >        *[other] { $count } charges
# >     }
charges = { $count ->
        [one] { $count } Ladung
       *[other] { $count } Ladungen
    }
# > Cast time: { $time }
cast = Wirkzeit: { $time }
# > Channelled for { $time }
channel = Kanalisiert: { $time }
# > Requires { $what }
requires = Benötigt { $what }
# > Requires { $attribute } { $amount }
requires-value = Benötigt { $attribute } { $amount }
# > { $verb ->
# >         [has] Not with { $what }
# >        *[is] Not while { $what }
# >     }
requires-not = { $verb ->
        [has] Nicht mit { $what }
       *[is] Nicht im Zustand { $what }
    }
# > Only if { $condition }
only-if = Nur wenn { $condition }
# > Only while { $condition }
only-while = Nur solange { $condition }
# > Cannot be used
never = Nicht verwendbar
# > { $form ->
# >         [words] { $attribute } increased by { $amount }
# >         [negated] { $attribute } reduced by { $amount }
# >        *[number] { $amount } { $attribute }
# >     }
stat = { $form ->
        [words] { $attribute } erhöht um { $amount }
        [negated] { $attribute } verringert um { $amount }
       *[number] { $amount } { $attribute }
    }
# > { $attribute } changed by { $amount }
changed = { $attribute } verändert um { $amount }
# > { $attribute } divided by { $amount }
divided = { $attribute } geteilt durch { $amount }
# > { $attribute } becomes { $amount }
overridden = { $attribute } wird auf { $amount } gesetzt
# > { $attribute } is at most { $amount }
capped = { $attribute } beträgt höchstens { $amount }
# > Grants { $tag }
grants = Verleiht { $tag }
# > { $form ->
# >         [number] Deals { $amount } { $attribute }
# >        *[words] Deals { $attribute } equal to { $amount }
# >     }
deal = { $form ->
        [number] Verursacht { $amount } { $attribute }
       *[words] Verursacht { $attribute } in Höhe von { $amount }
    }
# > { $form ->
# >         [number] Restores { $amount } { $attribute }
# >        *[words] Restores { $attribute } equal to { $amount }
# >     }
restore = { $form ->
        [number] Stellt { $amount } { $attribute } wieder her
       *[words] Stellt { $attribute } in Höhe von { $amount } wieder her
    }
# > { $form ->
# >         [number] Absorbs up to { $amount } { $attribute }
# >        *[words] Absorbs { $attribute } up to { $amount }
# >     }
absorb = { $form ->
        [number] Fängt bis zu { $amount } { $attribute } ab
       *[words] Fängt { $attribute } bis zu { $amount } ab
    }
# > Absorbs { $amount }
absorb-share = Fängt { $amount } ab
# > Passes { $amount } on to { party }
redirect = Leitet { $amount } weiter (trifft: { party })
# > { $who ->
# >         [own] Turns { $amount } into { $attribute }
# >        *[other] Turns { $amount } into { $attribute } for { party }
# >     }
convert = Wandelt { $amount } in { $attribute } um (trifft: { party })
# > { $stacks ->
# >         [1] Applies { $effect }
# >        *[other] Applies { $stacks } { $effect }
# >     }
apply = { $stacks ->
        [1] Verleiht { $effect }
       *[other] Verleiht { $stacks } { $effect }
    }
# > Applies { $effect } equal to { $stacks }
apply-worded = Verleiht { $effect } in Höhe von { $stacks }
# > { $stacks ->
# >         [1] Gain { $effect }
# >        *[other] Gain { $stacks } { $effect }
# >     }
gain = { $stacks ->
        [1] Erhalte { $effect }
       *[other] Erhalte { $stacks } { $effect }
    }
# > Removes { $effect }
remove = Entfernt { $effect }
# > Removes { $effect } stacks: { $count }
remove-stacks = Entfernt Stapel von { $effect }: { $count }
# > Removes { $tag } effects
dispel = Entfernt { $tag }-Effekte
# > Removes { $tag } effects, at most { $count }
dispel-some = Entfernt { $tag }-Effekte, höchstens { $count }
# > Immune to { $tag } effects
immune = Immun gegen { $tag }-Effekte
# > { $how ->
# >         [longer] Extends { $effect } by { $time }
# >         [shorter] Shortens { $effect } by { $time }
# >         [multiplied] Multiplies the time left of { $effect } by { $factor }
# >         [divided] Divides the time left of { $effect } by { $factor }
# >         [ended] Ends { $effect }
# >        *[set] Sets the time left of { $effect } to { $time }
# >     }
retime = { $how ->
        [longer] Verlängert { $effect } um { $time }
        [shorter] Verkürzt { $effect } um { $time }
        [multiplied] Multipliziert die Restdauer von { $effect } mit { $factor }
        [divided] Teilt die Restdauer von { $effect } durch { $factor }
        [ended] Beendet { $effect }
       *[set] Setzt die Restdauer von { $effect } auf { $time }
    }
# > { $how ->
# >         [longer] Extends the { $ability } cooldown by { $time }
# >         [shorter] Shortens the { $ability } cooldown by { $time }
# >         [multiplied] Multiplies the { $ability } cooldown by { $factor }
# >         [divided] Divides the { $ability } cooldown by { $factor }
# >         [ended] Ends the { $ability } cooldown
# >        *[set] Sets the { $ability } cooldown to { $time }
# >     }
recharge = { $how ->
        [longer] Verlängert die Abklingzeit von { $ability } um { $time }
        [shorter] Verkürzt die Abklingzeit von { $ability } um { $time }
        [multiplied] Multipliziert die Abklingzeit von { $ability } mit { $factor }
        [divided] Teilt die Abklingzeit von { $ability } durch { $factor }
        [ended] Beendet die Abklingzeit von { $ability }
       *[set] Setzt die Abklingzeit von { $ability } auf { $time }
    }
# > Sets off { $tag }
raise = Löst { $tag } aus
# > Counts as { $tag }
counts-as = Gilt als { $tag }
# > { $count ->
# >         [one] Uses up { $count } stack
# >        *[other] Uses up { $count } stacks
# >     }
consume = Verbraucht { $count } Stapel
# > Uses up stacks equal to { $count }
consume-worded = Verbraucht Stapel in Höhe von { $count }
# > Has further effects
unstated = Hat weitere Wirkungen
# > The rest is skipped
stop = Der Rest entfällt
# > { $count ->
# >         [one] { $count } stack
# >        *[other] { $count } stacks
# >     }
stacks = { $count } Stapel
# > Stacks up to { $count } times
stack-limit = Bis zu { $count }-mal stapelbar
# > Ends when { $condition }
until = Endet, wenn { $condition }
# > { $how ->
# >         [each] Each stack lasts { $time }
# >         [singly] Loses a stack every { $time }
# >        *[all] Lasts { $time }
# >     }
lasts = { $how ->
        [each] Dauer je Stapel: { $time }
        [singly] Verliert einen Stapel pro { $time }
       *[all] Dauer: { $time }
    }
# > { $time } left
remaining = Noch { $time }
# > { $count ->
# >         [1] Lasts until the next { $event }
# >        *[other] Lasts until the { NUMBER($count, type: "ordinal") ->
# >             [one] { $count }st
# >             [two] { $count }nd
# >             [few] { $count }rd
# >            *[other] { $count }th
# >         } { $event }
# >     }
lasts-until = { $count ->
        [1] Hält bis zum nächsten { $event }
       *[other] Hält bis zum { $count }. { $event }
    }
# > { $event } of the source
of-source = { $event } der Quelle
# > { $count ->
# >         [one] { $count } piece
# >        *[other] { $count } pieces
# >     }
pieces = { $count ->
        [one] { $count } Teil
       *[other] { $count } Teile
    }
# > { $affix }
affix = { $affix }
# > { $count ->
# >         [one] { $count } random { $pool } affix
# >        *[other] { $count } random { $pool } affixes
# >     }
affixes = { $count ->
        [one] { $count } zufälliges Affix ({ $pool })
       *[other] { $count } zufällige Affixe ({ $pool })
    }
# > { $item } ({ $slot } socket)
socket = { $item } ({ $slot }-Sockel)
# > Empty { $slot } socket
empty-socket = Leerer { $slot }-Sockel
# > { $set }
set = { $set }
# > { $set } ({ $worn }/{ $pieces })
worn-set = { $set } ({ $worn }/{ $pieces })
# > Every { $time }
every = Alle { $time }
# > At once and every { $time }
now-and-every = Sofort und alle { $time }
# > { $form ->
# >         [words] With a chance of { $chance }
# >        *[number] { $chance } chance
# >     }
chance = Chance: { $chance }
# > If { $condition }
in-case = Wenn { $condition }
# > Otherwise
otherwise = Sonst
# > { $count } times
times = { $count }-mal
# > After taking { $attribute }
on-taken = Nachdem { $attribute } erlitten wurde
# > After dealing { $attribute }
on-dealt = Nachdem { $attribute } verursacht wurde
# > When taking { $attribute }
on-taking = Wenn { $attribute } erlitten wird
# > When dealing { $attribute }
on-dealing = Wenn { $attribute } verursacht wird
# > When { $attribute } runs out
on-depleted = Wenn { $attribute } aufgebraucht ist
# > When { $condition }
on-rise = Sobald { $condition }
# > On receiving an effect
on-applied = Beim Erhalten eines Effekts
# > On applying an effect
on-applies = Beim Anwenden eines Effekts
# > On blocking an effect
on-blocked = Beim Abwehren eines Effekts
# > On starting to use an ability
on-using = Zu Beginn einer Fähigkeit
# > After using an ability
on-used = Nach einer Fähigkeit
# > On { $tag }
on-event = Bei { $tag }
# > When it expires
on-expire = Beim Ablaufen
# > When it is removed
on-remove = Beim Entfernen
# > Past its stack limit
on-overflow = Über der Stapelgrenze
# > { $attribute }: { $amount }
value = { $attribute }: { $amount }
# > Base: { $amount }
base = Grundwert: { $amount }
# > { $giver }: { $amount }
contribution = { $giver }: { $amount }
# > ×{ $amount }
multiplied-by = ×{ $amount }
# > ÷{ $amount }
divided-by = ÷{ $amount }
# > = { $amount }
replaced-by = = { $amount }
# > { $keeper }, { $effect }
kept-by = { $keeper }, { $effect }
# > { $count ->
# >         [one] { $set } ({ $count } piece)
# >        *[other] { $set } ({ $count } pieces)
# >     }
bonus = { $count ->
        [one] { $set } ({ $count } Teil)
       *[other] { $set } ({ $count } Teile)
    }
# > { $giver } ×{ $count }
stacked = { $giver } ×{ $count }
# > Modifier
modifier = Modifikator
# > Hidden
unseen = Verborgen
# > { $line } (inherited)
inherited = { $line } (geerbt)
# > Adjusted to { $amount }
shaped = Angepasst auf { $amount }
# > At most { $amount }
ceiling = Höchstens { $amount }
# > At least { $amount }
floor = Mindestens { $amount }
# > { $why ->
# >         [inhibited] { $line } (suspended)
# >         [hit] { $line } (only in certain hits)
# >         [outranked] { $line } (outranked)
# >         [overridden] { $line } (overridden)
# >        *[condition] { $line } (inactive)
# >     }
not-counted = { $why ->
        [inhibited] { $line } (ausgesetzt)
        [hit] { $line } (nur bei bestimmten Treffern)
        [outranked] { $line } (übertroffen)
        [overridden] { $line } (überschrieben)
       *[condition] { $line } (inaktiv)
    }
