-- Rows as format 8 stored them. The test loads them into that format's schema, then opens the file.
INSERT INTO browsers VALUES ('b1', 'Chromium', 'Chromium', 's1', 1, 1798000000);
INSERT INTO tab_ids VALUES (1, 's1', 901), (2, 's1', 902), (3, 's1', 903);
INSERT INTO operations VALUES (1, 'b1', 's1', 'cli', 'close_tabs', 1798000000, 'running', 0, NULL, NULL, NULL, 1, 1, 0,
  '{"before":{"windows":[{"id":7,"focused":true,"bounds":{"left":0,"top":0,"width":800,"height":600,"state":"maximized"},"tabs":[{"id":2,"url":"https://gov.test/","title":"Tax","group":5,"pinned":false,"active":true,"audible":false,"muted":true,"asleep":false,"loading":false,"lastUsed":1797999999}],"groups":[{"id":5,"style":{"title":"Taxes","color":"red","collapsed":false}}]}]},"touched":[2],"closed":[2],"opened":{"3":"https://new.test/"}}',
  '{"splits":[[1,2]],"posted":[2],"restyled":[5],"moves_nothing":false,"opening":["https://new.test/"],"last_known":2,"after":[{"id":7,"active":1,"touched":[]}]}', 'the disk is full', NULL);
INSERT INTO successors VALUES (2, 3, 1798000001, 0);
INSERT INTO stashes VALUES (1, 'Later', 1798000000, 'For April');
INSERT INTO stashed_tabs VALUES (1, 1, 'https://a.test/', 'Café', 0, '{"title":"Taxes","color":"red","collapsed":true}', 1,
  '{"tab":2,"index":1,"group":5,"has_namesake":false,"gap":{"session":11,"window":7,"was_whole_window":false,"bounds":null,"left":[[1,12]],"right":[]}}', 1, 'Receipts');
INSERT INTO stash_changes VALUES (1, 1, 2, '"opened"',
  '{"tab":{"url":"https://new.test/","title":"New","pinned":false,"group":null,"supplied":false},"place":null,"filed_by":null,"note":null}', NULL);
INSERT INTO audit VALUES (1, 1798000000, 'cli', 'close_tabs', 'gov.test a.test', 'ok');
INSERT INTO monitors VALUES (1, 'price', 'cli', 'b1', 'https://a.test/', 'h1', 0, 300, 1, 1798000000, 1798000300, 0, NULL, NULL, '5 €');
INSERT INTO scripts VALUES (1, 'visits', 'cli', 'a.test', 1, NULL, NULL, 'emit("VISIT")', 0);
INSERT INTO events VALUES (1, 'monitor price', 1798000000, 'a.test', 'MONITOR_CHANGED', 'price', 'https://a.test/', '{"added":["5 €"],"removed":[]}');
INSERT INTO readers VALUES ('["cli",null,null,null]', 1, 1798000000);
INSERT INTO signals VALUES ('gmail', 'b1', 'GMAIL_UNREAD_COUNT', 'mail.google.com 0', 1798000000, '{"unread":3}');
INSERT INTO apps VALUES (1, 'https://a.test', 'shop');
INSERT INTO map_entries VALUES (1, 1, '/orders/:id', 'gotcha', 'Saving', '{"note":"It is slow","workaround":"Wait"}', 1798000000, 1798000001, 2, 1);
INSERT INTO flows VALUES (1, 1, 'search', 'Finds a product', '["https://pay.test"]',
  '[{"do":"type","target":{"role":"searchbox","name":"Search","nearby":[]},"text":"<QUERY>"}]', 1798000000, NULL, 3, 0);
INSERT INTO projects VALUES (1, 'taxes', '{"name":"Taxes","color":"red","domains":["gov.test"],"keywords":["tax"],"note":"Due in May"}');
INSERT INTO project_pages VALUES (1, 1, 'https://a.test/receipts', 0), (2, 1, 'https://gov.test/news', 1);
INSERT INTO inverse_edits VALUES (1, 1, '{"removeProject":{"id":1}}'),
  (2, 1, '{"addProject":{"id":2,"definition":{"name":"Old"},"pages":[{"url":"https://old.test/","excluded":false}]}}'),
  (3, 1, '{"redefine":{"id":1,"from":{"name":"Taxes"},"to":{"name":"Tax"}}}'),
  (4, 1, '{"addPages":{"id":1,"pages":[]}}'), (5, 1, '{"removePages":{"id":1,"pages":[]}}'),
  (6, 1, '{"renameStash":{"from":"Taxes","to":"Tax"}}');
INSERT INTO recordings VALUES (1, 'r1', 'b1', 1798000000000, 1798000009000);
INSERT INTO saved_sessions VALUES (1, 1, 'browser', 1798000009000), (2, 1, 'windows', 1798000005000);
INSERT INTO saved_windows VALUES (1, 7, '{"left":0,"top":0,"width":800,"height":600,"state":"normal"}'), (1, 8, NULL);
INSERT INTO saved_tabs VALUES
  (1, 1, 901, 1, 7, 1.0, 'https://gov.test/', 'Tax', 0, 5, '{"title":"Taxes","color":"red","collapsed":true}', NULL),
  (2, 1, 902, 2, 8, 1.0, 'https://trains.test/', 'Timetable', 1, NULL, NULL, 1798000005),
  (3, 1, 903, NULL, 7, 1.5, 'https://news.test/', 'Octopus minds', 0, NULL, NULL, 1798000007);
INSERT INTO sessions_erased VALUES (1797000000000);
INSERT INTO closed_tabs VALUES (1, 1, 2, 'https://gov.test/', 'Tax', '{"title":"Taxes","color":"red","collapsed":false}');
INSERT INTO operation_summaries VALUES (1, 'Closed “Tax”');
-- One block as it is packed, so that a change of that format fails a test.
UPDATE search_blocks SET tabs = x'010201020180b6dab20d000123636166650a68747470733a2f2f612e746573742f0a7461786573207265636569707473' WHERE id = 0;
