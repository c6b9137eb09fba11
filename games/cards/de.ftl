### German, model-translated. `modstack text games/cards --lang de` brings this file up to date.

attribute-Damage = Schaden
attribute-Draw = Karten pro Zug
attribute-Energy = Energie
attribute-Healing = Heilung
attribute-Health = Leben
attribute-MaxEnergy = Maximale Energie
attribute-MaxHealth = Maximales Leben
tag-Attack = Angriff
tag-Bane = Fluch
tag-Boon = Segen
tag-Battle = Kampf
tag-Battle-End = Kampfende
tag-Battle-Start = Kampfbeginn
tag-Played = Gespielt
tag-Played-Attack = Angriffskarte
tag-Played-Skill = Fertigkeitskarte
tag-Turn = Zug
tag-Turn-End = Zugende
tag-Turn-Start = Zugbeginn
kind-beast = Bestie
kind-hero = Held
effect-Ache = Schmerz
effect-Blight = Fäule
effect-Blight--description = Erleidet zu Zugbeginn { $stacks } Schaden und verliert einen Stapel.
effect-Breath = Atem
effect-Charm = Talisman
effect-Cracked = Rissig
effect-Dazed = Benommen
effect-Foresight = Voraussicht
effect-Frenzy = Raserei
effect-Gash = Schnittwunde
effect-Guard = Deckung
effect-Guard--description = Fängt { $stacks } Schaden ab, sofern er nicht von einem Fluch stammt.
effect-Hit = Treffer
effect-Honed = Geschärft
effect-Kindled = Entfacht
effect-Kindled--description = Einmal pro Kampf lässt ein tödlicher Schlag 1 Leben übrig.
effect-Knotted = Geknotet
effect-Knotted--description = Jede dritte Angriffskarte gibt 1 Energie. Bisher gezählt: { $Knots }.
effect-Leeching = Saugend
effect-Leeching--description = Heilt nach einem Kampf ein Zehntel des darin verursachten Schadens: bisher { $due }.
effect-Lucky = Glück
effect-Might = Stärke
effect-Might--description = Angriffe verursachen { $stacks } Schaden mehr.
effect-Mist = Nebel
effect-Omen = Omen
effect-Omen--description = Erleidet am Ende die Hälfte des bis dahin erlittenen Schadens: bisher { $due }.
effect-Ringing = Läutend
effect-Rooted = Verwurzelt
effect-Sap = Lebenssaft
effect-Sap--description = Stellt am Zugende { $stacks } Leben wieder her und halbiert sich.
effect-Spines = Stacheln
effect-Wound_Up = Ausgeholt
effect-Wound_Up--description = { $stacks ->
        [one] Der nächste Angriff verursacht
       *[other] Die nächsten { $stacks } Angriffe verursachen
    } doppelten Schaden.
arg-Size = Größe
var-Blood = Blut
var-Harm = Leid
var-Knots = Knoten
slot-Relic = Relikt
item-Black_Seed = Schwarzer Samen
item-Bone_Die = Knochenwürfel
item-Last_Match = Letztes Streichholz
item-Leech_Jar = Egelglas
item-Tally_Cord = Knotenschnur
item-Tin_Bell = Zinnglocke
item-Whetstone = Wetzstein
ability-Bite = Biss
ability-Brace = Wappnen
ability-Brace--description = Mach dich auf seinen Zug gefasst.
ability-Bristle = Sträuben
ability-Crouch = Ducken
ability-Crouch--description = Sammle dich.
ability-Fade = Verblassen
ability-Fade--description = Sei einen Zug lang schwer zu treffen.
ability-Fester = Schwären
ability-Fester--description = Verdoppelt die Fäule des Ziels.
ability-Flurry = Hiebhagel
ability-Flurry--description = Kleine Hiebe, und Stärke zählt für jeden.
ability-Foretell = Weissagen
ability-Foretell--description = Was es jetzt erleidet, wird es noch einmal erleiden.
ability-Howl = Heulen
ability-Jab = Stoß
ability-Jab--description = Ein schlichter Hieb.
ability-Maul = Zermalmen
ability-Maul--description = Brich seinen Panzer.
ability-Salve = Salbe
ability-Salve--description = Heile, jeden Zug etwas weniger.
ability-Sand = Sand
ability-Sand--description = Blende es und blicke voraus.
ability-Slice = Schnitt
ability-Slice--description = Eine Wunde, die aufreißt, wenn es sich wehrt.
ability-Spores = Sporen
ability-Spores--description = Lass die Fäulnis die Arbeit tun.

## The engine's phrases

decimal-mark = ,
percent = { $number } %
range = { $min }–{ $max }
range-with-signs = { $min } bis { $max }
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
counted = { $count ->
        [1] { $event }
       *[other] { $count } × { $event }
    }
