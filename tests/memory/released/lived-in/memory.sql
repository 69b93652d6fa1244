BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'lumen','first_format','2026-12-29 13:31:11.577958+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'lumen','ten_years','2026-12-29 13:31:11.579000+00:00');
CREATE TABLE cards (
    id text not null unique, level text not null, text text not null, first_at text not null,
    last_at text not null, sources text not null, basis text not null, edited integer not null,
    origin text not null, seq integer not null);
INSERT INTO "cards" VALUES('conversation:talk-0','conversation','I live in Ludlow.
I work at Velmont.
My son Ollie is allergic to peanuts.
I take 50mg of sertraline.
I play the bassoon, and
I drive a Corolla.','2027-03-01T10:00:00.000027+00:00','2027-03-01T10:00:00.178484+00:00','["36a93af5d29eb69717e447356f940675", "4fae220fd6cb2621154035d9ec9871ec", "4f8e24a08ce9dc4796c9ca668ec56f12", "effb0c7a8f99884faf7b1dfbf7c9dbcc", "00002908494c32399c2e07934ad4d6cf", "f4c4fa169e0679242d774e1b4b8ec334"]','e6d1ffda754b5798',0,'35e2fed492a94cb5b4519f8e4cc24508',88);
INSERT INTO "cards" VALUES('conversation:talk-1','conversation','I live in Ludlow, as you know.
Home is York these days.
I ran 5k this morning.','2027-03-08T10:00:00.000017+00:00','2027-03-08T10:00:00.054927+00:00','["24b938340828b5637220e55988669ae0", "67718064f4b65e8567b477e534f56473", "35490a892ecdc5d588ffac839ec4c724"]','7a2c6ac7adfb9c83',0,'35e2fed492a94cb5b4519f8e4cc24508',69);
INSERT INTO "cards" VALUES('conversation:talk-2','conversation','I love it when a plan comes together.
I collect stamps.
我喜欢围棋。','2027-03-15T10:00:00.000023+00:00','2027-03-15T10:00:00.061101+00:00','["95cce49738e9ba5b28ebd89078ca68bd", "2084672eb68a8342c086adae5601703d", "99121ad80a6d01883cca294afe1531ca"]','10e9ab3740ec05af',0,'35e2fed492a94cb5b4519f8e4cc24508',70);
INSERT INTO "cards" VALUES('conversation:talk-3','conversation','sertraline''s up to 100mg
I moved to Penrith.
did another run, 3k
I keep bees.','2027-03-22T10:00:00.000016+00:00','2027-03-22T10:00:00.065499+00:00','["aa57c2a29fa8c3ecf0732e7364be742e", "e6b872f2c3d90b50f7594214d91cf26e", "bd0ce4bc51d305316d33f6ec8678f289", "85dd4071cf4494fae147b3787a466c08"]','627aaf0499a33d98',0,'35e2fed492a94cb5b4519f8e4cc24508',71);
INSERT INTO "cards" VALUES('conversation:talk-4','conversation','Don''t tell anyone, I bought a motorbike.
I like sailing.
I am a night owl.','2027-03-29T10:00:00.000020+00:00','2027-03-29T10:00:00.056126+00:00','["f051118aa49bac28dcab1aea8b85bc1f", "4f2306e0556fb154c08ba99ee425a547", "38ae1a34b1c2cc73586398a4389e5ad2"]','9c7d5ac106a3136f',0,'35e2fed492a94cb5b4519f8e4cc24508',72);
INSERT INTO "cards" VALUES('conversation:talk-5','conversation','I work at being patient.','2027-04-05T10:00:00.000030+00:00','2027-04-05T10:00:00.019267+00:00','["aada338b573ab8f943107b0c3e592aa5"]','81ccd439a07faaeb',0,'35e2fed492a94cb5b4519f8e4cc24508',73);
INSERT INTO "cards" VALUES('week:2027-03-01','week','I live in Ludlow.
I work at Velmont.
My son Ollie is allergic to peanuts.
I take 50mg of sertraline.
I play the bassoon, and
I drive a Corolla.','2027-03-01T10:00:00.000027+00:00','2027-03-01T10:00:00.156698+00:00','["36a93af5d29eb69717e447356f940675", "4fae220fd6cb2621154035d9ec9871ec", "4f8e24a08ce9dc4796c9ca668ec56f12", "effb0c7a8f99884faf7b1dfbf7c9dbcc", "00002908494c32399c2e07934ad4d6cf", "f4c4fa169e0679242d774e1b4b8ec334"]','e6d1ffda754b5798',0,'35e2fed492a94cb5b4519f8e4cc24508',89);
INSERT INTO "cards" VALUES('month:2027-03','month','I live in Ludlow.
I work at Velmont.
My son Ollie is allergic to peanuts.
I take 50mg of sertraline.
I play the bassoon, and
I drive a Corolla.
Home is York these days.
I ran 5k this morning.
I collect stamps.
我喜欢围棋。
I moved to Penrith.
Don''t tell anyone, I bought a motorbike.
I like sailing.
I am a night owl.','2027-03-01T10:00:00.000027+00:00','2027-03-29T10:00:00.039085+00:00','["36a93af5d29eb69717e447356f940675", "4fae220fd6cb2621154035d9ec9871ec", "4f8e24a08ce9dc4796c9ca668ec56f12", "effb0c7a8f99884faf7b1dfbf7c9dbcc", "00002908494c32399c2e07934ad4d6cf", "f4c4fa169e0679242d774e1b4b8ec334", "67718064f4b65e8567b477e534f56473", "35490a892ecdc5d588ffac839ec4c724", "2084672eb68a8342c086adae5601703d", "99121ad80a6d01883cca294afe1531ca", "e6b872f2c3d90b50f7594214d91cf26e", "f051118aa49bac28dcab1aea8b85bc1f", "4f2306e0556fb154c08ba99ee425a547", "38ae1a34b1c2cc73586398a4389e5ad2"]','8c98cfa00b533aea',0,'35e2fed492a94cb5b4519f8e4cc24508',90);
INSERT INTO "cards" VALUES('week:2027-03-08','week','I live in Ludlow, as you know.
Home is York these days.
I ran 5k this morning.','2027-03-08T10:00:00.000017+00:00','2027-03-08T10:00:00.036324+00:00','["24b938340828b5637220e55988669ae0", "67718064f4b65e8567b477e534f56473", "35490a892ecdc5d588ffac839ec4c724"]','7a2c6ac7adfb9c83',0,'35e2fed492a94cb5b4519f8e4cc24508',76);
INSERT INTO "cards" VALUES('week:2027-03-15','week','I love it when a plan comes together.
I collect stamps.
我喜欢围棋。','2027-03-15T10:00:00.000023+00:00','2027-03-15T10:00:00.045090+00:00','["95cce49738e9ba5b28ebd89078ca68bd", "2084672eb68a8342c086adae5601703d", "99121ad80a6d01883cca294afe1531ca"]','10e9ab3740ec05af',0,'35e2fed492a94cb5b4519f8e4cc24508',77);
INSERT INTO "cards" VALUES('week:2027-03-22','week','sertraline''s up to 100mg
I moved to Penrith.
did another run, 3k
I keep bees.','2027-03-22T10:00:00.000016+00:00','2027-03-22T10:00:00.058553+00:00','["aa57c2a29fa8c3ecf0732e7364be742e", "e6b872f2c3d90b50f7594214d91cf26e", "bd0ce4bc51d305316d33f6ec8678f289", "85dd4071cf4494fae147b3787a466c08"]','627aaf0499a33d98',0,'35e2fed492a94cb5b4519f8e4cc24508',78);
INSERT INTO "cards" VALUES('week:2027-03-29','week','Don''t tell anyone, I bought a motorbike.
I like sailing.
I am a night owl.','2027-03-29T10:00:00.000020+00:00','2027-03-29T10:00:00.039085+00:00','["f051118aa49bac28dcab1aea8b85bc1f", "4f2306e0556fb154c08ba99ee425a547", "38ae1a34b1c2cc73586398a4389e5ad2"]','9c7d5ac106a3136f',0,'35e2fed492a94cb5b4519f8e4cc24508',79);
INSERT INTO "cards" VALUES('week:2027-04-05','week','I work at being patient.','2027-04-05T10:00:00.000030+00:00','2027-04-05T10:00:00.000030+00:00','["aada338b573ab8f943107b0c3e592aa5"]','81ccd439a07faaeb',0,'35e2fed492a94cb5b4519f8e4cc24508',80);
INSERT INTO "cards" VALUES('month:2027-04','month','I work at being patient.','2027-04-05T10:00:00.000030+00:00','2027-04-05T10:00:00.000030+00:00','["aada338b573ab8f943107b0c3e592aa5"]','81ccd439a07faaeb',0,'35e2fed492a94cb5b4519f8e4cc24508',81);
CREATE TABLE documents (
    id text not null unique, name text not null, title text not null, text text not null,
    at text not null, batch text, origin text not null, seq integer not null);
CREATE TABLE entries (
    id text not null unique, parent text, conversation text not null, kind text not null,
    role text not null, text text not null, at text not null, epoch real not null,
    speaker text, source_id text, batch text, data text not null, origin text not null, seq integer not null);
INSERT INTO "entries" VALUES('36a93af5d29eb69717e447356f940675',NULL,'talk-0','turn','user','I live in Ludlow.','2027-03-01T10:00:00.000027+00:00',1.80389520000002694134e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',1);
INSERT INTO "entries" VALUES('c72407d7d640c480348396013bd7723a','36a93af5d29eb69717e447356f940675','talk-0','turn','assistant','Mm.','2027-03-01T10:00:00.039065+00:00',1.80389520003906488419e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',3);
INSERT INTO "entries" VALUES('4fae220fd6cb2621154035d9ec9871ec','c72407d7d640c480348396013bd7723a','talk-0','turn','user','I work at Velmont.','2027-03-01T10:00:00.042983+00:00',1.80389520004298305518e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',4);
INSERT INTO "entries" VALUES('d199832cfc73cfeecdf722cf4317830a','4fae220fd6cb2621154035d9ec9871ec','talk-0','turn','assistant','Mm.','2027-03-01T10:00:00.060101+00:00',1.80389520006010103218e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',6);
INSERT INTO "entries" VALUES('4f8e24a08ce9dc4796c9ca668ec56f12','d199832cfc73cfeecdf722cf4317830a','talk-0','turn','user','My son Ollie is allergic to peanuts.','2027-03-01T10:00:00.060890+00:00',1803895200.06089,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',7);
INSERT INTO "entries" VALUES('927d7c121f69d4cd3a68ef718053f043','4f8e24a08ce9dc4796c9ca668ec56f12','talk-0','turn','assistant','Mm.','2027-03-01T10:00:00.089407+00:00',1.80389520008940696712e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',10);
INSERT INTO "entries" VALUES('effb0c7a8f99884faf7b1dfbf7c9dbcc','927d7c121f69d4cd3a68ef718053f043','talk-0','turn','user','I take 50mg of sertraline.','2027-03-01T10:00:00.090348+00:00',1.80389520009034800534e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',11);
INSERT INTO "entries" VALUES('fd6fb320bdb685c9b798e5f291627d02','effb0c7a8f99884faf7b1dfbf7c9dbcc','talk-0','turn','assistant','Mm.','2027-03-01T10:00:00.117724+00:00',1.80389520011772394175e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',13);
INSERT INTO "entries" VALUES('00002908494c32399c2e07934ad4d6cf','fd6fb320bdb685c9b798e5f291627d02','talk-0','turn','user','I play the bassoon, and ￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼￼','2027-03-01T10:00:00.120856+00:00',1.80389520012085604674e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',14);
INSERT INTO "entries" VALUES('38adbf33199852222b92dae045a7a1d5','00002908494c32399c2e07934ad4d6cf','talk-0','turn','assistant','￼','2027-03-01T10:00:00.153429+00:00',1.80389520015342903142e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',17);
INSERT INTO "entries" VALUES('f4c4fa169e0679242d774e1b4b8ec334','38adbf33199852222b92dae045a7a1d5','talk-0','turn','user','I drive a Corolla.','2027-03-01T10:00:00.156698+00:00',1.80389520015669798857e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',18);
INSERT INTO "entries" VALUES('935b3fc426dbaf49c97f3384097c0e95','f4c4fa169e0679242d774e1b4b8ec334','talk-0','turn','assistant','Mm.','2027-03-01T10:00:00.178484+00:00',1.80389520017848396307e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',20);
INSERT INTO "entries" VALUES('d065dea39b1817ad5e51beab260029be','935b3fc426dbaf49c97f3384097c0e95','talk-0','turn','user','￼','2027-03-01T10:00:00.179437+00:00',1.80389520017943692214e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',21);
INSERT INTO "entries" VALUES('cedea1eb8c12a385790d71da98ef4ac2','d065dea39b1817ad5e51beab260029be','talk-0','turn','assistant','￼','2027-03-01T10:00:00.196735+00:00',1.80389520019673490524e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',23);
INSERT INTO "entries" VALUES('24b938340828b5637220e55988669ae0',NULL,'talk-1','turn','user','I live in Ludlow, as you know.','2027-03-08T10:00:00.000017+00:00',1.80450000000001692769e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',24);
INSERT INTO "entries" VALUES('b742d4c36e0eb2c9074cf484ebadc3d9','24b938340828b5637220e55988669ae0','talk-1','turn','assistant','Mm.','2027-03-08T10:00:00.016849+00:00',1.804500000016849041e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',25);
INSERT INTO "entries" VALUES('67718064f4b65e8567b477e534f56473','b742d4c36e0eb2c9074cf484ebadc3d9','talk-1','turn','user','Home is York these days.','2027-03-08T10:00:00.020930+00:00',1804500000.02093,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',26);
INSERT INTO "entries" VALUES('e898090994a287e2bfb04260e6306236','67718064f4b65e8567b477e534f56473','talk-1','turn','assistant','Mm.','2027-03-08T10:00:00.035702+00:00',1.80450000003570199015e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',28);
INSERT INTO "entries" VALUES('35490a892ecdc5d588ffac839ec4c724','e898090994a287e2bfb04260e6306236','talk-1','turn','user','I ran 5k this morning.','2027-03-08T10:00:00.036324+00:00',1.80450000003632402426e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',29);
INSERT INTO "entries" VALUES('45160fd001b5bdd0e1734e2b9d1d6b06','35490a892ecdc5d588ffac839ec4c724','talk-1','turn','assistant','Mm.','2027-03-08T10:00:00.054927+00:00',1.8045000000549271106e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',31);
INSERT INTO "entries" VALUES('95cce49738e9ba5b28ebd89078ca68bd',NULL,'talk-2','turn','user','I love it when a plan comes together.','2027-03-15T10:00:00.000023+00:00',1.80510480000002288816e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',32);
INSERT INTO "entries" VALUES('bce539d298fcc852a216fdc7c59261a5','95cce49738e9ba5b28ebd89078ca68bd','talk-2','turn','assistant','Mm.','2027-03-15T10:00:00.020560+00:00',1805104800.02056,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',33);
INSERT INTO "entries" VALUES('2084672eb68a8342c086adae5601703d','bce539d298fcc852a216fdc7c59261a5','talk-2','turn','user','I collect stamps.','2027-03-15T10:00:00.021597+00:00',1.80510480002159690859e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',34);
INSERT INTO "entries" VALUES('e5c3188a2d4ff96688735fbf80c62dc4','2084672eb68a8342c086adae5601703d','talk-2','turn','assistant','Mm.','2027-03-15T10:00:00.044126+00:00',1.80510480004412603377e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',36);
INSERT INTO "entries" VALUES('99121ad80a6d01883cca294afe1531ca','e5c3188a2d4ff96688735fbf80c62dc4','talk-2','turn','user','我喜欢围棋。','2027-03-15T10:00:00.045090+00:00',1805104800.04509,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',37);
INSERT INTO "entries" VALUES('cc74b0626579513b50d262e76a2d1a54','99121ad80a6d01883cca294afe1531ca','talk-2','turn','assistant','Mm.','2027-03-15T10:00:00.061101+00:00',1.80510480006110095984e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',39);
INSERT INTO "entries" VALUES('aa57c2a29fa8c3ecf0732e7364be742e',NULL,'talk-3','turn','user','sertraline''s up to 100mg','2027-03-22T10:00:00.000016+00:00',1.80570960000001597403e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',40);
INSERT INTO "entries" VALUES('cf2e4984130ef25a6ec83c4ec2e77cf3','aa57c2a29fa8c3ecf0732e7364be742e','talk-3','turn','assistant','Mm.','2027-03-22T10:00:00.014721+00:00',1.80570960001472091676e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',41);
INSERT INTO "entries" VALUES('e6b872f2c3d90b50f7594214d91cf26e','cf2e4984130ef25a6ec83c4ec2e77cf3','talk-3','turn','user','I moved to Penrith.','2027-03-22T10:00:00.015425+00:00',1.80570960001542496677e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',42);
INSERT INTO "entries" VALUES('e25f274722b23ee2c2416cf1312ff6fc','e6b872f2c3d90b50f7594214d91cf26e','talk-3','turn','assistant','Mm.','2027-03-22T10:00:00.035852+00:00',1.80570960003585195535e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',44);
INSERT INTO "entries" VALUES('bd0ce4bc51d305316d33f6ec8678f289','e25f274722b23ee2c2416cf1312ff6fc','talk-3','turn','user','did another run, 3k','2027-03-22T10:00:00.036567+00:00',1.80570960003656697271e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',45);
INSERT INTO "entries" VALUES('7d378a37205c2f6022910efba5c7116b','bd0ce4bc51d305316d33f6ec8678f289','talk-3','turn','assistant','Mm.','2027-03-22T10:00:00.057607+00:00',1.80570960005760693545e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',47);
INSERT INTO "entries" VALUES('85dd4071cf4494fae147b3787a466c08','7d378a37205c2f6022910efba5c7116b','talk-3','turn','user','I keep bees.','2027-03-22T10:00:00.058553+00:00',1.80570960005855298043e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',48);
INSERT INTO "entries" VALUES('8cc0bb4cc261718ff3b60b6cf04649af','85dd4071cf4494fae147b3787a466c08','talk-3','turn','assistant','Mm.','2027-03-22T10:00:00.065499+00:00',1.80570960006549906728e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',49);
INSERT INTO "entries" VALUES('f051118aa49bac28dcab1aea8b85bc1f',NULL,'talk-4','turn','user','Don''t tell anyone, I bought a motorbike.','2027-03-29T10:00:00.000020+00:00',1806314400.00002,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',50);
INSERT INTO "entries" VALUES('fe38b284eea70a1b8a26989eba4bfef9','f051118aa49bac28dcab1aea8b85bc1f','talk-4','turn','assistant','Mm.','2027-03-29T10:00:00.019849+00:00',1.80631440001984906202e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',52);
INSERT INTO "entries" VALUES('4f2306e0556fb154c08ba99ee425a547','fe38b284eea70a1b8a26989eba4bfef9','talk-4','turn','user','I like sailing.','2027-03-29T10:00:00.020657+00:00',1.80631440002065706256e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',53);
INSERT INTO "entries" VALUES('14566f260d06aee4be087d25ecb18b40','4f2306e0556fb154c08ba99ee425a547','talk-4','turn','assistant','Mm.','2027-03-29T10:00:00.038318+00:00',1.80631440003831791876e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',55);
INSERT INTO "entries" VALUES('38ae1a34b1c2cc73586398a4389e5ad2','14566f260d06aee4be087d25ecb18b40','talk-4','turn','user','I am a night owl.','2027-03-29T10:00:00.039085+00:00',1.8063144000390849113e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',56);
INSERT INTO "entries" VALUES('ca73446a3235686bf4637b7f2b415600','38ae1a34b1c2cc73586398a4389e5ad2','talk-4','turn','assistant','Mm.','2027-03-29T10:00:00.056126+00:00',1.80631440005612611768e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',58);
INSERT INTO "entries" VALUES('aada338b573ab8f943107b0c3e592aa5',NULL,'talk-5','turn','user','I work at being patient.','2027-04-05T10:00:00.000030+00:00',1806919200.00003,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',59);
INSERT INTO "entries" VALUES('6bcf842db56ede249be11925781e5c2b','aada338b573ab8f943107b0c3e592aa5','talk-5','turn','assistant','Mm.','2027-04-05T10:00:00.019267+00:00',1.8069192000192670822e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',61);
INSERT INTO "entries" VALUES('7190bb03a7a5552cf799de3cc794cdb2',NULL,'notes','note','user','user drive a Yaris','2027-04-05T10:00:00.024074+00:00',1.80691920002407407754e+09,NULL,NULL,NULL,'{}','35e2fed492a94cb5b4519f8e4cc24508',62);
CREATE TABLE facts (
    id text not null unique, thread text not null, version integer not null,
    subject text not null, relation text not null, value text not null, topic text not null,
    statement text not null, entry text not null, quote_start integer not null,
    quote_end integer not null, held text, how text not null, pinned integer not null, origin text not null, seq integer not null);
INSERT INTO "facts" VALUES('216c082a7b83707c7c37d65267e3efa1','216c082a7b83707c7c37d65267e3efa1',0,'user','lives in','Ludlow','home','You live in Ludlow.','36a93af5d29eb69717e447356f940675',0,17,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',2);
INSERT INTO "facts" VALUES('df49ede8d4c60e9e42dcd5fa140b5ee4','df49ede8d4c60e9e42dcd5fa140b5ee4',0,'user','works for','Velmont','employer','You work at Velmont.','4fae220fd6cb2621154035d9ec9871ec',0,18,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',5);
INSERT INTO "facts" VALUES('a0256f6e487679720c5771a4608b5058','a0256f6e487679720c5771a4608b5058',0,'son','name','Ollie','name','Your son is called Ollie.','4f8e24a08ce9dc4796c9ca668ec56f12',0,36,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',8);
INSERT INTO "facts" VALUES('31281ee748026f9fccac5e2c5b4af0c9','31281ee748026f9fccac5e2c5b4af0c9',0,'son','is allergic to','peanuts','allergy','Your son Ollie is allergic to peanuts.','4f8e24a08ce9dc4796c9ca668ec56f12',0,36,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',9);
INSERT INTO "facts" VALUES('03cba2a88c87349f1bf72b8ab067d5df','03cba2a88c87349f1bf72b8ab067d5df',0,'user','take','50mg of sertraline','medication','You take 50mg of sertraline.','effb0c7a8f99884faf7b1dfbf7c9dbcc',0,26,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',12);
INSERT INTO "facts" VALUES('f6ca88806da063d906591cd23b97442c','f6ca88806da063d906591cd23b97442c',0,'user','play','the bassoon','hobby','You play the bassoon.','00002908494c32399c2e07934ad4d6cf',0,18,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',15);
INSERT INTO "facts" VALUES('a43ac6d54644f6e621b08d448dff2bca','a43ac6d54644f6e621b08d448dff2bca',0,'user','drive','a Corolla','vehicle','You drive a Corolla.','f4c4fa169e0679242d774e1b4b8ec334',0,18,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',19);
INSERT INTO "facts" VALUES('bc84ffb2cb553745a00fd476160b7627','bc84ffb2cb553745a00fd476160b7627',0,'Home','name','York','name','Home is York these days.','67718064f4b65e8567b477e534f56473',0,24,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',27);
INSERT INTO "facts" VALUES('e4b8d9503c35365dcebcea3ec22dccd6','e4b8d9503c35365dcebcea3ec22dccd6',0,'user','ran','5k this morning','','You ran 5k on the morning of 8 March 2027.','35490a892ecdc5d588ffac839ec4c724',0,22,'2027-03-08','inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',30);
INSERT INTO "facts" VALUES('ae2468831d0f299378a3b158cb9f089e','ae2468831d0f299378a3b158cb9f089e',0,'user','collect','stamps','hobby','You collect stamps.','2084672eb68a8342c086adae5601703d',0,17,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',35);
INSERT INTO "facts" VALUES('ea3892010363bbc1296950b91d2c6201','ea3892010363bbc1296950b91d2c6201',0,'user','喜欢','围棋','likes','你喜欢围棋。','99121ad80a6d01883cca294afe1531ca',0,6,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',38);
INSERT INTO "facts" VALUES('b40425c7a1857fbe04d7e0033acd14b8','216c082a7b83707c7c37d65267e3efa1',1,'user','lives in','Penrith','home','You moved to Penrith.','e6b872f2c3d90b50f7594214d91cf26e',0,19,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',43);
INSERT INTO "facts" VALUES('8bc650df3adba2cf52a9919fd5238e74','8bc650df3adba2cf52a9919fd5238e74',0,'user','did','another run, 3k','','You did another run, 3k.','bd0ce4bc51d305316d33f6ec8678f289',0,19,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',46);
INSERT INTO "facts" VALUES('6445cdfd17b09e50507a0454c0867ce8','6445cdfd17b09e50507a0454c0867ce8',0,'user','bought','a motorbike','vehicle','You bought a motorbike.','f051118aa49bac28dcab1aea8b85bc1f',19,40,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',51);
INSERT INTO "facts" VALUES('6ad5d7fec167c33ee500bbc56261fd8c','6ad5d7fec167c33ee500bbc56261fd8c',0,'user','like','sailing','hobby','You like sailing.','4f2306e0556fb154c08ba99ee425a547',0,15,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',54);
INSERT INTO "facts" VALUES('1110ad7823cf056b1b8b01f07c616ef8','1110ad7823cf056b1b8b01f07c616ef8',0,'user','am','a night owl','','You are a night owl.','38ae1a34b1c2cc73586398a4389e5ad2',0,17,NULL,'inferred',1,'35e2fed492a94cb5b4519f8e4cc24508',64);
INSERT INTO "facts" VALUES('528a5e7dfef401d2674a612469fbc5ee','528a5e7dfef401d2674a612469fbc5ee',0,'user','work at','being patient','job','You work at being patient.','aada338b573ab8f943107b0c3e592aa5',0,24,NULL,'inferred',0,'35e2fed492a94cb5b4519f8e4cc24508',60);
INSERT INTO "facts" VALUES('c19f089cd1444ebf995d50945db4dfea','a43ac6d54644f6e621b08d448dff2bca',1,'user','drive','a Yaris','vehicle','You drive a Yaris.','7190bb03a7a5552cf799de3cc794cdb2',0,18,NULL,'edited',0,'35e2fed492a94cb5b4519f8e4cc24508',63);
CREATE TABLE local (key text primary key, value text not null) without rowid;
INSERT INTO "local" VALUES('cards_changed','20');
INSERT INTO "local" VALUES('facts_changed','23');
INSERT INTO "local" VALUES('replica','"35e2fed492a94cb5b4519f8e4cc24508"');
INSERT INTO "local" VALUES('rewrite_due','false');
INSERT INTO "local" VALUES('scrub_due','false');
INSERT INTO "local" VALUES('seq','90');
CREATE TABLE records (
    id text not null unique, kind text not null, data text, entry text, origin text not null, seq integer not null);
CREATE TABLE tombstones (
    id text not null unique, target text not null, span_start integer, span_end integer,
    origin text not null, seq integer not null);
INSERT INTO "tombstones" VALUES('e524845b140dffeb64160399adc9e2ea:None:None','e524845b140dffeb64160399adc9e2ea',NULL,NULL,'35e2fed492a94cb5b4519f8e4cc24508',65);
INSERT INTO "tombstones" VALUES('38adbf33199852222b92dae045a7a1d5:None:None','38adbf33199852222b92dae045a7a1d5',NULL,NULL,'35e2fed492a94cb5b4519f8e4cc24508',66);
INSERT INTO "tombstones" VALUES('00002908494c32399c2e07934ad4d6cf:24:51','00002908494c32399c2e07934ad4d6cf',24,51,'35e2fed492a94cb5b4519f8e4cc24508',67);
INSERT INTO "tombstones" VALUES('cb8043896c0282f17cea48e6d4d51386:None:None','cb8043896c0282f17cea48e6d4d51386',NULL,NULL,'35e2fed492a94cb5b4519f8e4cc24508',82);
INSERT INTO "tombstones" VALUES('cedea1eb8c12a385790d71da98ef4ac2:None:None','cedea1eb8c12a385790d71da98ef4ac2',NULL,NULL,'35e2fed492a94cb5b4519f8e4cc24508',83);
INSERT INTO "tombstones" VALUES('d065dea39b1817ad5e51beab260029be:None:None','d065dea39b1817ad5e51beab260029be',NULL,NULL,'35e2fed492a94cb5b4519f8e4cc24508',84);
CREATE TABLE uncarded (conversation text primary key);
CREATE TABLE unindexed (kind text not null, ref text not null, primary key (kind, ref));
CREATE TABLE unlearned (entry text primary key);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX entries_by_conversation on entries (conversation);
CREATE INDEX entries_by_parent on entries (parent);
CREATE INDEX entries_that_summarize on entries (conversation)
    where kind in ('compaction', 'branch_summary');
CREATE INDEX entries_by_speaker on entries (speaker) where speaker is not null;
CREATE INDEX entries_by_epoch on entries (epoch);
CREATE INDEX entries_by_batch on entries (batch) where batch is not null;
CREATE INDEX facts_by_thread on facts (thread, version, seq, origin);
CREATE INDEX facts_by_entry on facts (entry);
CREATE INDEX records_by_kind on records (kind);
CREATE INDEX tombstones_by_target on tombstones (target);
CREATE INDEX tombstones_by_stamp on tombstones (origin, seq);
CREATE INDEX entries_by_stamp on entries (origin, seq);
CREATE INDEX facts_by_stamp on facts (origin, seq);
CREATE INDEX cards_by_stamp on cards (origin, seq);
CREATE INDEX documents_by_stamp on documents (origin, seq);
CREATE INDEX records_by_stamp on records (origin, seq);
CREATE INDEX facts_by_subject on facts (subject, topic, seq);
CREATE INDEX facts_by_subject_and_age on facts (subject, seq);
CREATE INDEX facts_by_topic on facts (topic, seq);
CREATE INDEX facts_that_are_pinned on facts (pinned) where pinned = 1;
CREATE INDEX facts_by_day on facts (held) where held is not null;
CREATE INDEX facts_that_revise on facts (thread) where version != 0;
CREATE INDEX cards_by_start on cards (first_at);
CREATE INDEX cards_by_end on cards (level, julianday(last_at));
CREATE TRIGGER entries_insert after insert on entries begin insert into unindexed values ('turn', new.id) on conflict do nothing; end;
CREATE TRIGGER entries_update after update on entries begin insert into unindexed values ('turn', new.id) on conflict do nothing; end;
CREATE TRIGGER entries_delete after delete on entries begin insert into unindexed values ('turn', old.id) on conflict do nothing; end;
CREATE TRIGGER facts_insert after insert on facts begin insert into unindexed values ('fact', new.id) on conflict do nothing; end;
CREATE TRIGGER facts_update after update on facts begin insert into unindexed values ('fact', new.id) on conflict do nothing; end;
CREATE TRIGGER facts_delete after delete on facts begin insert into unindexed values ('fact', old.id) on conflict do nothing; end;
CREATE TRIGGER cards_insert after insert on cards begin insert into unindexed values ('card', new.id) on conflict do nothing; end;
CREATE TRIGGER cards_update after update on cards begin insert into unindexed values ('card', new.id) on conflict do nothing; end;
CREATE TRIGGER cards_delete after delete on cards begin insert into unindexed values ('card', old.id) on conflict do nothing; end;
CREATE TRIGGER documents_insert after insert on documents begin insert into unindexed values ('document', new.id) on conflict do nothing; end;
CREATE TRIGGER documents_update after update on documents begin insert into unindexed values ('document', new.id) on conflict do nothing; end;
CREATE TRIGGER documents_delete after delete on documents begin insert into unindexed values ('document', old.id) on conflict do nothing; end;
CREATE TRIGGER card_on_insert after insert on entries when new.kind = 'turn' begin insert into uncarded values (new.conversation) on conflict do nothing; end;
CREATE TRIGGER card_on_update after update on entries when new.kind = 'turn' begin insert into uncarded values (new.conversation) on conflict do nothing; end;
CREATE TRIGGER card_on_delete after delete on entries when old.kind = 'turn' begin insert into uncarded values (old.conversation) on conflict do nothing; end;
CREATE TRIGGER learn_on_insert after insert on entries when new.kind = 'turn' and new.role = 'user' begin insert into unlearned values (new.id) on conflict do nothing; end;
CREATE TRIGGER count_facts_insert after insert on facts begin update local set value = value + 1 where key = 'facts_changed'; end;
CREATE TRIGGER count_facts_update after update on facts begin update local set value = value + 1 where key = 'facts_changed'; end;
CREATE TRIGGER count_facts_delete after delete on facts begin update local set value = value + 1 where key = 'facts_changed'; end;
CREATE TRIGGER count_cards_insert after insert on cards begin update local set value = value + 1 where key = 'cards_changed'; end;
CREATE TRIGGER count_cards_update after update on cards begin update local set value = value + 1 where key = 'cards_changed'; end;
CREATE TRIGGER count_cards_delete after delete on cards begin update local set value = value + 1 where key = 'cards_changed'; end;
COMMIT;
PRAGMA user_version = 1;
