SELECT Lower_test('ABC') AS lower;

SELECT author, total_length(title, body) AS characters FROM notes GROUP BY author ORDER BY author;

SELECT split_words(body, id) AS (word, id) FROM notes WHERE id < 3;
