CREATE OR REPLACE EXTERNAL TABLE stock (code STRING, item STRING, count INT, price DECIMAL(6,2))
STORED BY 'fixedWidth' WITH SERDEPROPERTIES ('widths' = '5,12,5,8')
LOCATION 'stock';

CREATE OR REPLACE EXTERNAL TABLE reorder (code STRING, item STRING, cost DECIMAL(8,2))
STORED BY 'fixedWidth' WITH SERDEPROPERTIES ('widths' = '6,10,8')
LOCATION 'reorder';

INSERT OVERWRITE reorder SELECT code, item, (10 - count) * price FROM stock WHERE count < 10;

SELECT * FROM reorder;
