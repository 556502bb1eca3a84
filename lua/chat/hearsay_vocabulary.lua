-- The words by which hearsay_classify knows an order for playerbots, or an addon's report. All in lower case.
local vocabulary = {}

---Playerbots runs a line that starts with one of its orders, whatever follows. `names` and `takes` are
---phrases between commas. A link, a number or a strategy may follow any order, and so may what it `takes`.
---`tail` says what other words after it mean:
---  "ignored"  a player who writes "attack the left one" still wants the attack
---  "name"     they name a spell, an item or a place, unless they start like a sentence
---  "talk"     they make it a question, as in "quests westfall": playerbots would pass over them
---  nil        they make it a sentence, unless there is just one and it is no small word
---@type {names: string, takes: string?, tail: ("ignored"|"name"|"talk")?}[]
vocabulary.ORDERS = {
    { tail = "ignored", names = "attack, tank attack, pet attack, pull, max dps, follow, stay, flee, runaway,"
        .. " grind, summon, revive, release, drink, buff, rebuff, invite, give leader, focus heal, target me,"
        .. " move from group, enter vehicle, leave vehicle, loot all, add all loot, ready check, disperse,"
        .. " wait for attack time, ritual of souls, reset botai, maintenance, autogear, equip upgrade,"
        .. " open items, unlock items, unlock traded item, remove glyph, glyph equip, save mana, rpg status,"
        .. " rpg do quest, pvp stats, tell pvp stats, stopcasting, rtsc, rti, cdebug, castnc, sendmail, cs,"
        .. " guild promote, guild demote, guild remove, guild leave, ginvite, gb, gbank, wts, nc, ue, nt, qi,"
        .. " cancel tree form, cancel travel form, cancel bear form, cancel dire bear form, cancel cat form,"
        .. " cancel moonkin form, cancel aquatic form, emote" },
    { tail = "name", names = "cast, spell, spells, craft, tame, equip, unequip, use, destroy, drop, outfit,"
        .. " go, position, debug, calc, items, inventory, inv, u, e, s, b, c, t, q, ss",
        takes = "will of" },
    { tail = "name", names = "do, d", takes = "who, tell attackers, tell cannot, tell cast, tell estimated,"
        .. " tell not, tell pvp, tell target" },
    { tail = "talk", names = "help" },
    { names = "who, stats, home, taxi, teleport, hire, wipe, naxx, bwl, dps, roll, ready, aura,"
        .. " warning, attackers, target, emblems, glyphs, lfg, reset, logout, logout cancel, co, de, r, ra" },
    { names = "leave", takes = "group, party, raid, the group, the party, the raid, my group, my party" },
    { tail = "talk", names = "quests", takes = "all, completed, incompleted, co, summary, travel" },
    { names = "accept, share, bank, rep, reputation",
        takes = "all, quest, quests, the quest, this quest, up" },
    { tail = "talk", names = "repair",
        takes = "all, up, my, your, the, gear, everything, everyone, bots, items, armor, stuff, yourself" },
    { tail = "talk", names = "trainer", takes = "learn, all" },
    { names = "talk", takes = "to him, to her, to the, to this, to that, to npc, to quest, to questgiver,"
        .. " to vendor, to trainer" },
    { names = "log", takes = "debug, info" },
    { names = "los", takes = "targets, npcs, corpses, gos, game objects, players, friends, triggers" },
    { names = "ll", takes = "all, normal, gray, g, skill, disenchant" },
    { names = "talents", takes = "switch, autopick, spec, apply" },
    { names = "pet", takes = "aggressive, defensive, passive, stance, attack, follow, stay" },
    { names = "formation, stance", takes = "near, far, melee, queue, chaos, circle, line, shield, arrow,"
        .. " tank, turnback, behind, default, show, reset" },
    { names = "range", takes = "spell, heal, shoot, flee, melee" },
    { names = "mail", takes = "take, read, delete" },
    { names = "chat", takes = "say, party, raid, whisper, guild, p, r, w, g" },
    { names = "flag", takes = "cloak, helm, pvp" },
    { names = "cheat", takes = "taxi, gold, health, mana, power, raid" },
}

---Orders only as a whole line. All but the first make a bot show such items and open a trade.
vocabulary.WHOLE_LINES = "quests in,"
    .. " food, water, conjured food, conjured water, conjured drink, potion, mana potion,"
    .. " healing potion, elixir, flask, scroll, bandage, enchant, ammo, questitem, poor, gray, normal, white,"
    .. " uncommon, green, rare, blue, epic, violet, legendary, yellow, head, neck, shoulder, shirt, chest,"
    .. " waist, legs, feet, wrist, hands, finger 1, finger 2, trinket 1, trinket 2, main hand, off hand,"
    .. " ranged, tabard"

---These may stand beside a link or an amount of money, and it is still a wish to trade.
vocabulary.TRADING = "give, gimme, trade, hand, pass, send, need, want, can, could, have, i, me, a, the,"
    .. " some, all, any, your, of, over, more, stack, stacks, thanks, thx, ty, wtb, lfm"

---At the end of a line, these change nothing.
vocabulary.COURTESIES = "please, pls, plz, now, guys"