plus = { $first } + { $second }
minus = { $first } - { $second }
negative = -{ $what }
share = { $share } von { $what }
multiple = { $factor } × { $what }
per-point = { $amount } pro Punkt { $what }
product = { $first } × { $second }
ratio = { $first } ÷ { $second }
bracketed = ({ $what })
at-most = { $what } (höchstens { $limit })
at-least = { $what } (mindestens { $limit })
lesser = Minimum aus { $first } und { $second }
greater = Maximum aus { $first } und { $second }
based-on = (je nach { $what })
varying = (veränderlich)
a-roll = ein Wurf von { $range }
rounded = { $how ->
        [down] { $line }, abgerundet
        [up] { $line }, aufgerundet
       *[nearest] { $line }, gerundet
    }
modified = { $line } (beeinflusst durch { $what })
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
base-of = Grundwert von { $attribute }
bonus-of = Bonus auf { $attribute }
count-of = Anzahl { $tag }
stacks-of = { $effect }-Stapel
time-left-of = Restdauer von { $effect }
absorb-left-of = Rest von { $effect }
cooldown-of = Abklingzeit von { $ability }
charges-of = Ladungen von { $ability }
subjects = Anzahl der Untergebenen
total-of = { $attribute } aller Untergebenen
own-stacks = Stapelzahl
the-amount = { $attribute }
moved = { $how ->
        [filled] { $pool } (wiederhergestellt)
       *[drained] { $pool } (verloren)
    }
list = { $first }, { $second }
both = { $first } und { $second }
either = { $first } oder { $second }
is = { $who ->
        [you] du { $what } bist
       *[other] { party } { $what } ist
    }
is-not = { $who ->
        [you] du nicht { $what } bist
       *[other] { party } nicht { $what } ist
    }
has = { $who ->
        [you] du { $what } hast
       *[other] { party } { $what } hat
    }
lacks = { $who ->
        [you] du { $what } nicht hast
       *[other] { party } { $what } nicht hat
    }
exists = { $who ->
        [you] du da bist
       *[other] { party } da ist
    }
exists-not = { $who ->
        [you] du fort bist
       *[other] { party } fort ist
    }
same = { $first } und { $second } eins sind
same-not = { $first } und { $second } nicht eins sind
hit-is = der Treffer als { $tag } gilt
hit-is-not = der Treffer nicht als { $tag } gilt
comparison = { $how ->
        [below] { $first } unter { $second } liegt
        [most] { $first } höchstens { $second } ist
        [above] { $first } über { $second } liegt
        [least] { $first } mindestens { $second } ist
        [unequal] { $first } nicht { $second } ist
       *[equal] { $first } gleich { $second } ist
    }
by-chance = eine Chance von { $chance } gelingt
certain-conditions = bestimmte Bedingungen gelten
heading = { $line }:
inactive = { $line } (inaktiv)
unmet = { $line } (nicht erfüllt)
when = { $line }, solange { $condition }
if = { $line }, wenn { $condition }
against = { $line } gegen Ziele mit { $tag }
for-hits = { $line } ({ $tag })
except-hits = { $line } (außer { $tag })
with-chance = { $line } (Chance: { $chance })
resting = { $line }, höchstens einmal pro { $time }
to = { $line } (trifft: { party })
on = { $line } ({ party })
repeated = { $line }, { $count }-mal
permanently = { $line }, dauerhaft
compounding = { $line } (multiplikativ)
after-multipliers = { $line }, nach Multiplikatoren
grouped = { $line } (abnehmend)
local = { $line } auf diesem Gegenstand
for-this-hit = { $line } für diesen Treffer
rolled = { $line } ({ $range })
ellipsis = …
level = Stufe { $level }
slot = { $slot }
title = Titel
knowledge = Wissen
cost = { $form ->
        [number] Kostet { $amount } { $attribute }
       *[words] Kostet { $attribute } in Höhe von { $amount }
    }
cooldown = Abklingzeit: { $time }
charges = { $count ->
        [one] { $count } Ladung
       *[other] { $count } Ladungen
    }
cast = Wirkzeit: { $time }
channel = Kanalisiert: { $time }
requires = Benötigt { $what }
requires-value = Benötigt { $attribute } { $amount }
requires-not = { $verb ->
        [has] Nicht mit { $what }
       *[is] Nicht im Zustand { $what }
    }
only-if = Nur wenn { $condition }
only-while = Nur solange { $condition }
never = Nicht verwendbar
stat = { $form ->
        [words] { $attribute } erhöht um { $amount }
        [negated] { $attribute } verringert um { $amount }
       *[number] { $amount } { $attribute }
    }
divided = { $attribute } geteilt durch { $amount }
overridden = { $attribute } wird auf { $amount } gesetzt
capped = { $attribute } beträgt höchstens { $amount }
grants = Verleiht { $tag }
deal = { $form ->
        [number] Verursacht { $amount } { $attribute }
       *[words] Verursacht { $attribute } in Höhe von { $amount }
    }
restore = { $form ->
        [number] Stellt { $amount } { $attribute } wieder her
       *[words] Stellt { $attribute } in Höhe von { $amount } wieder her
    }
