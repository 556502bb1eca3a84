-- The realm's language, from HEARSAY_TEXT_LANGUAGE: what the player types in it, and what English they read.
local shell = require("realm.shell")

-- In `town` are two lines for General, two for the guild and another for General.
local TYPED = {
    english = { hello = "hello ", source = "who told you that?",
        party = { "brb", "ok lets go", "thanks guys", "nice one", "ugh, so many adds", "for the alliance!",
            "wait here", "come with me", "any news?", "what did we kill today", "i think it's this way",
            "lol" },
        town = { "hi all", "where is the inn?", "evening everyone", "any news?",
            "anyone know any bounties?" } },
    german = { hello = "hallo ", source = "wer hat dir das erzählt?",
        party = { "kurz afk", "ok los gehts", "danke leute", "sauber", "boah, so viele adds",
            "für die allianz!", "wartet hier", "kommt mit", "gibts was neues?",
            "was haben wir heute gelegt?", "ich glaub es geht da lang", "lol" },
        town = { "hi zusammen", "wo ist das gasthaus?", "nabend allerseits", "gibts was neues?",
            "kennt wer ein kopfgeld?" } },
    french = { hello = "salut ", source = "qui t'a dit ça ?",
        party = { "afk 2 min", "ok on y va", "merci les gars", "bien joué", "pff, trop d'adds",
            "pour l'alliance !", "attendez ici", "venez avec moi", "quoi de neuf ?",
            "on a tué quoi aujourd'hui ?", "je crois que c'est par là", "mdr" },
        town = { "salut tout le monde", "où est l'auberge ?", "bonsoir à tous", "des nouvelles ?",
            "quelqu'un connaît des primes ?" } },
    spanish = { hello = "hola ", source = "quién te ha dicho eso?",
        party = { "ahora vuelvo", "venga vamos", "gracias chicos", "buena esa", "uf, cuántos adds",
            "por la alianza!", "esperad aquí", "venid conmigo", "alguna novedad?",
            "qué hemos matado hoy?", "creo que es por aquí", "jajaja" },
        town = { "hola a todos", "dónde está la posada?", "buenas noches gente", "alguna noticia?",
            "alguien sabe de alguna recompensa?" } },
    russian = { hello = "привет ", source = "кто тебе это сказал?",
        party = { "отойду", "ок погнали", "спасибо ребят", "красава",
            "блин, сколько аддов", "за альянс!", "ждите здесь",
            "идите за мной", "есть новости?", "кого мы сегодня убили?",
            "по-моему нам туда", "лол" },
        town = { "всем привет", "где таверна?", "добрый вечер",
            "есть новости?", "за кого дают награду?" } },
    chinese = { hello = "你好 ", source = "谁告诉你的?",
        party = { "马上回来", "好 出发", "谢谢大家", "漂亮", "唉，小怪太多了",
            "为了联盟！", "在这等着", "跟我来", "有什么新闻吗?",
            "我们今天杀了什么?", "应该是这边吧", "哈哈" },
        town = { "大家好", "旅店在哪?", "晚上好", "有什么消息吗?", "有悬赏吗?" } },
}

local folder = (os.getenv("HEARSAY_TEXT_LANGUAGE") or "english"):lower()
local language = { typed = assert(TYPED[folder], "name a shipped language in English, such as German") }

local function each_word(text)
    return text:gmatch("[%a\128-\255]+")
end

local function words_of(files)
    local words = {}
    for line in shell.run("cat " .. files):gmatch("[^\n]+") do
        local wording = line:find("^[#[]") and "" or line:gsub("{[%a_ ]+}", " "):gsub("{[%a_]+:", " ")
        for word in each_word(wording:lower():gsub("{if .-}", ""):gsub("^[%a_]+ |", "")) do
            words[word] = true
        end
    end
    return words
end

-- The words in lower case that the English lines have and this language's lack; or nil in English.
function language.english_in(texts)
    if folder == "english" then
        return nil
    end
    local english = words_of("knowledge/language/english/*/*.txt handlers/*/*lines.txt")
    local own, found = words_of(("knowledge/language/%s/[lt]*/*.txt"):format(folder)), {}
    for word in each_word(table.concat(texts, " ")) do
        if english[word] and not own[word] then
            own[word] = true
            table.insert(found, word)
        end
    end
    table.sort(found)
    return found
end

return language