---Talk that starts with an order's word. "Stay close" means the opposite of `stay`.
vocabulary.IDIOMS = "stay close, stay safe, stay with, stay near, stay sharp, stay alert, stay calm,"
    .. " stay awhile, stay a while, stay alive, stay strong, stay warm, drink with, drink to, go on, go away,"
    .. " go ahead, go figure, go team, go go, do tell, do come, do be, do people, do bots, do other,"
    -- A wish for a spell, where playerbots would list the potions in its bags
    .. " buff me, buff us, buff up, buff everyone, buff the party,"
    -- Questions in a player's shorthand
    .. " drop rate, drop rates, drop chance, drop location, items for, items needed, use for, help [],"
    .. " follow up quest, follow up to, follow up for, who repairs, who trains, who sells, u know, u sell,"
    .. " bank guy, bank npc, bank nearest, bank closest, bank anywhere, mail box, taxi master, taxi guy,"
    .. " pet trainer, pet vendor, spell trainer, spells trainer, talents trainer, teleport trainer,"
    .. " drink vendor, drink seller, rep vendor, reputation vendor"

---The orders that a player also gives in plain words, as in "Follow me!".
vocabulary.REQUESTS = "follow, stay, attack, flee, runaway"

---Right after any order's word, these show that it is not one: "attack of the murlocs", "do you know".
vocabulary.SUBJECTS = "i, im, ive, ill, id, you, your, youre, u, ur, ya, we, they, he, she, of, is, isnt,"
    .. " are, was, were, has, had, will, would, could, should, can, cant, not, what, why, how, when, who"

---Words that no name starts with, and that no order takes.
vocabulary.SMALL_WORDS = "me, my, us, our, him, his, her, them, their, it, its, this, that, these, those, be,"
    .. " am, do, does, did, where, if, so, and, but, or, about, with, to, for, in, on, at, up, out, off,"
    .. " away, no, yes, ok, okay, any, anyone, some, here, there, near, nearby, around, location, again, too,"
    .. " rate, rates, chance, else, cares, knows, said, died, won, good, right, back, later, news"

---Further on in what looks like a name, these make it a sentence: "do murlocs drop pearls".
vocabulary.CLAUSE_WORDS = "i, im, ill, you, youre, we, they, is, are, was, were, have, drop, drops, need,"
    .. " know, like, want, think, still, ever, even, really, give, spawn, sleep, exist"

---A line that starts `<name>`, `[name]`, `name:` or `name - ` is that addon's.
vocabulary.ADDONS = "dbm, deadly boss mods, bigwigs, bw, recount, skada, details!, tinydps,"
    .. " questie, questhelper, questguru, quest announce, carbonite, gearscore, pallypower, rsa, weakauras,"
    .. " elvui, atlasloot, multibot, unbot"

---Lua patterns, for a line in which each link is `[]`.
vocabulary.REPORTS = {
    -- Damage meters
    "^%d+%. .*%d[km]? *%([%d.,%% km/dphs]+%)$", "^%d+%. +%S+ +[%d.,]+[km%%]?$", "^recounts %a+ o[fn] ",
    "^skada report ",
    -- Boss mods
    "^%*%*%* .*%d.* %*%*%*$", "^%*%*%* pull .* %*%*%*$", "^>>+ .* <<+$", " on [^ ]+ {[%w ]+}$",
    "^interrupted .*%[%]$",
    -- Quest addons
    "slain: %d+ ?/ ?%d+$", "%[%].*: %d+ ?/ ?%d+$", ": %d+ ?/ ?%d+ %(?complete[d)]*$",
    ": %d+ ?/ ?%d+[ %-(]+%[%]%)?$", "^%d+/%d+ .* for %[%]$", "^%[%][ :%-(]+complete[d)]*$",
    "^quest %a+:? %[%]$", "^quest %a+ed: ", " %(completed?%)$",
    "^accepted[ quest]*:? %[%]$", "^completed[ quest]*:? %[%]$",
    "^objective complete: ", "^picked up %[%] which starts %[%]$",
    -- Data
    '^{"', "%^%w[^ ^]*%^%w",
}

---What the MultiBot addon says aloud for its user, with `*` for any text. The lines that it says twice for
---each bot at a login are known in all of its languages.
vocabulary.NOTES = {
    "asked * for *combat-strategies.", "i'm querying * directives...", "frage * nach *kampf-strategien.",
    "demande à * des stratégies *combat*.", "* preguntado para estrategias *combate.",
    "запросил *боевые тактики у *.", "向 * 询问*战斗策略。", "*에게 *전투 전략* 물어보세요.", "inviting * to the group.",
    "i'm inviting * to the group.", "inviting bots to group...", "starting to invite members.",
    "*invit*please wait*.", "* auto-initiali*roster.", "auto-stats is for *", "auto balance raid *",
    "i don*t have a target.", "i* neither *in a raid *", "i cant * this item.", "i will not * keys.",
    "i will not drop that * items.", "the * do not match.", "* no location stored *.",
    "i have * gamemaster*.", "i couldn*t identify * spell.", "i need to select a* action.",
    "i * the maximum * private macros.", "* process of saving my position.", "* items * this *combination.",
    "*bot is out of range.", "his level *lower than 10.", "level is below 10.", "the level of the bot is *",
    "nothing is saved in this slot.", "this glyph is not allowed *", "command not found.",
    "i wrote it down.", "i must be in the raid!", "raidus apply*", "ready for raid now.",
    "there is no bot in the raid", "=== * ===", "statsofplayer *",
}

return vocabulary
