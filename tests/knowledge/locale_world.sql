-- A few translations for the invented world, in the game's own table layouts.
SET NAMES utf8mb4;
CREATE TABLE creature_template_locale (entry INT UNSIGNED, locale VARCHAR(4), Name TEXT, Title TEXT,
    PRIMARY KEY (entry, locale)) DEFAULT CHARSET = utf8mb4;
CREATE TABLE item_template_locale (ID INT UNSIGNED, locale VARCHAR(4), Name TEXT, Description TEXT,
    PRIMARY KEY (ID, locale)) DEFAULT CHARSET = utf8mb4;
INSERT INTO creature_template_locale (entry, locale, Name) VALUES
    (80013, 'deDE', 'Alter Knorpelkiefer'), (80013, 'frFR', 'Vieux Croquecartilage'),
    (80013, 'esES', 'Viejo Quijadura'), (80013, 'ruRU', 'Старый Хрящегрыз'), (80013, 'zhCN', '老软骨颚'),
    (81002, 'deDE', '');
INSERT INTO item_template_locale (ID, locale, Name) VALUES
    (60001, 'deDE', 'Talgkerze'), (60001, 'frFR', 'Chandelle de suif'), (60001, 'esES', 'Vela de sebo'),
    (60001, 'ruRU', 'Сальная свеча'), (60001, 'zhCN', '牛油蜡烛');
