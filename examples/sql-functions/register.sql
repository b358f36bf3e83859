ADD BUNDLE text.millrace -f;

-- A Java class stands for its port: com.example.Lower is functions/Lower.ts.
CREATE OR REPLACE FUNCTION Lower_test AS 'com.example.Lower' USING 'text.millrace';
CREATE OR REPLACE FUNCTION total_length AS 'com.example.TotalLength' USING 'text.millrace';
CREATE OR REPLACE FUNCTION split_words AS 'com.example.SplitWords' USING 'text.millrace';

CREATE OR REPLACE TABLE notes AS SELECT * FROM 'notes.csv';