absorb = { $form ->
        [number] Fängt bis zu { $amount } { $attribute } ab
       *[words] Fängt { $attribute } bis zu { $amount } ab
    }
absorb-share = Fängt { $amount } ab
redirect = Leitet { $amount } weiter (trifft: { party })
convert = Wandelt { $amount } in { $attribute } um (trifft: { party })
apply = { $stacks ->
        [1] Verleiht { $effect }
       *[other] Verleiht { $stacks } { $effect }
    }
apply-worded = Verleiht { $effect } in Höhe von { $stacks }
gain = { $stacks ->
        [1] Erhalte { $effect }
       *[other] Erhalte { $stacks } { $effect }
    }
remove = Entfernt { $effect }
remove-stacks = Entfernt Stapel von { $effect }: { $count }
dispel = Entfernt { $tag }-Effekte
dispel-some = Entfernt { $tag }-Effekte, höchstens { $count }
immune = Immun gegen { $tag }-Effekte
retime = { $how ->
        [longer] Verlängert { $effect } um { $time }
        [shorter] Verkürzt { $effect } um { $time }
        [multiplied] Multipliziert die Restdauer von { $effect } mit { $factor }
        [divided] Teilt die Restdauer von { $effect } durch { $factor }
        [ended] Beendet { $effect }
       *[set] Setzt die Restdauer von { $effect } auf { $time }
    }
recharge = { $how ->
        [longer] Verlängert die Abklingzeit von { $ability } um { $time }
        [shorter] Verkürzt die Abklingzeit von { $ability } um { $time }
        [multiplied] Multipliziert die Abklingzeit von { $ability } mit { $factor }
        [divided] Teilt die Abklingzeit von { $ability } durch { $factor }
        [ended] Beendet die Abklingzeit von { $ability }
       *[set] Setzt die Abklingzeit von { $ability } auf { $time }
    }
raise = Löst { $tag } aus
counts-as = Gilt als { $tag }
consume = Verbraucht { $count } Stapel
consume-worded = Verbraucht Stapel in Höhe von { $count }
unstated = Hat weitere Wirkungen
stop = Sonst geschieht nichts
stacks = { $count } Stapel
stack-limit = Bis zu { $count }-mal stapelbar
until = Endet, wenn { $condition }
lasts = { $how ->
        [each] Dauer je Stapel: { $time }
        [singly] Verliert einen Stapel pro { $time }
       *[all] Dauer: { $time }
    }
remaining = Noch { $time }
lasts-until = { $count ->
        [1] Hält bis zum nächsten { $event }
       *[other] Hält bis zum { $count }. { $event }
    }
of-source = { $event } der Quelle
pieces = { $count ->
        [one] { $count } Teil
       *[other] { $count } Teile
    }
affix = { $affix }
affixes = { $count ->
        [one] { $count } zufälliges Affix ({ $pool })
       *[other] { $count } zufällige Affixe ({ $pool })
    }
socket = { $item } ({ $slot }-Sockel)
empty-socket = Leerer { $slot }-Sockel
set = { $set }
worn-set = { $set } ({ $worn }/{ $pieces })
every = Alle { $time }
now-and-every = Sofort und alle { $time }
chance = Chance: { $chance }
in-case = Wenn { $condition }
otherwise = Sonst
times = { $count }-mal
on-taken = Nachdem { $attribute } erlitten wurde
on-dealt = Nachdem { $attribute } verursacht wurde
on-taking = Wenn { $attribute } erlitten wird
on-dealing = Wenn { $attribute } verursacht wird
on-depleted = Wenn { $attribute } aufgebraucht ist
on-rise = Sobald { $condition }
on-applied = Beim Erhalten eines Effekts
on-applies = Beim Anwenden eines Effekts
on-blocked = Beim Abwehren eines Effekts
on-using = Zu Beginn einer Fähigkeit
on-used = Nach einer Fähigkeit
on-event = Bei { $tag }
on-expire = Beim Ablaufen
on-remove = Beim Entfernen
on-overflow = Über der Stapelgrenze
value = { $attribute }: { $amount }
base = Grundwert: { $amount }
contribution = { $giver }: { $amount }
multiplied-by = ×{ $amount }
divided-by = ÷{ $amount }
replaced-by = = { $amount }
kept-by = { $keeper }, { $effect }
bonus = { $count ->
        [one] { $set } ({ $count } Teil)
       *[other] { $set } ({ $count } Teile)
    }
stacked = { $giver } ×{ $count }
modifier = Modifikator
unseen = Verborgen
inherited = { $line } (geerbt)
shaped = Angepasst auf { $amount }
ceiling = Höchstens { $amount }
floor = Mindestens { $amount }
not-counted = { $why ->
        [inhibited] { $line } (ausgesetzt)
        [hit] { $line } (nur bei bestimmten Treffern)
        [outranked] { $line } (übertroffen)
        [overridden] { $line } (überschrieben)
       *[condition] { $line } (inaktiv)
    }
