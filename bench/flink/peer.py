"""Runs one workload as Flink SQL, with its function in Python or in Java. Rows are printed to the task managers' logs."""
import json
import sys

from pyflink.common import Configuration
from pyflink.table import AggregateFunction, DataTypes, EnvironmentSettings, TableEnvironment
from pyflink.table.udf import udaf, udf

job = json.loads(sys.argv[1])


class Vwap(AggregateFunction):
    def create_accumulator(self):
        return [0.0, 0.0]

    def accumulate(self, totals, price, volume):
        totals[0] += price * volume
        totals[1] += volume

    def get_value(self, totals):
        return totals[0] / totals[1] if totals[1] else None


QUERIES = {
    "scalar": "SELECT * FROM (SELECT symbol, fee(price, volume) AS r FROM trades) WHERE r > 95",
    "aggregate": "SELECT * FROM (SELECT symbol, vwap(price, volume) AS r FROM trades GROUP BY symbol) WHERE r > 75",
}

settings = Configuration()
for key, value in {**job["settings"], "python.executable": sys.executable}.items():
    settings.set_string(key, value)
env = TableEnvironment.create(EnvironmentSettings.new_instance().in_streaming_mode().with_configuration(settings).build())

double = DataTypes.DOUBLE()
if job["functions"] == "java":
    env.create_java_temporary_function("fee", "Functions$Fee")
    env.create_java_temporary_function("vwap", "Functions$Vwap")
elif job["functions"] == "pandas":
    fee = udf(lambda price, volume: (price * volume * 0.001).clip(lower=1), result_type=double, func_type="pandas")
    env.create_temporary_function("fee", fee)
else:
    env.create_temporary_function("fee", udf(lambda price, volume: max(1.0, price * volume * 0.001), result_type=double))
    env.create_temporary_function("vwap", udaf(Vwap(), result_type=double, accumulator_type=DataTypes.ARRAY(double)))

path = job["path"].replace("'", "''")
env.execute_sql(
    "CREATE TABLE trades (symbol STRING, price DOUBLE, volume INT) "
    f"WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '{path}')"
)
env.execute_sql(
    f"CREATE TABLE results (symbol STRING, r DOUBLE) WITH ('connector' = 'print', 'print-identifier' = '{job['label']}')"
)
result = env.execute_sql("INSERT INTO results " + QUERIES[job["workload"]])
result.wait()
print(result.get_job_client().get_job_id())
